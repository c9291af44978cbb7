// Builds the lists of faces from the paired half-faces. The lower half-face assigns a face's index.
#ifndef KOHASH_FACENUMBERING_HPP
#define KOHASH_FACENUMBERING_HPP

#include "../../Kohash_AmrGrid.hpp"
#include "Kohash_FacePairing.hpp"

namespace Kohash::Impl::Spatial {

template <class Opposites>
struct MarkUnpaired {
  Opposites opposite_half_faces;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    opposite_half_faces.data()[i] = unpaired;
  }
};

/// Counts faces in the low word, and boundary faces in the high one. The opposite of the half-face
/// at index b of the boundary list becomes -2 - b.
template <class Sides>
struct NumberFaces {
  using value_type = std::uint64_t;
  Sides opposite_half_faces;
  Sides cell_faces;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, value_type& prefix, bool is_final) const {
    value_type counts = prefix;
    for (int side = 0; side < int(opposite_half_faces.extent(1)); ++side) {
      int const half_face = get_half_face_id(cell, side);
      int const opposite = opposite_half_faces(cell, side);
      if (is_final && opposite >= half_face) {
        get_half_face_element(cell_faces, opposite) = cell_faces(cell, side) =
            int(counts & 0xFFFFFFFF);
        if (opposite == half_face)
          opposite_half_faces(cell, side) = -2 - static_cast<int>(counts >> 32);
      }
      counts += value_type{opposite >= half_face} | value_type{opposite == half_face} << 32;
    }
    prefix = counts;
  }
};

/// Why node ids do not identify the faces of a mesh. A defect often causes those after it.
enum class FaceDefect : std::int64_t { CollapsedCell, DuplicateCell, NonManifoldFace };

KOKKOS_INLINE_FUNCTION std::int64_t pack_defect(FaceDefect defect, int half_face) {
  return static_cast<std::int64_t>(defect) << 32 | half_face;
}

[[noreturn]] inline void throw_face_defect(std::int64_t packed) {
  auto const defect = static_cast<FaceDefect>(packed >> 32);
  std::string const cell = "cell " + std::to_string((packed & 0x7FFFFFFF) >> 3);
  std::string const remedy = "; a periodic mesh needs at least 3 cells along each periodic axis";
  if (defect == FaceDefect::CollapsedCell)
    throw Error("match_faces", cell +
                                   " repeats so many nodes that it has no area or volume: it is "
                                   "degenerate, or the mesh is periodic and 1 cell wide" +
                                   remedy);
  std::string const cause = "a cell is duplicated, or the mesh is periodic and 2 cells wide";
  if (defect == FaceDefect::DuplicateCell)
    throw Error("match_faces", cell + " shares all its faces with one cell: " + cause + remedy);
  throw Error("match_faces", "side " + std::to_string(packed & 7) + " of " + cell +
                                 " is a face of more than two cells: the mesh is not a manifold, " +
                                 cause + remedy);
}

/// Fills the Views of Faces, and reduces to the minimum packed FaceDefect.
template <class Lists, class Faces>
struct ListFaces {
  Lists lists;
  Faces faces;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    Topology const shape = lists.get_topology(cell);
    int face_count = shape.side_count;
    for (int side = 0; side < int(faces.neighbours.extent(1)); ++side) {
      int const opposite = faces.neighbours(cell, side);
      int const neighbour = opposite < 0 ? int{no_such_cell} : opposite >> 3;
      int& face = faces.cell_faces(cell, side);
      faces.neighbours(cell, side) = neighbour;
      if (opposite == unpaired) {
        face = -1;
        if (side >= shape.side_count) continue;
        if (lists.is_face(cell, side))
          update_min(first_error,
                     pack_defect(FaceDefect::NonManifoldFace, get_half_face_id(cell, side)));
        else
          --face_count;
      } else if (opposite < 0 || opposite > get_half_face_id(cell, side)) {
        if (opposite < 0) faces.boundary(-2 - opposite) = face;
        write_face(face, cell, neighbour, shape, side);
      }
    }
    if (face_count != shape.side_count || faces.neighbours(cell, 0) == faces.neighbours(cell, 1))
      check_cell(cell, shape, face_count, first_error);
  }

  KOKKOS_FUNCTION void check_cell(std::int64_t cell, Topology const& shape, int face_count,
                                  std::int64_t& first_error) const {
    if (face_count <= shape.get_dimension())
      return update_min(first_error,
                        pack_defect(FaceDefect::CollapsedCell, get_half_face_id(cell, 0)));
    int neighbour = no_such_cell;
    int shared_count = 0;
    for (int side = 0; side < shape.side_count; ++side) {
      if (neighbour == no_such_cell) neighbour = faces.neighbours(cell, side);
      shared_count += neighbour != no_such_cell && faces.neighbours(cell, side) == neighbour;
    }
    if (shared_count == face_count)
      update_min(first_error, pack_defect(FaceDefect::DuplicateCell, get_half_face_id(cell, 0)));
  }

  KOKKOS_FUNCTION void write_face(int face, std::int64_t cell, int neighbour, Topology const& shape,
                                  int side) const {
    KOHASH_ASSERT(face >= 0 && face < faces.face_cells.extent_int(0));
    faces.face_cells(face, 0) = static_cast<int>(cell);
    faces.face_cells(face, 1) = neighbour;
    for (int i = 0; i < int(faces.face_nodes.extent(1)); ++i) {
      unsigned const corner = shape.get_corner(side, i);
      faces.face_nodes(face, i) = corner == no_corner ? static_cast<typename Lists::Node>(-1)
                                                      : lists.cell_nodes(cell, corner);
    }
  }
};

/// pair(opposite_half_faces) writes the opposite of each half-face to a View of cells by sides.
template <class Faces, class Exec, class Lists, class PairHalfFaces>
Faces list_faces(Exec const& exec, Lists const& lists, FaceExtents const& extents,
                 PairHalfFaces const& pair) {
  using Sides = decltype(Faces::neighbours);
  std::size_t const cell_count = lists.cell_count();
  std::size_t const side_count = extents.side_count;
  Faces faces;
  faces.neighbours = allocate<Sides>(exec, "Faces::neighbours", cell_count, side_count);
  Kokkos::parallel_for("Kohash::match_faces::unpair", Range<Exec>(exec, 0, cell_count * side_count),
                       MarkUnpaired<Sides>{faces.neighbours});
  pair(faces.neighbours);

  faces.cell_faces = allocate<Sides>(exec, "Faces::cell_faces", cell_count, side_count);
  std::uint64_t counts = 0;
  Kokkos::parallel_scan("Kohash::match_faces::number", Range<Exec>(exec, 0, cell_count),
                        NumberFaces<Sides>{faces.neighbours, faces.cell_faces}, counts);
  wait_for(exec);
  std::size_t const face_count = counts & 0xFFFFFFFF;
  faces.face_cells = allocate<Sides>(exec, "Faces::face_cells", face_count, std::size_t{2});
  faces.face_nodes = allocate<decltype(faces.face_nodes)>(exec, "Faces::face_nodes", face_count,
                                                          std::size_t(extents.max_face_node_count));
  faces.boundary = allocate<decltype(faces.boundary)>(exec, "Faces::boundary", counts >> 32);

  auto const defect = reduce_min(exec, "Kohash::match_faces::list", cell_count,
                                 ListFaces<Lists, Faces>{lists, faces});
  if (defect != no_error) throw_face_defect(defect);
  return faces;
}

}  // namespace Kohash::Impl::Spatial

#endif
