// error: takes a Kokkos::View
#include <Kohash.hpp>
#include <vector>

void insert(Kokkos::DefaultExecutionSpace const& exec, Kohash::Map<int, int> const& map,
            std::vector<int> const& keys) {
  map.insert(exec, keys, keys);
}
