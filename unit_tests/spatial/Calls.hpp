// The library's AMR calls on reference meshes, in the space under test. Calls.cpp compiles them
// once.
#ifndef KOHASH_TEST_CALLS_HPP
#define KOHASH_TEST_CALLS_HPP

#include <Kohash_CheckMesh.hpp>
#include <variant>

#include "Meshes.hpp"
#include "Support.hpp"

/// The implementation of CellTable on a GPU. Any space can run it.
using FlatTable = Kohash::Impl::Spatial::FlatTable<Exec>;
using Table = std::variant<Kohash::CellTable<Exec>, FlatTable>;

template <int dim>
std::vector<int> run_find_neighbours(Table& table, Mesh<dim> const& mesh);
void find_neighbours_with_extents(int coordinate_columns, int neighbour_rows);

template <int dim>
void run_check_mesh(Table& table, Mesh<dim> const& mesh,
                    Kohash::Balance balance = Kohash::Balance::TwoToOne);

/// Each cell has field_count consecutive values.
template <int dim>
std::vector<double> run_remap(Table& table, Mesh<dim> const& source,
                              std::vector<double> const& values, Mesh<dim> const& target,
                              int field_count = 1);

/// Remaps the reference mesh onto itself, between two strided ranges of one array of doubles, in
/// which element i is i. Returns the target values.
std::vector<double> remap_within_array(int source_offset, int target_offset, int stride);

inline bool is_perfect(Table const& table) {
  return std::visit([](auto const& implementation) { return implementation.is_perfect(); }, table);
}

template <class Test>
void for_each_implementation(Test const& run_test,
                             Kohash::Hashing hashing = Kohash::Hashing::Automatic) {
  constexpr unsigned short_clear_period = 1500;
  for (Table& table : std::array<Table, 2>{Kohash::CellTable<Exec>(hashing),
                                           FlatTable(hashing, short_clear_period)}) {
    SCOPED_TRACE(testing::Message()
                 << "implementation " << table.index() << ", hashing " << int(hashing));
    run_test(table);
  }
}

template <class Test>
void for_each_table(Test const& run_test) {
  using Kohash::Hashing;
  for (Hashing const hashing : {Hashing::Perfect, Hashing::Compact, Hashing::Automatic})
    for_each_implementation(run_test, hashing);
}

#endif
