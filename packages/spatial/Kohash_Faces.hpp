#ifndef KOHASH_FACES_HPP
#define KOHASH_FACES_HPP

#include "impl/faces/Kohash_FaceNumbering.hpp"

namespace Kohash {

/// The faces of an unstructured mesh, numbered in order of first occurrence. -1 pads the row of a
/// cell with fewer sides, or of a face with fewer nodes, than the View has columns. A side that has
/// collapsed to an edge or a point is not a face, and has -1 too.
template <class Node, class Memory>
struct Faces {
  template <class T>
  using Rows = Kokkos::View<T**, Kokkos::LayoutRight, Memory>;

  Rows<int> cell_faces;   ///< the face on each side of each cell
  Rows<int> neighbours;   ///< the cell beyond each side, or no_such_cell
  Rows<int> face_cells;   ///< a face's lower cell, then its higher or no_such_cell
  Rows<Node> face_nodes;  ///< in the lower cell's order: anticlockwise from outside it
  Kokkos::View<int*, Memory> boundary;  ///< the faces that have one cell, ascending
};

/// Finds the sides of cells that have the same nodes. `shapes` is a CellShape, or a View with one
/// for each cell; cell_nodes(c, i) is node i of cell c. Fences exec. See docs/spatial.md.
template <class Exec, class Shapes, class CellNodes>
auto match_faces(Exec const& exec, Shapes const& shapes, CellNodes const& cell_nodes) {
  using namespace Impl::Spatial;
  require_integers<Exec, 2, CellNodes>();
  Support::ProfilingRegion const region("Kohash::match_faces");
  if (cell_nodes.extent(0) > max_unstructured_cell_count)
    throw Error("match_faces", "cell_nodes.extent(0) is " + std::to_string(cell_nodes.extent(0)) +
                                   ", expected at most 2^28");
  constexpr bool is_mixed = !std::is_same_v<Shapes, CellShape>;
  if constexpr (is_mixed) {
    static_assert(std::is_same_v<typename Shapes::non_const_value_type, CellShape>,
                  "Kohash::match_faces: shapes is a CellShape, or a rank-1 View of them");
    require_access<Exec, Shapes>();
    require_shape("match_faces", "shapes", shapes, cell_nodes.extent(0), 1);
  }

  NodeLists<std::conditional_t<is_mixed, Shapes, UniformShape>, CellNodes> const lists{{shapes},
                                                                                       cell_nodes};
  FaceExtents const extents = check_shapes(exec, lists);
  using Result = Faces<typename CellNodes::non_const_value_type, typename CellNodes::memory_space>;
  return list_faces<Result>(exec, lists, extents, [&](auto const& opposite_half_faces) {
    if (extents.max_face_node_count == 2)
      return pair_half_faces<2>(exec, lists, opposite_half_faces);
    if (extents.max_face_node_count == 3)
      return pair_half_faces<3>(exec, lists, opposite_half_faces);
    pair_half_faces<4>(exec, lists, opposite_half_faces);
  });
}

}  // namespace Kohash

#endif
