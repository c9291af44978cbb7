// Stream compaction for SkipNegativeIds. The remaining triples are assembled like any others.
#ifndef KOHASH_SPARSEFILTER_HPP
#define KOHASH_SPARSEFILTER_HPP

#include "Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

template <class RowId, class ColumnId, class Memory>
struct FilteredTriples {
  Array<RowId, Memory> rows;
  Array<ColumnId, Memory> columns;
  Array<int, Memory> input_indices;  ///< of each triple, in the unfiltered Views
};

/// The triples whose row id and column id are both non-negative, in their order. Fences exec.
template <class Memory, class Exec, class Rows, class Columns,
          class RowId = typename Rows::non_const_value_type,
          class ColumnId = typename Columns::non_const_value_type>
FilteredTriples<RowId, ColumnId, Memory> remove_negative_ids(Exec const& exec, Rows const& rows,
                                                             Columns const& columns) {
  int const triple_count = static_cast<int>(rows.extent(0));
  FilteredTriples<RowId, ColumnId, Memory> const kept{
      allocate_view<Array<RowId, Memory>>(exec, "rows", triple_count),
      allocate_view<Array<ColumnId, Memory>>(exec, "columns", triple_count),
      allocate_view<Array<int, Memory>>(exec, "input_indices", triple_count)};
  auto const kept_count = run_scan(
      exec, "filter", triple_count, KOKKOS_LAMBDA(int i, std::int64_t& offset, bool is_final) {
        if (is_negative(rows(i)) || is_negative(columns(i))) return;
        if (is_final) {
          kept.rows(offset) = rows(i);
          kept.columns(offset) = columns(i);
          kept.input_indices(offset) = i;
        }
        ++offset;
      });
  auto const range = Kokkos::make_pair(std::int64_t{0}, kept_count);
  return {Kokkos::subview(kept.rows, range), Kokkos::subview(kept.columns, range),
          Kokkos::subview(kept.input_indices, range)};
}

/// Makes the COO entries of filtered triples refer to the unfiltered Views. Fences exec.
template <class Exec, class Memory>
void restore_input_indices(Exec const& exec, Array<CooEntry, Memory> const& coo_entries,
                           int const* input_indices) {
  run_for(
      exec, "restore_indices", static_cast<int>(coo_entries.extent(0)), KOKKOS_LAMBDA(int t) {
        coo_entries(t).input_index = input_indices[coo_entries(t).input_index];
      });
  wait_for(exec);
}

}  // namespace Kohash::Impl::Sparse

#endif
