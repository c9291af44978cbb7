// error: a key with padding must name its fields
#include <Kohash.hpp>

struct Cell {
  unsigned level : 5;
  unsigned index;
};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
