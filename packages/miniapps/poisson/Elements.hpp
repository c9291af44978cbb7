// The problem: -div grad u = f on the unit square, with u = 0 on its boundary, by linear triangles.
#ifndef KOHASH_MINIAPPS_POISSON_ELEMENTS_HPP
#define KOHASH_MINIAPPS_POISSON_ELEMENTS_HPP

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>

namespace poisson {

inline constexpr double pi = 3.141592653589793;

struct Point {
  double x, y;
};

KOKKOS_INLINE_FUNCTION double evaluate_solution(Point p) {
  return std::sin(pi * p.x) * std::sin(pi * p.y);
}
KOKKOS_INLINE_FUNCTION double evaluate_source(Point p) {
  return 2 * pi * pi * evaluate_solution(p);
}

struct Triangle {
  std::int64_t ids[3];
  Point corners[3];
  bool on_boundary[3];

  /// The edge opposite a corner, anticlockwise.
  KOKKOS_FUNCTION Point get_edge(int corner) const {
    Point const from = corners[(corner + 1) % 3];
    Point const to = corners[(corner + 2) % 3];
    return {to.x - from.x, to.y - from.y};
  }
  /// The midpoint of that edge. Quadrature at the three midpoints is exact for quadratics.
  KOKKOS_FUNCTION Point get_midpoint(int corner) const {
    Point const from = corners[(corner + 1) % 3];
    return {from.x + get_edge(corner).x / 2, from.y + get_edge(corner).y / 2};
  }
  KOKKOS_FUNCTION double area() const {
    return (get_edge(0).x * get_edge(1).y - get_edge(0).y * get_edge(1).x) / 2;
  }

  /// A boundary node keeps only its diagonal and has no load, which constrains it to zero.
  KOKKOS_FUNCTION double stiffness(int i, int j) const {
    if (i != j && (on_boundary[i] || on_boundary[j])) return 0;
    return (get_edge(i).x * get_edge(j).x + get_edge(i).y * get_edge(j).y) / (4 * area());
  }
  KOKKOS_FUNCTION double load(int i) const {
    if (on_boundary[i]) return 0;
    return area() / 6 *
           (evaluate_source(get_midpoint((i + 1) % 3)) +
            evaluate_source(get_midpoint((i + 2) % 3)));
  }

  /// The integral of the squared error, given the values at the corners.
  KOKKOS_FUNCTION double squared_error(double const* values) const {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
      double const error =
          (values[(i + 1) % 3] + values[(i + 2) % 3]) / 2 - evaluate_solution(get_midpoint(i));
      sum += error * error;
    }
    return sum * area() / 3;
  }
};

/// A smoothly warped grid of squares, each cut in two.
struct Mesh {
  int side;
  std::uint64_t seed;

  KOKKOS_FUNCTION int triangle_count() const { return 2 * side * side; }

  KOKKOS_FUNCTION Triangle triangle(int index) const {
    int const is_upper = index % 2;
    int const corner_offsets[3][2] = {{0, 0}, {1, is_upper}, {1 - is_upper, 1}};
    Triangle result{};
    for (int corner = 0; corner < 3; ++corner) {
      int const i = index / 2 % side + corner_offsets[corner][0];
      int const j = index / 2 / side + corner_offsets[corner][1];
      Point const unwarped{double(i) / side, double(j) / side};
      double const warp = 0.04 * std::sin(2 * pi * unwarped.x) * std::sin(2 * pi * unwarped.y);
      result.ids[corner] = hash_node_id(std::uint64_t(j) * (side + 1) + i);
      result.corners[corner] = {unwarped.x + warp, unwarped.y + warp};
      result.on_boundary[corner] = i == 0 || j == 0 || i == side || j == side;
    }
    return result;
  }

  /// A bijection, so node ids stay distinct.
  KOKKOS_FUNCTION std::int64_t hash_node_id(std::uint64_t node) const {
    node = (node + seed) * 0xd1342543de82ef95U;
    return static_cast<std::int64_t>(node ^ node >> 29U);
  }
};

}  // namespace poisson

#endif
