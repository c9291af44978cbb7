// The cells of unstructured meshes, and their faces.
#ifndef KOHASH_CELLSHAPE_HPP
#define KOHASH_CELLSHAPE_HPP

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace Kohash {

/// docs/spatial.md gives the order of each shape's nodes and sides.
enum class CellShape : std::uint8_t {
  Triangle,
  Quadrilateral,
  Tetrahedron,
  Pyramid,
  Wedge,
  Hexahedron
};

namespace Impl::Spatial {

inline constexpr int cell_shape_count = 6;
inline constexpr unsigned no_corner = 0xF;

struct Topology {
  int node_count;
  int side_count;
  int max_face_node_count;
  /// Four hexadecimal digits for each face, read from the left: its nodes, anticlockwise as seen
  /// from outside, then no_corner.
  std::uint64_t first_faces;
  std::uint64_t last_faces;

  KOKKOS_FUNCTION constexpr unsigned get_corner(int side, int i) const {
    return (side < 4 ? first_faces : last_faces) >> (60 - 16 * (side & 3) - 4 * i) & 0xF;
  }
  KOKKOS_FUNCTION constexpr int count_corners(int side) const {
    return get_corner(side, max_face_node_count - 1) == no_corner ? max_face_node_count - 1
                                                                  : max_face_node_count;
  }
  /// 2 or 3. A side is a face if it has at least this many distinct nodes.
  KOKKOS_FUNCTION constexpr int get_dimension() const { return max_face_node_count == 2 ? 2 : 3; }
};

KOKKOS_INLINE_FUNCTION constexpr Topology get_shape_topology(CellShape shape) {
  switch (shape) {
    case CellShape::Triangle:
      return {3, 3, 2, 0x01FF'12FF'20FF'FFFF, 0};
    case CellShape::Quadrilateral:
      return {4, 4, 2, 0x01FF'12FF'23FF'30FF, 0};
    case CellShape::Tetrahedron:
      return {4, 4, 3, 0x013F'123F'203F'021F, 0};
    case CellShape::Pyramid:
      return {5, 5, 4, 0x014F'124F'234F'304F, 0x0321'FFFF'FFFF'FFFF};
    case CellShape::Wedge:
      return {6, 5, 4, 0x0143'1254'2035'021F, 0x345F'FFFF'FFFF'FFFF};
    case CellShape::Hexahedron:
      return {8, 6, 4, 0x0154'1265'2376'3047, 0x0321'4567'FFFF'FFFF};
  }
  return {0, 0, 0, 0, 0};
}

}  // namespace Impl::Spatial
}  // namespace Kohash

#endif
