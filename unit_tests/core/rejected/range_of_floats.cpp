// error: KeyRange needs an integer or enum key
#include <Kohash.hpp>

void make(Kokkos::DefaultExecutionSpace const& exec) {
  Kohash::Set<float> const set(exec, "set", 10, Kohash::KeyRange{0, 9});
}
