// Builds an Assembly's pattern, which maps each triple to an index into the matrix's values.
//
// The triples are grouped by row as CooEntries. Merging the rows gives each its value index.
#ifndef KOHASH_SPARSEPATTERN_HPP
#define KOHASH_SPARSEPATTERN_HPP

#include "../Kohash_AssemblyOptions.hpp"
#include "cpu/Kohash_SparseGroups.hpp"
#include "cpu/Kohash_SparseMergeRows.hpp"
#include "gpu/Kohash_SparseSegmentedSort.hpp"

namespace Kohash::Impl::Sparse {

/// Local ids from an Index, which need no check.
struct NumberedIds {
  int const* ids;

  KOKKOS_FORCEINLINE_FUNCTION int const& get_unchecked(int i) const { return ids[i]; }
  KOKKOS_FORCEINLINE_FUNCTION int operator()(int i) const { return ids[i]; }
};

/// Local ids from the caller. An id outside 0 ... limit-1 is reported, and reads as 0.
template <class Ids, class Memory>
struct CheckedIds {
  Ids ids;
  int limit;
  FirstError<Memory> error;

  KOKKOS_FORCEINLINE_FUNCTION auto const& get_unchecked(int i) const { return ids(i); }
  KOKKOS_FORCEINLINE_FUNCTION int operator()(int i) const {
    auto const id = ids(i);
    if (is_in_range(id, limit)) return static_cast<int>(id);
    error.report(i);
    return 0;
  }
};

/// The items of group_coo_entries, with one group for each row.
template <class RowIds, class ColumnIds>
struct CooTriplets {
  using Record = CooEntry;
  RowIds rows;
  ColumnIds columns;

  KOKKOS_FORCEINLINE_FUNCTION auto const& get_run_key(int i) const { return rows.get_unchecked(i); }
  KOKKOS_FORCEINLINE_FUNCTION int get_group(int i) const { return rows(i); }
  KOKKOS_FORCEINLINE_FUNCTION void const* get_record_address(int i) const {
    return &columns.get_unchecked(i);
  }
  KOKKOS_FORCEINLINE_FUNCTION CooEntry get_record(int i) const { return {columns(i), i}; }
};

/// The source of merge_rows. It replaces each target by a value index within the RowBlock.
struct CooRows {
  using Table = ScratchMap<int, int>;
  int const* offsets;
  CooEntry* entries;

  KOKKOS_FORCEINLINE_FUNCTION int gather_row(int row, int* columns, int* tags) const {
    int const first = offsets[row];
    int const count = offsets[row + 1] - first;
    for (int i = 0; i < count; i += 8) prefetch_ahead(entries + first + i);
    for (int i = 0; i < count; ++i) {
      columns[i] = entries[first + i].target;
      tags[i] = first + i;
    }
    return count;
  }
  KOKKOS_FORCEINLINE_FUNCTION void initialize_row(RowOffset /*offset*/, int /*length*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void merge_entry(int i, RowOffset offset, int rank) const {
    entries[i].target = offset.in_block + rank;
  }

  KOKKOS_FORCEINLINE_FUNCTION void insert_row(int row, Table const& table) const {
    for (int i = offsets[row], end = offsets[row + 1]; i < end; ++i)
      entries[i].target = static_cast<int>(table.place(entries[i].target));
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge_table(int row, Table const& /*table*/, int const* ranks,
                                               RowOffset offset) const {
    for (int i = offsets[row], end = offsets[row + 1]; i < end; ++i)
      entries[i].target = offset.in_block + ranks[entries[i].target];
  }
};

/// A CPU's pattern has blocks, and each target is relative to its block's first_nonzero. A GPU's
/// has none, and its targets are absolute and ascending.
template <class Memory>
struct Pattern {
  Array<RowBlock, Memory> blocks;
  Array<CooEntry, Memory> entries;

  bool has_blocks() const { return blocks.extent(0) != 0; }
  int get_block_count() const { return static_cast<int>(blocks.extent(0)) - 1; }
  int get_entry_count() const { return static_cast<int>(entries.extent(0)); }
};

/// Returns GroupedRecords on a CPU, and SortedCooEntries on a GPU.
template <class Memory, class Exec, class Items>
auto group_coo_entries(Exec const& exec, int item_count, int group_count, Items const& items) {
  if constexpr (is_cpu<Exec>)
    return group_records<Memory>(exec, item_count, group_count, items);
  else
    return sort_coo_entries<Memory>(exec, item_count, group_count, items);
}

/// Returns the matrix's graph, and the pattern. Both overloads fence exec.
template <class Graph, class Exec, class Memory>
std::pair<Graph, Pattern<Memory>> build_pattern(Exec const& exec,
                                                GroupedRecords<CooEntry, Memory> const& rows,
                                                int row_count, int column_count) {
  auto const merged =
      merge_rows<Memory>(exec, row_count, column_count, static_cast<int>(rows.records.extent(0)),
                         rows.offsets.data(), CooRows{rows.offsets.data(), rows.records.data()});
  auto const graph = compact_graph<Graph>(exec, merged);
  wait_for(exec);
  return {graph, {merged.blocks, rows.records}};
}

template <class Graph, class Exec, class Memory>
std::pair<Graph, Pattern<Memory>> build_pattern(Exec const& exec,
                                                SortedCooEntries<Memory> const& sorted,
                                                int row_count, int /*column_count*/) {
  return {build_graph<Graph>(exec, sorted, row_count), {{}, sorted.entries}};
}

/// The value index of each triple, or skipped_place for one that the pattern omits.
template <class Exec, class Memory>
Array<int, Memory> get_value_indices(Exec const& exec, Pattern<Memory> const& pattern,
                                     int triple_count) {
  auto indices = allocate_view<Array<int, Memory>>(exec, "value_indices", triple_count);
  if (pattern.get_entry_count() != triple_count)
    fill_array(exec, triple_count, indices.data(), skipped_place);
  RowBlock const* const blocks = pattern.blocks.data();
  CooEntry const* const entries = pattern.entries.data();
  if (pattern.has_blocks()) {
    run_for(
        exec, "value_indices", pattern.get_block_count(), KOKKOS_LAMBDA(int b) {
          for (int i = blocks[b].first_coo_entry; i < blocks[b + 1].first_coo_entry; ++i)
            indices(entries[i].input_index) = blocks[b].first_nonzero + entries[i].target;
        });
  } else {
    run_for(
        exec, "value_indices", pattern.get_entry_count(),
        KOKKOS_LAMBDA(int i) { indices(entries[i].input_index) = entries[i].target; });
  }
  return indices;
}

}  // namespace Kohash::Impl::Sparse

#endif
