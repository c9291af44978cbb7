// Many threads on the same keys, with one operation.
#include "any_table.hpp"

namespace KohashTest {
namespace {

/// 0 ... distinct_count - 1, repeated, so that threads access the same keys at about the same time.
Ids make_cyclic_keys(std::size_t n, std::size_t distinct_count) {
  return generate<std::int64_t>(n, [=](std::size_t i) { return i % distinct_count; });
}

/// The number of Inserted statuses for each key below distinct_count.
Ids count_inserts_per_key(Ids const& keys, std::vector<Status> const& statuses,
                          std::size_t distinct_count) {
  Ids insert_counts(distinct_count);
  for (std::size_t i = 0; i < keys.size(); ++i)
    insert_counts[keys[i]] += statuses[i] == Status::Inserted;
  return insert_counts;
}

TEST_P(EveryTable, ConcurrentInsertAndEraseSucceedOncePerKey) {
  for (std::size_t const distinct_count : {1, 1250}) {
    Ids const keys = make_cyclic_keys(10'000, distinct_count);
    auto const table = make_table(distinct_count, 1249);
    for (Operation const operation : storing_operations) {
      EXPECT_EQ(count_inserts_per_key(keys, table->try_update(operation, keys, make_values(keys)),
                                      distinct_count),
                Ids(distinct_count, 1));
      EXPECT_EQ(table->size(), distinct_count);
      EXPECT_EQ(count_inserts_per_key(keys, table->try_update(Operation::Erase, keys, {}),
                                      distinct_count),
                Ids(distinct_count, 1));
      EXPECT_EQ(table->size(), 0U);
      EXPECT_EQ(table->get_contents(ApiKind::Ref), Contents{});
    }
  }
}

TEST_P(EveryTable, SuccessfulInsertStoresItsValue) {
  Ids const keys = make_cyclic_keys(20'000, 2500);
  Numbers const values = make_values(make_sequence(keys.size()));
  auto const table = make_table(2500, 2499);
  auto const statuses = table->try_update(Operation::Insert, keys, values);
  Numbers expected(2500, absent_value);
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (statuses[i] == Status::Inserted) expected[keys[i]] = to_stored_value(values[i]);
  EXPECT_TRUE(table->find_matches(ApiKind::Ref, make_sequence(2500), expected));
}

TEST_P(EveryTable, ConcurrentAccumulateAppliesEveryOperand) {
  constexpr std::size_t distinct_count = 100;
  Ids const keys = make_cyclic_keys(parallel_batch_size, distinct_count);
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    auto const table = make_table(distinct_count, distinct_count - 1);
    table->update(Operation::Accumulate, api_kind, keys, Numbers(keys.size(), 2));
    EXPECT_TRUE(table->find_matches(
        api_kind, make_sequence(distinct_count),
        Numbers(distinct_count, to_stored_value(2.0 * parallel_batch_size / distinct_count))));
    EXPECT_EQ(table->size(), distinct_count);
  }
}

// A thread that finds keys is faster than one that inserts them. It catches up, and they contend.
TEST_P(EveryTable, ConcurrentBulkUpdateStoresEachKeyOnce) {
  constexpr std::size_t distinct_count = parallel_batch_size / 2;
  Ids const keys = make_cyclic_keys(parallel_batch_size, distinct_count);
  auto const table = make_table(distinct_count, distinct_count - 1);
  table->update(Operation::Accumulate, ApiKind::Bulk, keys, Numbers(keys.size(), 2));
  EXPECT_EQ(table->size(), distinct_count);
  EXPECT_EQ(count(table->find(ApiKind::Bulk, make_sequence(distinct_count)), to_stored_value(4)),
            distinct_count);
}

// Only a key's last writes can leave it torn, so there are many keys, each written by every thread.
TEST_P(EveryTable, ConcurrentAssignIsAtomic) {
  constexpr std::size_t writer_count = 8;
  constexpr std::size_t distinct_count = parallel_batch_size / writer_count;
  Ids const keys = make_cyclic_keys(parallel_batch_size, distinct_count);
  Numbers const values =
      generate<double>(keys.size(), [](std::size_t i) { return 2 * (1 + i / distinct_count); });
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    auto const table = make_table(distinct_count, distinct_count - 1);
    table->update(Operation::Assign, api_kind, keys, values);
    std::size_t untorn_count = 0;
    Numbers const found = table->find(ApiKind::Bulk, make_sequence(distinct_count));
    for (std::size_t writer = 1; writer <= writer_count; ++writer)
      untorn_count += count(found, to_stored_value(2.0 * writer));
    EXPECT_EQ(untorn_count, to_stored_value(2) == to_stored_value(4) ? writer_count * distinct_count
                                                                     : distinct_count);
    EXPECT_EQ(table->size(), distinct_count);
  }
}

TEST_P(EveryTable, BulkEraseWithDuplicatesRemovesOnlyItsKeys) {
  constexpr std::size_t key_count = 10'000;
  Ids const keys = make_sequence(key_count);
  Ids const even =
      generate<std::int64_t>(parallel_batch_size, [](std::size_t i) { return 2 * i % key_count; });
  auto const table = GetParam().make({GetParam().hashing, key_count, 0, key_count, true, 0.95});
  table->update(Operation::Insert, ApiKind::Ref, keys, Numbers(key_count, 2));
  table->update(Operation::Erase, ApiKind::Bulk, even, {});
  EXPECT_EQ(table->size(), key_count / 2);
  EXPECT_TRUE(
      table->find_matches(ApiKind::Bulk, keys, generate<double>(key_count, [](std::size_t i) {
                            return i % 2 == 0 ? absent_value : to_stored_value(2);
                          })));
}

// Different keys contend for the last empty slots, each from several threads.
TEST_P(EveryCompactTable, ConcurrentInsertsFillEverySlot) {
  constexpr std::size_t distinct_count = 500;
  Ids const keys = generate_random(8 * distinct_count, distinct_count, 1);
  ReferenceMap reference(GetParam());
  reference.update(Operation::Accumulate, keys, make_values(keys));
  auto const table = make_table_with_load(reference.size(), 1);
  for (int round = 0; round < 10; ++round) {
    table->update(Operation::Accumulate, ApiKind::Ref, keys, make_values(keys));
    ASSERT_TRUE(entries_match(table->get_contents(ApiKind::Bulk), reference.get_contents()));
    table->update(Operation::Erase, ApiKind::Ref, keys, {});
    ASSERT_EQ(table->size(), 0U);
  }
}

}  // namespace
}  // namespace KohashTest
