// error: a value cannot convert to a narrower integer
#include <Kohash_Distributed.hpp>

using Map = Kohash::DistributedMap<int, std::int64_t>;

void find_values(Map const& map, Map::plan_type const& plan, Kokkos::View<int*> const& out) {
  map.find(Kokkos::DefaultExecutionSpace(), plan, out, 0);
}
