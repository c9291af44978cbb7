// error: a key with padding must name its fields
#include <Kohash.hpp>

struct Cell {
  char level;
  int index;
};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
