// Collisions, erases and free-slot marks in compact tables.
#include "any_table.hpp"

namespace KohashTest {
namespace {

// A full table has keys far from home. Erases then free slots ahead of them.
TEST_P(EveryCompactTable, AKeyBehindAnErasedOneIsNotStoredTwice) {
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    Ids const keys = make_sequence(400);
    auto const table = make_table_with_load(keys.size(), 1);
    table->update(Operation::Insert, api_kind, keys, Numbers(400, 2));
    ASSERT_GT(table->statistics().longest_probe, 1U);
    table->update(Operation::Erase, api_kind, make_sequence(200), {});
    table->update(Operation::Accumulate, api_kind, make_sequence(200, 200), Numbers(200, 2));
    EXPECT_EQ(table->size(), 200U);
    EXPECT_EQ(table->find(api_kind, make_sequence(200, 200)), Numbers(200, to_stored_value(4)));
  }
}

TEST_P(EveryCompactTable, AbsentKeysAreAbsentWhenItIsFullAndWhenItIsEmptied) {
  Ids const keys = make_sequence(3000);
  Ids const others = make_sequence(500, 3000);
  auto const table = make_table_with_load(1000, 1);
  ASSERT_GT(count(table->try_update(Operation::Insert, keys, make_values(keys)), Status::Full), 0U);
  for (ApiKind const api_kind : bulk_and_ref_apis)
    EXPECT_EQ(table->find(api_kind, others), Numbers(500, absent_value));

  table->update(Operation::Erase, ApiKind::Bulk, keys, {});
  for (ApiKind const api_kind : bulk_and_ref_apis)
    EXPECT_EQ(table->find(api_kind, keys), Numbers(3000, absent_value));
  EXPECT_EQ(count(table->try_update(Operation::Insert, make_sequence(1000, 5000), Numbers(1000, 2)),
                  Status::Inserted),
            1000U);
}

// Each bucket marks its free slots with its own word. These keys contain the words of every bucket.
TEST_P(EveryCompactTable, KeysThatLookLikeFreeSlotsAreOrdinaryKeys) {
  Ids const keys = make_sequence(48, Kohash::Impl::get_empty_sentinel(0));
  for (std::size_t const capacity : {1, 2, 3, 5, 8, 13, 21, 34, 48}) {
    for (std::size_t begin = 0; begin + capacity <= keys.size(); begin += 5 + capacity) {
      SCOPED_TRACE(std::to_string(capacity) + " keys from " + std::to_string(begin));
      ApiKind const api_kind = bulk_and_ref_apis[(begin + capacity) % 2];
      Ids const some = make_sequence(capacity, keys[begin]);
      auto const table = make_table_with_load(capacity, 1);
      ReferenceMap reference(GetParam());
      for (Operation const operation :
           {Operation::Erase, Operation::Insert, Operation::Accumulate, Operation::Erase}) {
        table->update(operation, api_kind, some, make_values(some));
        reference.update(operation, some, make_values(some));
        ASSERT_EQ(table->find(api_kind, keys), reference.find(keys));
        ASSERT_EQ(table->get_contents(api_kind), reference.get_contents());
      }
    }
  }
}

// A long batch finds a small table's keys by hints. Here keys keep arriving until the table has
// grown, some look like free slots, and the last share their hints.
TEST_P(EveryCompactTable, ALongBatchOfRepeatsFindsEachKeysOwnSlot) {
  static Ids const keys = [] {
    Ids ids = generate_random(30'000, 1 << 20, 1);
    for (std::size_t i = 0; i < ids.size(); ++i)
      ids[i] = Kohash::Impl::get_empty_sentinel(0) +
               (1 + ids[i]) % (2 + i / 20) * (i < 20'000 ? 1 : 10'946);
    return ids;
  }();
  for (Operation const operation : storing_operations) {
    auto const table = make_table(600, 0);
    ReferenceMap reference(GetParam());
    table->update(operation, ApiKind::Bulk, keys, make_values(keys));
    reference.update(operation, keys, make_values(keys));
    EXPECT_EQ(table->get_contents(ApiKind::Bulk), reference.get_contents());
    EXPECT_EQ(table->size(), reference.size());
  }
}

}  // namespace
}  // namespace KohashTest
