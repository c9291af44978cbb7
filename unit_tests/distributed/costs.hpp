// Communication volume and memory use.
#ifndef KOHASH_TEST_DISTRIBUTED_COSTS_HPP
#define KOHASH_TEST_DISTRIBUTED_COSTS_HPP

#include <numeric>

#include "map_support.hpp"

namespace KohashTest {

class Costs : public testing::Test {
 protected:
  void SetUp() override {
    if (get_rank_count() == 1) GTEST_SKIP() << "a single rank sends nothing";
  }
  Exec exec;
  Map map{exec, MPI_COMM_WORLD, "map"};
  Batch batch = mixed.make_batch(get_rank(), 1);
  Kokkos::View<Key*, Memory> keys = to_view(batch.keys);
  Kokkos::View<double*, Memory> values = to_view(batch.values);
  std::size_t distinct_count = std::set<Key>(batch.keys.begin(), batch.keys.end()).size();
};

TEST_F(Costs, DuplicatesAreCombinedUnlessInOrder) {
  EXPECT_EQ(measure_traffic([&] { map.insert(exec, keys, values); }).bytes_sent,
            16 * distinct_count);
  EXPECT_EQ(measure_traffic([&] { map.accumulate(exec, keys, values); }).bytes_sent,
            16 * distinct_count);
  EXPECT_EQ(measure_traffic([&] { map.erase(exec, keys); }).bytes_sent, 8 * distinct_count);
  EXPECT_EQ(
      measure_traffic([&] { map.accumulate(exec, keys, values, Kohash::InOrder{}); }).bytes_sent,
      16 * keys.size());
  EXPECT_FALSE(traffic.used_world);
}

TEST_F(Costs, SingleDuplicateIsCombined) {
  for (std::size_t const length : {2, 129, 5000, 140000}) {
    Keys all(length);
    std::iota(all.begin(), all.end(), Key{get_rank()} << 40);
    EXPECT_EQ(measure_traffic([&] { map.erase(exec, to_view(all)); }).bytes_sent, 8 * length);
    all.back() = all.front();
    EXPECT_EQ(measure_traffic([&] { map.erase(exec, to_view(all)); }).bytes_sent, 8 * (length - 1));
  }
}

TEST_F(Costs, PlanSendsOnlyValues) {
  auto const plan = map.plan(exec, keys);
  auto const in_order = [&] { map.accumulate(exec, plan, values, Kohash::InOrder{}); };
  EXPECT_EQ(measure_traffic([&] { map.accumulate(exec, plan, values); }).bytes_sent,
            8 * distinct_count);
  EXPECT_EQ(measure_traffic([&] { map.find(exec, plan, values, 0); }).max_bytes_received,
            8 * distinct_count);
  EXPECT_EQ(measure_traffic(in_order).bytes_sent, 4 * distinct_count + 8 * keys.size());
  EXPECT_EQ(measure_traffic(in_order).bytes_sent, 8 * keys.size());
  EXPECT_EQ(measure_traffic([&] { map.erase(exec, plan); }).bytes_sent, 0U);
}

TEST_F(Costs, RoundsRespectRoundBytes) {
  map = Map(exec, MPI_COMM_WORLD, "map", 0, Kohash::RoundBytes{1600});
  EXPECT_EQ(measure_traffic([&] { map.insert(exec, keys, values); }).max_bytes_received, 800U);
}

TEST_F(Costs, HotKeyLeavesOwnerMemoryBounded) {
  std::size_t const length = 200000;
  keys = to_view(Keys(length, 42));
  values = to_view(Values(length, 1));
  auto const plan = map.plan(exec, keys);
  auto const measured = measure_traffic([&] {
    map.accumulate(exec, keys, values, Kohash::InOrder{});
    map.accumulate(exec, plan, values, Kohash::InOrder{});
  });
  EXPECT_LT(measured.max_bytes_received, 12 * length);
  EXPECT_LT(plan.bytes(), 9 * length);
  EXPECT_LT(map.bytes(), (std::is_same_v<Memory, Kokkos::HostSpace> ? 70 : 140) * length);
  map.release_workspace(exec);
  EXPECT_LT(map.bytes(), length);
  expect_contents(map, {{42, 2.0 * length * get_rank_count()}});
}

TEST_F(Costs, StridedKeysAreUniformlyDistributed) {
  for (int const shift : {0, 1, 10, 32, 48}) {
    int local_count = 0;
    for (Key i = 0; i < 4000 * get_rank_count(); ++i)
      local_count += map.home_of(i << shift) == get_rank() ? 1 : 0;
    EXPECT_NEAR(local_count, 4000, 300) << shift;
  }
}

}  // namespace KohashTest

#endif
