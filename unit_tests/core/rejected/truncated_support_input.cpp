// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void read(Kokkos::View<std::int64_t*> const& ids) {
  Kohash::Support::input<int, Kokkos::DefaultExecutionSpace>(ids);
}
