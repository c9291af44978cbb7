#include "Mesh.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>

namespace amr {
namespace {

/// The level of each base cell, row by row.
using Levels = std::vector<int>;

Levels select_levels(MeshConfig const& mesh_config, std::size_t base_cell_count,
                     std::mt19937_64& random) {
  Levels levels(base_cell_count, 0);
  for (int level = mesh_config.depth; level > 0; --level) {
    std::bernoulli_distribution is_selected(mesh_config.threshold * level /
                                            (100.0 * mesh_config.depth));
    for (int& base_cell : levels)
      if (base_cell == 0 && is_selected(random)) base_cell = level;
  }
  return levels;
}

/// One sweep propagates levels in the positive direction of every axis; a second runs on the
/// reversed grid.
void balance_levels(Levels& levels, std::size_t size) {
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (std::size_t c = 0; c < levels.size(); ++c)
      for (std::size_t stride = 1; stride < levels.size(); stride *= size)
        if (c / stride % size != 0) levels[c] = std::max(levels[c], levels[c - stride] - 1);
    std::reverse(levels.begin(), levels.end());
  }
}

void check_cell_count(double cells, int max_cell_count) {
  if (cells > max_cell_count)
    throw std::runtime_error("the mesh would have more than " + std::to_string(max_cell_count) +
                             " cells, the maximum that fits; lower --size, --depth or --threshold");
}

/// The coordinates of row-major `index` in a square or cube of that width.
template <int dim>
std::array<int, dim> get_coordinates(std::size_t index, std::size_t width) {
  std::array<int, dim> coordinates{};
  for (int& x : coordinates) {
    x = static_cast<int>(index % width);
    index /= width;
  }
  return coordinates;
}

}  // namespace

template <int dim>
Mesh<dim> generate_mesh(MeshConfig const& mesh_config, int max_cell_count) {
  check_cell_count(std::pow(mesh_config.size, dim), max_cell_count);
  std::size_t base_cell_count = 1;
  for (int axis = 0; axis < dim; ++axis) base_cell_count *= mesh_config.size;
  std::mt19937_64 random(mesh_config.seed);
  Levels levels = select_levels(mesh_config, base_cell_count, random);
  balance_levels(levels, mesh_config.size);

  double count = 0;
  for (int const level : levels) count += std::ldexp(1.0, dim * level);
  check_cell_count(count, max_cell_count);

  Mesh<dim> mesh{mesh_config.size, mesh_config.depth, {}};
  mesh.cells.reserve(static_cast<std::size_t>(count));
  for (std::size_t base = 0; base < base_cell_count; ++base) {
    int const level = levels[base];
    auto const origin = get_coordinates<dim>(base, mesh_config.size);
    for (std::size_t index = 0; index < std::size_t{1} << dim * level; ++index) {
      Cell<dim> cell{get_coordinates<dim>(index, std::size_t{1} << level), level};
      for (int axis = 0; axis < dim; ++axis) cell.coordinates[axis] += origin[axis] << level;
      mesh.cells.push_back(cell);
    }
  }
  if (mesh_config.shuffle) std::shuffle(mesh.cells.begin(), mesh.cells.end(), random);
  return mesh;
}

template Mesh<2> generate_mesh<2>(MeshConfig const&, int);
template Mesh<3> generate_mesh<3>(MeshConfig const&, int);

}  // namespace amr
