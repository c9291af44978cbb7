// SkipNegativeIds gives the same result as removing those triples beforehand.
#ifndef KOHASH_TEST_SPARSE_NEGATIVE_IDS_HPP
#define KOHASH_TEST_SPARSE_NEGATIVE_IDS_HPP

#include "reassembly.hpp"

namespace KohashTest {

/// Every fifth node gets a negative id, as for a Dirichlet boundary condition.
inline Triples negate_some_ids(Triples triples) {
  for (auto* ids : {&triples.rows, &triples.columns})
    for (Id& id : *ids) id = id % 5 == 0 ? -1 - id : id;
  return triples;
}

inline Triples remove_negative_ids(Triples const& triples) {
  Triples kept;
  for (std::size_t i = 0; i < triples.rows.size(); ++i)
    if (triples.rows[i] >= 0 && triples.columns[i] >= 0)
      kept.append(triples.rows[i], triples.columns[i], triples.values[i]);
  return kept;
}

TEST(SkipNegativeIds, MatchesFilteredTriplesWithEveryNumbering) {
  Kohash::SkipNegativeIds const skip;
  for (Triples const& triples : {Triples{}, Triples{{-1, 3}, {3, -1}, {1, 2}},
                                 negate_some_ids(generate_triples(20'000, 300, 400))}) {
    Triples const kept = remove_negative_ids(triples);
    EXPECT_EQ(get_entries(triples.assemble(skip)), kept.compute_sums());
    EXPECT_EQ(get_entries(triples.assemble(Kohash::LocalIds{300, 400}, skip)), kept.compute_sums());

    Assembly::index_type const rows(Exec{}, "rows");
    Assembly::index_type const columns(Exec{}, "columns");
    EXPECT_EQ(get_entries(triples.assemble(skip, rows, columns, Kohash::InOrder{})),
              kept.compute_sums());
    EXPECT_EQ(to_vector(rows.keys(Exec{})), get_first_occurrences(kept.rows));
    EXPECT_EQ(to_vector(columns.keys(Exec{})), get_first_occurrences(kept.columns));
  }
}

TEST(SkipNegativeIds, AppliesToEveryLaterAddition) {
  using Method = AddElementKernel::Method;
  Kohash::SkipNegativeIds const skip;
  for (auto const& [element_count, corner_count] : {std::pair{1'500, 3}, {25, 27}}) {
    Triples const triples =
        negate_some_ids(generate_element_triples(element_count, corner_count, 400));
    Entries const expected = remove_negative_ids(triples).compute_sums();
    auto const rows = to_view(triples.rows);
    auto const columns = to_view(triples.columns);
    auto const values = to_view(triples.values);
    for (Assembly const& assembly :
         {triples.assemble(skip), triples.assemble(Kohash::LocalIds{400, 400}, skip)}) {
      assembly.zero(Exec{});
      assembly.add(Exec{}, rows, columns, values);
      EXPECT_EQ(get_entries(assembly), expected);
      for (Method const method : {Method::Block, Method::SingleEntries, Method::ValueIndices}) {
        assembly.zero(Exec{});
        run_kernel(element_count, AddElementKernel{assembly.ref(Exec{}), method, corner_count, rows,
                                                   columns, values, assembly.places(Exec{})});
        EXPECT_EQ(get_entries(assembly), expected);
      }
      View<int> const added("test", rows.size());
      run_kernel(added.size(), TryAddKernel{assembly.ref(Exec{}), rows, columns, added});
      EXPECT_EQ(to_vector(added), std::vector<int>(added.size(), 1));
    }
  }
}

TEST(SkipNegativeIds, AppliesToOneAddCall) {
  Assembly const assembly = Triples{{0}, {0}, {1}}.assemble();
  auto const ids = to_view(std::vector<Id>{-1, 0});
  auto const values = to_view(std::vector<double>{2, 4});
  EXPECT_TRUE(
      throws_with_message("triple 0 has row -1", [&] { assembly.add(Exec{}, ids, ids, values); }));
  assembly.add(Exec{}, ids, ids, values, Kohash::SkipNegativeIds{});
  EXPECT_EQ(get_entries(assembly), (Entries{{{0, 0}, 5}}));
}

TEST(SkipNegativeIds, ErrorNamesTheUnfilteredTriple) {
  Triples const triples{{-1, 0, 7}, {0, 0, 1}, {1, 2, 4}};
  EXPECT_TRUE(throws_with_message("triple 2 has row 7 and column 1", [&] {
    triples.assemble(Kohash::LocalIds{2, 2}, Kohash::SkipNegativeIds{});
  }));
}

using SkipNegativeIdsDeathTest = HostOnly;
TEST_F(SkipNegativeIdsDeathTest, AddAtFailedFindAborts) {
  auto const ref = generate_triples(1, 1, 1).assemble(Kohash::SkipNegativeIds{}).ref(Exec{});
  EXPECT_DEATH(ref.add_at(ref.find(0, 1), 1), "not in the pattern");
}

}  // namespace KohashTest

#endif
