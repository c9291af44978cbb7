// The neighbour search on a table of cells: one write for a cell, and at most three reads for a
// side.
#ifndef KOHASH_CELLNEIGHBOURS_HPP
#define KOHASH_CELLNEIGHBOURS_HPP

#include "Kohash_CellEntries.hpp"

namespace Kohash::Impl::Spatial {

/// Writes the result for each side at a closed boundary and no_such_cell for the others, and
/// summarizes the mesh.
template <class Mesh, class Neighbours>
struct InitializeNeighbours {
  Mesh mesh;
  Neighbours neighbours;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, MeshSummary& summary) const {
    if (!mesh.is_inside(cell)) return update_min(summary.first_outside, cell);
    auto const position = mesh.get_position(cell);
    summary.add_volume(mesh.get_cell_volume(position.level));
    for (int axis = 0; axis < Mesh::dim; ++axis)
      for (int upward = 0; upward < 2; ++upward) {
        auto neighbour_position = position;
        bool const has_neighbour =
            mesh.grid.move_to_neighbour(neighbour_position, axis, upward != 0 ? 1 : -1);
        neighbours(cell, 2 * axis + upward) =
            has_neighbour ? int{no_such_cell} : static_cast<int>(cell);
      }
  }
};

/// Most faces join two cells of one level. The lower cell looks up the upper one, and writes the
/// side of both. A side has one writer unless cells overlap; either index is then in range.
template <class Mesh, class Neighbours>
struct SameLevelQueries {
  Mesh mesh;
  Neighbours neighbours;

  template <class LookUp>
  KOKKOS_FUNCTION void for_each_query(std::int64_t cell, LookUp const& look_up) const {
    auto const position = mesh.get_position(cell);
    for (int axis = 0; axis < Mesh::dim; ++axis) {
      auto upper = position;
      if (mesh.grid.move_to_neighbour(upper, axis, 1)) look_up(axis, mesh.grid.compute_key(upper));
    }
  }

  KOKKOS_FUNCTION void store_result(std::int64_t cell, int axis, int upper) const {
    neighbours(cell, 2 * axis + 1) = upper;
    neighbours(upper, 2 * axis) = static_cast<int>(cell);
  }
};

/// Each unresolved side looks up a coarser cell, and the lowest of the finer ones.
template <class Mesh, class Neighbours>
struct OtherLevelQueries {
  static constexpr int dim = Mesh::dim;
  Mesh mesh;
  Neighbours neighbours;

  template <class LookUp>
  KOKKOS_FUNCTION void for_each_query(std::int64_t cell, LookUp const& look_up) const {
    int sign_bits = 0;
    for (int side = 0; side < 2 * dim; ++side)
      sign_bits |= static_cast<int>(neighbours(cell, side));
    if (sign_bits >= 0) return;
    auto const position = mesh.get_position(cell);
    for (int axis = 0; axis < dim; ++axis)
      for (int upward = 0; upward < 2; ++upward) {
        int const side = 2 * axis + upward;
        if (neighbours(cell, side) != no_such_cell) continue;
        auto neighbour_position = position;
        mesh.grid.move_to_neighbour(neighbour_position, axis, upward != 0 ? 1 : -1);
        bool const faces_sibling = (position.coordinates[axis] & 1) != upward;
        if (position.level > 0 && !faces_sibling)
          look_up(2 * side, mesh.grid.compute_key(get_parent(neighbour_position)));
        if (position.level < mesh.grid.max_level() && neighbours(cell, side) == no_such_cell)
          look_up(2 * side + 1,
                  mesh.grid.compute_key(get_child(neighbour_position, (1 - upward) << axis)));
      }
  }

  KOKKOS_FUNCTION void store_result(std::int64_t cell, int query_id, int neighbour) const {
    neighbours(cell, query_id / 2) = neighbour;
  }
};

/// queries.for_each_query(cell, f) calls f(query_id, key) for each key that the cell needs. For
/// each key that is found, this calls queries.store_result(cell, query_id, neighbour).
template <class Reader, class Queries>
struct RunQueries {
  Reader reader;
  Queries queries;
  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    queries.for_each_query(cell, [&](int query_id, CellKey key) {
      if (int const neighbour = reader(key); neighbour != no_such_cell)
        queries.store_result(cell, query_id, neighbour);
    });
  }
};

template <class Exec, class Table, class Mesh, class Neighbours>
MeshSummary search_neighbours(Exec const& exec, Table& table, Mesh const& mesh,
                              Neighbours const& neighbours) {
  int const cell_count = mesh.cell_count();
  MeshSummary summary;
  Kokkos::parallel_reduce("Kohash::find_neighbours::initialize", Range<Exec>(exec, 0, cell_count),
                          InitializeNeighbours<Mesh, Neighbours>{mesh, neighbours}, summary);
  if (summary.first_outside != no_error || summary.volume > mesh.get_grid_volume()) return summary;

  table.store(exec, mesh.grid.key_count(), cell_count, cell_count, cell_count,
              MeshEntries<Mesh, InternalNodes::None>{mesh});
  using Reader = decltype(table.reader());
  Kokkos::parallel_for(
      "Kohash::find_neighbours::same_level", Range<Exec>(exec, 0, cell_count),
      RunQueries<Reader, SameLevelQueries<Mesh, Neighbours>>{table.reader(), {mesh, neighbours}});
  Kokkos::parallel_for(
      "Kohash::find_neighbours::other_levels", Range<Exec>(exec, 0, cell_count),
      RunQueries<Reader, OtherLevelQueries<Mesh, Neighbours>>{table.reader(), {mesh, neighbours}});
  return summary;
}

}  // namespace Kohash::Impl::Spatial

#endif
