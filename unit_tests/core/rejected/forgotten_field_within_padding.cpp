// error: must name every field of the key exactly once
#include <Kohash.hpp>

// The named fields and their padding would also take 16 bytes.
struct Cell {
  constexpr Cell(int row, int column) : i(row), j(column) {}
  int i, j;
  double time = 0;
};
template <>
struct Kohash::KeyFields<Cell> : Kohash::Fields<&Cell::i, &Cell::time> {};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
