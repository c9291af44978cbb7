#include "Study.hpp"

#include <Kohash_Sparse.hpp>
#include <Kokkos_Timer.hpp>
#include <cstdio>

#include "ConjugateGradients.hpp"
#include "Elements.hpp"

namespace poisson {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<double, int, Exec::device_type>;
using Assembly = Kohash::Assembly<Matrix>;
using Vector = Kokkos::View<double*>;
using Ids = Kokkos::View<std::int64_t*>;

struct Triplets {
  Ids rows;
  Ids columns;
  Vector values;
};

Triplets make_stiffness_triplets(Mesh mesh) {
  std::size_t const n = 9 * static_cast<std::size_t>(mesh.triangle_count());
  Triplets triplets{Ids("Kohash::poisson::rows", n), Ids("Kohash::poisson::columns", n),
                    Vector("Kohash::poisson::values", n)};
  Kokkos::parallel_for(
      "Kohash::poisson::triples", mesh.triangle_count(), KOKKOS_LAMBDA(int t) {
        Triangle const triangle = mesh.triangle(t);
        for (int k = 0; k < 9; ++k) {
          triplets.rows(9 * t + k) = triangle.ids[k / 3];
          triplets.columns(9 * t + k) = triangle.ids[k % 3];
          triplets.values(9 * t + k) = triangle.stiffness(k / 3, k % 3);
        }
      });
  return triplets;
}

/// Assembles the matrix and the load from the elements, as each step of a nonlinear solver would.
void assemble_in_kernel(Exec const& exec, Mesh mesh, Assembly const& assembly, Vector const& load) {
  auto const matrix = assembly.ref(exec);
  auto const row_indices = assembly.row_index().const_ref();
  assembly.zero(exec);
  Kokkos::parallel_for(
      "Kohash::poisson::elements", Kokkos::RangePolicy<Exec>(exec, 0, mesh.triangle_count()),
      KOKKOS_LAMBDA(int t) {
        Triangle const triangle = mesh.triangle(t);
        double block[9];
        for (int k = 0; k < 9; ++k) block[k] = triangle.stiffness(k / 3, k % 3);
        matrix.add_block(&triangle.ids[0], 3, &triangle.ids[0], 3, &block[0]);
        for (int i = 0; i < 3; ++i)
          Kokkos::atomic_add(&load(row_indices.find(triangle.ids[i])), triangle.load(i));
      });
}

/// Overwrites `expected`.
void check_equal(Vector const& expected, Vector const& values) {
  KokkosBlas::axpby(-1.0, values, 1.0, expected);
  if (!(KokkosBlas::dot(expected, expected) <= 1e-24 * KokkosBlas::dot(values, values)))
    throw std::runtime_error("the bulk assembly and the element kernel disagree");
}

double compute_error_norm(Mesh mesh, Assembly const& assembly, Vector const& u) {
  auto const row_indices = assembly.row_index().const_ref();
  double total = 0;
  Kokkos::parallel_reduce(
      "Kohash::poisson::error", mesh.triangle_count(),
      KOKKOS_LAMBDA(int t, double& sum) {
        Triangle const triangle = mesh.triangle(t);
        double values[3];
        for (int i = 0; i < 3; ++i) values[i] = u(row_indices.find(triangle.ids[i]));
        sum += triangle.squared_error(&values[0]);
      },
      total);
  return std::sqrt(total);
}

template <class Work>
double time_milliseconds(Exec const& exec, Work const& work) {
  exec.fence();
  Kokkos::Timer const timer;
  work();
  exec.fence();
  return 1e3 * timer.seconds();
}

/// Prints most of a line of the table, and returns the error.
double solve(Mesh mesh, int max_iterations) {
  Exec const exec;
  Triplets const triplets = make_stiffness_triplets(mesh);
  Assembly assembly;
  double const assembly_ms = time_milliseconds(exec, [&] {
    assembly = Kohash::assemble<Matrix>(exec, triplets.rows, triplets.columns, triplets.values);
  });
  double const reassembly_ms = time_milliseconds(exec, [&] {
    assembly.zero(exec);
    assembly.add(exec, triplets.values);
  });

  Matrix const& matrix = assembly.matrix();
  Vector const from_bulk("Kohash::poisson::from_bulk", matrix.nnz());
  Vector const load("Kohash::poisson::load", matrix.numRows());
  Vector const u("Kohash::poisson::u", matrix.numRows());
  Kokkos::deep_copy(exec, from_bulk, matrix.values);
  assemble_in_kernel(exec, mesh, assembly, load);
  check_equal(from_bulk, matrix.values);

  int const steps = solve_conjugate_gradients(matrix, load, u, max_iterations);
  double const error = compute_error_norm(mesh, assembly, u);
  std::printf("%6d %10d %11zu %12.2f %9.2f %9d %10.3e", mesh.side, matrix.numRows(),
              from_bulk.size(), assembly_ms, reassembly_ms, steps, error);
  return error;
}

}  // namespace

void run_study(Config const& config, double memory_bytes) {
  constexpr int max_side = 8192;              // the triplet count must fit an int
  constexpr double bytes_per_square = 1'000;  // 18 triplets, and the assembly's memory for them
  int const finest = config.size << (config.mesh_count - 1);
  if (finest > max_side)
    throw std::runtime_error("the finest mesh has more than " + std::to_string(max_side) +
                             " squares a side; lower --size or --meshes");
  if (bytes_per_square * finest * finest > memory_bytes)
    throw std::runtime_error(
        "the finest mesh needs more than --memory allows; lower --size or --meshes");

  std::printf("%6s %10s %11s %12s %9s %9s %10s %6s\n", "side", "rows", "entries", "assembly ms",
              "again ms", "CG steps", "L2 error", "order");
  double last_error = 0;
  double order = 0;
  for (int side = config.size; side <= finest; side *= 2) {
    double const error = solve({side, config.seed}, config.max_iterations);
    if (side != config.size) {
      order = std::log2(last_error / error);
      std::printf(" %6.2f", order);
    }
    std::printf("\n");
    last_error = error;
  }
  if (!(std::abs(order - 2) < 0.15))
    throw std::runtime_error("the error does not fall at second order");
  std::printf("The error falls at second order.\n");
}

}  // namespace poisson
