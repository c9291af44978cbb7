// The first assembly. Sums are compared bit for bit.
#ifndef KOHASH_TEST_SPARSE_ASSEMBLY_HPP
#define KOHASH_TEST_SPARSE_ASSEMBLY_HPP

#include "reference.hpp"

namespace KohashTest {

struct Problem {
  Triples triples;
  Kohash::LocalIds size;
};

inline std::vector<Problem> make_problems() {
  return {{{}, {0, 0}},
          {{}, {5, 3}},
          {generate_triples(1, 1, 1), {1, 1}},
          {generate_triples(37, 100, 7), {100, 7}},
          {generate_triples(9'000, 1, 1), {2, 2}},
          {generate_triples(12'001, 20'000, 30'000), {20'000, 30'000}},
          {generate_triples(15'000, 3, 20'000'000), {3, 20'000'000}},
          {generate_element_triples(2'000, 4, 1'500), {1'500, 1'500}},
          {generate_staircase(150, 40), {150, 40}},
          {generate_staircase(300, 1'000), {300, 1'000}}};
}

TEST(Assembly, LocalIdsMatchReference) {
  for (auto const& [triples, size] : make_problems()) {
    Assembly const assembly = triples.assemble(size);
    EXPECT_EQ(assembly.matrix().numRows(), size.rows);
    EXPECT_EQ(assembly.matrix().numCols(), size.columns);
    EXPECT_EQ(get_entries(assembly), triples.compute_sums());
  }
}

TEST(Assembly, GpuSortMatchesReference) {
  namespace Sparse = Kohash::Impl::Sparse;
  using Numbered = Sparse::NumberedIds;
  for (auto const& [triples, size] : make_problems()) {
    auto const rows = to_view(std::vector<int>(triples.rows.begin(), triples.rows.end()));
    auto const columns = to_view(std::vector<int>(triples.columns.begin(), triples.columns.end()));
    auto const values = to_view(triples.values);
    auto const sorted = Sparse::sort_coo_entries<Exec::memory_space>(
        Exec{}, int(rows.size()), int(size.rows),
        Sparse::CooTriplets<Numbered, Numbered>{{rows.data()}, {columns.data()}});
    auto const [graph, pattern] = Sparse::build_pattern<Matrix::StaticCrsGraphType>(
        Exec{}, sorted, int(size.rows), int(size.columns));
    View<double> const sums("test", graph.entries.size());
    Sparse::add_values(Exec{}, pattern, values, sums.data());
    Triples const stored = get_stored_triples(graph, to_vector(sums));
    EXPECT_EQ(get_entries(stored), triples.compute_sums());
    auto const value_indices =
        to_vector(Sparse::get_value_indices(Exec{}, pattern, int(rows.size())));
    EXPECT_EQ(generate<Id>(value_indices.size(),
                           [&](std::size_t i) { return stored.columns.at(value_indices[i]); }),
              triples.columns);
  }
}

TEST(Assembly, GlobalIdsMatchReference) {
  for (auto const& problem : make_problems()) {
    Triples const triples = scatter_ids(problem.triples);
    EXPECT_EQ(get_entries(triples.assemble()), triples.compute_sums());
  }
}

TEST(Assembly, InOrderNumbersRowsThenColumnsByFirstOccurrence) {
  for (auto const& local :
       {generate_element_triples(2'000, 4, 9'000), generate_triples(9'000, 4'000, 8'000)}) {
    Triples const triples = scatter_ids(local);
    Assembly const assembly = triples.assemble(Kohash::InOrder{});
    auto const rows = get_first_occurrences(triples.rows);
    auto const columns = get_first_occurrences(triples.columns, rows);
    EXPECT_EQ(std::size_t(assembly.matrix().numRows()), rows.size());
    EXPECT_EQ(std::size_t(assembly.matrix().numCols()), columns.size());
    EXPECT_EQ(to_vector(assembly.column_index().keys(Exec{})), columns);
    EXPECT_EQ(get_entries(assembly), triples.compute_sums());
  }
}

TEST(Assembly, PrefetchedBatchMatchesReference) {
  Triples const triples = scatter_ids(generate_element_triples(4'200, 8, 300));
  ASSERT_GT(triples.rows.size(), std::size_t{Kohash::Impl::Sparse::prefetch_threshold});
  EXPECT_EQ(get_entries(triples.assemble()), triples.compute_sums());
}

TEST(Assembly, PreservesIdsOfCallerIndexes) {
  Triples const triples = scatter_ids(generate_triples(500, 40, 90));
  std::vector<Id> const existing_ids{12345, triples.rows[7], -99};
  Assembly::index_type const rows(Exec{}, "rows");
  Assembly::index_type const columns(Exec{}, "columns");
  rows.insert(Exec{}, to_view(existing_ids), View<int>("test", existing_ids.size()),
              Kohash::InOrder{});

  Assembly const assembly = triples.assemble(rows, columns, Kohash::InOrder{});
  EXPECT_EQ(to_vector(rows.keys(Exec{})), get_first_occurrences(triples.rows, existing_ids));
  EXPECT_EQ(to_vector(columns.keys(Exec{})), get_first_occurrences(triples.columns));
  EXPECT_EQ(std::size_t(assembly.matrix().numRows()), rows.size(Exec{}));
  EXPECT_EQ(std::size_t(assembly.matrix().numCols()), columns.size(Exec{}));
  EXPECT_EQ(get_entries(assembly), triples.compute_sums());
}

TEST(Assembly, AcceptsStridedViewsAndOtherTypes) {
  using Other = KokkosSparse::CrsMatrix<float, std::int64_t, Exec::device_type, void, int>;
  auto const stored = to_view(std::vector<int>{1, 2, 5, 0, 1, 7, 1, 2, 9, 1, 0, 3});
  Kokkos::View<int const**, Kokkos::LayoutRight, Exec::memory_space> const table(stored.data(), 4,
                                                                                 3);
  auto const column = [&](int j) { return Kokkos::subview(table, Kokkos::ALL, j); };
  auto const assembly =
      Kohash::assemble<Other>(Exec{}, column(0), column(1), column(2), Kohash::LocalIds{2, 3});
  EXPECT_EQ(get_matrix_entries(assembly.matrix()),
            (Entries{{{0, 1}, 7}, {{1, 0}, 3}, {{1, 2}, 14}}));
}

TEST(Assembly, ThrowsOnInvalidArguments) {
  Triples const valid = generate_triples(10'000, 50, 60);
  Kohash::LocalIds const size{50, 60};
  for (Id const id : {Id{-1}, Id{60}, Id{1} << 32}) {
    for (auto const member : {&Triples::rows, &Triples::columns}) {
      Triples invalid = valid;
      (invalid.*member)[9'876] = (invalid.*member)[9'877] = id;
      EXPECT_TRUE(throws_with_message("triple 9876 has row " + std::to_string(invalid.rows[9'876]) +
                                          " and column " + std::to_string(invalid.columns[9'876]) +
                                          ", outside LocalIds{50, 60}",
                                      [&] { invalid.assemble(size); }));
    }
  }
  Triples const single = generate_triples(1, 1, 1);
  EXPECT_TRUE(throws_with_message("triple 0", [&] { single.assemble(Kohash::LocalIds{0, 0}); }));
  EXPECT_TRUE(throws_with_message("LocalIds::rows is -1", [&] {
    valid.assemble(Kohash::LocalIds{-1, 60});
  }));
  EXPECT_TRUE(throws_with_message("LocalIds::columns is 1099511627776", [&] {
    valid.assemble(Kohash::LocalIds{50, Id{1} << 40});
  }));
  EXPECT_TRUE(throws_with_message("values.extent(0) is 1, expected the triple count 10000", [&] {
    Triples{valid.rows, valid.columns, single.values}.assemble();
  }));
  EXPECT_TRUE(throws_with_message("columns.extent(0) is 1", [&] {
    Triples{valid.rows, single.columns, valid.values}.assemble();
  }));
  Assembly::index_type const unallocated;
  EXPECT_TRUE(throws_with_message("default-constructed",
                                  [&] { valid.assemble(unallocated, unallocated); }));

  auto const id = to_view(single.rows);
  View<Id> const too_long(id.data(), std::size_t{3'000'000'000});  // never read
  EXPECT_TRUE(throws_with_message("rows.extent(0) is 3000000000",
                                  [&] { Assembly(Exec{}, too_long, too_long); }));
}

TEST(Assembly, ThrowsIfRowExceedsScratchMapCapacity) {
  namespace Sparse = Kohash::Impl::Sparse;
  int const length = (1 << 26) + 1;
  int const offsets[] = {0, 0, length};
  EXPECT_TRUE(throws_with_message("row 1 has more than 67108864 entries", [&] {
    Sparse::merge_rows<Kokkos::HostSpace>(Kokkos::DefaultHostExecutionSpace(), 2, length, length,
                                          &offsets[0], Sparse::CooRows{});
  }));
}

}  // namespace KohashTest

#endif
