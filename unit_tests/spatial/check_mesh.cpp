#include <algorithm>

#include "Calls.hpp"

namespace {

using Kohash::Balance;
using std::to_string;

template <int dim>
bool contains(Cell<dim> const& outer, Cell<dim> const& inner) {
  if (outer.level > inner.level) return false;
  for (int a = 0; a < dim; ++a)
    if (inner.coordinates[a] >> (inner.level - outer.level) != outer.coordinates[a]) return false;
  return true;
}

/// The expected error for a mesh that tiles its grid; empty if it is balanced.
template <int dim>
std::string get_expected_balance_error(Mesh<dim> const& mesh) {
  for (int cell = 0; cell < int(mesh.cells.size()); ++cell) {
    int min_neighbour = INT32_MAX;
    for (int side = 0; side < 2 * dim; ++side)
      if (int const other = find_neighbour_by_brute_force(mesh, cell, side);
          mesh.cells[other].level < mesh.cells[cell].level - 1)
        min_neighbour = std::min(min_neighbour, other);
    if (min_neighbour != INT32_MAX)
      return "cell " + to_string(cell) + " is more than one level finer than its neighbour, cell " +
             to_string(min_neighbour) + ';';
  }
  return "";
}

template <int dim>
void expect_check_result(Mesh<dim> const& mesh, std::string const& text,
                         Balance balance = Balance::TwoToOne) {
  for_each_implementation([&](Table& table) {
    if (text.empty())
      EXPECT_EQ(get_error_message([&] { run_check_mesh(table, mesh, balance); }), "");
    else
      expect_error(text, [&] { run_check_mesh(table, mesh, balance); });
  });
}

/// Removes each cell in turn. The position in the error must share that cell's lowest corner.
template <int dim>
void expect_every_hole_found(Mesh<dim> const& valid) {
  for_each_implementation([&](Table& table) {
    for (std::size_t removed = 0; removed < valid.cells.size(); ++removed) {
      auto mesh = valid;
      mesh.cells.erase(mesh.cells.begin() + removed);
      std::string const error =
          get_error_message([&] { run_check_mesh(table, mesh, Balance::Any); });
      ASSERT_PRED_FORMAT2(testing::IsSubstring, "hole near cell ", error);
      bool is_named = false;
      for (Cell<dim> position = valid.cells[removed]; position.level >= 0 && !is_named;
           --position.level) {
        std::string text;
        for (auto const x : position.coordinates)
          text += (text.empty() ? "(" : ", ") + to_string(x);
        is_named =
            error.find(text + ") on level " + to_string(position.level)) != std::string::npos;
        if (std::any_of(position.coordinates.begin(), position.coordinates.end(),
                        [](auto x) { return x % 2 != 0; }))
          break;
        for (auto& x : position.coordinates) x /= 2;
      }
      EXPECT_TRUE(is_named) << error;
    }
  });
}

template <int dim>
void expect_overlaps_found(Mesh<dim> const& valid, unsigned seed) {
  int const added = int(valid.cells.size());
  for (Cell<dim> const& added_cell : make_random_cells(valid.domain, 20, seed).cells) {
    auto mesh = valid;
    mesh.cells.push_back(added_cell);
    int const other =
        int(std::find_if(valid.cells.begin(), valid.cells.end(),
                         [&](Cell<dim> const& cell) {
                           return contains(cell, added_cell) || contains(added_cell, cell);
                         }) -
            valid.cells.begin());
    int const level_difference = added_cell.level - valid.cells[other].level;
    auto const [first, second] =
        level_difference > 0 ? std::pair(added, other) : std::pair(other, added);
    expect_check_result(mesh,
                        "cell " + to_string(first) + " overlaps " +
                            (level_difference == 0 ? "its repeat, cell " : "the coarser cell ") +
                            to_string(second) + ';');
  }
}

TEST(CheckMesh, AcceptsBalancedMeshes) {
  for_each_table([](Table& table) { run_check_mesh(table, make_example_mesh()); });
  for (unsigned seed = 0; seed < 8; ++seed) {
    expect_check_result(
        make_balanced_mesh<2>({{5, 3}, 20, make_periodic_flags<2>(seed)}, 500, seed), "");
    expect_check_result(
        make_balanced_mesh<3>({{3, 1, 2}, 4, make_periodic_flags<3>(seed)}, 500, seed), "");
  }
  expect_check_result(Mesh<3>{{{1, 1, 1}, 0, {true, true, true}}, {Cell<3>{}}, {}}, "");
}

TEST(CheckMesh, BalanceCheckMatchesBruteForce) {
  int outcome_counts[2] = {};
  auto const expect = [&](auto const& mesh) {
    std::string const expected_error = get_expected_balance_error(mesh);
    ++outcome_counts[expected_error.empty()];
    expect_check_result(mesh, expected_error);
    expect_check_result(mesh, "", Balance::Any);
  };
  for (unsigned seed = 0; seed < 32; ++seed) {
    SCOPED_TRACE(seed);
    expect(make_unbalanced_mesh<2>({{2, 1}, 2 + int(seed / 16), make_periodic_flags<2>(seed)}, 12,
                                   seed));
    expect(make_unbalanced_mesh<3>({{1, 2, 1}, 2 + int(seed / 16), make_periodic_flags<3>(seed)},
                                   20, seed));
  }
  EXPECT_GT(std::min(outcome_counts[0], outcome_counts[1]), 5);
}

TEST(CheckMesh, BalanceCheckMatchesP4est) {
#ifdef KOHASH_TEST_P4EST
  int outcome_counts[2] = {};
  auto const expect = [&](auto const& states) {
    for (auto const& state : states) {
      ++outcome_counts[state.is_balanced];
      expect_check_result(state.mesh, state.is_balanced ? "" : "more than one level");
    }
  };
  for (unsigned seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    expect(make_p4est_adaptation<2>({{2, 2}, 3, make_periodic_flags<2>(seed)}, seed));
    expect(make_p4est_adaptation<3>({{2, 1, 2}, 2, make_periodic_flags<3>(seed)}, seed));
    expect_check_result(make_p4est_mesh<2>({{4, 3}, 5, make_periodic_flags<2>(seed)}, seed), "");
    expect_check_result(make_p4est_mesh<3>({{2, 1, 3}, 3, make_periodic_flags<3>(seed)}, seed), "");
  }
  EXPECT_GT(std::min(outcome_counts[0], outcome_counts[1]), 5);
#else
  GTEST_SKIP() << "Kohash_ENABLE_P4EST_TESTS is off";
#endif
}

TEST(CheckMesh, FindsEveryHole) {
  expect_every_hole_found(make_unbalanced_mesh<2>({{3, 2}, 5, {true, false}}, 60, 1));
  expect_every_hole_found(make_unbalanced_mesh<3>({{1, 1, 2}, 4, {}}, 60, 2));
  expect_check_result(Mesh<2>{{{1, 1}, 0, {}}, {}, {}}, "no cells");
  expect_check_result(Mesh<2>{{{1 << 30, 1 << 30}, 0, {}}, {Cell<2>{}}, {}}, "hole near cell 0");
}

TEST(CheckMesh, OverlapErrorNamesBothCells) {
  expect_overlaps_found(make_balanced_mesh<2>({{3, 2}, 3, {}}, 100, 1), 1);
  expect_overlaps_found(make_balanced_mesh<3>({{1, 2, 1}, 3, {}}, 100, 2), 2);
}

TEST(CheckMesh, FindsSingleErrorInLargeMesh) {
  auto mesh = tile_mesh(make_balanced_mesh<2>({{3, 2}, 4, {true, false}}, 400, 1), 100);
  expect_check_result(mesh, "");
  Cell<2> const last = mesh.cells.back();
  mesh.cells.back() = mesh.cells[30000];
  expect_check_result(mesh, "cell 30000 overlaps its repeat");
  mesh.cells.back() = {{-1, 0}, last.level};
  expect_check_result(mesh, "cell " + to_string(mesh.cells.size() - 1) + " lies outside");
  mesh.cells.pop_back();
  expect_check_result(mesh, "hole near cell");
}

}  // namespace
