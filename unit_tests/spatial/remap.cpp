#include <algorithm>
#include <cmath>
#include <numeric>

#include "Calls.hpp"

namespace {

using Values = std::vector<double>;

/// Integers have exact means, in meshes of a few levels.
Values make_integer_values(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Values values(count);
  for (double& value : values) value = double(random() % 100);
  return values;
}

/// The fraction of `target` that `source` covers.
template <int dim>
double get_covered_fraction(Cell<dim> const& target, Cell<dim> const& source) {
  int const common = std::min(target.level, source.level);
  for (int a = 0; a < dim; ++a)
    if (target.coordinates[a] >> (target.level - common) !=
        source.coordinates[a] >> (source.level - common))
      return 0;
  return std::ldexp(1.0, -dim * (source.level - common));
}

template <int dim>
Values remap_by_brute_force(Mesh<dim> const& source, Values const& values, Mesh<dim> const& target,
                            int field_count = 1) {
  Values means(target.cells.size() * field_count);
  for (std::size_t t = 0; t < target.cells.size(); ++t)
    for (std::size_t s = 0; s < source.cells.size(); ++s)
      if (double const fraction = get_covered_fraction(target.cells[t], source.cells[s]);
          fraction != 0)
        for (int f = 0; f < field_count; ++f)
          means[t * field_count + f] += fraction * values[s * field_count + f];
  return means;
}

template <int dim>
double compute_integral(Mesh<dim> const& mesh, Values const& values) {
  long double sum = 0;
  for (std::size_t c = 0; c < values.size(); ++c)
    sum += std::ldexp(values[c], -dim * mesh.cells[c].level);
  return static_cast<double>(sum);
}

template <int dim>
void expect_exact(Domain<dim> const& domain, unsigned seed) {
  int const field_count = 1 + int(seed % 3);
  auto const source = make_unbalanced_mesh(domain, 100 + 100 * int(seed), seed);
  auto const target = make_unbalanced_mesh(domain, 600 - 100 * int(seed), seed + 100);
  Values const values = make_integer_values(source.cells.size() * field_count, seed);
  Values const expected = remap_by_brute_force(source, values, target, field_count);
  for_each_table([&](Table& table) {
    EXPECT_EQ(run_remap(table, source, values, target, field_count), expected);
    EXPECT_EQ(run_remap(table, target, expected, target, field_count), expected);
  });
}

template <int dim>
void expect_conserved(Domain<dim> const& domain, int copy_count) {
  auto const source = tile_mesh(make_unbalanced_mesh(domain, 2000, 1), copy_count);
  auto const target = tile_mesh(make_unbalanced_mesh(domain, 1000, 2), copy_count);
  Values values = make_integer_values(source.cells.size(), 3);
  for (double& value : values) value = std::exp(value / 10);
  double const before = compute_integral(source, values);
  Values first;
  for_each_implementation([&](Table& table) {
    Values const result = run_remap(table, source, values, target);
    EXPECT_NEAR(compute_integral(target, result), before, 1e-14 * before);
    if (first.empty()) first = result;
    EXPECT_EQ(result, first);
  });
}

TEST(Remap, ExampleMesh) {
  Mesh<2> const target{
      make_example_mesh().domain,
      {{{0, 0}, 1}, {{1, 0}, 1}, {{0, 1}, 1}, {{1, 1}, 1}, {{1, 0}, 0}, {{0, 1}, 0}, {{1, 1}, 0}},
      {}};
  Values values(13);
  std::iota(values.begin(), values.end(), 1);
  for_each_table([&](Table& table) {
    EXPECT_EQ(run_remap(table, make_example_mesh(), values, target),
              (Values{1, 1, 1, 1, 5.375, 10.5, 13}));
  });
}

TEST(Remap, MatchesBruteForce) {
  for (unsigned seed = 0; seed < 7; ++seed) {
    SCOPED_TRACE(seed);
    expect_exact<2>({{5, 3}, 6, {}}, seed);
    expect_exact<3>({{1, 3, 2}, 4, {}}, seed);
  }
}

TEST(Remap, MatchesP4estAdaptation) {
#ifdef KOHASH_TEST_P4EST
  auto const expect = [](auto const& states) {
    for_each_implementation([&](Table& table) {
      EXPECT_EQ(run_remap(table, states[0].mesh, states[0].values, states[1].mesh),
                states[1].values);
    });
  };
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    expect(make_p4est_adaptation<2>({{4, 3}, 5, {}}, seed));
    expect(make_p4est_adaptation<3>({{2, 4, 3}, 3, {}}, seed));
  }
#else
  GTEST_SKIP() << "Kohash_ENABLE_P4EST_TESTS is off";
#endif
}

TEST(Remap, ConservesDeepAndLargeMeshes) {
  expect_conserved<2>({{1, 1}, 31, {}}, 1);
  expect_conserved<3>({{1, 1, 1}, 21, {}}, 1);
  expect_conserved<2>({{2, 3}, 20, {}}, 40);
  expect_conserved<3>({{2, 1, 2}, 12, {}}, 40);
}

// Enough bricks for prefetching and a sorted traversal, and sibling groups that span threads.
TEST(Remap, ResultIsIndependentOfCellOrder) {
  auto source = tile_mesh(make_unbalanced_mesh<2>({{1, 1}, 24, {}}, 100, 1), 800);
  auto target = tile_mesh(make_unbalanced_mesh<2>({{1, 1}, 24, {}}, 100, 2), 800);
  Values values = make_integer_values(source.cells.size(), 1);
  for (double& value : values) value = std::exp(value / 10);
  Table first;
  Values expected = run_remap(first, source, values, target);
  auto const shuffle = [](auto& items) {
    std::shuffle(items.begin(), items.end(), std::mt19937(items.size()));
  };
  shuffle(source.cells);
  shuffle(values);
  shuffle(target.cells);
  shuffle(expected);
  for_each_implementation(
      [&](Table& table) { EXPECT_EQ(run_remap(table, source, values, target), expected); });
}

TEST(Remap, SingleTargetCoversSource) {
  auto const source = make_unbalanced_mesh<2>({{1, 1}, 12, {}}, 20000, 1);
  Mesh<2> const target{source.domain, {Cell<2>{}}, {}};
  Values const values = make_integer_values(2 * source.cells.size(), 1);
  for_each_implementation([&](Table& table) {
    EXPECT_EQ(run_remap(table, source, values, target, 2),
              remap_by_brute_force(source, values, target, 2));
  });
}

TEST(Remap, ErrorNamesFirstTargetAtHole) {
  auto const complete = make_unbalanced_mesh<2>({{2, 2}, 4, {}}, 60, 1);
  auto const target = make_unbalanced_mesh<2>(complete.domain, 40, 2);
  for_each_implementation([&](Table& table) {
    for (std::size_t removed = 0; removed < complete.cells.size(); ++removed) {
      auto source = complete;
      source.cells.erase(source.cells.begin() + removed);
      int first = 0;
      while (get_covered_fraction(target.cells[first], complete.cells[removed]) == 0) ++first;
      expect_error("hole under target cell " + std::to_string(first) + ';',
                   [&] { run_remap(table, source, Values(source.cells.size()), target); });
    }
    Mesh<2> const empty{complete.domain, {}, {}};
    expect_error("hole under target cell 0", [&] { run_remap(table, empty, {}, target); });
    EXPECT_TRUE(run_remap(table, complete, Values(complete.cells.size()), empty).empty());
  });
}

TEST(Remap, DuplicateTargetsGetEqualValues) {
  auto const source = make_unbalanced_mesh<2>({{1, 1}, 12, {}}, 50000, 1);
  Mesh<2> const target{source.domain, std::vector<Cell<2>>(5000), {}};
  for_each_implementation([&](Table& table) {
    EXPECT_EQ(run_remap(table, source, Values(source.cells.size(), 3), target),
              Values(target.cells.size(), 3));
  });
}

/// Adds each of 30 random cells to a source from which every `removal_period`-th cell is missing.
/// The target is one source cell, so most overlaps are not under it.
template <int dim>
void expect_error_iff_source_overlaps(Domain<dim> const& domain, int removal_period,
                                      int (&outcome_counts)[2]) {
  Mesh<dim> valid{domain, {}, {}};
  int index = 0;
  for (auto const& cell : make_unbalanced_mesh(domain, 80, removal_period).cells)
    if (++index % removal_period != 0) valid.cells.push_back(cell);
  Mesh<dim> const target{domain, {valid.cells[0]}, {}};
  auto candidates = make_random_cells(domain, 30, removal_period).cells;
  candidates.insert(candidates.end(), valid.cells.begin(), valid.cells.begin() + 10);
  for_each_implementation([&](Table& table) {
    for (auto const& added : candidates) {
      auto source = valid;
      source.cells.push_back(added);
      bool const overlaps =
          std::any_of(valid.cells.begin(), valid.cells.end(),
                      [&](auto const& cell) { return get_covered_fraction(cell, added) != 0; });
      ++outcome_counts[overlaps];
      SCOPED_TRACE(testing::Message() << "seed " << removal_period << ", level " << added.level
                                      << ", " << testing::PrintToString(added.coordinates));
      auto const call = [&] {
        EXPECT_EQ(run_remap(table, source, Values(source.cells.size(), 5), target), Values{5});
      };
      if (!overlaps) {
        call();
        continue;
      }
      expect_error(" overlaps ", call);
      expect_error("source cell " + std::to_string(valid.cells.size()), call);
    }
  });
}

TEST(Remap, ThrowsIfAndOnlyIfSourceCellsOverlap) {
  int outcome_counts[2] = {};
  for (int const removal_period : {2, 3, 7, 1000}) {
    expect_error_iff_source_overlaps<2>({{3, 2}, 6, {}}, removal_period, outcome_counts);
    expect_error_iff_source_overlaps<3>({{1, 2, 1}, 4, {}}, removal_period, outcome_counts);
  }
  EXPECT_GT(std::min(outcome_counts[0], outcome_counts[1]), 50);
}

TEST(Remap, ErrorNamesParentListedWithChildren) {
  auto const target = tile_mesh(make_example_mesh(), 3000);
  for_each_table([&](Table& table) {
    for (int const parent_index : {0, 39000}) {
      auto source = target;
      source.cells.insert(source.cells.begin() + parent_index, Cell<2>{{3, 0}, 1});
      expect_error("source cell " + std::to_string(parent_index == 0 ? 3 : 2) +
                       " overlaps the coarser source cell " + std::to_string(parent_index) + ';',
                   [&] { run_remap(table, source, Values(source.cells.size()), target); });
    }
  });
}

TEST(Remap, ThrowsForManyOverlaps) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Domain<3> const domain{{1, 2, 1}, seed % 2 == 0 ? 2 : 20, {}};
    auto const source = make_random_cells(domain, 9000, seed);
    auto const target = make_unbalanced_mesh(domain, 100, seed);
    for_each_implementation([&](Table& table) {
      expect_error(" overlaps ", [&] { run_remap(table, source, Values(9000), target); });
    });
  }
}

TEST(Remap, ThrowsForInvalidArguments) {
  auto const mesh = make_example_mesh();
  auto invalid = mesh;
  invalid.cells[4].level = invalid.cells[9].level = 3;
  for_each_implementation([&](Table& table) {
    expect_error("source cell 4 lies outside",
                 [&] { run_remap(table, invalid, Values(13), mesh); });
    expect_error("target cell 4 lies outside",
                 [&] { run_remap(table, mesh, Values(13), invalid); });
    expect_error("source_values is 12 by 1", [&] { run_remap(table, mesh, Values(12), mesh); });
  });
}

TEST(Remap, ThrowsOnlyIfValuesShareElements) {
  expect_error("share memory", [] { remap_within_array(0, 0, 1); });
  expect_error("share memory", [] { remap_within_array(0, 12, 1); });
  expect_error("share memory", [] { remap_within_array(7, 1, 3); });
  EXPECT_EQ(remap_within_array(0, 13, 1), (Values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(remap_within_array(1, 0, 2), (Values{1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25}));
}

}  // namespace
