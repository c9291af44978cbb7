// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void find(Kokkos::DefaultExecutionSpace const& exec, Kohash::VectorMap<int, double> const& map,
          Kokkos::View<int*> const& keys, Kokkos::View<int**> const& rows) {
  map.find(exec, keys, rows, 0);
}
