// error: must name every field of the key exactly once
#include <Kohash.hpp>

struct Cell {
  char level;
  int i, j;
};
template <>
struct Kohash::KeyFields<Cell> : Kohash::Fields<&Cell::level, &Cell::i> {};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
