// A large table and a serial reference that receives the same updates.
#ifndef KOHASH_TEST_CHECKED_TABLE_HPP
#define KOHASH_TEST_CHECKED_TABLE_HPP

#include <optional>

#include "support.hpp"

namespace KohashTest {

/// Hashes the keys below colliding_key_count to one bucket. They overflow its tile.
struct CollidingHash {
  static constexpr int colliding_key_count = 4500;
  KOKKOS_FUNCTION std::uint64_t operator()(std::int64_t key) const {
    return key < colliding_key_count ? 0 : key;
  }
  static std::string opencl_source() {
    return "return key < " + std::to_string(colliding_key_count) + " ? 0 : key;";
  }
};

/// A table for the keys 0 ... n-1 and an array that receives the same updates.
template <class Map>
class CheckedTable {
  using Key = typename Map::key_type;
  using Value = typename Map::mapped_type;
  static constexpr Value absent_value = -7;

 public:
  template <class... Options>
  CheckedTable(std::size_t n, std::size_t capacity, Options... options)
      : map(Exec{}, "large", capacity, options...), expected_(n) {}

  /// Equal keys get equal values, so the order of threads has no effect.
  void insert(std::vector<Key> const& keys, Value salt, bool assign = false) {
    auto const values = generate<Value>(keys.size(), [&](auto i) { return keys[i] + salt; });
    for (Key const key : keys)
      if (assign || !expected_[key]) expected_[key] = key + salt;
    if (assign)
      map.insert_or_assign(Exec{}, to_view(keys), to_view(values));
    else
      map.insert(Exec{}, to_view(keys), to_view(values));
  }

  template <class Op>
  void accumulate(std::vector<Key> const& keys, Op op) {
    auto const values = generate_random<Value>(keys.size(), 100, keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      auto& value = expected_[keys[i]];
      value = value ? op(*value, values[i]) : values[i];
    }
    map.accumulate(Exec{}, to_view(keys), to_view(values), op);
  }

  /// Updates that would store `empty` are invalid. Returns their number.
  template <class Update, class Combine>
  std::size_t update_in_order(std::vector<Key> const& keys, std::vector<Value> const& values,
                              std::optional<Value> empty, Update const& update,
                              Combine const& combine) {
    std::size_t invalid_count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      auto& value = expected_[keys[i]];
      Value const result = value ? combine(*value, values[i]) : values[i];
      invalid_count += result == empty;
      if (result != empty) value = result;
    }
    auto const call = [&] { update(map, to_view(keys), to_view(values)); };
    if (invalid_count == 0)
      call();
    else
      EXPECT_TRUE(throws_with_message(": " + std::to_string(invalid_count) + " of", call));
    return invalid_count;
  }

  void erase(std::vector<Key> const& keys) {
    for (Key const key : keys) expected_[key].reset();
    map.erase(Exec{}, to_view(keys));
  }

  void clear() {
    expected_.assign(expected_.size(), std::nullopt);
    map.clear(Exec{});
  }

  testing::AssertionResult matches_reference() const {
    std::size_t const n = expected_.size();
    auto result = find_matches(
        map, make_sequence<Key>(n), absent_value,
        generate<Value>(n, [&](auto i) { return expected_[i].value_or(absent_value); }));
    std::size_t const size = map.size(Exec{});
    std::size_t const expected_size = n - count(expected_, std::nullopt);
    if (!result || size == expected_size) return result;
    return testing::AssertionFailure() << "the size is " << size << ", expected " << expected_size;
  }

  Map map;

 private:
  std::vector<std::optional<Value>> expected_;
};

}  // namespace KohashTest

#endif
