// Batches large enough for a GPU's tiled update and team caches, and for a CPU's prefetching.
#include <functional>
#include <optional>

#include "checked_table.hpp"
#include "strategy_overrides.hpp"

namespace KohashTest {
namespace {

template <class Map, class... Options>
void check_every_operation(std::size_t n, Options... options) {
  using Key = typename Map::key_type;
  CheckedTable<Map> table(n, 4 * n, options...);
  table.insert(generate_random<Key>(2 * n, n, 1), 1);
  EXPECT_TRUE(table.matches_reference()) << "repeats, in an empty table";
  table.erase(generate_random<Key>(n, n, 2));
  table.insert(generate_random<Key>(2 * n, n, 3), 2);
  EXPECT_TRUE(table.matches_reference()) << "in a table with keys and erased slots";
  table.insert(generate_random<Key>(2 * n, n, 4), 3, true);
  EXPECT_TRUE(table.matches_reference()) << "assigning";
  auto skewed = generate_random<Key>(2 * n, n, 5);
  for (std::size_t i = 0; i < skewed.size(); i += 3) skewed[i] = static_cast<Key>(n - 1 - i % 5);
  table.erase(generate_random<Key>(n, n, 6));
  table.accumulate(skewed, Kohash::Sum{});
  table.erase(generate_random<Key>(n, n, 7));
  table.accumulate(generate_random<Key>(2 * n, n, 8), Kohash::Min{});
  EXPECT_TRUE(table.matches_reference()) << "accumulating, with hot keys";
}

using NarrowMap = Kohash::Map<int, int, Exec>;
using WideMap = Kohash::Map<std::int64_t, std::int64_t, Exec, CollidingHash>;

TEST(LargeBatch, EveryOperationOnATableOfFewTiles) { check_every_operation<NarrowMap>(150'000); }

TEST(LargeBatch, EveryOperationWithAnOverflowingTile) { check_every_operation<WideMap>(150'000); }

TEST(LargeBatch, DistinctKeysFillATableOfAnyLoad) {
  constexpr std::size_t n = 1'100'000;
  for (double const load : {0.52, 0.9, 0.99}) {
    CheckedTable<NarrowMap> table(n, n, Kohash::Load{load});
    table.insert(make_sequence<int>(n), 1);
    expect_gpu_strategy(table.map, Strategy::Tiled);
    EXPECT_TRUE(table.matches_reference()) << load;
    EXPECT_EQ(table.map.capacity(), n);
  }
}

// A CPU takes keys in blocks, and in a dense table its pipeline is 12 blocks deep.
TEST(LargeBatch, BatchesOfAnyLengthHitMissAndEraseInADenseTable) {
  constexpr std::size_t n = 500'000;
  constexpr std::size_t capacity = n + 1000;
  CheckedTable<NarrowMap> table(2 * n, capacity, Kohash::Load{0.9});
  table.insert(make_sequence<int>(n, 0, 2), 1);
  for (std::size_t const length : {1, 15, 16, 17, 63, 64, 65, 300, 1025, 30'001}) {
    auto const keys = generate_random<int>(length, 2 * n, length);
    auto repeated_keys = keys;
    repeated_keys.insert(repeated_keys.end(), keys.rbegin(), keys.rend());
    table.erase(repeated_keys);
    ASSERT_EQ(find_values(table.map, keys, -1), std::vector<int>(length, -1));
    table.accumulate(generate_random<int>(length / 2, 2 * n, length), Kohash::Sum{});
  }
  EXPECT_TRUE(table.matches_reference());
  EXPECT_EQ(table.map.capacity(), capacity);
}

struct Triangle {
  int a, b, c;
};

#if KOHASH_HAS_GPU
struct Unassignable {
  int const value;
};
static_assert(!Kohash::Impl::supports_tiling<int, Unassignable>,
              "a GPU's bins are filled by assignment");
#endif

TEST(LargeBatch, WideKeysFillATable) {
  constexpr std::size_t n = 400'000;
  auto const keys = generate<Triangle>(2 * n, [](int i) {
    return Triangle{i / 2 % 7, i / 2, -i / 2};
  });
  auto const values = generate<int>(2 * n, [](int i) { return i / 2; });
  Kohash::Map<Triangle, int, Exec> const map(Exec{}, "triangles", 2 * n);
  map.insert(Exec{}, to_view(keys), to_view(values));
  EXPECT_EQ(map.size(Exec{}), n);
  EXPECT_TRUE(find_values(map, keys, -1) == values);

  auto const hot = generate<Triangle>(n, [](int i) { return Triangle{-1, i % 2 * i % 3000, 0}; });
  map.accumulate(Exec{}, to_view(hot), to_view(std::vector<int>(n, 1)));
  EXPECT_EQ(map.size(Exec{}), n + 1501);
  EXPECT_EQ(find_values(map, {{-1, 0, 0}, {-1, 1, 0}, {-1, 2999, 0}}, -1),
            (std::vector<int>{n / 2, n / 3000 + 1, n / 3000}));
}

TEST(LargeBatch, ManyRepeatsGrowASmallTable) {
  CheckedTable<NarrowMap> table(5000, 16);
  table.accumulate(generate_random<int>(1'000'000, 5000, 1), Kohash::Sum{});
  EXPECT_TRUE(table.matches_reference());
}

TEST(LargeBatch, ANewTableGrowsOnlyForKeysThatDoNotFit) {
  constexpr std::size_t n = is_gpu ? 600'000 : 20'000;
  for (std::size_t const distinct : {std::size_t{16}, std::size_t{17}, n}) {
    CheckedTable<NarrowMap> table(distinct, 16);
    auto const capacity = table.map.capacity();
    table.insert(generate<int>(n, [&](auto i) { return i % distinct; }), 1);
    EXPECT_TRUE(table.matches_reference());
    EXPECT_EQ(table.map.capacity() == capacity, distinct <= capacity);
    EXPECT_LE(table.map.capacity(), 3 * distinct);
  }
}

TEST(LargeBatch, StridedKeysGrowATableToTheirCount) {
  constexpr std::size_t n = 100'000;
  auto const keys = to_view(make_sequence(n, 0, 1'000'003));
  for (std::size_t capacity = 100; capacity <= 2000; capacity += 100) {
    Kohash::Map<std::int64_t, std::int64_t, Exec> const map(Exec{}, "large", capacity);
    map.insert(Exec{}, keys, keys);
    EXPECT_EQ(map.capacity(), n) << capacity;
  }
}

// A GPU tiles the rest of a batch of over 2^24 items, once the table has grown.
TEST(LargeBatch, ManyRepeatsOfManyKeysGrowASmallTable) {
  constexpr std::size_t n = is_gpu ? 4'000'000 : 100'000;
  CheckedTable<NarrowMap> table(3 * n, 16);
  table.accumulate(generate_random<int>(5 * n, n, 1), Kohash::Sum{});
  table.accumulate(generate_random<int>(5 * n, 3 * n, 2), Kohash::Max{});
  EXPECT_TRUE(table.matches_reference());
}

TEST(LargeBatch, SumsRepeatTheKeysOfALargeTable) {
  constexpr std::size_t n = is_gpu ? 1'600'000 : 50'000;
  CheckedTable<WideMap> table(n, n);
  table.accumulate(generate_random(3 * n, n, 1), Kohash::Sum{});
  expect_gpu_strategy(table.map, Strategy::Tiled);
  EXPECT_TRUE(table.matches_reference()) << "in an empty table";
  table.erase(generate_random(n, n, 2));
  table.accumulate(generate_random(n, n, 3), Kohash::Max{});
  EXPECT_TRUE(table.matches_reference()) << "in a table with keys and erased slots";
  EXPECT_EQ(table.map.capacity(), n);
}

TEST(LargeBatch, SumsInASparseTableTakeLittleMemory) {
  CheckedTable<WideMap> table(10, 15, Kohash::Load{4e-6});
  std::size_t const initial_bytes = table.map.bytes();
  table.accumulate(generate_random(1'200'000, 10, 1), Kohash::Sum{});
  EXPECT_TRUE(table.matches_reference());
  EXPECT_LT(table.map.bytes(), 2 * initial_bytes);
}

/// The table is larger than a GPU's cache.
template <class Map, class... Options>
void check_large_erases(std::size_t n, Options... options) {
  using Key = typename Map::key_type;
  CheckedTable<Map> table(2 * n, n, options...);
  table.insert(make_sequence<Key>(n), 1);
  table.erase(generate_random<Key>(n / 3 * 2, 2 * n, 1));
  expect_gpu_strategy(table.map, Strategy::Tiled);
  EXPECT_TRUE(table.matches_reference()) << "with repeats and misses";
  auto skewed = generate_random<Key>(n / 3 * 2, n, 2);
  for (std::size_t i = 0; i < skewed.size(); i += 100) skewed[i] = static_cast<Key>(n - 1);
  table.erase(skewed);
  table.accumulate(generate_random<Key>(n / 8, n, 3), Kohash::Sum{});
  EXPECT_TRUE(table.matches_reference()) << "with a hot key, and then sums in the freed slots";
  EXPECT_EQ(table.map.capacity(), n);
}

TEST(LargeBatch, ErasesManyKeysOfALargeTable) {
  check_large_erases<WideMap>(is_gpu ? 1'700'000 : 50'000);
}

TEST(LargeBatch, ErasesManyKeysOfADenseTable) {
  check_large_erases<NarrowMap>(is_gpu ? 5'500'000 : 50'000, Kohash::Load{0.9});
}

// A GPU's tiles become full and are skipped, and the fallback kernel grows the table.
TEST(LargeBatch, SumsOfMoreKeysThanSlotsGrowALargeTable) {
  constexpr std::size_t n = is_gpu ? 1 << 23 : 1 << 17;
  NarrowMap const map(Exec{}, "large", n / 5 * 2);
  ASSERT_LT(map.slots(), n);
  auto const keys = to_view(generate<int>(2 * n, [](auto i) { return i % n; }));
  map.accumulate(Exec{}, keys, keys);
  EXPECT_EQ(map.size(Exec{}), n);
  EXPECT_EQ(find_values(map, make_sequence<int>(n / 64, 0, 64), -1),
            make_sequence<int>(n / 64, 0, 128));
}

// A GPU applies a batch this long in several chunks, and the first makes the table perfect.
TEST(LargeBatch, ManyRepeatsOfManyKeysMakeATablePerfect) {
  constexpr std::size_t n = is_gpu ? 4'000'000 : 40'000;
  constexpr int repeats = 34;
  NarrowMap const map(Exec{}, "large", n / 5 * 4, Kohash::KeyRange{0, 16 * n});
  ASSERT_NE(map.kind(), Kohash::Kind::Perfect);
  auto const keys = to_view(generate<int>(repeats * n, [](auto i) { return i * 7919 % n * 16; }));
  map.accumulate(Exec{}, keys, to_view(std::vector<int>(keys.size(), 1)));
  EXPECT_EQ(map.kind(), Kohash::Kind::Perfect);
  EXPECT_EQ(map.size(Exec{}), n);
  EXPECT_EQ(count(find_values(map, make_sequence<int>(n, 0, 16), 0), repeats), n);
}

TEST(LargeBatch, KeyEqualToTheEmptyCacheTagLosesNoOperand) {
  auto const key = static_cast<int>(KOHASH_GOLDEN);
  NarrowMap const map(Exec{}, "large", 4);
  auto const keys = generate<int>(parallel_batch_size, [&](int i) { return key + i % 2; });
  map.accumulate(Exec{}, to_view(keys), to_view(std::vector<int>(parallel_batch_size, 2)));
  EXPECT_EQ(find_values(map, {key, key + 1}, 0), std::vector<int>(2, parallel_batch_size));
}

/// Key 1 is hot, and its first operands are all 0.
template <class... Options>
std::size_t check_in_order(std::size_t update_count, std::optional<int> empty, Options... options) {
  constexpr std::size_t n = 40'000;
  auto keys = generate_random<int>(update_count, n, 1);
  auto values = generate_random<int>(update_count, 7, 2);
  for (int& value : values) value -= 3;
  for (std::size_t i = 0; i < update_count; i += 3) keys[i] = 1;
  for (std::size_t i = 0; i < 9000; ++i) values[i] *= keys[i] != 1;

  CheckedTable<NarrowMap> table(n, 16, options...);
  std::size_t invalid_count = 0;
  auto const check_update = [&](auto const& update, auto const& combine) {
    invalid_count += table.update_in_order(keys, values, empty, update, combine);
    EXPECT_TRUE(table.matches_reference());
    table.erase(generate_random<int>(n, n, invalid_count));
    table.erase({1});
  };
  Kohash::InOrder const order;
  check_update([&](auto& map, auto k, auto v) { map.insert(Exec{}, k, v, order); },
               [](int stored, int /*operand*/) { return stored; });
  check_update([&](auto& map, auto k, auto v) { map.insert_or_assign(Exec{}, k, v, order); },
               [](int /*stored*/, int operand) { return operand; });
  check_update([&](auto& map, auto k, auto v) { map.accumulate(Exec{}, k, v, order); },
               std::plus<>());
  return invalid_count;
}

TEST(LargeBatch, InOrderMatchesASerialLoopOnAHotKey) {
  check_in_order(is_gpu ? 17'000'000 : parallel_batch_size,
                 std::nullopt);  // a GPU sorts 2^24 at once
}

TEST(LargeBatch, InOrderRejectsTheEmptyValueWhereASerialLoopWould) {
  Kohash::EmptyValue const empty{0};
  EXPECT_GT(check_in_order(parallel_batch_size, 0, empty), 0U);
  EXPECT_GT(
      check_in_order(parallel_batch_size, 0, empty, Kohash::Perfect{}, Kohash::KeyRange{0, 39'999}),
      0U);
}

TEST(LargeBatch, InvalidUpdatesInAnOverflowingBinCountOnce) {
  constexpr int n = 700'000;
  NarrowMap const map(Exec{}, "large", n, Kohash::EmptyValue{9});
  auto const keys = to_view(generate<int>(n, [](int i) { return i % 10 == 0 ? 9 : i; }));
  EXPECT_TRUE(throws_with_message("70001 of 700000", [&] { map.insert(Exec{}, keys, keys); }));
  EXPECT_EQ(map.size(Exec{}), n - 70'001U);
}

TEST(LargeBatch, InvalidUpdatesAreCountedAndTheRestApplied) {
  constexpr int n = 700'000;
  NarrowMap const map(Exec{}, "large", n, Kohash::Compact{}, Kohash::KeyRange{5, 2 * n},
                      Kohash::EmptyValue{9});
  auto const keys = to_view(make_sequence<int>(n));
  EXPECT_TRUE(throws_with_message("insert: 6 of 700000", [&] { map.insert(Exec{}, keys, keys); }));
  EXPECT_EQ(map.size(Exec{}), n - 6U);
}

template <class... Options>
void check_shuffled_keys(Options... options) {
  constexpr std::size_t n = is_gpu ? 18'000'001 : 1'200'001;  // more than the cache holds
  CheckedTable<NarrowMap> table(n, n, Kohash::KeyRange{0, n - 1}, options...);
  ASSERT_EQ(table.map.kind(), Kohash::Kind::Perfect);
  table.insert(generate_random<int>(n / 4, n, 1), 1);
  table.accumulate(generate_random<int>(n / 4, n / 2, 2), Kohash::Sum{});
  table.insert(generate_random<int>(n / 4, n, 3), 2, true);
  auto const outside =
      to_view(generate<int>(n / 4, [](int i) { return ~(i * std::size_t{7919} % n); }));
  EXPECT_TRUE(throws_with_message(std::to_string(n / 4) + " of",
                                  [&] { table.map.insert(Exec{}, outside, outside); }));
  EXPECT_TRUE(table.matches_reference());

  table.map.erase(Exec{}, outside);
  table.erase(generate_random<int>(n / 4, n, 4));
  table.erase(make_sequence<int>(n / 8, n / 4));
  table.accumulate(generate_random<int>(n / 8, n, 5), Kohash::Sum{});
  EXPECT_TRUE(table.matches_reference()) << "after erases, and then sums in the freed slots";
}

TEST(LargeBatch, ShuffledKeysFillAPerfectTable) {
  check_shuffled_keys();
  check_shuffled_keys(Kohash::EmptyValue{-1});
}

TEST(LargeBatch, ErasesScatteredKeysOfAPerfectTable) {
  constexpr std::size_t n = is_gpu ? 8'400'000 : 60'000;
  CheckedTable<WideMap> table(n, n, Kohash::KeyRange{0, n - 1});
  ASSERT_EQ(table.map.kind(), Kohash::Kind::Perfect);
  table.insert(generate_random<std::int64_t>(n / 7, n, 1), 1);
  auto const keys = generate_random<std::int64_t>(n / 7, n, 2);
  table.erase(keys);
  expect_gpu_strategy(table.map, Strategy::Tiled);
  table.accumulate({keys.begin(), keys.begin() + n / 100}, Kohash::Sum{});
  EXPECT_TRUE(table.matches_reference());
}

TEST(LargeBatch, ReleasingTheWorkspaceRestoresTheSize) {
  CheckedTable<NarrowMap> table(1000, 1000);
  std::size_t const initial_bytes = table.map.bytes();
  table.accumulate(generate_random<int>(parallel_batch_size, 1000, 1), Kohash::Sum{});
  EXPECT_GT(table.map.bytes(), initial_bytes);
  table.map.release_workspace(Exec{});
  EXPECT_EQ(table.map.bytes(), initial_bytes);
  EXPECT_TRUE(table.matches_reference());
}

}  // namespace
}  // namespace KohashTest
