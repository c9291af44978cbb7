// error: or convert to it without loss
#include <Kohash.hpp>

void insert(Kokkos::DefaultExecutionSpace const& exec, Kohash::Set<int> const& set,
            Kokkos::View<std::int64_t*> const& keys) {
  set.insert(exec, keys);
}
