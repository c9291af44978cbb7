// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void add(Kokkos::DefaultExecutionSpace const& exec, Kohash::Map<int, std::int64_t> const& map,
         Kokkos::View<int*> const& keys, Kokkos::View<double*> const& values) {
  map.accumulate(exec, keys, values);
}
