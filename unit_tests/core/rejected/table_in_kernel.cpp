// error: capture table.ref()
#include <Kohash.hpp>

void fill(Kohash::Map<int, double> const& map) {
  Kokkos::parallel_for(
      "fill", 10, KOKKOS_LAMBDA(int i) { map.insert(i, 0.5); });
}
