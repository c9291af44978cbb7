// error: a value cannot convert to a narrower integer
#include <Kohash_Sparse.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<int, int, Exec::device_type>;

void add_values(Kohash::Assembly<Matrix> const& assembly, Kokkos::View<double*> const& values) {
  assembly.add(Exec(), values);
}
