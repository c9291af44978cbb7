// error: the ids must be integers no wider than GlobalId
#include <Kohash_Sparse.hpp>

using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace::device_type>;

void add_block(Kohash::AssemblyRef<Matrix, int> const& ref, std::int64_t id, double value) {
  ref.add_block(&id, 1, &id, 1, &value);
}
