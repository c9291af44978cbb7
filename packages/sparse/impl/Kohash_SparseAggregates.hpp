// The map from a contraction's vertices to its aggregates.
#ifndef KOHASH_SPARSEAGGREGATES_HPP
#define KOHASH_SPARSEAGGREGATES_HPP

#include "Kohash_SparseChecks.hpp"

namespace Kohash::Impl::Sparse {

/// The value type of a graph.
struct Unweighted {};

template <class Memory>
struct Aggregation {
  int const* aggregates;  ///< aggregate_count for an excluded vertex
  int vertex_count;
  int aggregate_count;
  bool drops_diagonal;
  FirstError<Memory> error;  ///< the first fine entry whose column is not below vertex_count

  /// The column of a fine entry in coarse_row, or aggregate_count if the entry is excluded.
  template <class Ordinal>
  KOKKOS_FORCEINLINE_FUNCTION int get_coarse_column(int coarse_row, Ordinal fine_column,
                                                    int fine_entry) const {
    if (!is_in_range(fine_column, vertex_count)) {
      error.report(fine_entry);
      return aggregate_count;
    }
    int const aggregate = aggregates[fine_column];
    return aggregate != (drops_diagonal ? coarse_row : aggregate_count) ? aggregate
                                                                        : aggregate_count;
  }
};

/// Checks `input`, and copies it to 32 bits with aggregate_count in place of -1. Fences exec.
template <class Memory, class Exec, class Aggregates>
Array<int, Memory> convert_aggregates(Exec const& exec, Aggregates const& input,
                                      int aggregate_count, FirstError<Memory> const& error) {
  int const vertex_count = check_count("contract", "aggregates.extent(0)", input.extent(0));
  auto aggregates = allocate_view<Array<int, Memory>>(exec, "aggregates", vertex_count);
  auto const excluded = static_cast<typename Aggregates::non_const_value_type>(-1);
  run_for(
      exec, "aggregates", vertex_count, KOKKOS_LAMBDA(int vertex) {
        auto const aggregate = input(vertex);
        bool const is_included = is_in_range(aggregate, aggregate_count);
        if (!is_included && aggregate != excluded) error.report(vertex);
        aggregates(vertex) = is_included ? static_cast<int>(aggregate) : aggregate_count;
      });
  error.throw_if_any(exec, "contract", [&](int vertex) {
    return "aggregates(" + std::to_string(vertex) + ") is " +
           std::to_string(read_element(exec, input, vertex)) +
           ", expected -1 to count - 1 = " + std::to_string(aggregate_count - 1);
  });
  return aggregates;
}

}  // namespace Kohash::Impl::Sparse

#endif
