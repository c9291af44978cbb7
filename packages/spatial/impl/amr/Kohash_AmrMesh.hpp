// The caller's AMR mesh, and navigation in the tree of cells.
#ifndef KOHASH_AMRMESH_HPP
#define KOHASH_AMRMESH_HPP

#include "../../Kohash_AmrGrid.hpp"
#include "../common/Kohash_MeshLoops.hpp"

namespace Kohash::Impl::Spatial {

template <int dim>
KOKKOS_FUNCTION AmrCell<dim> get_parent(AmrCell<dim> cell) {
  KOHASH_ASSERT(cell.level > 0);
  for (auto& coordinate : cell.coordinates) coordinate >>= 1;
  --cell.level;
  return cell;
}

template <int dim>
KOKKOS_FUNCTION AmrCell<dim> get_ancestor(AmrCell<dim> cell, int level) {
  KOHASH_ASSERT(level >= 0 && level <= cell.level);
  for (auto& coordinate : cell.coordinates) coordinate >>= cell.level - level;
  cell.level = level;
  return cell;
}

/// Bit a of `child_index` selects the upper half along axis a.
template <int dim>
KOKKOS_FUNCTION AmrCell<dim> get_child(AmrCell<dim> cell, int child_index) {
  for (int axis = 0; axis < dim; ++axis)
    cell.coordinates[axis] = 2 * cell.coordinates[axis] + (child_index >> axis & 1);
  ++cell.level;
  return cell;
}

/// The inverse of get_child.
template <int dim>
KOKKOS_FUNCTION int get_child_index(AmrCell<dim> const& cell) {
  int child_index = 0;
  for (int axis = 0; axis < dim; ++axis) child_index |= int(cell.coordinates[axis] & 1) << axis;
  return child_index;
}

/// Whether the cell has a parent, and lies at its lowest corner.
template <int dim>
KOKKOS_FUNCTION bool is_first_child(AmrCell<dim> const& cell) {
  return cell.level != 0 && get_child_index(cell) == 0;
}

/// A mesh's cells are the leaves of a tree. This selects the internal nodes that a table stores
/// too: none, those whose first child is stored, or all.
enum class InternalNodes { None, WithFirstChild, All };

/// What one pass over the cells finds. Summaries of disjoint sets of cells add up.
struct MeshSummary {
  static constexpr std::uint64_t max_volume = ~std::uint64_t{0};
  std::int64_t first_outside = no_error;
  std::uint64_t volume = 0;  ///< in cells of the finest level; saturates at max_volume

  KOKKOS_FUNCTION void add_volume(std::uint64_t added) {
    volume = added > max_volume - volume ? max_volume : volume + added;
  }
  /// Kokkos 3 joins the values of a reduction through volatile references.
  KOKKOS_FUNCTION void operator+=(MeshSummary const volatile& other) volatile {
    MeshSummary sum{first_outside, volume};
    update_min(sum.first_outside, other.first_outside);
    sum.add_volume(other.volume);
    first_outside = sum.first_outside;
    volume = sum.volume;
  }
};

/// The table's entry for a position or its nearest stored ancestor.
struct EnclosingCell {
  int index;  ///< no_such_cell if there is none
  int level;
};

template <class Reader, int dim>
KOKKOS_FORCEINLINE_FUNCTION EnclosingCell find_enclosing_entry(Reader const& reader,
                                                               AmrCell<dim> position) {
  int index = reader(position);
  while (index == no_such_cell && position.level > 0)
    index = reader(position = get_parent(position));
  return {index, position.level};
}

template <int dimensions, class Coordinates, class Levels>
struct Mesh {
  static constexpr int dim = dimensions;
  AmrGrid<dim> grid;
  Coordinates coordinates;
  Levels levels;

  KOKKOS_FUNCTION int cell_count() const { return static_cast<int>(levels.extent(0)); }

  KOKKOS_FUNCTION bool is_inside(std::int64_t cell) const {
    auto const level = static_cast<std::uint64_t>(levels(cell));
    unsigned outside = level > std::uint64_t(grid.max_level());
    for (int axis = 0; axis < dim; ++axis)
      outside |= static_cast<std::uint64_t>(coordinates(cell, axis)) >> (level & 63) >=
                 std::uint64_t(grid.extent(axis, 0));
    return outside == 0;
  }

  KOKKOS_FUNCTION AmrCell<dim> get_position(std::int64_t cell) const {
    AmrCell<dim> position{{}, static_cast<int>(levels(cell))};
    for (int axis = 0; axis < dim; ++axis)
      position.coordinates[axis] = static_cast<std::int64_t>(coordinates(cell, axis));
    return position;
  }

  /// In cells of the finest level.
  KOKKOS_FUNCTION std::uint64_t get_cell_volume(int level) const {
    KOHASH_ASSERT(level >= 0 && level <= grid.max_level());
    return std::uint64_t{1} << dim * (grid.max_level() - level);
  }
  std::uint64_t get_grid_volume() const {
    std::uint64_t volume = get_cell_volume(0);
    for (int axis = 0; axis < dim; ++axis) volume *= grid.extent(axis, 0);
    return volume;
  }

  /// Throws unless `cell` is no_error. `cell_name` is "cell", "source cell" or "target cell".
  void throw_if_outside(char const* call, char const* cell_name, std::int64_t cell) const {
    if (cell == no_error) return;
    throw Error(call, cell_name + (' ' + std::to_string(cell)) +
                          " lies outside the grid; check its coordinates, and that its level is "
                          "from 0 to " +
                          std::to_string(grid.max_level()));
  }
};

/// Checks the types and extents of a call's arguments.
template <class Exec, int dim, class Coordinates, class Levels>
Mesh<dim, Coordinates, Levels> make_mesh(char const* call, AmrGrid<dim> const& grid,
                                         Coordinates const& coordinates, Levels const& levels) {
  require_integers<Exec, 2, Coordinates>();
  require_integers<Exec, 1, Levels>();
  if (levels.extent(0) > std::size_t{std::numeric_limits<int>::max()})
    throw Error(call, "levels.extent(0) is " + std::to_string(levels.extent(0)) +
                          ", expected at most 2^31 - 1");
  require_shape(call, "coordinates", coordinates, levels.extent(0), dim);
  return {grid, coordinates, levels};
}

}  // namespace Kohash::Impl::Spatial

#endif
