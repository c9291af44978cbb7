// The interface of the suite `core`.
#ifndef KOHASH_BENCH_CORE_TABLE_HPP
#define KOHASH_BENCH_CORE_TABLE_HPP

#include <cstddef>
#include <cstdint>

#include "harness/Keys.hpp"
#include "harness/Registry.hpp"

namespace bench::core {

struct TableConfig {
  std::size_t capacity;
  std::size_t key_range;  ///< every key is less than this, in the cases for perfect tables
};

/// The result of a find for an absent key. No stored value equals it.
template <class Value>
inline constexpr Value missing_value = static_cast<Value>(-1);

/// The interface that Kohash and each peer implement. A call handles a whole batch.
template <class Space, class K, class V>
class Table {
 public:
  using Interface = Table;
  using Config = TableConfig;
  using Exec = Space;
  using Key = K;
  using Value = V;
  using Keys = Array<Exec, Key const>;
  using Values = Array<Exec, Value const>;
  using Found = Array<Exec, Value>;

  Table() = default;
  Table(Table const&) = delete;
  Table& operator=(Table const&) = delete;
  virtual ~Table() = default;

  /// Called once, untimed, for a table that may need more capacity than it has keys. Returns false
  /// if no acceptable capacity holds `keys`.
  virtual bool fit_capacity(Keys const& /*keys*/, Values const& /*values*/) { return true; }

  virtual void clear() = 0;
  virtual void insert(Keys const& keys, Values const& values) = 0;
  virtual void find(Keys const& keys, Found const& found) = 0;
  virtual void erase(Keys const& keys) = 0;
  virtual std::size_t size() = 0;
};

template <class Exec>
using Table4 = Table<Exec, std::uint32_t, std::uint32_t>;
template <class Exec>
using Table8 = Table<Exec, std::uint64_t, std::uint64_t>;
template <class Exec>
using Table12 = Table<Exec, Cell, std::uint32_t>;

/// Calls `add(Tag<Table<...>>{})` for each space and pair of types in the suite.
template <class Add>
bool for_each_table(Add add) {
  return for_each_space([&](auto space) {
    using Exec = typename decltype(space)::type;
    add(Tag<Table4<Exec>>{});
    add(Tag<Table8<Exec>>{});
    add(Tag<Table12<Exec>>{});
  });
}

}  // namespace bench::core

#endif
