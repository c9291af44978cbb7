// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void find(Kokkos::DefaultExecutionSpace const& exec, Kohash::Map<int, double> const& map,
          Kokkos::View<int*> const& keys, Kokkos::View<std::int64_t*> const& out) {
  map.find(exec, keys, out);
}
