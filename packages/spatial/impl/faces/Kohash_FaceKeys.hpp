// The caller's unstructured mesh, as half-faces: each is one side of one cell.
#ifndef KOHASH_FACEKEYS_HPP
#define KOHASH_FACEKEYS_HPP

#include "../../Kohash_CellShape.hpp"
#include "../common/Kohash_MeshLoops.hpp"

namespace Kohash::Impl::Spatial {

/// A half-face's id is 8 * cell + side.
KOKKOS_INLINE_FUNCTION int get_half_face_id(std::int64_t cell, int side) {
  return int(cell) * 8 + side;
}
inline constexpr std::size_t max_unstructured_cell_count = std::size_t{1} << 28;

template <class View>
KOKKOS_FUNCTION auto& get_half_face_element(View const& view, int half_face) {
  KOHASH_ASSERT(half_face >= 0 && (half_face & 7) < view.extent_int(1));
  return view(half_face >> 3, half_face & 7);
}

/// A face's distinct nodes in ascending order. A face with fewer than `width` repeats its lowest.
template <class Node, int width>
struct FaceKey {
  Node nodes[width];
};

/// Replaces a View of equal shapes.
struct UniformShape {
  CellShape shape;
  KOKKOS_FUNCTION CellShape operator()(std::int64_t /*cell*/) const { return shape; }
};

template <class Shapes, class CellNodes>
struct NodeLists {
  using Node = typename CellNodes::non_const_value_type;
  Shapes shapes;
  CellNodes cell_nodes;

  std::int64_t cell_count() const { return static_cast<std::int64_t>(cell_nodes.extent(0)); }
  KOKKOS_FUNCTION Topology get_topology(std::int64_t cell) const {
    return get_shape_topology(shapes(cell));
  }

  /// False for a side whose nodes repeat until it has no area, or in 2-D no length.
  KOKKOS_FUNCTION bool is_face(std::int64_t cell, int side) const {
    Topology const shape = get_topology(cell);
    int distinct_count = 0;
    for (int i = 0; i < shape.count_corners(side); ++i) {
      int first = 0;
      while (cell_nodes(cell, shape.get_corner(side, first)) !=
             cell_nodes(cell, shape.get_corner(side, i)))
        ++first;
      distinct_count += first == i;
    }
    return distinct_count >= shape.get_dimension();
  }

  /// Calls visit(key, half_face) for each side that is a face. No face may have more than `width`
  /// nodes.
  template <int width, class Visit>
  KOKKOS_FUNCTION __attribute__((flatten)) void for_each_half_face(std::int64_t cell,
                                                                   Visit const& visit) const {
    dispatch_shape<width>(cell, visit, std::make_integer_sequence<int, cell_shape_count>());
  }

 private:
  // Each shape is a separate instantiation, in which the corners are constants.
  template <int width, class Visit, int... shape_indices>
  KOKKOS_FUNCTION void dispatch_shape(
      std::int64_t cell, Visit const& visit,
      std::integer_sequence<int, shape_indices...> /*shapes*/) const {
    auto const shape = static_cast<int>(shapes(cell));
    ((shape == shape_indices ? visit_sides<width, CellShape(shape_indices), 0>(cell, visit)
                             : void()),
     ...);
  }

  template <int width, CellShape shape, int side, class Visit>
  KOKKOS_FUNCTION void visit_sides([[maybe_unused]] std::int64_t cell,
                                   [[maybe_unused]] Visit const& visit) const {
    constexpr Topology shape_topology = get_shape_topology(shape);
    if constexpr (shape_topology.max_face_node_count <= width && side < shape_topology.side_count) {
      FaceKey<Node, width> key{{cell_nodes(cell, shape_topology.get_corner(side, 0))}};
      insert_node<1, shape_topology.get_corner(side, 1)>(key, cell);
      insert_node<2, shape_topology.get_corner(side, 2)>(key, cell);
      insert_node<3, shape_topology.get_corner(side, 3)>(key, cell);
      replace_duplicates<shape_topology.count_corners(side)>(key);
      // The test of is_face, on the sorted nodes.
      constexpr int lowest = width - shape_topology.get_dimension();
      if (key.nodes[lowest] != key.nodes[lowest + 1]) visit(key, get_half_face_id(cell, side));
      visit_sides<width, shape, side + 1>(cell, visit);
    }
  }

  /// One step of an insertion sort, without branches.
  template <int count, unsigned node_index, int width>
  KOKKOS_FUNCTION void insert_node([[maybe_unused]] FaceKey<Node, width>& key,
                                   [[maybe_unused]] std::int64_t cell) const {
    if constexpr (count < width) {
      Node node = node_index == no_corner ? key.nodes[0] : cell_nodes(cell, node_index);
      for (int i = 0; i < count; ++i) {
        Node const lower = node < key.nodes[i] ? node : key.nodes[i];
        node ^= key.nodes[i] ^ lower;
        key.nodes[i] = lower;
      }
      key.nodes[count] = node;
    }
  }

  /// Replaces each duplicate among a side's sorted nodes by the lowest node.
  template <int corner_count, int width>
  KOKKOS_FUNCTION static void replace_duplicates(FaceKey<Node, width>& key) {
    for (int i = width - corner_count + 1; i < width; ++i)
      if (key.nodes[i] == key.nodes[i - 1])
        for (int j = i - 1; j > 0; --j) key.nodes[j] = key.nodes[j - 1];
  }
};

/// The numbers of columns that the results need.
struct FaceExtents {
  int side_count = 0;
  int max_face_node_count = 2;
};

template <class Lists>
struct FindInvalidShape {
  Lists lists;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    auto const node_count = static_cast<std::size_t>(lists.get_topology(cell).node_count);
    if (node_count == 0 || node_count > lists.cell_nodes.extent(1)) update_min(first_error, cell);
  }
};

template <class Lists>
struct FindDimension {
  Lists lists;
  int dimension;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    if (lists.get_topology(cell).get_dimension() == dimension) update_min(first_error, cell);
  }
};

template <class Shapes>
struct CollectShapes {
  Shapes shapes;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, unsigned& shape_mask) const {
    shape_mask |= 1U << static_cast<unsigned>(shapes(cell));
  }
};

/// Throws if a shape is unknown or has more nodes than cell_nodes has columns, or if dimensions are
/// mixed.
template <class Exec, class Shapes, class CellNodes>
FaceExtents check_shapes(Exec const& exec, NodeLists<Shapes, CellNodes> const& lists) {
  std::int64_t const shape_count = std::is_same_v<Shapes, UniformShape> ? 1 : lists.cell_count();
  auto const invalid_cell = reduce_min(exec, "Kohash::match_faces::check", shape_count,
                                       FindInvalidShape<NodeLists<Shapes, CellNodes>>{lists});
  if (invalid_cell != no_error)
    throw Error("match_faces", "the shape of cell " + std::to_string(invalid_cell) +
                                   " is not a CellShape, or has more nodes than the " +
                                   std::to_string(lists.cell_nodes.extent(1)) +
                                   " columns of cell_nodes");
  unsigned shape_mask = 0;
  Kokkos::parallel_reduce("Kohash::match_faces::shapes", Range<Exec>(exec, 0, shape_count),
                          CollectShapes<Shapes>{lists.shapes}, Kokkos::BOr<unsigned>(shape_mask));
  constexpr unsigned shapes_2d =
      1U << unsigned(CellShape::Triangle) | 1U << unsigned(CellShape::Quadrilateral);
  if ((shape_mask & shapes_2d) != 0 && (shape_mask & ~shapes_2d) != 0) {
    auto const find_first_cell = [&](int dimension) {
      return std::to_string(
          reduce_min(exec, "Kohash::match_faces::check", shape_count,
                     FindDimension<NodeLists<Shapes, CellNodes>>{lists, dimension}));
    };
    throw Error("match_faces", "shapes has mixed dimensions: cell " + find_first_cell(2) +
                                   " is 2-D and cell " + find_first_cell(3) +
                                   " is 3-D; pass the volume cells without the surface elements");
  }
  FaceExtents extents;
  for (int shape = 0; shape < cell_shape_count; ++shape) {
    if ((shape_mask >> shape & 1) == 0) continue;
    Topology const shape_topology = get_shape_topology(static_cast<CellShape>(shape));
    extents = {std::max(extents.side_count, shape_topology.side_count),
               std::max(extents.max_face_node_count, shape_topology.max_face_node_count)};
  }
  return extents;
}

}  // namespace Kohash::Impl::Spatial

#endif
