// error: an output View is const
#include <Kohash.hpp>

void find(Kokkos::DefaultExecutionSpace const& exec, Kohash::Map<int, int> const& map,
          Kokkos::View<int const*> const& keys) {
  map.find(exec, keys, keys, 0);
}
