// for_each, erase_if and shrink_to_fit, against a serial reference.
#include <map>

#include "support.hpp"

namespace KohashTest::EntryCalls {

using Key = std::int64_t;
using Map = Kohash::Map<Key, int, Exec>;

constexpr Key key_bound = 60'000;

/// A table of each scheme. The dense one has many keys outside their home buckets.
std::vector<Map> make_maps(std::size_t capacity) {
  Kohash::KeyRange const range{0, key_bound};
  return {Map(Exec{}, "sparse", capacity), Map(Exec{}, "dense", capacity, Kohash::Load{1}),
          Map(Exec{}, "bitmap", capacity, range, Kohash::Perfect{}),
          Map(Exec{}, "sentinel", capacity, range, Kohash::Perfect{}, Kohash::EmptyValue{-1})};
}

/// The distinct ones among key_count random keys.
std::vector<Key> generate_keys(std::size_t key_count) {
  std::vector<Key> keys = sorted(generate_random(key_count, key_bound, 3));
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

TEST(ShrinkToFit, FreesMemoryAndKeepsEntries) {
  auto const keys = make_sequence(1000, 0, 7);
  auto const values = make_sequence<int>(1000);
  for (Map const& map : make_maps(50'000)) {
    map.insert(Exec{}, to_view(keys), to_view(values));
    std::size_t const old_capacity = map.capacity();
    std::size_t const old_bytes = map.bytes();
    map.shrink_to_fit(Exec{});
    bool const is_perfect = map.kind() == Kohash::Kind::Perfect;
    EXPECT_EQ(map.capacity(), is_perfect ? old_capacity : keys.size()) << map.label();
    EXPECT_LE(map.bytes(), is_perfect ? old_bytes : old_bytes / 10) << map.label();
    EXPECT_TRUE(find_matches(map, keys, -1, values)) << map.label();

    map.clear(Exec{});
    map.shrink_to_fit(Exec{});
    map.insert(Exec{}, to_view(keys), to_view(values));
    EXPECT_TRUE(find_matches(map, keys, -1, values)) << map.label();
  }
  EXPECT_NO_THROW(Map().shrink_to_fit(Exec{}));
}

#ifndef KOHASH_TEST_OPENCL

void add_keys_to_values(Map const& map) {
  map.for_each(
      Exec{}, KOKKOS_LAMBDA(Key const& key, int& value) { value += static_cast<int>(key); });
}

void erase_values_indivisible_by(Map const& map, int divisor) {
  map.erase_if(
      Exec{}, KOKKOS_LAMBDA(Key const& /*key*/, int const& value) { return value % divisor != 0; });
}

TEST(EntryCalls, MapMatchesReference) {
  auto const keys = generate_keys(30'000);
  auto const key_view = to_view(keys);
  auto const ones = to_view(std::vector<int>(keys.size(), 1));
  auto const all_keys = make_sequence(key_bound);
  for (Map const& map : make_maps(keys.size())) {
    std::map<Key, int> reference;
    for (int const divisor : {1, 3, 2, 1'000'000}) {
      map.insert(Exec{}, key_view, ones);
      add_keys_to_values(map);
      erase_values_indivisible_by(map, divisor);
      for (Key const key : keys) {
        int& value = reference.emplace(key, 1).first->second;
        value += static_cast<int>(key);
        if (value % divisor != 0) reference.erase(key);
      }
      auto const expected = generate<int>(
          key_bound, [&](Key key) { return reference.count(key) != 0 ? reference[key] : -1; });
      EXPECT_TRUE(find_matches(map, all_keys, -1, expected)) << map.label() << ", " << divisor;
      EXPECT_EQ(map.size(Exec{}), reference.size()) << map.label() << ", " << divisor;
    }
  }
}

TEST(EntryCalls, DefaultConstructedTableHasNoEntries) {
  EXPECT_NO_THROW(add_keys_to_values(Map()));
  EXPECT_NO_THROW(erase_values_indivisible_by(Map(), 2));
}

/// Erases the odd keys, and then counts the visits of each key below key_count.
std::vector<int> visit_even_keys(Kohash::Set<Key, Exec> const& set, std::size_t key_count) {
  View<int> const visit_counts("test", key_count);
  set.erase_if(
      Exec{}, KOKKOS_LAMBDA(Key key) { return key % 2 != 0; });
  set.for_each(
      Exec{}, KOKKOS_LAMBDA(Key key) { Kokkos::atomic_add(&visit_counts(key), 1); });
  return to_vector(visit_counts);
}

TEST(EntryCalls, SetPassesEachKeyOnce) {
  Kohash::Set<Key, Exec> const set(Exec{}, "set");
  set.insert(Exec{}, to_view(make_sequence(5000)));
  EXPECT_TRUE(values_match(make_sequence(5000), visit_even_keys(set, 5000),
                           generate<int>(5000, [](int key) { return key % 2 == 0; })));
}

/// Sets each row to {key, 2 * key, 3 * key}, and erases those that end in 30 or more.
void fill_and_erase_rows(Kohash::VectorMap<Key, int, Exec> const& map) {
  map.for_each(
      Exec{}, KOKKOS_LAMBDA(Key key, Kohash::RowSpan<int> row) {
        for (std::size_t j = 0; j < row.size(); ++j) row[j] = static_cast<int>(key * (j + 1));
      });
  map.erase_if(
      Exec{}, KOKKOS_LAMBDA(Key /*key*/, Kohash::RowSpan<int const> row) { return row[2] >= 30; });
}

TEST(EntryCalls, VectorMapPassesRows) {
  Kohash::VectorMap<Key, int, Exec> const map(Exec{}, "rows", 100, 3);
  Kokkos::View<int**, Kokkos::LayoutRight, ViewMemory> const rows("test", 100, 3);
  auto const keys = to_view(make_sequence(100));
  map.insert(Exec{}, keys, rows);
  fill_and_erase_rows(map);
  map.shrink_to_fit(Exec{});
  EXPECT_EQ(map.capacity(), 10U);
  map.find(Exec{}, keys, rows, -1);
  EXPECT_EQ(to_vector(rows),
            generate<int>(300, [](int i) { return i < 30 ? i / 3 * (i % 3 + 1) : -1; }));
}

#endif

}  // namespace KohashTest::EntryCalls
