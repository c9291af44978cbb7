// Later assemblies into an existing pattern.
#ifndef KOHASH_TEST_SPARSE_REASSEMBLY_HPP
#define KOHASH_TEST_SPARSE_REASSEMBLY_HPP

#include "reference.hpp"

namespace KohashTest {

/// Adds each element's block through a ref, in one of three methods.
struct AddElementKernel {
  enum class Method { Block, SingleEntries, ValueIndices };
  Assembly::ref_type ref;
  Method method;
  int corner_count;
  View<Id> rows;
  View<Id> columns;
  View<double> values;
  Kokkos::View<int*, Exec::memory_space> value_indices;

  KOKKOS_FUNCTION void operator()(int element) const {
    int const first = element * corner_count * corner_count;
    if (method == Method::Block)  // the first row's columns are the element's nodes
      return ref.add_block(&columns(first), corner_count, &columns(first), corner_count,
                           &values(first));
    for (int i = first; i < first + corner_count * corner_count; ++i)
      method == Method::SingleEntries ? ref.add(rows(i), columns(i), values(i))
                                      : ref.add_at(value_indices(i), values(i));
  }
};

struct TryAddKernel {
  Assembly::ref_type ref;
  View<Id> rows;
  View<Id> columns;
  View<int> added;

  KOKKOS_FUNCTION void operator()(int i) const {
    added(i) = ref.try_add(rows(i), columns(i), 1) == Status::Existing ? 1 : 0;
  }
};

TEST(Reassembly, ValuesStartAtZeroAndAddInInputOrder) {
  Triples triples = scatter_ids(generate_triples(30'000, 300, 30));
  Assembly const assembly(Exec{}, to_view(triples.rows), to_view(triples.columns));
  Entries zeros = triples.compute_sums();
  for (auto& entry : zeros) entry.second = 0;
  EXPECT_EQ(get_entries(assembly), zeros);

  assembly.add(Exec{}, to_view(triples.values));
  Entries const once = triples.compute_sums();
  std::reverse(triples.values.begin(), triples.values.end());
  auto const reversed = to_view(triples.values);
  EXPECT_EQ(get_entries(assembly), once);
  assembly.add(Exec{}, reversed, Kohash::InOrder{});
  EXPECT_EQ(get_entries(assembly), triples.compute_sums(once));

  EXPECT_TRUE(throws_with_message("values.extent(0) is 3",
                                  [&] { assembly.add(Exec{}, View<double>("test", 3)); }));
  assembly.zero(Exec{});
  EXPECT_EQ(get_entries(assembly), zeros);
}

TEST(Reassembly, AddTriplesIsOrderedAndAllOrNothing) {
  Triples const first = scatter_ids(generate_triples(5'000, 300, 300));
  Assembly const assembly = first.assemble();
  std::mt19937_64 random(first.rows.size());
  Triples later;
  for (int k = 0; k < 20'000; ++k) {
    std::size_t const i = random() % first.rows.size();
    later.append(first.rows[i], first.columns[i], generate_value(random));
  }
  auto const add = [&] {
    assembly.add(Exec{}, to_view(later.rows), to_view(later.columns), to_view(later.values));
  };
  add();
  Entries const expected = later.compute_sums(first.compute_sums());
  EXPECT_EQ(get_entries(assembly), expected);

  later.append(first.rows[0], 424242, 1);
  EXPECT_TRUE(throws_with_message(
      "triple 20000 has row " + std::to_string(first.rows[0]) + " and column 424242", add));
  EXPECT_EQ(get_entries(assembly), expected);
}

TEST(Reassembly, ConcurrentRefAdditionsMatchReference) {
  using Method = AddElementKernel::Method;
  for (auto const& [element_count, corner_count] : {std::pair{1'500, 3}, {200, 8}, {25, 27}}) {
    Triples local = generate_element_triples(element_count, corner_count, 400);
    for (Id column = 0; column < 400; ++column)
      local.append(local.rows[0], column, 0);  // a long row
    for (bool const has_id_maps : {false, true}) {
      Triples const triples = has_id_maps ? scatter_ids(local) : local;
      Assembly const assembly =
          has_id_maps ? triples.assemble() : triples.assemble(Kohash::LocalIds{400, 400});
      Entries const expected = triples.compute_sums();
      for (Method const method : {Method::Block, Method::SingleEntries, Method::ValueIndices}) {
        assembly.zero(Exec{});
        run_kernel(element_count,
                   AddElementKernel{assembly.ref(Exec{}), method, corner_count,
                                    to_view(triples.rows), to_view(triples.columns),
                                    to_view(triples.values), assembly.places(Exec{})});
        EXPECT_EQ(get_entries(assembly), expected);
      }
    }
  }
}

TEST(Reassembly, TryAddSucceedsOnlyInsidePattern) {
  Triples const triples = generate_triples(60, 12, 20);
  Triples all;
  for (Id row = -1; row < 23; ++row)
    for (Id column = -1; column < 23; ++column) all.append(row, column, 1);
  for (Assembly const& assembly :
       {triples.assemble(), triples.assemble(Kohash::LocalIds{14, 20})}) {
    assembly.zero(Exec{});
    View<int> const added("test", all.rows.size());
    run_kernel(added.size(),
               TryAddKernel{assembly.ref(Exec{}), to_view(all.rows), to_view(all.columns), added});
    Entries expected = triples.compute_sums();
    for (auto& entry : expected) entry.second = 1;
    EXPECT_EQ(get_entries(assembly), expected);
    EXPECT_EQ(to_vector(added), generate<int>(added.size(), [&](std::size_t i) {
                return expected.count({all.rows[i], all.columns[i]});
              }));
  }
}

TEST(Reassembly, UnsignedIdDoesNotAliasNegativeId) {
  Triples const triples{{-1}, {-1}, {1}};
  Assembly const assembly = triples.assemble();
  auto const ids = to_view(std::vector<std::uint64_t>{~std::uint64_t{0}});
  EXPECT_TRUE(throws_with_message("row 18446744073709551615", [&] {
    assembly.add(Exec{}, ids, ids, to_view(triples.values));
  }));
}

TEST(Reassembly, DefaultConstructedAssemblyIsEmpty) {
  Assembly const assembly;
  assembly.zero(Exec{});
  assembly.add(Exec{}, View<double>());
  EXPECT_EQ(assembly.places(Exec{}).size(), 0U);
  EXPECT_TRUE(throws_with_message("values.extent(0) is 1",
                                  [&] { assembly.add(Exec{}, View<double>("test", 1)); }));
}

using ReassemblyDeathTest = HostOnly;
TEST_F(ReassemblyDeathTest, AddOutsidePatternAborts) {
  auto const ref = generate_triples(1, 1, 1).assemble().ref(Exec{});
  EXPECT_DEATH(ref.add(0, 1, 1), "not in the pattern");
}

}  // namespace KohashTest

#endif
