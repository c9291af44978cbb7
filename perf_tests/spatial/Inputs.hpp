// The meshes of the suite, each with about cell_count cells.
#ifndef KOHASH_BENCH_SPATIAL_INPUTS_HPP
#define KOHASH_BENCH_SPATIAL_INPUTS_HPP

#include <algorithm>
#include <cmath>
#include <random>

#include "../../packages/miniapps/amr/Mesh.hpp"
#include "fixtures/BoxMesh.hpp"
#include "harness/Keys.hpp"

namespace bench::spatial {

/// The mini-app's mesh: patches of equal cells.
template <int dim>
amr::Mesh<dim> make_shallow_mesh(std::size_t cell_count, std::uint32_t seed) {
  double const cells_per_base_cell = dim == 2 ? 11.9 : 4.6;
  auto const size =
      static_cast<int>(std::lround(std::pow(cell_count / cells_per_base_cell, 1.0 / dim)));
  return amr::generate_mesh<dim>({size, dim == 2 ? 4 : 2, dim == 2 ? 1.5 : 4, false, seed},
                                 INT32_MAX);
}

/// Splits a cell if it or a cell that touches it holds one of the points, which keeps the balance.
template <int dim>
void refine_near(amr::Mesh<dim>& mesh, amr::Cell<dim> const& cell,
                 std::vector<std::array<int, dim>> const& points) {
  std::vector<std::array<int, dim>> near_points;
  for (auto const& point : points) {
    bool is_near = cell.level < mesh.depth;
    for (int a = 0; a < dim; ++a)
      is_near &= std::abs((point[a] >> (mesh.depth - cell.level)) - cell.coordinates[a]) <= 1;
    if (is_near) near_points.push_back(point);
  }
  if (near_points.empty()) return mesh.cells.push_back(cell);
  for (int corner = 0; corner < 1 << dim; ++corner) {
    amr::Cell<dim> child{{}, cell.level + 1};
    for (int a = 0; a < dim; ++a)
      child.coordinates[a] = 2 * cell.coordinates[a] + (corner >> a & 1);
    refine_near<dim>(mesh, child, near_points);
  }
}

/// One base cell, refined around random points. Each level has only thin rings of cells, in Morton
/// order. In 3-D, p4est allows no more levels.
template <int dim>
amr::Mesh<dim> make_deep_mesh(std::size_t cell_count, std::uint32_t seed) {
  amr::Mesh<dim> mesh{1, dim == 2 ? 20 : 18, {}};
  // The points share the coarse levels, and each has its own cells on the others.
  double const cells_per_level = dim == 2 ? 27 : 189;
  double count = 1;
  for (int round = 0; round < 3; ++round)
    count = cell_count / cells_per_level / (mesh.depth - 1.7 - std::log2(count) / dim);
  std::mt19937 random(seed);
  std::vector<std::array<int, dim>> points(std::lround(count));
  for (auto& point : points)
    for (int& x : point) x = static_cast<int>(random() % (1U << mesh.depth));
  refine_near<dim>(mesh, {}, points);
  return mesh;
}

/// A box of one shape, as a list of nodes, cell after cell. Shuffling renumbers cells and nodes.
inline std::vector<int> make_box_mesh(Kohash::CellShape shape, std::size_t cell_count,
                                      bool shuffled) {
  auto const block_cells = box_mesh::get_block_cells(shape);
  std::size_t const corner_count = block_cells[0].size();
  int const dim = shape <= Kohash::CellShape::Quadrilateral ? 2 : 3;
  std::vector<int> nodes;
  box_mesh::fill_box(
      dim,
      static_cast<int>(std::lround(std::pow(double(cell_count) / block_cells.size(), 1.0 / dim))),
      [=] { return shape; },
      [&](auto /*shape*/, auto const& added) {
        nodes.insert(nodes.end(), added.begin(), added.end());
      });
  if (!shuffled) return nodes;

  Shuffle const cell_permutation(nodes.size() / corner_count, 1);
  Shuffle const node_permutation(*std::max_element(nodes.begin(), nodes.end()) + 1, 2);
  std::vector<int> shuffled_nodes;
  for (std::size_t cell = 0; cell < nodes.size() / corner_count; ++cell)
    for (std::size_t i = 0, first = cell_permutation(cell) * corner_count; i < corner_count; ++i)
      shuffled_nodes.push_back(static_cast<int>(node_permutation(nodes[first + i])));
  return shuffled_nodes;
}

}  // namespace bench::spatial

#endif
