#ifndef KOHASH_MINIAPPS_POISSON_CONJUGATEGRADIENTS_HPP
#define KOHASH_MINIAPPS_POISSON_CONJUGATEGRADIENTS_HPP

#include <Kokkos_Core.hpp>
// Older versions of these headers need Kokkos_Core.hpp before them.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>
#include <stdexcept>
#include <string>

namespace poisson {

/// Solves a x = b, where x starts at zero, until the residual norm has decreased by a factor of
/// 1e10. Returns the number of iterations.
template <class Matrix, class Vector>
int solve_conjugate_gradients(Matrix const& a, Vector const& b, Vector const& x,
                              int max_iterations) {
  Vector const residual("Kohash::poisson::residual", b.size());
  Vector const direction("Kohash::poisson::direction", b.size());
  Vector const product("Kohash::poisson::product", b.size());
  Kokkos::deep_copy(residual, b);
  Kokkos::deep_copy(direction, b);
  double squared_norm = KokkosBlas::dot(residual, residual);
  double const squared_tolerance = 1e-20 * squared_norm;
  for (int step = 0; step < max_iterations; ++step) {
    KokkosSparse::spmv("N", 1.0, a, direction, 0.0, product);
    double const alpha = squared_norm / KokkosBlas::dot(direction, product);
    KokkosBlas::axpby(alpha, direction, 1.0, x);
    KokkosBlas::axpby(-alpha, product, 1.0, residual);
    double const previous_squared_norm = squared_norm;
    squared_norm = KokkosBlas::dot(residual, residual);
    if (squared_norm <= squared_tolerance) return step + 1;
    KokkosBlas::axpby(1.0, residual, squared_norm / previous_squared_norm, direction);
  }
  throw std::runtime_error("conjugate gradients did not converge in " +
                           std::to_string(max_iterations) + " steps; raise --iterations");
}

}  // namespace poisson

#endif
