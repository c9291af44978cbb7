// Each operation against a serial loop: with keys and with a plan, in one round and in many.
#ifndef KOHASH_TEST_DISTRIBUTED_OPERATIONS_HPP
#define KOHASH_TEST_DISTRIBUTED_OPERATIONS_HPP

#include <limits>

#include "map_support.hpp"

namespace KohashTest {

struct TestConfig {
  Pattern pattern;
  bool uses_plan;
  bool has_many_rounds;
};

inline std::vector<TestConfig> make_configs() {
  std::vector<TestConfig> all;
  for (Pattern const& pattern : patterns)
    for (bool const uses_plan : {false, true})
      for (bool const has_many_rounds : {false, true})
        all.push_back({pattern, uses_plan, has_many_rounds});
  return all;
}

class Operations : public testing::TestWithParam<TestConfig> {
 protected:
  Exec exec;
  Pattern pattern = GetParam().pattern;
  Map map = GetParam().has_many_rounds ? Map(exec, MPI_COMM_WORLD, "map", 0,
                                             Kohash::RoundBytes{8000}, Kohash::Transport::Staged)
                                       : Map(exec, MPI_COMM_WORLD, "map");
  Reference reference;

  /// Calls functor(keys or their plan, values) for this rank's batch.
  template <class Functor>
  void run_with_batch(int seed, bool has_integer_values, Functor const& functor) {
    Batch const batch = pattern.make_batch(get_rank(), seed, has_integer_values);
    if (GetParam().uses_plan)
      functor(map.plan(exec, to_view(batch.keys)), to_view(batch.values));
    else
      functor(to_view(batch.keys), to_view(batch.values));
  }

  void accumulate_batch(int seed) {
    run_with_batch(seed, true, [&](auto keys, auto values) { map.accumulate(exec, keys, values); });
    pattern.for_each_item(seed, true, [&](Key key, double value) { reference[key] += value; });
  }

  /// Each key of the batch must now hold one of its values, unless keeps_existing preserves an
  /// older one.
  void expect_any_batch_value(int seed, bool keeps_existing) {
    std::map<Key, std::set<double>> allowed;
    pattern.for_each_item(seed, true, [&](Key key, double value) {
      if (!keeps_existing || reference.count(key) == 0) allowed[key].insert(value);
    });
    Keys keys;
    for (auto const& entry : allowed) keys.push_back(entry.first);
    auto const found = to_view(Values(keys.size()));
    map.find(exec, to_view(keys), found, 0.5);
    Values const stored_values = to_vector(found);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      EXPECT_EQ(allowed[keys[i]].count(stored_values[i]), 1U);
      reference[keys[i]] = stored_values[i];
    }
    expect_contents(map, reference);
  }
};

TEST_P(Operations, InsertKeepsAndAssignReplaces) {
  accumulate_batch(1);
  run_with_batch(2, true, [&](auto keys, auto values) { map.insert(exec, keys, values); });
  expect_any_batch_value(2, true);
  run_with_batch(3, true,
                 [&](auto keys, auto values) { map.insert_or_assign(exec, keys, values); });
  expect_any_batch_value(3, false);
}

TEST_P(Operations, AccumulateAppliesEveryOperand) {
  accumulate_batch(1);
  run_with_batch(2, true, [&](auto keys, auto values) {
    for (int i = 0; i < 2; ++i) map.accumulate(exec, keys, values);
  });
  pattern.for_each_item(2, true, [&](Key key, double value) { reference[key] += 2 * value; });
  expect_contents(map, reference);
}

TEST_P(Operations, InOrderIsByRankThenByBatch) {
  Kohash::InOrder const order;
  run_with_batch(1, false, [&](auto keys, auto values) { map.insert(exec, keys, values, order); });
  pattern.for_each_item(1, false, [&](Key key, double value) { reference.emplace(key, value); });
  expect_contents(map, reference);

  run_with_batch(2, false, [&](auto keys, auto values) {
    map.insert_or_assign(exec, keys, values, order);
    map.accumulate(exec, keys, values, order);
  });
  pattern.for_each_item(2, false, [&](Key key, double value) { reference[key] = value; });
  pattern.for_each_item(2, false, [&](Key key, double value) { reference[key] += value; });
  expect_contents(map, reference);
}

TEST_P(Operations, ResultsAreInBatchOrder) {
  accumulate_batch(1);
  for (int const seed : {1, 2}) {
    double const missing = seed == 1 ? 0.25 : get_rank() + 0.25;
    Values expected;
    std::vector<bool> present;
    for (Key const key : pattern.make_batch(get_rank(), seed).keys) {
      present.push_back(reference.count(key) != 0);
      expected.push_back(present.back() ? reference[key] : missing);
    }
    run_with_batch(seed, true, [&](auto keys, auto out) {
      Kokkos::View<bool*, Memory> const flags("flags", out.size());
      map.find(exec, keys, out, missing);
      map.contains(exec, keys, flags);
      EXPECT_EQ(to_vector(out), expected);
      EXPECT_EQ(to_vector(flags), present);
    });
  }
}

TEST_P(Operations, EraseAndClearRemoveKeys) {
  accumulate_batch(1);
  accumulate_batch(2);
  run_with_batch(2, true, [&](auto keys, auto /*values*/) { map.erase(exec, keys); });
  pattern.for_each_item(2, true, [&](Key key, double /*value*/) { reference.erase(key); });
  expect_contents(map, reference);
  map.clear(exec);
  expect_contents(map, {});
}

INSTANTIATE_TEST_SUITE_P(Distributed, Operations, testing::ValuesIn(make_configs()),
                         [](testing::TestParamInfo<TestConfig> const& test) {
                           return std::string(test.param.pattern.name) +
                                  (test.param.uses_plan ? "_planned" : "") +
                                  (test.param.has_many_rounds ? "_in_rounds" : "");
                         });

TEST(Plan, RemainsValidForOtherTablesAndAfterGrowth) {
  Exec const exec;
  Batch const batch = mixed.make_batch(get_rank(), 1);
  auto const plan = Map(exec, MPI_COMM_WORLD, "first").plan(exec, to_view(batch.keys));
  EXPECT_EQ(plan.size(), batch.keys.size());
  Reference twice;
  mixed.for_each_item(1, true, [&](Key key, double value) { twice[key] += 2 * value; });
  for (std::size_t const bytes : {1 << 20, 4000, 1 << 20}) {
    Map const map(exec, MPI_COMM_WORLD, "later", 0, Kohash::RoundBytes{bytes});
    map.accumulate(exec, plan, to_view(batch.values), Kohash::InOrder{});
    map.reserve(exec, 20000);
    map.release_workspace(exec);
    map.accumulate(exec, plan, to_view(batch.values));
    EXPECT_GE(map.local().capacity(), 20000U);
    expect_contents(map, twice);
  }
}

TEST(Arguments, MayBeStridedConstAndExtreme) {
  using Limits = std::numeric_limits<Key>;
  Exec const exec;
  auto const cells = to_view(Keys{0, 9, -1, 9, Limits::min(), 9, Limits::max(), 9, -1, 9});
  auto const numbers = to_view(Values{1, 0, 2, 0, 3, 0, 4, 0, 5, 0});
  auto const column = [](auto* data, int j) {
    using T = std::remove_pointer_t<decltype(data)>;
    return Kokkos::subview(Kokkos::View<T**, Kokkos::LayoutRight, Memory>(data, 5, 2), Kokkos::ALL,
                           j);
  };
  auto const keys = column(static_cast<Key const*>(cells.data()), 0);
  Map const map(exec, MPI_COMM_WORLD, "map", 0);
  Map(map).accumulate(exec, keys, column(numbers.data(), 0));
  map.find(exec, keys, column(numbers.data(), 1), -1);
  double const p = get_rank_count();
  EXPECT_EQ(to_vector(numbers), (Values{1, p, 2, 7 * p, 3, 3 * p, 4, 4 * p, 5, 7 * p}));
  EXPECT_EQ(map.size(exec), 4U);
}

TEST(Communicator, MayBeSplitAndFreedAfterConstruction) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, get_rank() % 2, 0, &half);
  Map const map(Exec{}, half, "half");
  MPI_Comm_free(&half);
  auto const count = to_view(Values{1});
  map.accumulate(Exec{}, to_view(Keys{5}), count);
  map.find(Exec{}, to_view(Keys{5}), count, 0);
  int const in_half = (get_rank_count() + 1 - get_rank() % 2) / 2;
  EXPECT_EQ(to_vector(count)[0], in_half);
}

}  // namespace KohashTest

#endif
