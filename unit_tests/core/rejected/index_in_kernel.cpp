// error: capture table.ref()
#include <Kohash.hpp>

void translate(Kohash::Index<int> const& index, Kokkos::View<std::int64_t*> const& ids) {
  Kokkos::parallel_for(
      "translate", 10, KOKKOS_LAMBDA(int i) { ids(i) = index.find(i); });
}
