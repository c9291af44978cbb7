// error: must name every field of the key exactly once
#include <Kohash.hpp>

struct Cell {
  Cell(int row, int column) : i(row), j(column) {}
  int i, j;
  char level = 0;
};
template <>
struct Kohash::KeyFields<Cell> : Kohash::Fields<&Cell::level, &Cell::i> {};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
