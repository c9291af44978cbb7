// Each call once, on valid meshes that are large enough for several threads, and with other types
// than the remaining tests use. Small enough for every compiler and sanitizer.
#include <Kohash_Spatial.hpp>

#include "Support.hpp"
#include "core/recorder.hpp"
#include "fixtures/BoxMesh.hpp"

namespace {

/// Runs the call on a separate instance.
template <class Call>
void expect_labels_and_instance(Call const& call) {
  Exec const exec = KohashTest::make_separate_instance();
  auto const events = KohashTest::record_events([&] { call(exec); });
  std::vector<std::string> const none;
  EXPECT_FALSE(events.kernels.empty());
  EXPECT_EQ(KohashTest::find_unprefixed_labels(events.kernels), none);
  EXPECT_EQ(KohashTest::find_unprefixed_labels(events.allocations), none);
  if (KohashTest::tools_report_fences) {
    KohashTest::expect_all_on_instance(exec, events.kernels);
  }
  exec.fence();
}

template <class Table>
void expect_correct_amr_results(Table&& table) {
  int const copy_count = 40;
  auto const mesh =
      tile_mesh(make_balanced_mesh<2>({{3, 2}, 5, {true, false}}, 400, 1), copy_count);
  MeshViews<2> const fine(mesh);
  auto const base = make_unbalanced_mesh<2>({mesh.domain.base, 0, {}}, 0, 1);
  MeshViews<2> const coarse(base);

  std::vector<float> values;
  values.reserve(mesh.cells.size());
  std::vector<float> means(base.cells.size());
  for (auto const& cell : mesh.cells)
    values.push_back(
        float(1000 * (cell.coordinates[1] >> cell.level) + (cell.coordinates[0] >> cell.level)));
  for (std::size_t c = 0; c < means.size(); ++c)
    means[c] = float(1000 * base.cells[c].coordinates[1] + base.cells[c].coordinates[0]);
  auto const source_values = copy_into(Kokkos::View<float*, Exec>("from", values.size()), values);
  Kokkos::View<float*, Exec> const target_values("to", means.size());
  Rows<std::int64_t> const neighbours("neighbours", values.size(), 4);

  expect_labels_and_instance([&](Exec const& exec) {
    Kohash::check_mesh(exec, table, fine.grid, fine.coordinates, fine.levels);
    Kohash::remap(exec, table, fine.grid, fine.coordinates, fine.levels, source_values,
                  coarse.coordinates, coarse.levels, target_values);
    Kohash::find_neighbours(exec, table, fine.grid, fine.coordinates, fine.levels, neighbours);
  });
  EXPECT_EQ(to_vector(target_values), means);
  EXPECT_EQ(to_vector(neighbours),
            std::vector<std::int64_t>(mesh.neighbours.begin(), mesh.neighbours.end()));
}

TEST(EveryCall, CellTableBeforeAndAfterMove) {
  Kohash::CellTable<Exec> table;
  expect_correct_amr_results(table);
  auto const bytes = table.bytes();
  Kohash::CellTable<Exec> move_target(std::move(table));
  EXPECT_EQ(move_target.bytes(), bytes);
  expect_correct_amr_results(table);  // NOLINT(bugprone-use-after-move)
  expect_correct_amr_results(move_target);
}

TEST(EveryCall, FlatTable) {
  expect_correct_amr_results(Kohash::Impl::Spatial::FlatTable<Exec>(Kohash::Hashing::Compact));
}

TEST(EveryCall, OpensAndClosesAProfilingRegion) {
  namespace Tools = Kokkos::Tools::Experimental;
  static std::vector<std::string> outer_regions;
  static int depth;
  outer_regions.clear();
  Tools::set_push_region_callback([](char const* name) {
    if (depth++ == 0) outer_regions.emplace_back(name);
  });
  Tools::set_pop_region_callback([] { --depth; });
  MeshViews<2> const mesh(make_example_mesh());
  Kokkos::View<float*, Exec> const source_values("source_values", mesh.levels.size());
  Kokkos::View<float*, Exec> const target_values("target_values", mesh.levels.size());
  Rows<std::int64_t> const neighbours("neighbours", mesh.levels.size(), 4);
  Rows<unsigned const> const degenerate_cell = Rows<unsigned>("nodes", 1, 4);
  Kohash::CellTable<Exec> table;
  Kohash::check_mesh(Exec(), table, mesh.grid, mesh.coordinates, mesh.levels);
  Kohash::find_neighbours(Exec(), table, mesh.grid, mesh.coordinates, mesh.levels, neighbours);
  Kohash::remap(Exec(), table, mesh.grid, mesh.coordinates, mesh.levels, source_values,
                mesh.coordinates, mesh.levels, target_values);
  expect_error("no area or volume", [&] {
    Kohash::match_faces(Exec(), Kohash::CellShape::Tetrahedron, degenerate_cell);
  });
  Tools::set_push_region_callback(nullptr);
  Tools::set_pop_region_callback(nullptr);
  EXPECT_EQ(outer_regions,
            (std::vector<std::string>{"Kohash::check_mesh", "Kohash::find_neighbours",
                                      "Kohash::remap", "Kohash::match_faces"}));
  EXPECT_EQ(depth, 0);
}

TEST(EveryCall, MatchFaces) {
  constexpr auto shape = Kohash::CellShape::Tetrahedron;
  constexpr std::size_t width = 12;
  std::vector<unsigned> nodes;
  box_mesh::fill_box(
      3, width, [] { return shape; },
      [&](auto /*shape*/, auto const& added) {
        nodes.insert(nodes.end(), added.begin(), added.end());
      });
  Rows<unsigned const> const cell_nodes =
      copy_into(Rows<unsigned>("nodes", nodes.size() / 4, 4), nodes);
  expect_labels_and_instance([&](Exec const& exec) {
    auto const faces = Kohash::match_faces(exec, shape, cell_nodes);
    EXPECT_EQ(faces.boundary.size(), 12 * width * width);
    EXPECT_EQ(2 * faces.face_cells.extent(0), nodes.size() + faces.boundary.size());
  });
}

}  // namespace
