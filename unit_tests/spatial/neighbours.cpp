#include <algorithm>
#include <numeric>
#include <utility>

#include "Calls.hpp"

namespace {

using Kohash::AmrGrid;
using Kohash::Hashing;

template <int dim>
void expect_with_every_table(Mesh<dim> const& mesh) {
  for_each_table([&](Table& table) {
    for (char const* const state : {"new", "reused"})
      EXPECT_EQ(run_find_neighbours(table, mesh), mesh.neighbours) << state;
  });
}

Mesh<2> shuffle_mesh(Mesh<2> const& mesh, unsigned seed) {
  std::vector<int> new_index(mesh.cells.size());
  std::iota(new_index.begin(), new_index.end(), 0);
  std::shuffle(new_index.begin(), new_index.end(), std::mt19937(seed));
  Mesh<2> shuffled = mesh;
  for (std::size_t c = 0; c < new_index.size(); ++c) {
    shuffled.cells[new_index[c]] = mesh.cells[c];
    for (int side = 0; side < 4; ++side)
      shuffled.neighbours[4 * new_index[c] + side] = new_index[mesh.neighbours[4 * c + side]];
  }
  return shuffled;
}

TEST(Neighbours, ExampleMesh) { expect_with_every_table(make_example_mesh()); }

TEST(Neighbours, ZeroAndOneCells) {
  Table table;
  EXPECT_TRUE(run_find_neighbours(table, Mesh<2>{{{1, 1}, 0, {}}, {}, {}}).empty());
  expect_with_every_table(Mesh<2>{{{1, 1}, 0, {true, false}}, {{{0, 0}, 0}}, {0, 0, 0, 0}});
}

TEST(Neighbours, MatchBruteForce) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    expect_with_every_table(
        make_balanced_mesh<2>({{5, 3}, 5, make_periodic_flags<2>(seed)}, 500, seed));
    expect_with_every_table(
        make_balanced_mesh<2>({{1, 2}, 3, make_periodic_flags<2>(seed)}, 0, seed));
    expect_with_every_table(
        make_balanced_mesh<3>({{3, 1, 2}, 4, make_periodic_flags<3>(seed)}, 500, seed));
  }
}

TEST(Neighbours, MatchP4est) {
#ifdef KOHASH_TEST_P4EST
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    expect_with_every_table(make_p4est_mesh<2>({{4, 3}, 6, make_periodic_flags<2>(seed)}, seed));
    expect_with_every_table(make_p4est_mesh<3>({{2, 4, 3}, 3, make_periodic_flags<3>(seed)}, seed));
  }
#else
  GTEST_SKIP() << "Kohash_ENABLE_P4EST_TESTS is off";
#endif
}

TEST(Neighbours, MemoryIsIndependentOfDepth) {
  auto const expect = [](auto const& mesh) {
    for_each_implementation([&](Table& table) {
      EXPECT_EQ(run_find_neighbours(table, mesh), mesh.neighbours);
      std::visit(
          [&](auto& implementation) {
            EXPECT_LT(implementation.bytes(), 16384 + 100 * mesh.cells.size());
          },
          table);
    });
  };
  expect(make_balanced_mesh<2>({{7, 5}, 20, {true, false}}, 600, 1));
  expect(make_balanced_mesh<2>({{3, 1}, 31, {true, true}}, 600, 2));
  expect(make_balanced_mesh<3>({{2, 1, 7}, 20, {false, true, true}}, 1200, 3));
}

// Large enough for every thread to get cells.
TEST(Neighbours, LargeMeshes) {
  auto const shallow = tile_mesh(make_balanced_mesh<2>({{3, 2}, 4, {true, false}}, 400, 1), 100);
  expect_with_every_table(shallow);
  expect_with_every_table(
      tile_mesh(make_balanced_mesh<3>({{2, 1, 2}, 3, {true, true, false}}, 400, 2), 100));
  // More bricks than a thread's cache of ids holds, with a Map that exceeds the CPU's cache.
  auto const shuffled =
      shuffle_mesh(tile_mesh(make_balanced_mesh<2>({{1, 1}, 24, {true, true}}, 0, 3), 700), 1);
  Table bricks;
  for (int call = 0; call < 2; ++call)
    EXPECT_EQ(run_find_neighbours(bricks, shuffled), shuffled.neighbours);
  for_each_implementation([&](Table& table) {
    run_find_neighbours(table, shallow);
    EXPECT_TRUE(is_perfect(table));
  });
}

TEST(Neighbours, TableHasRequestedKind) {
  for (Hashing const hashing : {Hashing::Perfect, Hashing::Compact})
    for_each_implementation(
        [&](Table& table) {
          EXPECT_FALSE(is_perfect(table));
          run_find_neighbours(table, make_example_mesh());
          EXPECT_EQ(is_perfect(table), hashing == Hashing::Perfect);
        },
        hashing);
}

TEST(Neighbours, ReusedTableHasNoStaleEntries) {
  for_each_table([](Table& table) {
    unsigned seed = 0;
    for (int const cell_count : {300, 100, 600, 200, 500, 500, 100, 400}) {
      auto const mesh = make_balanced_mesh<2>({{3, 3}, 4, {}}, cell_count, ++seed);
      EXPECT_EQ(run_find_neighbours(table, mesh), mesh.neighbours);
    }
    auto const other = make_balanced_mesh<3>({{2, 2, 2}, 4, {}}, 200, 0);
    EXPECT_EQ(run_find_neighbours(table, other), other.neighbours);
  });
}

TEST(Neighbours, ReusedTableDoesNotAllocate) {
  static int allocations;
  auto const mesh = make_example_mesh();
  for_each_table([&](Table& table) {
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, char const* label, void const*, std::uint64_t) {
          allocations += std::string(label).rfind("Kohash::", 0) == 0;
        });
    allocations = 0;
    run_find_neighbours(table, mesh);
    EXPECT_GT(std::exchange(allocations, 0), 0);
    run_find_neighbours(table, mesh);
    EXPECT_EQ(allocations, 0);
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  });
}

TEST(Neighbours, SideAtHoleHasNoNeighbour) {
  auto mesh = make_example_mesh();
  mesh.cells.pop_back();
  mesh.neighbours.resize(4 * mesh.cells.size());
  std::replace(mesh.neighbours.begin(), mesh.neighbours.end(), 12, Kohash::no_such_cell);
  expect_with_every_table(mesh);
}

TEST(Neighbours, ThrowsForAnyOverlapInAMeshWithoutHoles) {
  auto const valid = make_balanced_mesh<2>({{1, 1}, 31, {}}, 200, 1);
  auto candidates = make_random_cells(valid.domain, 20, 1).cells;
  candidates.insert(candidates.end(), valid.cells.begin(), valid.cells.begin() + 10);
  for_each_implementation([&](Table& table) {
    for (auto const& added : candidates) {
      SCOPED_TRACE(testing::Message() << added.level << testing::PrintToString(added.coordinates));
      auto mesh = valid;
      mesh.cells.push_back(added);
      expect_error(" overlaps ", [&] { run_find_neighbours(table, mesh); });
    }
    // The volumes add up to 2^64.
    Mesh<2> const roots{valid.domain, std::vector<Cell<2>>(4), {}};
    expect_error(" overlaps its repeat", [&] { run_find_neighbours(table, roots); });
  });
  auto const large = make_random_cells<3>({{2, 1, 3}, 3, {true, false, true}}, 20000, 5);
  for_each_table([&](Table& table) {
    expect_error(" overlaps ", [&] { run_find_neighbours(table, large); });
  });
}

TEST(Neighbours, CellsTwoLevelsApartAreNotNeighbours) {
  auto mesh = make_unbalanced_mesh<2>({{3, 2}, 6, {true, false}}, 400, 1);
  for (int cell = 0; cell < int(mesh.cells.size()); ++cell)
    for (int side = 0; side < 4; ++side) {
      int const other = find_neighbour_by_brute_force(mesh, cell, side);
      bool const is_within_one_level =
          std::abs(mesh.cells[other].level - mesh.cells[cell].level) <= 1;
      mesh.neighbours.push_back(is_within_one_level ? other : Kohash::no_such_cell);
    }
  expect_with_every_table(mesh);
}

TEST(Neighbours, ErrorNamesFirstCellOutsideGrid) {
  for_each_implementation([](Table& table) {
    for (Cell<2> const& outside : std::vector<Cell<2>>{{{-1, 0}, 0},
                                                       {{0, 4}, 1},
                                                       {{INT64_MAX, 0}, 2},
                                                       {{0, 0}, -1},
                                                       {{0, 0}, 3},
                                                       {{}, 999}}) {
      auto mesh = make_example_mesh();
      mesh.cells[7] = mesh.cells[11] = outside;
      expect_error("cell 7 lies outside", [&] { run_find_neighbours(table, mesh); });
    }
    EXPECT_EQ(run_find_neighbours(table, make_example_mesh()), make_example_mesh().neighbours);
  });
}

TEST(Neighbours, ThrowsForWrongExtents) {
  expect_error("coordinates is 4 by 3", [] { find_neighbours_with_extents(3, 4); });
  expect_error("neighbours is 3 by 4", [] { find_neighbours_with_extents(2, 3); });
}

TEST(Neighbours, ThrowsForInvalidGrids) {
  expect_error("max_level is -1", [] { return AmrGrid<2>({1, 1}, -1); });
  expect_error("base[1] is 0", [] { return AmrGrid<2>({1, 0}, 1); });
  expect_error("overflow", [] { return AmrGrid<2>({1, 1}, 32); });
  expect_error("overflow", [] { return AmrGrid<2>({2, 2}, 31); });
  expect_error("overflow", [] { return AmrGrid<3>({3, 5, 1}, 20); });
  expect_error("overflow", [] { return AmrGrid<3>({1 << 30, 1 << 30, 1 << 30}, 0); });
  for_each_implementation(
      [](Table& table) {
        Mesh<2> const deep{{{1, 1}, 31, {}}, {{{0, 0}, 0}}, {}};
        expect_error("needs more than 2^56 bytes", [&] { run_find_neighbours(table, deep); });
        EXPECT_EQ(run_find_neighbours(table, make_example_mesh()), make_example_mesh().neighbours);
      },
      Hashing::Perfect);
}

}  // namespace
