// The interface and the input of the family `index`: global-to-local maps.
#ifndef KOHASH_BENCH_CORE_ID_TABLE_HPP
#define KOHASH_BENCH_CORE_ID_TABLE_HPP

#include <cmath>
#include <cstdint>
#include <memory>

#include "core/Checks.hpp"

namespace bench::core {

/// A read-only map that is constructed from an array of distinct keys. The id of keys(i) is i.
template <class Space>
class IdTable {
 public:
  using Interface = IdTable;
  using Exec = Space;
  using Keys = Array<Exec, std::int64_t const>;
  using Ids = Array<Exec, int>;
  using Config = Keys;

  IdTable() = default;
  IdTable(IdTable const&) = delete;
  IdTable& operator=(IdTable const&) = delete;
  virtual ~IdTable() = default;

  /// Looks up one key per iteration of a parallel_for.
  virtual void find(Keys const& keys, Ids const& ids) = 0;
};

enum class IdPattern {
  Ghosts,  ///< nine tenths are consecutive, and the rest are scattered
  SubBox,  ///< the row-major ids of a cube within a grid that has four times its edge
  Random,  ///< random 40-bit integers
};

template <class Exec>
Array<Exec, std::int64_t> make_global_ids(IdPattern pattern, std::size_t count) {
  std::uint64_t const owned_count = count - count / 10;
  std::uint64_t const first_owned = 64 * count;
  Shuffle const scatter(pattern == IdPattern::Random ? std::uint64_t{1} << 40U : first_owned, 1);
  auto const edge = static_cast<std::uint64_t>(std::lround(std::cbrt(static_cast<double>(count))));

  auto keys = allocate<Exec, std::int64_t>(count);
  for_each_index<Exec>(
      count, KOKKOS_LAMBDA(std::size_t id) {
        std::uint64_t key = scatter(id);
        if (pattern == IdPattern::Ghosts && id < owned_count) key = first_owned + id;
        if (pattern == IdPattern::SubBox) {
          std::uint64_t const i = edge + id % edge;
          std::uint64_t const j = edge + id / edge % edge;
          std::uint64_t const k = edge + id / edge / edge;
          key = i + 4 * edge * (j + 4 * edge * k);
        }
        keys(id) = static_cast<std::int64_t>(key);
      });
  return keys;
}

/// A look-up of every key, in the order of the ids or shuffled.
template <class Exec>
struct IdQueries {
  std::size_t count;
  typename IdTable<Exec>::Keys keys;
  Array<Exec, int const> expected_ids;

  static IdQueries make(typename IdTable<Exec>::Keys const& stored, bool is_shuffled) {
    std::size_t const count = stored.size();
    auto const keys =
        allocate<Exec, std::int64_t>(count * (is_shuffled ? get_round_count(count) : 1));
    auto const ids = allocate<Exec, int>(keys.size());
    Shuffle const order(count, 2);
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          ids(i) = static_cast<int>(is_shuffled ? order.with_seed(i / count)(i % count) : i);
          keys(i) = stored(ids(i));
        });
    return {count, keys, ids};
  }

  /// `table` and these queries must outlive the result.
  TimedWork make_timed_find(IdTable<Exec>& table) const {
    typename IdTable<Exec>::Ids const ids("Kohash::bench::ids", count);
    auto const round = std::make_shared<SliceCursor>(keys.size(), count);
    return {count, [round] { round->advance(); },
            [this, &table, round, ids] { table.find(round->get_slice(keys), ids); },
            [this, round, ids] { return check_equal<Exec>(ids, round->get_slice(expected_ids)); }};
  }
};

void run_index_cases(Session& session);

}  // namespace bench::core

#endif
