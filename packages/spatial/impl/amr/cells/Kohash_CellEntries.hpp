// Stores a mesh in a table with one entry for each cell, as on a GPU. docs/spatial.md specifies the
// interface of such a table.
#ifndef KOHASH_CELLENTRIES_HPP
#define KOHASH_CELLENTRIES_HPP

#include "../Kohash_AmrMesh.hpp"

namespace Kohash::Impl::Spatial {

/// A cell writes the entry of each ancestor that shares its lowest corner. Returns their number.
template <int dim>
KOKKOS_FUNCTION int count_owned_nodes(AmrCell<dim> position) {
  int count = 0;
  for (; is_first_child(position); position = get_parent(position)) ++count;
  return count;
}

/// The entries of one cell. The indices of internal nodes follow those of the cells.
template <class Mesh, InternalNodes internal_nodes>
struct MeshEntries {
  Mesh mesh;
  int const* first_node_indices =
      nullptr;  ///< for each cell; if null, internal nodes share one index

  template <class Write>
  KOKKOS_FUNCTION void operator()(std::int64_t cell, Write const& write) const {
    auto position = mesh.get_position(cell);
    write(mesh.grid.compute_key(position), static_cast<int>(cell));
    if constexpr (internal_nodes == InternalNodes::WithFirstChild)
      for (int i = 0; is_first_child(position); ++i) {
        position = get_parent(position);
        write(
            mesh.grid.compute_key(position),
            mesh.cell_count() + (first_node_indices != nullptr ? first_node_indices[cell] + i : 0));
      }
  }
};

template <class Mesh>
struct FindOutside {
  Mesh mesh;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    if (!mesh.is_inside(cell)) update_min(first_error, cell);
  }
};

template <class Exec, class Mesh>
std::int64_t find_first_outside(Exec const& exec, Mesh const& mesh) {
  return reduce_min(exec, "Kohash::CellTable::check", mesh.cell_count(), FindOutside<Mesh>{mesh});
}

template <class Exec, class Mesh>
std::int64_t count_internal_nodes(Exec const& exec, Mesh const& mesh) {
  std::int64_t count = 0;
  Kokkos::parallel_reduce(
      "Kohash::CellTable::count", Range<Exec>(exec, 0, mesh.cell_count()),
      KOKKOS_LAMBDA(std::int64_t cell, std::int64_t & sum) {
        sum += count_owned_nodes(mesh.get_position(cell));
      },
      count);
  return count;
}

template <int dim, class KeyReader>
struct PositionReader {
  AmrGrid<dim> grid;
  KeyReader by_key;

  KOKKOS_FUNCTION int operator()(AmrCell<dim> const& position) const {
    return by_key(grid.compute_key(position));
  }
};

/// Returns the first cell that lies outside the grid, or stores the mesh and returns no_error.
template <InternalNodes internal_nodes, class Exec, class Table, class Mesh>
std::int64_t store_mesh(Exec const& exec, Table& table, Mesh const& mesh) {
  if (auto const outside = find_first_outside(exec, mesh); outside != no_error) return outside;
  int const cell_count = mesh.cell_count();
  std::int64_t const entry_count =
      cell_count +
      (internal_nodes == InternalNodes::WithFirstChild ? count_internal_nodes(exec, mesh) : 0);
  table.store(exec, mesh.grid.key_count(), entry_count, std::uint32_t(cell_count) + 1, cell_count,
              MeshEntries<Mesh, internal_nodes>{mesh});
  return no_error;
}

/// Returns a function from a position to the index that the table holds for it.
template <class Table, int dim>
auto make_reader(Table const& table, AmrGrid<dim> const& grid) {
  return PositionReader<dim, decltype(table.reader())>{grid, table.reader()};
}

}  // namespace Kohash::Impl::Spatial

#endif
