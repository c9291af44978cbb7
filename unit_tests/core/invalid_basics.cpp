// Updates that a KeyRange or an EmptyValue forbids, in perfect tables and in compact ones.
#include "any_table.hpp"

namespace KohashTest {
namespace {

constexpr std::int64_t first = -50;
constexpr std::int64_t last = 1'000'000;

/// With is_perfect, Perfect{} is forced. Otherwise the small capacity selects a compact table.
std::unique_ptr<AnyTable> make_ranged_table(TableCase const& table, bool is_perfect) {
  auto result = table.make({table.hashing, 8, first, is_perfect ? 50 : last, is_perfect});
  EXPECT_EQ(result->kind() == Kohash::Kind::Perfect, is_perfect);
  return result;
}

TEST_P(EveryRangedTable, KeyOutsideRangeIsInvalidOrAbsent) {
  for (bool const is_perfect : {true, false}) {
    std::int64_t const last_key = is_perfect ? 50 : last;
    Ids const keys = {first - 1, first, last_key, last_key + 1};
    Numbers const twos(4, 2);
    Contents const inside = {{first, to_stored_value(2)}, {last_key, to_stored_value(2)}};
    for (Operation const operation : storing_operations) {
      auto const table = make_ranged_table(GetParam(), is_perfect);
      EXPECT_EQ(
          table->try_update(operation, keys, twos),
          (std::vector{Status::Invalid, Status::Inserted, Status::Inserted, Status::Invalid}));
      for (ApiKind const api_kind : bulk_and_ref_apis) {
        table->update(Operation::Erase, api_kind, {first - 1, last_key + 1}, {});
        EXPECT_TRUE(table->find_matches(
            api_kind, keys,
            Numbers{absent_value, to_stored_value(2), to_stored_value(2), absent_value}));
      }
      for (ApiKind const api_kind : {ApiKind::Bulk, ApiKind::InOrder}) {
        table->clear();
        EXPECT_TRUE(
            throws_with_message("2 of 4", [&] { table->update(operation, api_kind, keys, twos); }));
        EXPECT_TRUE(entries_match(table->get_contents(ApiKind::Bulk), inside));
      }
      table->update(operation, ApiKind::Bulk, {0}, {2});
      EXPECT_EQ(table->size(), 3U);
    }
  }
}

TEST_P(EveryRangedTable, InvalidUpdatesAreCountedOnceThroughGrowth) {
  Ids const keys =
      generate<std::int64_t>(parallel_batch_size, [](std::size_t i) { return i % 2000; });
  auto const table = make_growing_table(4, 1499);
  EXPECT_TRUE(throws_with_message("50000 of 200000", [&] {
    table->update(Operation::Accumulate, ApiKind::Bulk, keys, Numbers(keys.size(), 2));
  }));
  EXPECT_EQ(table->size(), 1500U);
  EXPECT_TRUE(
      table->find_matches(ApiKind::Bulk, make_sequence(1500), Numbers(1500, to_stored_value(200))));
}

TEST_P(EveryRangedTable, OnlyEmptyValueOptionReservesAValue) {
  bool const has_empty_value = GetParam().hashing == Hashing::EmptyValue;
  Status const on_new_key = has_empty_value ? Status::Invalid : Status::Inserted;
  Status const on_old_key = has_empty_value ? Status::Invalid : Status::Existing;
  for (bool const is_perfect : {true, false}) {
    auto const table = make_ranged_table(GetParam(), is_perfect);
    auto const try_update_key = [&](Operation operation, std::int64_t key, double value) {
      return table->try_update(operation, {key}, {value})[0];
    };
    EXPECT_EQ(try_update_key(Operation::Insert, 1, empty_value), on_new_key);
    EXPECT_EQ(try_update_key(Operation::Assign, 2, empty_value), on_new_key);
    EXPECT_EQ(try_update_key(Operation::Accumulate, 3, empty_value), on_new_key);

    EXPECT_EQ(try_update_key(Operation::Insert, 0, 10), Status::Inserted);
    EXPECT_EQ(try_update_key(Operation::Insert, 0, empty_value), Status::Existing);
    EXPECT_EQ(try_update_key(Operation::Accumulate, 0, empty_value - 10), on_old_key);
    EXPECT_EQ(try_update_key(Operation::Assign, 0, empty_value), on_old_key);
    EXPECT_EQ(table->size(), has_empty_value ? 1U : 4U);
    if (!has_empty_value) continue;

    EXPECT_TRUE(throws_with_message("3 of 4", [&] {
      table->update(Operation::Assign, ApiKind::Bulk, {0, 1, 2, 3},
                    {empty_value, empty_value, 4, empty_value});
    }));
    EXPECT_TRUE(throws_with_message("1 of 2", [&] {
      table->update(Operation::Accumulate, ApiKind::Bulk, {0, 2}, {empty_value - 10, empty_value});
    }));
    EXPECT_EQ(table->get_contents(ApiKind::Bulk),
              (Contents{{0, 10}, {2, to_stored_value(4 + empty_value)}}));
  }
}

}  // namespace
}  // namespace KohashTest
