// Assembly by Kokkos Kernels 4.1 and later.
#include "sparse/Jobs.hpp"
// This header needs Kokkos_Core.hpp before it.
#include <KokkosSparse_coo2crs.hpp>

namespace bench::sparse {
namespace {

/// It leaves the rows unsorted, and chooses its own type of offsets.
template <class Exec>
AssembledMatrix<Exec> coo2crs(LocalTriples<Exec> const& triples) {
  auto const matrix = KokkosSparse::coo2crs(triples.order, triples.order, triples.rows,
                                            triples.columns, triples.values);
  auto const row_map = allocate<Exec, int>(triples.order + 1);
  Kokkos::deep_copy(row_map, matrix.graph.row_map);
  return {make_square_matrix<Exec>(row_map, matrix.graph.entries, matrix.values), {}, {}, false};
}

bool const is_registered = for_each_space([](auto space) {
  add_job("assemble-local", "coo2crs", coo2crs<typename decltype(space)::type>);
});

}  // namespace
}  // namespace bench::sparse
