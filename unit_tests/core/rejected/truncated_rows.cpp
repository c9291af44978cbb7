// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void add(Kokkos::DefaultExecutionSpace const& exec, Kohash::VectorMap<int, int> const& map,
         Kokkos::View<int*> const& keys, Kokkos::View<float**> const& rows) {
  map.accumulate(exec, keys, rows);
}
