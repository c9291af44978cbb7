// Contraction on a GPU: the fine entries are sorted like the triples of an assembly.
#ifndef KOHASH_SPARSECONTRACTENTRIES_HPP
#define KOHASH_SPARSECONTRACTENTRIES_HPP

#include "../Kohash_SparseAggregates.hpp"
#include "Kohash_SparseSegmentedSort.hpp"

namespace Kohash::Impl::Sparse {

/// The items of sort_coo_entries.
template <class Graph, class Memory>
struct FineEntries {
  typename Graph::row_map_type::const_value_type* row_map;
  typename Graph::entries_type::const_value_type* columns;
  int row_count;
  Aggregation<Memory> aggregation;

  KOKKOS_FUNCTION int get_group(int entry) const {
    int const excluded = aggregation.aggregate_count;
    int const row = count_less(row_map, row_count == 0 ? 0 : row_count + 1, entry + 1) - 1;
    int const coarse_row = is_in_range(row, row_count) ? aggregation.aggregates[row] : excluded;
    bool const is_included =
        coarse_row != excluded &&
        aggregation.get_coarse_column(coarse_row, columns[entry], entry) != excluded;
    return is_included ? coarse_row : excluded;
  }
  KOKKOS_FUNCTION CooEntry get_record(int entry) const {
    return {aggregation.aggregates[columns[entry]], entry};
  }
};

/// Returns the coarse graph and its values. Fences exec.
template <class Values, class Exec, class Graph, class Memory>
std::pair<Graph, Values> contract_by_entries(Exec const& exec, Graph const& fine,
                                             [[maybe_unused]]
                                             typename Values::const_value_type* fine_values,
                                             Aggregation<Memory> const& aggregation) {
  using Scalar = typename Values::value_type;
  int const fine_count = static_cast<int>(fine.entries.extent(0));
  int const row_count = aggregation.aggregate_count;
  auto const sorted = sort_coo_entries<Memory>(
      exec, fine_count, row_count,
      FineEntries<Graph, Memory>{fine.row_map.data(), fine.entries.data(),
                                 static_cast<int>(fine.numRows()), aggregation});
  std::pair<Graph, Values> coarse{build_graph<Graph>(exec, sorted, row_count), {}};
  if constexpr (!std::is_same_v<Scalar, Unweighted>) {
    int const nonzero_count = static_cast<int>(coarse.first.entries.extent(0));
    coarse.second = allocate_view<Values>(exec, "values", nonzero_count);
    fill_array(exec, nonzero_count, coarse.second.data(), Sum{}.identity<Scalar>());
    add_sorted_entries(exec, sorted.entries.data(), sorted.count,
                       Array<Scalar const, Memory>(fine_values, fine_count), coarse.second.data());
    wait_for(exec);
  }
  return coarse;
}

}  // namespace Kohash::Impl::Sparse

#endif
