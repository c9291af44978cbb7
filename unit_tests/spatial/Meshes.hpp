// Meshes with known results. They share no code with the library.
#ifndef KOHASH_TEST_MESHES_HPP
#define KOHASH_TEST_MESHES_HPP

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "fixtures/AmrDomain.hpp"

template <int dim>
struct Mesh {
  Domain<dim> domain;
  std::vector<Cell<dim>> cells;
  std::vector<int> neighbours;  ///< 2 * dim for each cell
};

/// A shuffled, balanced mesh of at least min_cell_count cells that has a cell on max_level. Its
/// neighbours are found by brute force.
template <int dim>
Mesh<dim> make_balanced_mesh(Domain<dim> const& domain, int min_cell_count, unsigned seed);

/// As make_balanced_mesh, without balance and without neighbours.
template <int dim>
Mesh<dim> make_unbalanced_mesh(Domain<dim> const& domain, int min_cell_count, unsigned seed);

/// The cell that contains the finest grid's point just beyond a side's low corner.
template <int dim>
int find_neighbour_by_brute_force(Mesh<dim> const& mesh, int cell, int side);

Mesh<2> make_example_mesh();

/// Bit a of `bits` selects whether axis a is periodic.
template <int dim>
std::array<bool, dim> make_periodic_flags(unsigned bits) {
  std::array<bool, dim> axes{};
  for (int a = 0; a < dim; ++a) axes[a] = (bits >> a & 1) != 0;
  return axes;
}

/// Concatenates copies of `tile` along axis 0, which must be periodic if `tile` has neighbours.
template <int dim>
Mesh<dim> tile_mesh(Mesh<dim> const& tile, int copy_count) {
  Mesh<dim> mesh{tile.domain, {}, {}};
  mesh.domain.base[0] *= copy_count;
  int const cell_count = int(tile.cells.size());
  for (int copy = 0; copy < copy_count; ++copy)
    for (int c = 0; c < cell_count; ++c) {
      Cell<dim> cell = tile.cells[c];
      auto const width = std::int64_t{tile.domain.base[0]} << cell.level;
      int const tile_offsets[2 * dim] = {-(cell.coordinates[0] == 0),
                                         cell.coordinates[0] == width - 1};
      for (int side = 0; side < 2 * dim && !tile.neighbours.empty(); ++side)
        mesh.neighbours.push_back((copy + tile_offsets[side] + copy_count) % copy_count *
                                      cell_count +
                                  tile.neighbours[2 * dim * c + side]);
      cell.coordinates[0] += copy * width;
      mesh.cells.push_back(cell);
    }
  return mesh;
}

/// Cells at random positions, with overlaps and holes.
template <int dim>
Mesh<dim> make_random_cells(Domain<dim> const& domain, int cell_count, unsigned seed) {
  std::mt19937_64 random(seed);
  Mesh<dim> mesh{domain, std::vector<Cell<dim>>(cell_count), {}};
  for (auto& cell : mesh.cells) {
    cell.level = int(random() % (domain.max_level + 1));
    for (int a = 0; a < dim; ++a)
      cell.coordinates[a] = random() % (std::int64_t{domain.base[a]} << cell.level);
  }
  return mesh;
}

/// A mesh that p4est has refined at random and balanced, with p4est's own neighbours.
template <int dim>
Mesh<dim> make_p4est_mesh(Domain<dim> const& domain, unsigned seed);

template <int dim>
struct MeshState {
  Mesh<dim> mesh;
  std::vector<double> values;
  bool is_balanced;
};

/// A random forest with integer values, before and after p4est has coarsened and refined it at
/// random. A new parent gets its children's mean, and a new child its parent's value.
template <int dim>
std::array<MeshState<dim>, 2> make_p4est_adaptation(Domain<dim> const& domain, unsigned seed);

#endif
