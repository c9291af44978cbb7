// error: EmptyValue applies to a Map only
#include <Kohash.hpp>

void make(Kokkos::DefaultExecutionSpace const& exec) {
  Kohash::Set<int> const set(exec, "set", 10, Kohash::EmptyValue{-1});
}
