// Merges rows of COO entries, whose columns are unsorted and repeated, into sorted rows of distinct
// columns on a CPU. Each thread takes a block of rows. It merges a short row in registers, and a
// long one in a ScratchMap.
#ifndef KOHASH_SPARSEMERGEROWS_HPP
#define KOHASH_SPARSEMERGEROWS_HPP

#include "../Kohash_SparseChecks.hpp"
#include "../Kohash_SparseRanks.hpp"
#include "Kohash_SparseUncompactedRows.hpp"

namespace Kohash::Impl::Sparse {

struct RowSizes {
  /// Consecutive rows of up to this length reuse one table, which is then only cleared.
  static constexpr int min_table_capacity = 256;
  int const* coo_offsets;
  int column_count;

  KOKKOS_FORCEINLINE_FUNCTION int get_coo_count(int row) const {
    return coo_offsets[row + 1] - coo_offsets[row];
  }
  KOKKOS_FORCEINLINE_FUNCTION int get_table_capacity(int row) const {
    if (get_coo_count(row) <= max_short_row_length) return min_table_capacity;
    return max(min(get_coo_count(row), column_count), int{min_table_capacity});
  }
};

template <class Memory, class Exec>
void check_table_capacities(Exec const& exec, int row_count, int coo_count, RowSizes sizes) {
  int const max_capacity = static_cast<int>(ScratchMap<int, int>::max_capacity);
  if (coo_count <= max_capacity || sizes.column_count <= max_capacity) return;
  FirstError<Memory> const error(exec);
  run_for(
      exec, "check_rows", row_count, KOKKOS_LAMBDA(int row) {
        if (sizes.get_table_capacity(row) > max_capacity) error.report(row);
      });
  error.throw_if_any(exec, "sparse", [&](int row) {
    return "row " + std::to_string(row) + " has more than " + std::to_string(max_capacity) +
           " entries before merging, the limit for a matrix with " +
           std::to_string(sizes.column_count) + " columns";
  });
}

/// Gives the blocks about equally many COO entries. Returns their total scratch size, in ints.
template <class Table, class Exec>
std::int64_t partition_rows(Exec const& exec, Lanes const workers, int row_count, RowSizes sizes,
                            RowBlock* blocks) {
  int const block_count = static_cast<int>(workers.count);
  run_for(
      exec, "partition_rows", block_count + 1, KOKKOS_LAMBDA(int b) {
        int const row = b == block_count ? row_count
                                         : count_less(sizes.coo_offsets, row_count,
                                                      static_cast<int>(workers.block(b).begin));
        blocks[b] = RowBlock{row, sizes.coo_offsets[row], 0, 0, 0, 0};
      });
  run_for(
      exec, "table_capacities", block_count, KOKKOS_LAMBDA(int b) {
        int capacity = RowSizes::min_table_capacity;
        for (int row = blocks[b].first_row; row < blocks[b + 1].first_row; ++row)
          capacity = max(capacity, sizes.get_table_capacity(row));
        blocks[b].max_table_capacity = capacity;
      });
  return run_scan(
      exec, "scratch_offsets", block_count,
      KOKKOS_LAMBDA(int b, std::int64_t& offset, bool is_final) {
        constexpr std::int64_t padding = 32;  // against false sharing
        std::int64_t const capacity = blocks[b].max_table_capacity;
        if (is_final) blocks[b].scratch_offset = offset;
        offset += 3 * capacity + static_cast<std::int64_t>(Table::bytes(capacity) / sizeof(int)) +
                  padding;
      });
}

/// The offset of a merged row's first nonzero.
struct RowOffset {
  int in_block;
  int uncompacted;
};

/// source.gather_row gives the column and a tag for each of the row's COO entries.
/// source.initialize_row then gets the merged length, and source.merge_entry each tag with the rank
/// of its column. Returns the merged length.
template <class Source>
KOKKOS_FORCEINLINE_FUNCTION int merge_short_row(Source const& source, int row, RowOffset offset,
                                                int* output_columns) {
  int columns[max_short_row_length];
  int tags[max_short_row_length];
  int less_counts[max_short_row_length];
  int const coo_count = source.gather_row(row, &columns[0], &tags[0]);
  DistinctRanks const ranks(&columns[0], coo_count, &less_counts[0]);
  source.initialize_row(offset, ranks.count_distinct());
  for (int i = 0; i < coo_count; ++i) {
    int const rank = ranks[i];
    output_columns[offset.uncompacted + rank] = columns[i];
    source.merge_entry(tags[i], offset, rank);
  }
  return ranks.count_distinct();
}

/// source.insert_row inserts the row's COO entries into the table. source.merge_table then gets the
/// rank of each of the table's columns. Returns the merged length.
template <class Source>
KOKKOS_FORCEINLINE_FUNCTION int merge_long_row(Source const& source, int row, RowOffset offset,
                                               int* output_columns,
                                               typename Source::Table const& table, int* scratch) {
  source.insert_row(row, table);
  int const length = static_cast<int>(table.size());
  int* const columns = scratch;
  int* const ranks = columns + length;
  for (int k = 0; k < length; ++k) columns[k] = table.key_at(k);
  rank_distinct_keys(columns, length, ranks, ranks + length);
  for (int k = 0; k < length; ++k) output_columns[offset.uncompacted + ranks[k]] = columns[k];
  source.merge_table(row, table, ranks, offset);
  table.clear();
  return length;
}

/// Row r has at most coo_offsets[r + 1] - coo_offsets[r] COO entries. Fences exec.
template <class Memory, class Exec, class Source>
UncompactedRows<Memory> merge_rows(Exec const& exec, int row_count, int column_count, int coo_count,
                                   int const* coo_offsets, Source const& input_source) {
  using Table = typename Source::Table;
  RowSizes const input_sizes{coo_offsets, column_count};
  check_table_capacities<Memory>(exec, row_count, coo_count, input_sizes);
  Lanes const workers = partition_items(exec, coo_count);
  int const block_count = static_cast<int>(workers.count);
  UncompactedRows<Memory> merged{
      allocate_view<Array<RowBlock, Memory>>(exec, "row_blocks", block_count + 1),
      allocate_view<Array<int, Memory>>(exec, "row_ends", row_count),
      allocate_without_prefault<Array<int, Memory>>(exec, "uncompacted_columns", coo_count), 0};
  RowBlock* const blocks = merged.blocks.data();
  int* const row_ends = merged.row_ends.data();
  int* const columns = merged.columns.data();
  auto const scratch_view = allocate_view<Array<int, Memory>>(
      exec, "scratch", partition_rows<Table>(exec, workers, row_count, input_sizes, blocks));
  int* const scratch_data = scratch_view.data();

  run_for(
      exec, "merge_rows", block_count, KOKKOS_LAMBDA(int b) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): no store aliases a copy
        Source const source = input_source;
        RowSizes const sizes = input_sizes;
        RowBlock const block = blocks[b];
        int* const scratch = scratch_data + block.scratch_offset;
        int nonzero_count = 0;
        for (int row = block.first_row, end = blocks[b + 1].first_row; row < end;) {
          int const capacity = sizes.get_table_capacity(row);
          Table const table(scratch + 3 * block.max_table_capacity, capacity);
          for (; row < end && sizes.get_table_capacity(row) == capacity; ++row) {
            RowOffset const offset{nonzero_count, block.first_coo_entry + nonzero_count};
            nonzero_count += sizes.get_coo_count(row) <= max_short_row_length
                                 ? merge_short_row(source, row, offset, columns)
                                 : merge_long_row(source, row, offset, columns, table, scratch);
            row_ends[row] = nonzero_count;
          }
        }
        KOHASH_ASSERT(block.first_coo_entry + nonzero_count <= blocks[b + 1].first_coo_entry);
        blocks[b].nonzero_count = nonzero_count;
      });
  merged.nonzero_count = static_cast<int>(run_scan(
      exec, "block_offsets", block_count + 1,
      KOKKOS_LAMBDA(int b, std::int64_t& offset, bool is_final) {
        if (is_final) blocks[b].first_nonzero = static_cast<int>(offset);
        offset += blocks[b].nonzero_count;
      }));
  wait_for(exec);
  return merged;
}

}  // namespace Kohash::Impl::Sparse

#endif
