// error: a value cannot convert to a narrower integer
#include <Kohash_Distributed.hpp>

using Map = Kohash::DistributedVectorMap<int, int>;

void add_rows(Map const& map, Map::plan_type const& plan, Kokkos::View<double**> const& rows) {
  map.accumulate(Kokkos::DefaultExecutionSpace(), plan, rows);
}
