// Contraction on a CPU: the fine rows are grouped by aggregate, and each group is merged into one
// coarse row.
#ifndef KOHASH_SPARSECONTRACTROWS_HPP
#define KOHASH_SPARSECONTRACTROWS_HPP

#include "../Kohash_SparseAggregates.hpp"
#include "Kohash_SparseGroups.hpp"
#include "Kohash_SparseMergeRows.hpp"

namespace Kohash::Impl::Sparse {

/// A fine row, as a range of its graph's entries.
struct FineRow {
  int begin;
  int end;
};

/// The items of group_records.
template <class Offset>
struct FineRows {
  using Record = FineRow;
  Offset const* row_map;
  int const* aggregates;

  KOKKOS_FORCEINLINE_FUNCTION int const& get_run_key(int row) const { return aggregates[row]; }
  KOKKOS_FORCEINLINE_FUNCTION int get_group(int row) const { return aggregates[row]; }
  KOKKOS_FORCEINLINE_FUNCTION void const* get_record_address(int row) const {
    return row_map + row;
  }
  KOKKOS_FORCEINLINE_FUNCTION FineRow get_record(int row) const {
    return {static_cast<int>(row_map[row]), static_cast<int>(row_map[row + 1])};
  }
};

/// The source of merge_rows. A tag is the index of a fine entry.
template <class Ordinal, class Scalar, class Memory>
struct CoarseRows {
  static constexpr bool has_values = !std::is_same_v<Scalar, Unweighted>;
  using Table = ScratchMap<int, std::conditional_t<has_values, Scalar, int>>;

  int const* group_offsets;
  FineRow const* fine_rows;
  Ordinal const* fine_columns;
  Scalar const* fine_values;
  Aggregation<Memory> aggregation;
  bool should_prefetch;
  Scalar* coarse_values;  ///< uncompacted

  KOKKOS_FORCEINLINE_FUNCTION int gather_row(int row, int* columns, int* tags) const {
    int count = 0;
    for_each_fine_entry(row, [&](int column, int entry) {
      columns[count] = column;
      tags[count++] = entry;
    });
    return count;
  }
  KOKKOS_FORCEINLINE_FUNCTION void initialize_row(RowOffset offset, int length) const {
    if constexpr (has_values)
      for (int k = 0; k < length; ++k)
        coarse_values[offset.uncompacted + k] = Sum{}.identity<Scalar>();
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge_entry(int entry, RowOffset offset, int rank) const {
    if constexpr (has_values) coarse_values[offset.uncompacted + rank] += fine_values[entry];
  }

  /// Most entries of a long row repeat a column, and a find costs less than an insert.
  KOKKOS_FORCEINLINE_FUNCTION void insert_row(int row, Table const& table) const {
    for_each_fine_entry(row, [&](int column, [[maybe_unused]] int entry) {
      auto* sum = table.find_ptr(column);
      if (sum == nullptr) sum = &table.value_at(table.place(column));
      if constexpr (has_values) *sum += fine_values[entry];
    });
  }
  KOKKOS_FORCEINLINE_FUNCTION void merge_table(int /*row*/, Table const& table, int const* ranks,
                                               RowOffset offset) const {
    if constexpr (has_values)
      for (std::size_t k = 0, size = table.size(); k < size; ++k)
        coarse_values[offset.uncompacted + ranks[k]] = table.value_at(k);
  }

  /// Calls visit(coarse column, fine entry) for the included entries of a coarse row.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_fine_entry(int row, Visit const& visit) const {
    constexpr int prefetch_distance = 8;
    int const last = group_offsets[aggregation.aggregate_count] - 1;
    for (int i = group_offsets[row], end = group_offsets[row + 1]; i < end; ++i) {
      if (should_prefetch && i + 2 * prefetch_distance <= last) {
        prefetch_entries(fine_rows[i + 2 * prefetch_distance]);
        prefetch_aggregates(fine_rows[i + prefetch_distance]);
      }
      FineRow const fine_row = fine_rows[i];
      for (int entry = fine_row.begin; entry < fine_row.end; ++entry) {
        int const column = aggregation.get_coarse_column(row, fine_columns[entry], entry);
        if (column != aggregation.aggregate_count) visit(column, entry);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_entries(FineRow row) const {
    constexpr int entries_per_line = 8;
    for (int entry = row.begin; entry < row.end + entries_per_line - 1; entry += entries_per_line) {
      prefetch_l1(fine_columns + min(entry, row.end));
      if constexpr (has_values) prefetch_l1(fine_values + min(entry, row.end));
    }
  }

  /// Skips a row with a small bandwidth, whose aggregates are in the cache.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_aggregates(FineRow row) const {
    if (row.begin == row.end) return;
    auto const bandwidth =
        std::uint64_t(fine_columns[row.end - 1]) - std::uint64_t(fine_columns[row.begin]);
    if (bandwidth < 1 << 16) return;
    for (int entry = row.begin; entry < row.end; ++entry)
      if (is_in_range(fine_columns[entry], aggregation.vertex_count))
        prefetch_l1(aggregation.aggregates + fine_columns[entry]);
  }
};

/// Sets coo_offsets[r] to the number of fine entries before coarse row r. Returns their total.
template <class Exec, class Memory>
int compute_coo_offsets(Exec const& exec, GroupedRecords<FineRow, Memory> const& groups,
                        int row_count, int* coo_offsets) {
  int const* const group_offsets = groups.offsets.data();
  FineRow const* const fine_rows = groups.records.data();
  return static_cast<int>(run_scan(
      exec, "coo_offsets", row_count + 1,
      KOKKOS_LAMBDA(int row, std::int64_t& offset, bool is_final) {
        if (is_final) coo_offsets[row] = static_cast<int>(offset);
        if (row == row_count) return;
        for (int i = group_offsets[row]; i < group_offsets[row + 1]; ++i)
          offset += fine_rows[i].end - fine_rows[i].begin;
      }));
}

/// Returns the coarse graph and its values. Fences exec.
template <class Values, class Exec, class Graph, class Memory>
std::pair<Graph, Values> contract_by_rows(Exec const& exec, Graph const& fine,
                                          typename Values::const_value_type* fine_values,
                                          Aggregation<Memory> const& aggregation) {
  using Scalar = typename Values::value_type;
  using Source = CoarseRows<typename Graph::entries_type::non_const_value_type, Scalar, Memory>;
  int const row_count = aggregation.aggregate_count;
  auto const groups =
      group_records<Memory>(exec, static_cast<int>(fine.numRows()), row_count,
                            FineRows<typename Graph::row_map_type::non_const_value_type>{
                                fine.row_map.data(), aggregation.aggregates});
  auto const coo_offsets = allocate_view<Array<int, Memory>>(exec, "coo_offsets", row_count + 1);
  int const coo_count = compute_coo_offsets(exec, groups, row_count, coo_offsets.data());

  auto const values = allocate_without_prefault<Array<Scalar, Memory>>(
      exec, "uncompacted_values", Source::has_values ? coo_count : 0);
  auto const merged = merge_rows<Memory>(
      exec, row_count, row_count, coo_count, coo_offsets.data(),
      Source{groups.offsets.data(), groups.records.data(), fine.entries.data(), fine_values,
             aggregation, coo_count > prefetch_threshold, values.data()});

  std::pair<Graph, Values> coarse{compact_graph<Graph>(exec, merged), {}};
  if constexpr (Source::has_values) {
    coarse.second = allocate_view<Values>(exec, "values", merged.nonzero_count);
    compact_blocks(exec, merged, values.data(), coarse.second.data());
  }
  wait_for(exec);
  return coarse;
}

}  // namespace Kohash::Impl::Sparse

#endif
