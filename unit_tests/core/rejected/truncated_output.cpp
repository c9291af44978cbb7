// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void find(Kokkos::DefaultExecutionSpace const& exec, Kohash::Map<int, std::int64_t> const& map,
          Kokkos::View<int*> const& keys, Kokkos::View<int*> const& out) {
  map.find(exec, keys, out, 0);
}
