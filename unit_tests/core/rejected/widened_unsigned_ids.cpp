// error: an unsigned Id's -1 would look valid
#include <Kohash.hpp>

void find(Kokkos::DefaultExecutionSpace const& exec, Kohash::Index<int, unsigned> const& index,
          Kokkos::View<int*> const& keys, Kokkos::View<std::int64_t*> const& ids) {
  index.find(exec, keys, ids);
}
