#include <algorithm>
#include <random>

#include "Meshes.hpp"

Mesh<2> make_example_mesh() {
  int const i[] = {0, 2, 6, 7, 6, 7, 2, 3, 0, 1, 0, 1, 1};
  int const j[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 1};
  int const level[] = {0, 1, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 0};
  int const left[] = {0, 0, 1, 2, 1, 4, 0, 6, 8, 8, 10, 10, 9};
  int const right[] = {1, 2, 3, 3, 5, 5, 7, 7, 9, 12, 11, 12, 12};
  int const bottom[] = {0, 1, 2, 3, 2, 3, 1, 4, 0, 0, 8, 9, 6};
  int const top[] = {8, 6, 4, 5, 7, 7, 12, 12, 10, 11, 10, 11, 12};
  Mesh<2> mesh{{{2, 2}, 2, {}}, {}, {}};
  for (int c = 0; c < 13; ++c) {
    mesh.cells.push_back({{i[c], j[c]}, level[c]});
    mesh.neighbours.insert(mesh.neighbours.end(), {left[c], right[c], bottom[c], top[c]});
  }
  return mesh;
}

template <int dim>
int find_neighbour_by_brute_force(Mesh<dim> const& mesh, int cell, int side) {
  int const depth = mesh.domain.max_level;
  int const axis = side / 2;
  int const shift = depth - mesh.cells[cell].level;
  auto point = mesh.cells[cell].coordinates;
  for (auto& x : point) x <<= shift;
  point[axis] += side % 2 == 0 ? -1 : std::int64_t{1} << shift;

  std::int64_t const width = std::int64_t{mesh.domain.base[axis]} << depth;
  if (mesh.domain.periodic[axis]) point[axis] = (point[axis] + width) % width;
  if (point[axis] < 0 || point[axis] >= width) return cell;

  auto const contains_point = [&](Cell<dim> const& other) {
    for (int a = 0; a < dim; ++a)
      if (point[a] >> (depth - other.level) != other.coordinates[a]) return false;
    return true;
  };
  return int(std::find_if(mesh.cells.begin(), mesh.cells.end(), contains_point) -
             mesh.cells.begin());
}

namespace {

/// If `balanced`, splits coarser neighbours first. The first child gets the cell's index.
template <int dim>
void split_cell(Mesh<dim>& mesh, int cell, bool balanced) {
  Cell<dim> const parent = mesh.cells[cell];
  for (int side = 0; balanced && side < 2 * dim; ++side)
    if (int const other = find_neighbour_by_brute_force(mesh, cell, side);
        mesh.cells[other].level < parent.level)
      split_cell(mesh, other, balanced);
  for (int corner = 0; corner < 1 << dim; ++corner) {
    Cell<dim>& child = corner == 0 ? mesh.cells[cell] : mesh.cells.emplace_back();
    child.level = parent.level + 1;
    for (int a = 0; a < dim; ++a)
      child.coordinates[a] = 2 * parent.coordinates[a] + (corner >> a & 1);
  }
}

template <int dim>
Mesh<dim> make_refined_mesh(Domain<dim> const& domain, int min_cell_count, unsigned seed,
                            bool balanced) {
  Mesh<dim> mesh{domain, {Cell<dim>{}}, {}};
  for (int axis = 0; axis < dim; ++axis)
    for (Cell<dim> cell : std::vector(mesh.cells))
      while (++cell.coordinates[axis] < domain.base[axis]) mesh.cells.push_back(cell);

  std::mt19937 random(seed);
  int deepest = int(mesh.cells.size()) - 1;
  for (int level = 0; level < domain.max_level; ++level) {
    split_cell(mesh, deepest, balanced);
    deepest = int(mesh.cells.size() - 1 - random() % ((1U << dim) - 1));
  }
  while (int(mesh.cells.size()) < min_cell_count)
    if (int const cell = int(random() % mesh.cells.size());
        mesh.cells[cell].level < domain.max_level)
      split_cell(mesh, cell, balanced);

  std::shuffle(mesh.cells.begin(), mesh.cells.end(), random);
  return mesh;
}

}  // namespace

template <int dim>
Mesh<dim> make_unbalanced_mesh(Domain<dim> const& domain, int min_cell_count, unsigned seed) {
  return make_refined_mesh(domain, min_cell_count, seed, false);
}

template <int dim>
Mesh<dim> make_balanced_mesh(Domain<dim> const& domain, int min_cell_count, unsigned seed) {
  Mesh<dim> mesh = make_refined_mesh(domain, min_cell_count, seed, true);
  for (int cell = 0; cell < int(mesh.cells.size()); ++cell)
    for (int side = 0; side < 2 * dim; ++side)
      mesh.neighbours.push_back(find_neighbour_by_brute_force(mesh, cell, side));
  return mesh;
}

template Mesh<2> make_balanced_mesh(Domain<2> const&, int, unsigned);
template Mesh<3> make_balanced_mesh(Domain<3> const&, int, unsigned);
template Mesh<2> make_unbalanced_mesh(Domain<2> const&, int, unsigned);
template Mesh<3> make_unbalanced_mesh(Domain<3> const&, int, unsigned);
template int find_neighbour_by_brute_force(Mesh<2> const&, int, int);
template int find_neighbour_by_brute_force(Mesh<3> const&, int, int);
