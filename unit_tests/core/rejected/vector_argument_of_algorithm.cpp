// error: takes a Kokkos::View
#include <Kohash.hpp>
#include <vector>

std::size_t count(Kokkos::DefaultExecutionSpace const& exec, std::vector<int> const& keys) {
  return Kohash::unique(exec, keys).size();
}
