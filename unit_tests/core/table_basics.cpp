// The basic behaviour of every table, for all key and value types and kinds of hashing.
#include "any_table.hpp"

namespace KohashTest {
namespace {

TEST_P(EveryTable, HasForcedKind) {
  using Kohash::Kind;
  Kind const probing = GetParam().hashing == Hashing::Linear ? Kind::Linear : Kind::Quadratic;
  EXPECT_EQ(make_table(10, 100'000)->kind(), has_range() ? Kind::Perfect : probing);
}

TEST_P(EveryTable, IsInitiallyEmpty) {
  for (std::size_t const capacity : {0, 100}) {
    auto const table = make_table(capacity, 99);
    for (ApiKind const api_kind : {ApiKind::Bulk, ApiKind::InOrder, ApiKind::Ref}) {
      for (Operation const operation : storing_operations)
        table->update(operation, api_kind, {}, {});
      table->update(Operation::Erase, api_kind, {}, {});
      table->update(Operation::Erase, api_kind, make_sequence(10), {});
      EXPECT_EQ(table->find(api_kind, {}), Numbers{});
      EXPECT_TRUE(table->find_matches(api_kind, make_sequence(100), Numbers(100, absent_value)));
      EXPECT_EQ(table->get_contents(api_kind), Contents{});
    }
    EXPECT_EQ(table->size(), 0U);
  }
}

TEST_P(EveryTable, InsertKeepsAssignReplacesAndAccumulateAdds) {
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    auto const table = make_table(4, 9);
    table->update(Operation::Insert, api_kind, {1, 2, 3}, {10, 20, 30});
    table->update(Operation::Insert, api_kind, {1}, {2});
    table->update(Operation::Assign, api_kind, {2}, {4});
    table->update(Operation::Accumulate, api_kind, {3, 4, 3}, {6, 8, 6});
    EXPECT_EQ(table->get_contents(api_kind), (Contents{{1, to_stored_value(10)},
                                                       {2, to_stored_value(4)},
                                                       {3, to_stored_value(42)},
                                                       {4, to_stored_value(8)}}));
  }
}

TEST_P(EveryTable, EraseAndClearDiscardValues) {
  Ids const keys = make_sequence(100);
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    auto const table = make_table(100, 99);
    table->update(Operation::Insert, api_kind, keys, Numbers(100, 10));
    table->update(Operation::Erase, api_kind, keys, {});
    table->update(Operation::Accumulate, api_kind, keys, Numbers(100, 4));
    EXPECT_TRUE(table->find_matches(api_kind, keys, Numbers(100, to_stored_value(4))));
    table->clear();
    table->update(Operation::Accumulate, api_kind, keys, Numbers(100, 6));
    EXPECT_TRUE(table->find_matches(api_kind, keys, Numbers(100, to_stored_value(6))));
  }
}

TEST_P(EveryTable, KernelInsertsUpToCapacity) {
  for (std::size_t const n : {1, 7, 128, 1000}) {
    auto const table = make_table(n, 3000);
    Ids const keys = make_sequence(n, 0, 3);
    EXPECT_GE(table->capacity(), n);
    EXPECT_EQ(
        count(table->try_update(Operation::Insert, keys, make_values(keys)), Status::Inserted), n);
    EXPECT_EQ(count(table->find(ApiKind::Ref, keys), absent_value), 0U);
    EXPECT_EQ(table->size(), n);
  }
}

TEST_P(EveryTable, CopyAliasesTable) {
  auto const table = make_growing_table(4, 1'000'000);
  auto const copy = table->make_shallow_copy();
  Ids const keys = make_sequence(2000);
  table->update(Operation::Insert, ApiKind::Bulk, keys, make_values(keys));
  EXPECT_EQ(copy->size(), keys.size());
  EXPECT_EQ(copy->capacity(), table->capacity());
  EXPECT_TRUE(entries_match(copy->get_contents(ApiKind::Bulk), table->get_contents(ApiKind::Bulk)));
  table->clear();
  EXPECT_EQ(copy->size(), 0U);
  EXPECT_EQ(copy->get_contents(ApiKind::Ref), Contents{});
}

TEST_P(EveryTable, DeepCopyIsIndependentAndVisibleToExistingRefs) {
  Ids const keys = make_sequence(500);
  auto const source = make_table(500, 1999);
  source->update(Operation::Insert, ApiKind::Ref, keys, make_values(keys));
  Contents const expected = source->get_contents(ApiKind::Bulk);

  for (std::size_t const capacity : {1, 500, 5000}) {
    auto const copy = GetParam().make({Hashing::Linear, capacity});
    copy->update(Operation::Insert, ApiKind::Ref, {1999}, {2});
    copy->copy_from(*source);
    EXPECT_EQ(copy->kind(), source->kind());
    EXPECT_TRUE(entries_match(copy->get_contents(ApiKind::Bulk), expected));

    EXPECT_EQ(count(copy->try_update(Operation::Erase, {7, 1999}, {}), Status::Inserted), 1U);
    copy->update(Operation::Accumulate, ApiKind::Bulk, make_sequence(1500, 500), Numbers(1500, 2));
    EXPECT_EQ(copy->size(), 1999U);
    EXPECT_TRUE(entries_match(source->get_contents(ApiKind::Bulk), expected));
  }
}

TEST_P(EveryTable, StatisticsMatchContents) {
  auto const table = make_table(1000, 1999);
  EXPECT_EQ(table->statistics().mean_probe_length, 0);
  EXPECT_EQ(table->statistics().longest_probe, 0U);

  table->update(Operation::Insert, ApiKind::Bulk, make_sequence(1000), Numbers(1000, 2));
  Kohash::Statistics const statistics = table->statistics();
  EXPECT_EQ(statistics.size, 1000U);
  EXPECT_EQ(statistics.slots, table->slots());
  EXPECT_EQ(statistics.bytes, table->bytes());
  EXPECT_DOUBLE_EQ(statistics.load, 1000.0 / table->slots());
  EXPECT_GE(statistics.mean_probe_length, 1);
  EXPECT_LE(statistics.mean_probe_length, has_range() ? 1 : 1.3);
  EXPECT_GE(statistics.longest_probe, statistics.mean_probe_length);
}

// Few keys, so that they are often erased and stored again, in tables that start too small.
TEST_P(EveryTable, RandomOperationsMatchStdMap) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    auto random = make_random_engine(seed);
    std::int64_t const key_count = std::int64_t{6} << 2 * seed;
    Ids const all_keys = make_sequence(key_count + 2, -1);
    auto const table = GetParam().make(
        {GetParam().hashing, seed - 1, 0, key_count - 1, false, seed % 2 == 0 ? 1.0 : 0.0});
    ReferenceMap reference(GetParam());

    for (int step = 0; step < 30; ++step) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
      auto const operation = static_cast<Operation>(std::min<int>(random() % 5, 3));
      auto const api_kind = static_cast<ApiKind>(random() % 3);
      std::size_t const length = random() % key_count;
      Ids const keys = generate_random(length, key_count, random());
      Numbers const values = make_values(keys, step);
      std::size_t const changed_count = reference.update(operation, keys, values);

      if (api_kind == ApiKind::Ref) table->reserve(reference.size());
      if (api_kind == ApiKind::Ref && step % 2 == 0)
        ASSERT_EQ(count(table->try_update(operation, keys, values), Status::Inserted),
                  changed_count);
      else
        table->update(operation, api_kind, keys, values);

      ASSERT_EQ(table->size(), reference.size());
      ASSERT_TRUE(entries_match(table->get_contents(bulk_and_ref_apis[step % 2]),
                                reference.get_contents()));
      ASSERT_TRUE(
          table->find_matches(bulk_and_ref_apis[step / 2 % 2], all_keys, reference.find(all_keys)));
      if (random() % 20 != 0) continue;
      table->clear();
      reference.clear();
    }
  }
}

}  // namespace
}  // namespace KohashTest
