// The keys and values of a case.
#ifndef KOHASH_BENCH_CORE_WORKLOAD_HPP
#define KOHASH_BENCH_CORE_WORKLOAD_HPP

#include <algorithm>
#include <cmath>
#include <string>

#include "core/Table.hpp"

namespace bench::core {

/// Ordered and Shuffled keys fill eight ninths of a range, for perfect tables.
enum class Pattern { Random, Strided, Morton, Ordered, Shuffled };

inline std::string get_pattern_name(Pattern pattern) {
  constexpr char const* names[] = {"random", "strided", "morton", "ordered", "shuffled"};
  return names[static_cast<int>(pattern)];
}

/// Generates the keys of a pattern by id: the first `size` are stored, and the next `size` absent.
template <class Key>
class KeyGenerator {
 public:
  KeyGenerator(Pattern pattern, std::size_t size)
      : pattern_(pattern),
        size_(size),
        random_(make_random_integers<Word>()),
        band_(static_cast<std::uint64_t>(std::sqrt(static_cast<double>(size) / 8)) + 1) {
    while (2 * size * stride_ >= std::numeric_limits<Word>::max()) stride_ /= 2;
  }

  std::size_t get_dense_range() const { return size_ + size_ / 8 + 1; }

  KOKKOS_FUNCTION Key operator()(std::uint64_t id) const {
    switch (pattern_) {
      case Pattern::Random:
        return make_key(random_(id));
      case Pattern::Strided:
        return make_key(id * stride_);
      case Pattern::Morton:
        return make_cell_key(id / band_, id / band_ + id % band_);
      default:  // every ninth key is absent
        return make_key(id < size_ ? id + id / 8 : (id - size_) % (size_ / 8) * 9 + 8);
    }
  }

 private:
  using Word = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;

  KOKKOS_FUNCTION static Key make_key(std::uint64_t number) {
    if constexpr (std::is_same_v<Key, Cell>) {
      auto const low = static_cast<std::uint32_t>(number);
      return {low, static_cast<std::uint32_t>(number >> 32U), low >> 16U};
    } else {
      return static_cast<Key>(number);
    }
  }

  /// A cell in a band along the diagonal, as around a front in a mesh. Wider keys add a z
  /// coordinate.
  KOKKOS_FUNCTION static Key make_cell_key(std::uint64_t x, std::uint64_t y) {
    if constexpr (std::is_same_v<Key, Cell>) {
      return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
              static_cast<std::uint32_t>((x + y) / 2)};
    } else if constexpr (sizeof(Key) == 4) {
      return static_cast<Key>(spread_bits(x, 2) | spread_bits(y, 2) << 1U);
    } else {
      return spread_bits(x, 3) | spread_bits(y, 3) << 1U | spread_bits((x + y) / 2, 3) << 2U;
    }
  }

  Pattern pattern_;
  std::uint64_t size_;
  Shuffle random_;
  std::uint64_t band_;
  std::uint64_t stride_ = 1024;
};

/// The value stored under a key. Its top bit is clear, so it is never `missing_value`.
template <class Value, class Key>
KOKKOS_FUNCTION Value get_expected_value(Key const& key) {
  return static_cast<Value>(CheapHash{}(key)) >> 1U;
}

/// The input of one size, pattern and pair of types. Each array holds one or more rounds: the same
/// keys in another order.
template <class Table>
struct Workload {
  using Exec = typename Table::Exec;
  using Key = typename Table::Key;
  using Value = typename Table::Value;

  TableConfig config;
  typename Table::Keys keys;
  typename Table::Values values;
  typename Table::Keys hits;
  typename Table::Keys misses;

  std::size_t size() const { return config.capacity; }

  static std::string make_name(Pattern pattern, std::size_t size) {
    return std::to_string(sizeof(Key)) + '+' + std::to_string(sizeof(Value)) + '/' +
           get_pattern_name(pattern) + '/' + format_count(size);
  }

  static Workload make(Pattern pattern, std::size_t size) {
    KeyGenerator<Key> const key(pattern, size);
    auto const list = [&](std::uint64_t first_id, std::uint64_t seed) {
      return make_keys(key, first_id, size, pattern == Pattern::Ordered, Shuffle(size, seed));
    };
    auto const stored = list(0, 1);
    return {{size, key.get_dense_range()}, stored, make_values(stored), list(0, 2), list(size, 3)};
  }

  static Array<Exec, Key> make_keys(KeyGenerator<Key> const& key, std::uint64_t first_id,
                                    std::size_t size, bool ordered, Shuffle const& order) {
    auto list = allocate<Exec, Key>(size * get_round_count(size));
    for_each_index<Exec>(
        list.size(), KOKKOS_LAMBDA(std::size_t i) {
          list(i) = key(first_id + (ordered ? i % size : order.with_seed(i / size)(i % size)));
        });
    return list;
  }

  /// Returns `hits` with a random half of its keys replaced by absent ones.
  Array<Exec, Key> make_half_misses() const {
    auto result = allocate<Exec, Key>(hits.size());
    Shuffle const choice(hits.size(), 4);
    auto const stored = hits;
    auto const absent = misses;
    for_each_index<Exec>(
        result.size(),
        KOKKOS_LAMBDA(std::size_t i) { result(i) = choice(i) % 2 == 0 ? stored(i) : absent(i); });
    return result;
  }

  static Array<Exec, Value> make_values(Array<Exec, Key> const& list) {
    auto result = allocate<Exec, Value>(list.size());
    for_each_index<Exec>(
        list.size(),
        KOKKOS_LAMBDA(std::size_t i) { result(i) = get_expected_value<Value>(list(i)); });
    return result;
  }
};

/// Iterates over the slices of an array, and wraps around at its end.
class SliceCursor {
 public:
  SliceCursor(std::size_t total, std::size_t size) : count_(total / size), size_(size) {}

  void advance() { current_ = (current_ + 1) % count_; }

  template <class View>
  View get_slice(View const& view) const {
    return slice(view, current_ * size_, size_);
  }

 private:
  std::size_t count_;
  std::size_t size_;
  std::size_t current_ = 0;
};

/// How many keys one timed find looks up. On the host, a part of a large table's keys is enough.
template <class Exec>
std::size_t get_find_batch_size(Session const& session, std::size_t size) {
  return is_gpu<Exec> || session.is_full_grid() ? size : std::min<std::size_t>(size, 2'500'000);
}

}  // namespace bench::core

#endif
