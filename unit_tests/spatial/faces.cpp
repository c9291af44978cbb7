#include <Kohash_Faces.hpp>
#include <map>
#include <set>

#include "Support.hpp"
#include "fixtures/BoxMesh.hpp"

namespace {

using box_mesh::Nodes;
using Kohash::CellShape;
using Node = std::int64_t;
using Faces = Kohash::Faces<Node, Exec::memory_space>;
using Elements = std::vector<std::pair<CellShape, std::vector<Node>>>;

/// As in docs/spatial.md.
std::vector<Nodes> get_documented_sides(CellShape shape) {
  std::vector<Nodes> const all[] = {
      {{0, 1}, {1, 2}, {2, 0}},
      {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
      {{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}},
      {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 3, 2, 1}},
      {{0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}, {0, 2, 1}, {3, 4, 5}},
      {{0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}, {0, 3, 2, 1}, {4, 5, 6, 7}}};
  return all[int(shape)];
}

/// Shuffled, with scattered node ids of both signs.
Elements make_box(std::vector<CellShape> const& shapes, int side) {
  std::mt19937 random(side);
  Elements mesh;
  box_mesh::fill_box(
      shapes[0] <= CellShape::Quadrilateral ? 2 : 3, side,
      [&] { return shapes[random() % shapes.size()]; },
      [&](CellShape shape, Nodes const& nodes) {
        auto& ids = mesh.emplace_back(shape, 0).second;
        for (int const node : nodes) ids.push_back(Node(node * 0xD1342543DE82EF95));
      });
  std::shuffle(mesh.begin(), mesh.end(), random);
  return mesh;
}

Faces run_match_faces(Elements const& mesh, std::size_t column_count = 8) {
  std::vector<CellShape> shapes;
  std::vector<Node> nodes;
  for (auto const& [shape, local_nodes] : mesh) {
    shapes.push_back(shape);
    nodes.insert(nodes.end(), local_nodes.begin(), local_nodes.end());
    nodes.resize(shapes.size() * column_count);
  }
  return Kohash::match_faces(
      Exec(), copy_into(Kokkos::View<CellShape*, Exec>("shapes", mesh.size()), shapes),
      copy_into(Rows<Node>("nodes", mesh.size(), column_count), nodes));
}

Faces expect_matches_reference(Elements const& mesh, std::size_t side_count, std::size_t width) {
  std::map<std::set<Node>, int> face_indices;
  std::vector<int> cell_faces;
  std::vector<int> face_cells;
  std::vector<Node> face_nodes;
  for (int cell = 0; cell < int(mesh.size()); ++cell) {
    for (Nodes const& side : get_documented_sides(mesh[cell].first)) {
      std::vector<Node> nodes;
      for (int const corner : side) nodes.push_back(mesh[cell].second[corner]);
      std::set const distinct(nodes.begin(), nodes.end());
      if (distinct.size() < std::min<std::size_t>(side.size(), 3)) {
        cell_faces.push_back(-1);
        continue;
      }
      auto const [face, is_new] = face_indices.emplace(distinct, int(face_indices.size()));
      cell_faces.push_back(face->second);
      nodes.resize(width, -1);
      if (is_new) {
        face_cells.insert(face_cells.end(), {cell, -1});
        face_nodes.insert(face_nodes.end(), nodes.begin(), nodes.end());
      } else {
        face_cells[2 * face->second + 1] = cell;
      }
    }
    cell_faces.resize((cell + 1) * side_count, -1);
  }
  std::vector<int> neighbours;
  for (int const face : cell_faces) {
    int const cell = int(neighbours.size() / side_count);
    neighbours.push_back(face < 0 ? -1 : face_cells[2 * face + (face_cells[2 * face] == cell)]);
  }
  std::vector<int> boundary;
  for (int face = 0; face < int(face_indices.size()); ++face)
    if (face_cells[2 * face + 1] < 0) boundary.push_back(face);

  Faces faces = run_match_faces(mesh);
  EXPECT_EQ(to_vector(faces.cell_faces), cell_faces);
  EXPECT_EQ(to_vector(faces.neighbours), neighbours);
  EXPECT_EQ(to_vector(faces.face_cells), face_cells);
  EXPECT_EQ(to_vector(faces.face_nodes), face_nodes);
  EXPECT_EQ(to_vector(faces.boundary), boundary);
  return faces;
}

TEST(Faces, EveryShapeMatchesReference) {
  auto const expect = [](std::vector<CellShape> const& shapes, int side, std::size_t side_count,
                         std::size_t width, int boundary_count) {
    SCOPED_TRACE(int(shapes[0]));
    EXPECT_EQ(
        expect_matches_reference(make_box(shapes, side), side_count, width).boundary.extent_int(0),
        boundary_count);
  };
  expect({CellShape::Triangle}, 100, 3, 2, 400);
  expect({CellShape::Quadrilateral}, 1, 4, 2, 4);
  expect({CellShape::Triangle, CellShape::Quadrilateral}, 31, 4, 2, 124);
  expect({CellShape::Tetrahedron}, 14, 4, 3, 12 * 14 * 14);
  expect({CellShape::Pyramid}, 3, 5, 4, 6 * 9);
  expect({CellShape::Wedge}, 5, 5, 4, 8 * 25);
  expect({CellShape::Hexahedron}, 7, 6, 4, 6 * 49);
  expect({CellShape::Pyramid, CellShape::Hexahedron}, 12, 6, 4, 6 * 144);
}

TEST(Faces, TrianglesOfDifferentShapesMatch) {
  Elements const mesh{{CellShape::Pyramid, {1, 2, 3, 4, 5}},
                      {CellShape::Tetrahedron, {2, 5, 1, 9}},
                      {CellShape::Wedge, {3, 5, 4, 6, 7, 8}},
                      {CellShape::Tetrahedron, {1, 2, 3, 0}}};  // three of the pyramid's base
  EXPECT_EQ(expect_matches_reference(mesh, 5, 4).face_cells.extent(0), 16U);
}

TEST(Faces, CollapsedSidesMatchForAnyDuplicateNode) {
  for (Node const duplicate : {1, 2, 3}) {
    Node const next = duplicate % 3 + 1;
    Node const last = next % 3 + 1;
    for (Elements::value_type const& other :
         {Elements::value_type{CellShape::Tetrahedron, {3, 2, 1, 8}},
          {CellShape::Pyramid, {duplicate, last, next, next, 8}}}) {
      Elements const mesh{{CellShape::Hexahedron, {next, last, duplicate, duplicate, 4, 5, 6, 7}},
                          other};
      EXPECT_EQ(expect_matches_reference(mesh, 6, 4).face_cells.extent(0), 9U) << duplicate;
    }
  }
}

// Cells around an axis, each with a side that has collapsed onto that axis.
TEST(Faces, ZeroAreaSideIsNotAFace) {
  for (Node const cells : {1, 2, 5}) {
    Elements triangles;
    Elements wedges;
    Elements tetrahedra;
    for (Node a = 10, b = 11; a < 10 + cells; ++a, ++b) {
      triangles.push_back({CellShape::Quadrilateral, {a, b, 1, 1}});
      wedges.push_back({CellShape::Hexahedron, {a, b, 1, 1, -a, -b, 2, 2}});
      tetrahedra.push_back({CellShape::Hexahedron, {a, b, 1, 1, 2, 2, 2, 2}});
    }
    EXPECT_EQ(expect_matches_reference(triangles, 4, 2).boundary.extent_int(0), cells + 2);
    EXPECT_EQ(expect_matches_reference(wedges, 6, 4).boundary.extent_int(0), 3 * cells + 2);
    EXPECT_EQ(expect_matches_reference(tetrahedra, 6, 4).boundary.extent_int(0), 2 * cells + 2);
  }
  expect_error("no area or volume", [] {
    run_match_faces({{CellShape::Tetrahedron, {7, 7, 7, 7}}});
  });
}

// On a consistently oriented closed surface, each edge occurs once in each direction.
TEST(Faces, BoundaryOrientationIsConsistent) {
  for (int shape = 2; shape < 6; ++shape) {
    Faces const faces = run_match_faces(make_box({CellShape(shape)}, 2));
    auto const nodes = to_vector(faces.face_nodes);
    std::size_t const width = faces.face_nodes.extent(1);
    std::map<std::pair<Node, Node>, int> edges;
    for (int const face : to_vector(faces.boundary)) {
      Node const* const local_nodes = &nodes[face * width];
      std::size_t const count = width - (local_nodes[width - 1] == -1);
      for (std::size_t i = 0; i < count; ++i)
        ++edges[{local_nodes[i], local_nodes[(i + 1) % count]}];
    }
    for (auto const& [edge, count] : edges)
      EXPECT_TRUE(count == 1 && edges.count({edge.second, edge.first}) == 1) << shape;
  }
}

/// So many faces share node 0 that a CPU also uses a single Map.
Elements make_triangle_fan() {
  Elements mesh;
  for (int i = 1; i <= 30000; ++i) mesh.push_back({CellShape::Triangle, {0, i, i % 30000 + 1}});
  return mesh;
}

TEST(Faces, HighValenceNode) {
  Elements mesh = make_triangle_fan();
  mesh[7] = {CellShape::Quadrilateral, {0, 0, 8, 9}};
  expect_matches_reference(mesh, 4, 2);
}

TEST(Faces, ThrowsForNonManifoldFace) {
  for (Elements mesh : {make_triangle_fan(), Elements{{CellShape::Triangle, {0, 1, 2}},
                                                      {CellShape::Triangle, {0, 2, 3}}}}) {
    mesh.push_back({CellShape::Triangle, {2, 0, -5}});
    expect_error("side 0 of cell 1 is a face of more than two", [&] { run_match_faces(mesh); });
  }
}

TEST(Faces, ThrowsForMixedDimensions) {
  for (CellShape const surface : {CellShape::Triangle, CellShape::Quadrilateral})
    for (int volume = 2; volume < 6; ++volume) {
      Elements mesh = make_box({CellShape(volume)}, 2);
      mesh.insert(mesh.begin() + 3, {surface, {1, 2, 3, 4}});
      expect_error("mixed dimensions: cell 3 is 2-D and cell 0 is 3-D",
                   [&] { run_match_faces(mesh); });
    }
}

/// A box of `width` blocks along each axis, periodic along the first `periodic_axis_count` axes.
Elements make_periodic_box(CellShape shape, int width, int periodic_axis_count) {
  int const dim = shape <= CellShape::Quadrilateral ? 2 : 3;
  int const corner_count = (width + 1) * (width + 1) * (dim == 2 ? 1 : width + 1);
  Elements mesh;
  box_mesh::fill_box(
      dim, width, [&] { return shape; },
      [&](CellShape /*shape*/, Nodes nodes) {
        for (int& node : nodes)
          for (int axis = 0, stride = 1; axis < periodic_axis_count; ++axis, stride *= width + 1)
            if (node < corner_count && node / stride % (width + 1) == width) node -= width * stride;
        mesh.emplace_back(shape, std::vector<Node>(nodes.begin(), nodes.end()));
      });
  return mesh;
}

TEST(Faces, PeriodicMeshIsMatchedOrNamedAsTooNarrow) {
  for (int shape = 0; shape < 6; ++shape) {
    int const dim = shape < 2 ? 2 : 3;
    for (int axis_count = 1; axis_count <= dim; ++axis_count)
      for (int width = 1; width <= 3; ++width) {
        SCOPED_TRACE(testing::Message()
                     << "shape " << shape << ", axes " << axis_count << ", width " << width);
        auto const call = [&] {
          return run_match_faces(make_periodic_box(CellShape(shape), width, axis_count));
        };
        // The triangles of tetrahedra stay distinct if only one axis is 2 blocks wide and periodic.
        if (width == 1 ||
            (width == 2 && (CellShape(shape) != CellShape::Tetrahedron || axis_count > 1))) {
          expect_error("periodic and " + std::to_string(width) + " cell", call);
          continue;
        }
        // Faces on one side of a block, along each axis.
        int const faces_per_block[6][3] = {{1, 1},    {1, 1},    {2, 2, 2},
                                           {1, 1, 1}, {1, 1, 2}, {1, 1, 1}};
        int boundary_count = 0;
        for (int axis = axis_count; axis < dim; ++axis)
          boundary_count += 2 * faces_per_block[shape][axis] * width * (dim == 2 ? 1 : width);
        EXPECT_EQ(call().boundary.extent_int(0), boundary_count);
      }
  }
}

TEST(Faces, ThrowsForTwoCellsWithTheSameNodes) {
  Elements const periodic_row{{CellShape::Quadrilateral, {0, 1, 3, 2}},
                              {CellShape::Quadrilateral, {1, 0, 2, 3}}};
  expect_error("cell 0 shares all its faces with one cell", [&] { run_match_faces(periodic_row); });
  Elements const duplicate_wedges(2, {CellShape::Hexahedron, {1, 1, 2, 3, 4, 4, 5, 6}});
  expect_error("cell 0 shares all its faces with one cell",
               [&] { run_match_faces(duplicate_wedges); });
  // Two faces in common are valid.
  expect_matches_reference(
      {{CellShape::Quadrilateral, {0, 1, 2, 3}}, {CellShape::Quadrilateral, {2, 1, 0, 4}}}, 4, 2);
}

/// The signed volume that the faces of one cell enclose, which is positive if they point outward.
/// Node c is the corner of a unit cube with coordinate c >> axis & 1.
double compute_enclosed_volume(CellShape shape, std::vector<Node> const& cell_nodes) {
  Faces const faces = run_match_faces({{shape, cell_nodes}});
  auto const nodes = to_vector(faces.face_nodes);
  std::size_t const width = faces.face_nodes.extent(1);
  Node determinant_sum = 0;
  for (std::size_t first = 0; first < nodes.size(); first += width)
    for (std::size_t i = first + 2; i < first + width && nodes[i] != -1; ++i)
      for (int x = 0, y = 1, z = 2; x < 3; ++x, y = z, z = (z + 1) % 3)
        determinant_sum += (nodes[first] >> x & 1) * ((nodes[i - 1] >> y & nodes[i] >> z & 1) -
                                                      (nodes[i - 1] >> z & nodes[i] >> y & 1));
  return double(determinant_sum) / 6;
}

TEST(Faces, DocumentedNodeOrderGivesOutwardFaces) {
  EXPECT_EQ(compute_enclosed_volume(CellShape::Tetrahedron, {0, 1, 2, 4}), 1.0 / 6);
  EXPECT_EQ(compute_enclosed_volume(CellShape::Pyramid, {0, 1, 3, 2, 4}), 1.0 / 3);
  EXPECT_EQ(compute_enclosed_volume(CellShape::Wedge, {0, 1, 2, 4, 5, 6}), 0.5);
  EXPECT_EQ(compute_enclosed_volume(CellShape::Hexahedron, {0, 1, 3, 2, 4, 5, 7, 6}), 1);
  // VTK's wedge has nodes 1 and 2 swapped, and nodes 4 and 5.
  EXPECT_EQ(compute_enclosed_volume(CellShape::Wedge, {0, 2, 1, 4, 6, 5}), -0.5);
}

TEST(Faces, ThrowsForInvalidArguments) {
  EXPECT_EQ(run_match_faces({}).face_cells.extent(0), 0U);
  Elements mesh{{CellShape::Tetrahedron, {0, 1, 2, 3}}, {CellShape::Pyramid, {0, 1, 2, 4}}};
  expect_error("shape of cell 1", [&] { run_match_faces(mesh, 4); });
  mesh[0].first = CellShape{200};
  expect_error("shape of cell 0", [&] { run_match_faces(mesh); });
  Kokkos::View<CellShape*, Exec> const shapes("shapes", 2);
  expect_error("shapes is 2 by 1",
               [&] { Kohash::match_faces(Exec(), shapes, Rows<Node>("nodes", 3, 3)); });
  expect_error("at most 2^28", [&] {
    Kohash::match_faces(Exec(), shapes, Rows<Node>(static_cast<Node*>(nullptr), 1 << 29, 0));
  });
}

}  // namespace
