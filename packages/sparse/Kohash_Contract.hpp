#ifndef KOHASH_CONTRACT_HPP
#define KOHASH_CONTRACT_HPP

#include <Kokkos_Core.hpp>
// Older versions of this header need Kokkos_Core.hpp before them.
#include <KokkosSparse_CrsMatrix.hpp>

#include "impl/cpu/Kohash_SparseContractRows.hpp"
#include "impl/gpu/Kohash_SparseContractEntries.hpp"

namespace Kohash {

/// Whether edges within an aggregate add to its diagonal entry, as in multigrid, or are dropped, as
/// in graph partitioning.
enum class Diagonal { Keep, Drop };

namespace Impl::Sparse {

template <class T, class = void>
inline constexpr bool is_matrix = false;
template <class T>
inline constexpr bool is_matrix<T, std::void_t<typename T::values_type>> = true;

/// Returns the coarse graph and its values. Fences exec.
template <bool uses_cpu_algorithm, class Values, class Exec, class Graph, class Aggregates>
std::pair<Graph, Values> contract_graph(Exec const& exec, Graph const& fine,
                                        typename Values::const_value_type* fine_values,
                                        Aggregates const& input_aggregates, int aggregate_count,
                                        Diagonal diagonal) {
  using Memory = typename Graph::entries_type::memory_space;
  check_count("contract", "the number of fine entries", fine.entries.extent(0));
  FirstError<Memory> const error(exec);
  auto const aggregates = convert_aggregates(exec, input_aggregates, aggregate_count, error);
  Aggregation<Memory> const aggregation{aggregates.data(), static_cast<int>(aggregates.extent(0)),
                                        aggregate_count, diagonal == Diagonal::Drop, error};
  std::pair<Graph, Values> coarse;
  if constexpr (uses_cpu_algorithm)
    coarse = contract_by_rows<Values>(exec, fine, fine_values, aggregation);
  else
    coarse = contract_by_entries<Values>(exec, fine, fine_values, aggregation);
  error.throw_if_any(exec, "contract", [&](int entry) {
    return "fine entry " + std::to_string(entry) + " has column " +
           std::to_string(read_element(exec, fine.entries, entry)) +
           ", outside aggregates.extent(0) = " + std::to_string(aggregation.vertex_count);
  });
  return coarse;
}

template <bool uses_cpu_algorithm, class Exec, class Fine, class Aggregates>
Fine contract(Exec const& exec, Fine const& fine, Aggregates const& aggregates, std::int64_t count,
              Diagonal diagonal) {
  check_integer_vector<Exec, Aggregates>();
  check_vector<Exec, typename Fine::row_map_type>();
  int const aggregate_count = check_count("contract", "count", count);
  auto vertex_count = static_cast<std::size_t>(fine.numRows());
  if constexpr (is_matrix<Fine>) vertex_count = std::max<std::size_t>(vertex_count, fine.numCols());
  if (aggregates.extent(0) < vertex_count)
    throw Error("contract", "aggregates.extent(0) is " + std::to_string(aggregates.extent(0)) +
                                ", expected at least " + std::to_string(vertex_count) +
                                ", one for every row and column");

  if constexpr (is_matrix<Fine>) {
    auto const coarse =
        contract_graph<uses_cpu_algorithm, typename Fine::values_type::non_const_type>(
            exec, fine.graph, fine.values.data(), aggregates, aggregate_count, diagonal);
    return make_matrix<Fine>(coarse.first, aggregate_count, coarse.second);
  } else {
    using GraphValues = Array<Unweighted, typename Fine::row_map_type::memory_space>;
    return contract_graph<uses_cpu_algorithm, GraphValues>(exec, fine, nullptr, aggregates,
                                                           aggregate_count, diagonal)
        .first;
  }
}

}  // namespace Impl::Sparse

/// Merges the vertices of a CrsMatrix or a StaticCrsGraph: entry (i, j) adds to entry
/// (aggregates(i), aggregates(j)) of a new one, which has `count` sorted rows. A vertex whose
/// aggregate is -1 is excluded. Sums round as in a serial loop over the entries. Fences exec.
/// See docs/sparse.md.
template <class Exec, class Fine, class Aggregates>
Fine contract(Exec const& exec, Fine const& fine, Aggregates const& aggregates, std::int64_t count,
              Diagonal diagonal = Diagonal::Keep) {
  Support::ProfilingRegion const region("Kohash::contract");
  return Impl::Sparse::contract<Support::is_cpu<Exec>>(exec, fine, aggregates, count, diagonal);
}

}  // namespace Kohash

#endif
