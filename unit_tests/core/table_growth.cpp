// Growth: no update is lost or repeated, and memory follows the distinct keys.
#include <cmath>

#include "any_table.hpp"

namespace KohashTest {
namespace {

TEST_P(EveryTable, GrowthAppliesEachUpdateOnce) {
  constexpr std::size_t distinct_count = parallel_batch_size / 10;
  Ids const keys = generate<std::int64_t>(parallel_batch_size,
                                          [](std::size_t i) { return i * 7919 % distinct_count; });
  auto const table = make_growing_table(16, distinct_count - 1);
  table->update(Operation::Accumulate, ApiKind::Bulk, keys, Numbers(keys.size(), 2));
  EXPECT_EQ(table->size(), distinct_count);
  EXPECT_TRUE(table->find_matches(ApiKind::Bulk, make_sequence(distinct_count),
                                  Numbers(distinct_count, to_stored_value(20))));
  EXPECT_GE(table->capacity(), distinct_count);
  EXPECT_LE(table->capacity(), 2 * distinct_count);
  EXPECT_EQ(table->kind() == Kohash::Kind::Perfect, has_range());
}

TEST_P(EveryTable, RefStaysValidThroughGrowthAndClear) {
  auto const table = make_growing_table(2, 99'999);
  table->update(Operation::Accumulate, ApiKind::Ref, {5}, {2});
  table->update(Operation::Accumulate, ApiKind::Bulk, make_sequence(300), Numbers(300, 4));
  table->update(Operation::Accumulate, ApiKind::Ref, {5}, {2});
  table->reserve(100'000);
  EXPECT_GE(table->capacity(), 100'000U);
  table->update(Operation::Accumulate, ApiKind::Ref, {5, 99'999}, {2, 2});
  EXPECT_EQ(table->find(ApiKind::Bulk, {5, 6, 99'999}),
            (Numbers{to_stored_value(10), to_stored_value(4), to_stored_value(2)}));
  EXPECT_EQ(table->size(), 301U);

  table->clear();
  table->update(Operation::Accumulate, ApiKind::Ref, {5}, {2});
  EXPECT_EQ(table->get_contents(ApiKind::Bulk), (Contents{{5, to_stored_value(2)}}));
}

// The fractions make floating sums depend on their order, and each duplicate has its own value.
TEST_P(EveryTable, InOrderMatchesSerialLoop) {
  constexpr std::size_t distinct_count = 1000;
  static Ids const keys = generate_random(parallel_batch_size, distinct_count, 1);
  static Numbers const values = convert_all<double, double>(
      generate_random<double>(keys.size(), 100'000, 2), [](double const& number) {
        return 2 * std::floor(number / 1000) + std::fmod(number, 1000) / 1001;
      });
  for (Operation const operation : storing_operations) {
    auto const table = make_growing_table(16, 1'000'000);
    ReferenceMap reference(GetParam());
    table->update(operation, ApiKind::InOrder, keys, values);
    reference.update(operation, keys, values);
    EXPECT_TRUE(entries_match(table->get_contents(ApiKind::Bulk), reference.get_contents()));
  }
}

TEST_P(EveryCompactTable, InsertsBeyondCapacityFailUntilReserve) {
  constexpr std::size_t capacity = 100;
  Ids const keys = make_sequence(100 * capacity);
  auto const table = make_table(capacity, 0);
  auto const first = table->try_update(Operation::Insert, keys, make_values(keys));
  std::size_t const inserted_count = count(first, Status::Inserted);
  EXPECT_GE(inserted_count, capacity);
  EXPECT_EQ(inserted_count + count(first, Status::Full), keys.size());
  EXPECT_EQ(table->size(), inserted_count);
  EXPECT_EQ(count(table->find(ApiKind::Ref, keys), absent_value), keys.size() - inserted_count);

  table->reserve(keys.size());
  auto const second = table->try_update(Operation::Insert, keys, make_values(keys));
  EXPECT_EQ(second, generate<Status>(keys.size(), [&](std::size_t i) {
              return first[i] == Status::Full ? Status::Inserted : Status::Existing;
            }));
  EXPECT_EQ(table->size(), keys.size());
}

TEST_P(EveryCompactTable, OverfullTableUpdatesExistingKeysAndGrowsInBulk) {
  Ids const keys = make_sequence(1000);
  auto const table = make_table(50, 0);
  auto const statuses = table->try_update(Operation::Accumulate, keys, Numbers(1000, 2));
  Ids stored_keys;
  for (std::int64_t const key : keys)
    if (statuses[key] == Status::Inserted) stored_keys.push_back(key);
  EXPECT_EQ(
      count(table->try_update(Operation::Accumulate, stored_keys, Numbers(stored_keys.size(), 2)),
            Status::Existing),
      stored_keys.size());

  table->update(Operation::Accumulate, ApiKind::Bulk, keys, Numbers(1000, 4));
  EXPECT_TRUE(table->find_matches(ApiKind::Bulk, keys, generate<double>(1000, [&](std::size_t i) {
                                    return to_stored_value(statuses[i] == Status::Full ? 4 : 8);
                                  })));
}

TEST_P(EveryCompactTable, DuplicateKeysCauseNoGrowth) {
  auto const table = make_table(100, 0);
  std::size_t const slots = table->slots();
  Ids const keys = generate_random(5000, 100, 1);
  for (Operation const operation : storing_operations)
    table->update(operation, ApiKind::Bulk, keys, make_values(keys));
  table->reserve(10);
  EXPECT_EQ(table->size(), 100U);
  EXPECT_EQ(table->slots(), slots);
}

TEST_P(EveryCompactTable, ReserveGrowsGeometrically) {
  auto const table = make_table(0, 0);
  int reallocation_count = 0;
  for (std::size_t key_count = 100; key_count <= 20'000; key_count += 100) {
    std::size_t const previous_capacity = table->capacity();
    table->reserve(key_count);
    ASSERT_GE(table->capacity(), key_count);
    ASSERT_LE(table->capacity(), 2 * key_count);
    reallocation_count += table->capacity() != previous_capacity;
  }
  EXPECT_LE(reallocation_count, 14);  // 100 * 1.5^14 exceeds 20,000
}

TEST_P(EveryCompactTable, NoGrowthThrowsWhenFull) {
  auto const table = GetParam().make({GetParam().hashing, 100, 0, 0, true, 0, false});
  std::size_t const slots = table->slots();
  Ids const duplicates = generate_random(1000, 100, 1);
  table->update(Operation::Insert, ApiKind::Bulk, duplicates, make_values(duplicates));
  Ids const keys = make_sequence(1000);
  EXPECT_TRUE(throws_with_message("is full", [&] {
    table->update(Operation::Insert, ApiKind::Bulk, keys, make_values(keys));
  }));
  EXPECT_EQ(table->slots(), slots);
  EXPECT_EQ(count(table->find(ApiKind::Bulk, duplicates), absent_value), 0U);

  table->reserve(keys.size());
  table->update(Operation::Insert, ApiKind::Bulk, keys, make_values(keys));
  EXPECT_EQ(table->size(), keys.size());
}

TEST_P(EveryCompactTable, MemoryOverheadIsBounded) {
  constexpr std::size_t n = 100'003;
  double const payload = double(n * GetParam().entry_bytes);
  constexpr double header = 8192;
  EXPECT_LE(make_table(n, 0)->bytes(), 2.2 * payload + header);
  EXPECT_LE(make_table_with_load(n, 0.9)->bytes(), 1.3 * payload + header);
}

}  // namespace
}  // namespace KohashTest
