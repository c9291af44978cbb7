// Contraction as the product R A P, by Kokkos Kernels.

// Older versions copy a functor with unset members, which GCC reports from within Kokkos.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include "sparse/Jobs.hpp"

// Clang 19 and later reject a header of older versions.
#if KOKKOS_VERSION >= 40500 || !defined(__clang__) || __clang_major__ < 19
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_spgemm.hpp>

namespace bench::sparse {
namespace {

template <class Exec>
Matrix<Exec> multiply(Matrix<Exec> const& a, Matrix<Exec> const& b) {
  using Memory = typename Exec::memory_space;
  KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Memory, Memory> handle;
  handle.create_spgemm_handle();
  Matrix<Exec> product;
  KokkosSparse::spgemm_symbolic(handle, a, false, b, false, product);
  KokkosSparse::spgemm_numeric(handle, a, false, b, false, product);
  handle.destroy_spgemm_handle();
  return product;
}

/// R and P are built in advance. Older versions leave the product's rows unsorted.
template <class Exec>
Work<Exec> galerkin_product(Aggregation<Exec> const& input) {
  int const n = input.fine.numRows();
  auto const indices = allocate<Exec, int>(n + 1);
  auto const ones = allocate<Exec, double>(n);
  for_each_index<Exec>(
      n + 1, KOKKOS_LAMBDA(std::size_t i) { indices(i) = static_cast<int>(i); });
  Kokkos::deep_copy(ones, 1.0);
  Matrix<Exec> const p("Kohash::bench::p", n, input.count, n, ones, indices, input.aggregates);
  auto const transposed = assemble_untimed<Exec>({n, input.aggregates, slice(indices, 0, n), ones});
  auto const& graph = transposed.matrix.graph;
  Matrix<Exec> const r("Kohash::bench::r", input.count, n, n, ones,
                       slice(graph.row_map, 0, input.count + 1), graph.entries);
  return [&input, p, r, owner = transposed.owner] {
    return AssembledMatrix<Exec>{multiply<Exec>(r, multiply<Exec>(input.fine, p)), {}, {}, false};
  };
}

bool const is_registered = for_each_space([](auto space) {
  add_job("contract", "spgemm", galerkin_product<typename decltype(space)::type>);
});

}  // namespace
}  // namespace bench::sparse

#endif
