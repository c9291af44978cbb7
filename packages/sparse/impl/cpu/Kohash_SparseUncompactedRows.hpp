// The lengths of merged rows are not known in advance. So each thread writes its rows at the offset
// of its first COO entry, which leaves enough capacity. Compacting these blocks afterwards is
// cheaper than a symbolic pass that merges every row twice.
#ifndef KOHASH_SPARSEUNCOMPACTEDROWS_HPP
#define KOHASH_SPARSEUNCOMPACTEDROWS_HPP

#include "../Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

/// One thread's consecutive rows. Its ranges end where those of the next block begin.
struct RowBlock {
  int first_row;
  int first_coo_entry;
  int first_nonzero;
  int nonzero_count;
  int max_table_capacity;
  std::int64_t scratch_offset;
};

template <class Memory>
struct UncompactedRows {
  Array<RowBlock, Memory> blocks;  ///< followed by a sentinel
  Array<int, Memory> row_ends;     ///< relative to the block's first_nonzero
  Array<int, Memory> columns;
  int nonzero_count;

  int get_block_count() const { return static_cast<int>(blocks.extent(0)) - 1; }
};

/// Concatenates the blocks of `input`, which has the layout of rows.columns.
template <class Exec, class Memory, class From, class To>
void compact_blocks(Exec const& exec, UncompactedRows<Memory> const& rows, From const* input,
                    To* output) {
  RowBlock const* const blocks = rows.blocks.data();
  run_for(
      exec, "compact", rows.get_block_count(), KOKKOS_LAMBDA(int block_index) {
        RowBlock const block = blocks[block_index];
        for (int k = 0; k < block.nonzero_count; ++k)
          output[block.first_nonzero + k] = static_cast<To>(input[block.first_coo_entry + k]);
      });
}

/// Asynchronous: `rows` must outlive the kernels.
template <class Graph, class Exec, class Memory>
Graph compact_graph(Exec const& exec, UncompactedRows<Memory> const& rows) {
  GraphArrays<Graph> const graph(exec, rows.row_ends.extent(0), rows.nonzero_count);
  auto* const row_map = graph.row_map.data();
  RowBlock const* const blocks = rows.blocks.data();
  int const* const row_ends = rows.row_ends.data();
  run_for(
      exec, "row_map", rows.get_block_count(), KOKKOS_LAMBDA(int block_index) {
        RowBlock const block = blocks[block_index];
        if (block_index == 0) row_map[0] = 0;
        for (int row = block.first_row, end = blocks[block_index + 1].first_row; row < end; ++row)
          row_map[row + 1] = block.first_nonzero + row_ends[row];
      });
  compact_blocks(exec, rows, rows.columns.data(), graph.entries.data());
  return Graph(graph.entries, graph.row_map);
}

}  // namespace Kohash::Impl::Sparse

#endif
