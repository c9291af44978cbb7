// The kernels of the mesh check. Each is a reduction to the minimum packed MeshError.
#ifndef KOHASH_MESHCHECKKERNELS_HPP
#define KOHASH_MESHCHECKKERNELS_HPP

#include "../Kohash_AmrMesh.hpp"

namespace Kohash::Impl::Spatial {

/// Packed into one integer, errors sort by cell.
struct MeshError {
  int cell;
  int detail;  ///< another cell, or for a hole level * 8 + side

  KOKKOS_FUNCTION std::int64_t pack() const { return std::int64_t{cell} << 32 | detail; }
  static MeshError unpack(std::int64_t word) { return {int(word >> 32), int(word & 0x7FFFFFFF)}; }
};

/// The table holds an arbitrary one of several duplicates. The others report it, with the lower
/// index first.
template <class Mesh, class Reader>
struct FindDuplicates {
  Mesh mesh;
  Reader reader;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& first_error) const {
    int const cell = static_cast<int>(i);
    int const stored_index = reader(mesh.get_position(cell));
    if (stored_index != cell)
      update_min(first_error, (cell < stored_index ? MeshError{cell, stored_index}
                                                   : MeshError{stored_index, cell})
                                  .pack());
  }
};

/// Two cells at different positions overlap only if one is the other's ancestor.
template <class Mesh, class Reader>
struct FindNested {
  Mesh mesh;
  Reader reader;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    auto const position = mesh.get_position(cell);
    if (position.level == 0) return;
    int const ancestor_index = find_enclosing_entry(reader, get_parent(position)).index;
    if (ancestor_index != no_such_cell)
      update_min(first_error, MeshError{int(cell), ancestor_index}.pack());
  }
};

/// The finer cell of a pair finds the coarser.
template <class Mesh, class Reader>
struct FindLevelJumps {
  Mesh mesh;
  Reader reader;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    auto const position = mesh.get_position(cell);
    if (position.level < 2) return;
    for (int axis = 0; axis < Mesh::dim; ++axis) {
      // The other side along this axis faces a sibling.
      auto neighbour_position = position;
      if (!mesh.grid.move_to_neighbour(neighbour_position, axis,
                                       (position.coordinates[axis] & 1) != 0 ? 1 : -1))
        continue;
      EnclosingCell const enclosing = find_enclosing_entry(reader, neighbour_position);
      if (enclosing.index != no_such_cell && enclosing.level < position.level - 1)
        update_min(first_error, MeshError{int(cell), enclosing.index}.pack());
    }
  }
};

/// Needs InternalNodes::WithFirstChild, and cells that do not overlap. The cells fill the grid if
/// every entry has its siblings, and every base cell its neighbours. Each cell checks its own
/// entry, and the internal nodes that share its lowest corner.
template <class Mesh, class Reader>
struct FindHoles {
  Mesh mesh;
  Reader reader;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    for (auto position = mesh.get_position(cell);; position = get_parent(position)) {
      for (int side = 0; side < 2 * Mesh::dim; ++side) {
        bool const faces_sibling = (position.coordinates[side / 2] & 1) != side % 2;
        auto neighbour_position = position;
        if ((faces_sibling || position.level == 0) &&
            mesh.grid.move_to_neighbour(neighbour_position, side / 2, side % 2 != 0 ? 1 : -1) &&
            reader(neighbour_position) == no_such_cell)
          return update_min(first_error, MeshError{int(cell), position.level * 8 + side}.pack());
      }
      if (!is_first_child(position)) return;
    }
  }
};

/// A reduction over one element, which copies a coordinate of a hole to the host.
template <class Mesh>
struct LocateHole {
  Mesh mesh;
  MeshError error;
  int axis;
  KOKKOS_FUNCTION void operator()(std::int64_t /*index*/, std::int64_t& coordinate) const {
    auto position = get_ancestor(mesh.get_position(error.cell), error.detail / 8);
    mesh.grid.move_to_neighbour(position, error.detail % 8 / 2, error.detail % 2 != 0 ? 1 : -1);
    coordinate = position.coordinates[axis];
  }
};

}  // namespace Kohash::Impl::Spatial

#endif
