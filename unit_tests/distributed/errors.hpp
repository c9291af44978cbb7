// Invalid input on one rank throws on all, and the table remains usable.
#ifndef KOHASH_TEST_DISTRIBUTED_ERRORS_HPP
#define KOHASH_TEST_DISTRIBUTED_ERRORS_HPP

#include "map_support.hpp"

namespace KohashTest {

class Errors : public testing::Test {
 protected:
  void SetUp() override { map.insert(exec, keys, values); }
  void TearDown() override { expect_contents(map, {{1024, 1}, {2048, 2}}); }
  Exec exec;
  Map map{exec, MPI_COMM_WORLD, "map"};
  Kokkos::View<Key*, Memory> keys = to_view(Keys{1024, 2048});
  Kokkos::View<double*, Memory> values = to_view(Values{1, 2});
};

TEST_F(Errors, MismatchedExtentsLeaveTableUnchanged) {
  auto const wrong_values = to_view(Values(is_last_rank() ? 3 : 2, 9));
  auto const plan = map.plan(exec, keys);
  // A single rank without a plan gets the core table's message, which names the extent.
  auto const describe = [](std::string const& parameter, bool uses_plan = false) {
    if (get_rank_count() == 1 && !uses_plan) return std::string(" 3");
    return "Kohash \"map\": on rank " + std::to_string(get_rank_count() - 1) + ", " + parameter +
           ".extent(0) is 3, expected the key count 2";
  };
  Kohash::InOrder const order;
  expect_error(describe("insert_or_assign: values"),
               [&] { map.insert_or_assign(exec, keys, wrong_values); });
  expect_error(describe("accumulate: values"),
               [&] { map.accumulate(exec, keys, wrong_values, order); });
  expect_error(describe("accumulate: values", true),
               [&] { map.accumulate(exec, plan, wrong_values, order); });
  expect_error(describe("find: out"), [&] { map.find(exec, keys, wrong_values, get_rank()); });
  expect_error(describe("find: out", true), [&] { map.find(exec, plan, wrong_values, 0); });
}

TEST_F(Errors, InvalidOptionOrCapacityThrowsOnAllRanks) {
  bool const is_invalid = is_last_rank();
  expect_error("Load",
               [&] { Map(exec, MPI_COMM_WORLD, "", 0, Kohash::Load{is_invalid ? 2 : 0.5}); });
  expect_error("RoundBytes is 0",
               [&] { Map(exec, MPI_COMM_WORLD, "", 0, Kohash::RoundBytes{is_invalid ? 0U : 9U}); });
  expect_error("on rank", [&] { map.reserve(exec, is_invalid ? std::size_t{1} << 60 : 0); });
  expect_error("communicator", [&] { Map(exec, MPI_COMM_NULL, ""); });
  expect_error("default-constructed", [&] { Map().erase(exec, keys); });
}

TEST_F(Errors, OversizedBatchThrowsBeforeAnyRead) {
  Kokkos::View<Key*, Memory> const oversized_keys(keys.data(),
                                                  is_last_rank() ? std::size_t{1} << 31 : 2);
  expect_error("plan: keys.extent(0) is 2147483648", [&] { map.plan(exec, oversized_keys); });
}

TEST_F(Errors, EmptyOrForeignPlanThrows) {
  auto const plan = map.plan(exec, keys);
  Map::plan_type const empty_plan;
  expect_error("plan is empty", [&] { map.erase(exec, is_last_rank() ? empty_plan : plan); });
  expect_error("plan is empty", [&] {
    map.accumulate(exec, is_last_rank() ? empty_plan : plan, values, Kohash::InOrder{});
  });
  if (get_rank_count() == 1) return;
  auto const self_plan = Map(exec, MPI_COMM_SELF, "self_plan").plan(exec, keys);
  auto const other = map.plan(exec, keys);
  expect_error("other ranks", [&] { map.erase(exec, self_plan); });
  expect_error("different calls", [&] { map.erase(exec, is_last_rank() ? other : plan); });
}

TEST_F(Errors, MismatchedCollectivesThrow) {
  if (get_rank_count() == 1) GTEST_SKIP() << "a single rank cannot disagree";
  auto const plan = map.plan(exec, keys);
  std::function<void()> const others[] = {
      [&] { map.insert(exec, keys, values); },
      [&] { map.accumulate(exec, keys, values, Kohash::InOrder{}); },
      [&] { map.accumulate(exec, plan, values); },
      [&] { map.find(exec, keys, values, 0); },
      [&] { map.size(exec); },
      [&] { map.clear(exec); }};
  for (auto const& other : others)
    expect_error("different calls",
                 [&] { is_last_rank() ? other() : map.accumulate(exec, keys, values); });
  expect_error("different calls",
               [&] { Map(exec, MPI_COMM_WORLD, "", 0, Kohash::RoundBytes{100U + get_rank()}); });
}

TEST_F(Errors, InvalidUpdatesAreSkippedAndValidOnesApplied) {
  Map const ranged(exec, MPI_COMM_WORLD, "ranged", 0, Kohash::KeyRange{-2048, 900 * 1024},
                   Kohash::RoundBytes{4000});
  Batch batch = mixed.make_batch(get_rank(), 1);
  if (get_rank() == 0) {
    batch.keys.insert(batch.keys.begin(), -5000);
    batch.values.insert(batch.values.begin(), 1);
  }
  expect_error<Kohash::InvalidUpdates>(
      "KeyRange", [&] { ranged.accumulate(exec, to_view(batch.keys), to_view(batch.values)); });
  Reference reference;
  mixed.for_each_item(1, true, [&](Key key, double value) { reference[key] += value; });
  expect_contents(ranged, reference);
}

TEST_F(Errors, InvalidUpdatesDoesNotMaskTableFull) {
  // The invalid key goes to the first rank, and more keys than fit to the last.
  Map const fixed(exec, MPI_COMM_WORLD, "fixed", 4, Kohash::KeyRange{0, Key{1} << 40},
                  Kohash::NoGrowth{}, Kohash::RoundBytes{64});
  Keys batch{-1};
  while (fixed.home_of(batch[0]) != 0) --batch[0];
  for (Key key = 0; batch.size() < 300; ++key)
    if (fixed.home_of(key) == get_rank_count() - 1) batch.push_back(key);
  expect_error<Kohash::TableFull>(
      "fixed", [&] { fixed.insert(exec, to_view(batch), to_view(Values(batch.size()))); });
}

}  // namespace KohashTest

#endif
