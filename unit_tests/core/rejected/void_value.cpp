// error: use Kohash::Set
#include <Kohash.hpp>

void make(Kokkos::DefaultExecutionSpace const& exec) {
  Kohash::Map<int, void> const set(exec, "set");
}
