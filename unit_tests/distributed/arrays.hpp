// Kokkos::Array, which Views special-case before Kokkos 4.4.
#ifndef KOHASH_TEST_DISTRIBUTED_ARRAYS_HPP
#define KOHASH_TEST_DISTRIBUTED_ARRAYS_HPP

#include "support.hpp"

namespace KohashTest {

TEST(Arrays, AreValidKeysAndValues) {
  using Pair = Kokkos::Array<int, 2>;
  Kokkos::View<Pair*, Kokkos::LayoutRight, Kokkos::HostSpace> const pairs("pairs", 100);
  auto* const items = reinterpret_cast<Pair*>(pairs.data());
  Kokkos::DefaultHostExecutionSpace const exec;
  Kohash::DistributedMap<Pair, Pair, Kokkos::HostSpace> const map(exec, MPI_COMM_WORLD, "pairs");
  for (int i = 0; i < 100; ++i) items[i] = {{i / 2, get_rank()}};
  map.insert(exec, pairs, pairs);

  for (int i = 0; i < 100; ++i) items[i] = {{i, i % get_rank_count()}};
  map.find(exec, pairs, pairs, {{-1, -1}});
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(items[i][0], i < 50 ? i : -1);
    EXPECT_EQ(items[i][1], i < 50 ? i % get_rank_count() : -1);
  }
}

}  // namespace KohashTest

#endif
