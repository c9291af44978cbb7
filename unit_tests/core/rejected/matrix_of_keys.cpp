// error: are rank-1 Views
#include <Kohash.hpp>

void insert(Kokkos::DefaultExecutionSpace const& exec, Kohash::Set<int> const& set,
            Kokkos::View<int**> const& keys) {
  set.insert(exec, keys);
}
