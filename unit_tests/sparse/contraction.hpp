// Contraction. Sums are compared bit for bit.
#ifndef KOHASH_TEST_SPARSE_CONTRACTION_HPP
#define KOHASH_TEST_SPARSE_CONTRACTION_HPP

#include "reference.hpp"

namespace KohashTest {

/// Some vertices are excluded.
inline std::vector<Id> generate_aggregates(std::size_t vertices, Id count) {
  std::mt19937_64 random(vertices);
  return generate<Id>(vertices, [&](auto) {
    return count == 0 || random() % 10 == 0 ? -1 : static_cast<Id>(random() % count);
  });
}

inline Entries contract_serially(Triples const& fine, std::vector<Id> const& aggregates,
                                 Kohash::Diagonal diagonal) {
  Entries coarse;
  for (std::size_t i = 0; i < fine.rows.size(); ++i) {
    Id const row = aggregates[fine.rows[i]];
    Id const column = aggregates[fine.columns[i]];
    if (row != -1 && column != -1 && (row != column || diagonal == Kohash::Diagonal::Keep))
      coarse[{row, column}] += fine.values[i];
  }
  return coarse;
}

/// Checks the matrix, its graph, and the GPU algorithm.
inline void check_contraction(Matrix const& fine, Id count, Kohash::Diagonal diagonal) {
  SCOPED_TRACE(count);
  auto const aggregates = generate_aggregates(std::max(fine.numRows(), fine.numCols()), count);
  auto const map = to_view(aggregates);
  Entries expected = contract_serially(get_stored_triples(fine.graph, to_vector(fine.values)),
                                       aggregates, diagonal);

  Matrix const coarse = Kohash::contract(Exec{}, fine, map, count, diagonal);
  EXPECT_EQ(coarse.numRows(), count);
  EXPECT_EQ(coarse.numCols(), count);
  EXPECT_EQ(get_matrix_entries(coarse), expected);
  EXPECT_EQ(
      get_matrix_entries(Kohash::Impl::Sparse::contract<false>(Exec{}, fine, map, count, diagonal)),
      expected);

  for (auto& entry : expected) entry.second = 0;
  EXPECT_EQ(
      get_entries(get_stored_triples(Kohash::contract(Exec{}, fine.graph, map, count, diagonal))),
      expected);
}

TEST(Contraction, MatchesReference) {
  Matrix const fine =
      generate_triples(20'000, 9'000, 10'000).assemble(Kohash::LocalIds{9'000, 10'000}).matrix();
  for (Id const count : {0, 1, 7, 300, 20'000})
    for (auto const diagonal : {Kohash::Diagonal::Keep, Kohash::Diagonal::Drop})
      check_contraction(fine, count, diagonal);
  check_contraction(Triples{}.assemble().matrix(), 3, Kohash::Diagonal::Keep);
}

TEST(Contraction, PrefetchedMatrixMatchesReference) {
  Matrix const fine =
      generate_triples(320'000, 80'000, 80'000).assemble(Kohash::LocalIds{80'000, 80'000}).matrix();
  check_contraction(fine, 20, Kohash::Diagonal::Keep);
}

TEST(Contraction, AcceptsUnsortedRowsWithDuplicates) {
  Matrix::row_map_type::non_const_type const row_map("test", 3);
  Matrix::index_type const columns("test", 4);
  Matrix::values_type const values("test", 4);
  Kokkos::deep_copy(row_map, to_view(std::vector<Matrix::size_type>{0, 3, 4}));
  Kokkos::deep_copy(columns, to_view(std::vector<int>{1, 0, 1, 0}));
  Kokkos::deep_copy(values, to_view(std::vector<double>{1, 2, 4, 8}));
  Matrix const fine("test", 2, 2, 4, values, row_map, columns);
  EXPECT_EQ(get_matrix_entries(Kohash::contract(Exec{}, fine, to_view(std::vector<Id>{1, 0}), 2)),
            (Entries{{{0, 1}, 8}, {{1, 0}, 5}, {{1, 1}, 2}}));
}

TEST(Contraction, ThrowsOnInvalidArguments) {
  Matrix const fine = generate_triples(200, 5, 8).assemble(Kohash::LocalIds{5, 8}).matrix();
  auto const contract = [](auto const& input, std::vector<Id> const& aggregates, Id count) {
    return [=] { Kohash::contract(Exec{}, input, to_view(aggregates), count); };
  };
  EXPECT_TRUE(
      throws_with_message("aggregates(6) is 2", contract(fine, {0, 0, 0, 0, 0, 0, 2, 0}, 2)));
  EXPECT_TRUE(
      throws_with_message("aggregates(1) is -2", contract(fine, {0, -2, 0, 0, 0, 0, 0, 0}, 2)));
  EXPECT_TRUE(throws_with_message("count is -1", contract(fine, std::vector<Id>(8), -1)));
  EXPECT_TRUE(
      throws_with_message("is 5, expected at least 8", contract(fine, std::vector<Id>(5), 1)));
  EXPECT_TRUE(throws_with_message("is 4, expected at least 5",
                                  contract(fine.graph, std::vector<Id>(4), 1)));
  EXPECT_TRUE(throws_with_message("outside aggregates.extent(0) = 5",
                                  contract(fine.graph, std::vector<Id>(5), 1)));
}

}  // namespace KohashTest

#endif
