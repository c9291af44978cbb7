// Sorts COO entries into rows on a GPU: an atomic scatter by row, then a segmented merge sort.
// Every kernel has one thread for each entry, so reads coalesce and long rows cause no load
// imbalance.
#ifndef KOHASH_SPARSESEGMENTEDSORT_HPP
#define KOHASH_SPARSESEGMENTEDSORT_HPP

#include "../Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

/// The index range of each COO entry's row.
struct RowSegments {
  int const* row_of_entry;
  int const* offsets;  ///< of each row, and then the number of entries

  KOKKOS_FORCEINLINE_FUNCTION int get_begin(int i) const { return offsets[row_of_entry[i]]; }
  KOKKOS_FORCEINLINE_FUNCTION int get_end(int i) const { return offsets[row_of_entry[i] + 1]; }
};

/// Sorted by row, then by target, then by input_index.
template <class Memory>
struct SortedCooEntries {
  Array<CooEntry, Memory> entries;  ///< the first `count` are valid
  int count;
  RowSegments rows;
  Array<int, Memory> workspace;  ///< holds `rows`; its first count + 1 elements are unused
};

/// A row is sorted in runs of this length, which are then merged in pairs.
inline constexpr int initial_run_length = 64;

/// Each thread counts the entries of its run that are less than its own.
template <class Exec>
void sort_runs(Exec const& exec, int count, RowSegments rows, CooEntry const* input,
               CooEntry* output) {
  run_for(
      exec, "sort_runs", count, KOKKOS_LAMBDA(int i) {
        int const begin = i - (i - rows.get_begin(i)) % initial_run_length;
        int const end = min(begin + initial_run_length, rows.get_end(i));
        CooEntry const entry = input[i];
        int position = begin;
        for (int other = begin; other < end; ++other) position += input[other] < entry ? 1 : 0;
        output[position] = entry;
      });
}

/// Each thread ranks its entry in the other run of the pair. run_length is a power of two.
template <class Exec>
void merge_runs(Exec const& exec, int count, RowSegments rows, int run_length,
                CooEntry const* input, CooEntry* output) {
  run_for(
      exec, "merge_runs", count, KOKKOS_LAMBDA(int i) {
        int const row_begin = rows.get_begin(i);
        int const row_length = rows.get_end(i) - row_begin;
        int const offset = i - row_begin;
        int const other_run = min((offset & -run_length) ^ run_length, row_length);
        CooEntry const entry = input[i];
        int const rank = count_less(input + row_begin + other_run,
                                    min(run_length, row_length - other_run), entry);
        output[i - (offset & run_length) + rank] = entry;
      });
}

/// An exclusive scan of `lengths` in place. Returns their sum and their maximum. Fences exec.
template <class Exec>
std::pair<int, int> scan_row_lengths(Exec const& exec, int row_count, int* lengths) {
  int max_length = 0;
  Kokkos::parallel_reduce(
      "Kohash::sparse::max_row_length", Range<Exec>(exec, 0, row_count),
      KOKKOS_LAMBDA(int row, int& result) { result = max(result, lengths[row]); },
      Kokkos::Max<int>(max_length));
  auto const total = run_scan(
      exec, "row_offsets", row_count, KOKKOS_LAMBDA(int row, std::int64_t& offset, bool is_final) {
        int const length = lengths[row];
        if (is_final) lengths[row] = static_cast<int>(offset);
        offset += length;
      });
  return {static_cast<int>(total), max_length};
}

/// Sorts items.get_record(i) into the row items.get_group(i). An item whose row is row_count is
/// excluded. Asynchronous: the result must outlive the kernels.
template <class Memory, class Exec, class Items>
SortedCooEntries<Memory> sort_coo_entries(Exec const& exec, int item_count, int row_count,
                                          Items const& items) {
  auto const entries = allocate_view<Array<CooEntry, Memory>>(exec, "coo_entries", item_count);
  // A single allocation, because on a GPU each costs as much as a small sort.
  auto const workspace = allocate_view<Array<int, Memory>>(
      exec, "sort_workspace", 3 * std::size_t(item_count) + row_count + 2);
  int* const row_of_entry = workspace.data() + 2 * std::size_t(item_count) + 1;
  int* const offsets = row_of_entry + item_count;
  int* const cursors = offsets + 1;  // the scatter advances each to the next row's offset
  fill_array(exec, row_count + 1, offsets, 0);
  run_for(
      exec, "count", item_count, KOKKOS_LAMBDA(int i) {
        if (int const row = items.get_group(i); row != row_count)
          Kokkos::atomic_add(cursors + row, 1);
      });
  auto const [count, max_length] = scan_row_lengths(exec, row_count, cursors);

  // The passes alternate between two buffers, and the last one must write to `entries`.
  int merge_count = 0;
  while (std::int64_t{initial_run_length} << merge_count < max_length) ++merge_count;
  CooEntry* const buffers[] = {entries.data(), reinterpret_cast<CooEntry*>(workspace.data())};
  CooEntry* const scattered = buffers[(merge_count + 1) % 2];
  run_for(
      exec, "scatter", item_count, KOKKOS_LAMBDA(int i) {
        int const row = items.get_group(i);
        if (row == row_count) return;
        int const position = Kokkos::atomic_fetch_add(cursors + row, 1);
        KOHASH_ASSERT(position < item_count);
        scattered[position] = items.get_record(i);
        row_of_entry[position] = row;
      });
  RowSegments const rows{row_of_entry, offsets};
  sort_runs(exec, count, rows, scattered, buffers[merge_count % 2]);
  for (int remaining = merge_count; remaining > 0; --remaining)
    merge_runs(exec, count, rows, initial_run_length << (merge_count - remaining),
               buffers[remaining % 2], buffers[(remaining - 1) % 2]);
  return {entries, count, rows, workspace};
}

/// Builds the StaticCrsGraph, and replaces each entry's target, a column, by its value index.
/// Fences exec.
template <class Graph, class Exec, class Memory>
Graph build_graph(Exec const& exec, SortedCooEntries<Memory> const& sorted, int row_count) {
  int const count = sorted.count;
  CooEntry* const entries = sorted.entries.data();
  int const* const offsets = sorted.rows.offsets;
  int const* const row_of_entry = sorted.rows.row_of_entry;
  int* const nonzeros_before = sorted.workspace.data();
  auto const nonzero_count = run_scan(
      exec, "number_nonzeros", count + 1, KOKKOS_LAMBDA(int i, std::int64_t& sum, bool is_final) {
        if (is_final) nonzeros_before[i] = static_cast<int>(sum);
        if (i == count) return;
        KOHASH_ASSERT(i == 0 || row_of_entry[i] != row_of_entry[i - 1] ||
                      entries[i - 1] < entries[i]);
        sum += i == 0 || row_of_entry[i] != row_of_entry[i - 1] ||
               entries[i].target != entries[i - 1].target;
      });
  GraphArrays<Graph> const graph(exec, row_count, nonzero_count);
  auto* const row_map = graph.row_map.data();
  auto* const columns = graph.entries.data();
  run_for(
      exec, "graph", std::max(count, row_count + 1), KOKKOS_LAMBDA(int i) {
        if (i <= row_count) row_map[i] = nonzeros_before[offsets[i]];
        if (i >= count) return;
        int const value_index = nonzeros_before[i + 1] - 1;
        if (value_index == nonzeros_before[i]) columns[value_index] = entries[i].target;
        entries[i].target = value_index;
      });
  wait_for(exec);
  return Graph(graph.entries, graph.row_map);
}

/// A segmented reduction into sums[target]. The first thread of a segment adds it in order.
template <class Exec, class Values, class Scalar>
void add_sorted_entries(Exec const& exec, CooEntry const* entries, int count, Values const& values,
                        Scalar* sums) {
  run_for(
      exec, "add", count, KOKKOS_LAMBDA(int first) {
        int const target = entries[first].target;
        if (first != 0 && entries[first - 1].target == target) return;
        Scalar sum = sums[target];
        for (int i = first; i < count && entries[i].target == target; ++i)
          sum += static_cast<Scalar>(values(entries[i].input_index));
        sums[target] = sum;
      });
}

}  // namespace Kohash::Impl::Sparse

#endif
