// error: names
#include <Kohash.hpp>

// The message is the compiler's, for a structured binding of two names.
struct Cell {
  Cell(int row, int column) : i(row), j(column) {}
  int i, j;
  double time = 0;
};
template <>
struct Kohash::KeyFields<Cell> : Kohash::Fields<&Cell::i, &Cell::time> {};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
