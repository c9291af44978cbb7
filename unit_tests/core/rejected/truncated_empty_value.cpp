// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void make(Kokkos::DefaultExecutionSpace const& exec) {
  Kohash::Map<int, int> const map(exec, "map", 10, Kohash::EmptyValue{0.5});
}
