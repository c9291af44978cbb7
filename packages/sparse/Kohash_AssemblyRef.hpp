#ifndef KOHASH_ASSEMBLYREF_HPP
#define KOHASH_ASSEMBLYREF_HPP

#include "Kohash_AssemblyOptions.hpp"
#include "impl/Kohash_SparseRanks.hpp"
#include "impl/Kohash_SparseUtilities.hpp"

namespace Kohash {

/// Adds to an assembled matrix from an element kernel. Ids are global or local, like those that the
/// Assembly was built from. Concurrent threads may add to the same entry. See docs/sparse.md.
template <class Matrix, class GlobalId = std::int64_t>
class AssemblyRef {
 public:
  using value_type = typename Matrix::non_const_value_type;

  AssemblyRef() = default;

  /// The entry's index into the matrix's `values`, or -1 if the pattern has no such entry.
  KOKKOS_FUNCTION int find(GlobalId row, GlobalId column) const {
    return find_column(find_row(row), find_local_id(column_ids_, column, column_count_));
  }

  /// Existing if the value was added or skipped. Invalid, with no change, if the pattern has no
  /// such entry.
  KOKKOS_FUNCTION Status try_add(GlobalId row, GlobalId column, value_type const& value) const {
    if (is_skipped(row) || is_skipped(column)) return Status::Existing;
    int const value_index = find(row, column);
    if (value_index < 0) return Status::Invalid;
    add_at(value_index, value);
    return Status::Existing;
  }

  /// Aborts where try_add would return Invalid.
  KOKKOS_FUNCTION void add(GlobalId row, GlobalId column, value_type const& value) const {
    if (!is_skipped(row) && !is_skipped(column)) add_at(find(row, column), value);
  }

  /// Adds at an index from `find` or Assembly::places.
  KOKKOS_FORCEINLINE_FUNCTION void add_at(int value_index, value_type const& value) const {
    if (!Impl::Sparse::is_in_range(value_index, static_cast<int>(values_.extent(0)))) {
      if (value_index != skipped_place)
        Support::abort_kernel(
            "Kohash::AssemblyRef: the entry is not in the pattern. Use try_add, or construct a new "
            "Assembly with this entry.\n");
      return;
    }
    if (is_single_threaded_)
      values_(value_index) += value;
    else
      Kokkos::atomic_add(&values_(value_index), value);
  }

  /// Adds block[i * column_count + j] at (rows[i], columns[j]). Several times faster than `add`.
  template <class Id>
  KOKKOS_FUNCTION void add_block(Id const* rows, int row_count, Id const* columns, int column_count,
                                 value_type const* block) const {
    static_assert(
        std::is_integral_v<Id> && sizeof(Id) <= sizeof(GlobalId),
        "Kohash::AssemblyRef::add_block: the ids must be integers no wider than GlobalId");
    for (int j = 0; j < column_count; j += tile_size) {
      int const width = Support::min(column_count - j, int{tile_size});
      int local_columns[tile_size] = {};
      for (int k = 0; k < width; ++k)
        local_columns[k] = is_skipped(columns[j + k])
                               ? skipped_place
                               : find_local_id(column_ids_, columns[j + k], column_count_);
      for (int i = 0; i < row_count; i += tile_size) {
        int const height = Support::min(row_count - i, int{tile_size});
        RowRange ranges[tile_size];  // found before any is used, so that their cache misses overlap
        bool const rows_equal_columns = shares_index_ && rows + i == columns + j && height <= width;
        for (int k = 0; k < height; ++k) {
          ranges[k] = rows_equal_columns ? get_row_range(local_columns[k]) : find_row(rows[i + k]);
          prefetch_row(ranges[k]);
        }
        for (int k = 0; k < height; ++k)
          if (!is_skipped(rows[i + k]))
            add_to_row(ranges[k], &local_columns[0], width,
                       block + std::int64_t{i + k} * column_count + j);
      }
    }
  }

 private:
  template <class, class>
  friend class Assembly;
  using IdMap = ConstIndexRef<GlobalId, int>;

  static constexpr int tile_size = 8;

  /// A row's range in the matrix's entries and values.
  struct RowRange {
    int first;
    int length;
  };

  template <class Id>
  KOKKOS_FORCEINLINE_FUNCTION bool is_skipped(Id id) const {
    return Impl::Sparse::is_negative(id) && skips_negative_ids_;
  }

  /// -1 if the id is unknown. The caller's Index may have grown beyond the matrix's `limit`.
  template <class Id>
  KOKKOS_FORCEINLINE_FUNCTION int find_local_id(IdMap const& map, Id id, int limit) const {
    if (!Impl::Sparse::is_representable<GlobalId>(id)) return -1;
    std::int64_t const local_id = has_id_maps_ ? map.find(id) : static_cast<std::int64_t>(id);
    return Impl::Sparse::is_in_range(local_id, limit) ? static_cast<int>(local_id) : -1;
  }

  template <class Id>
  KOKKOS_FORCEINLINE_FUNCTION RowRange find_row(Id id) const {
    return get_row_range(find_local_id(row_ids_, id, row_count_));
  }

  /// An empty range if `row` is not a row of the matrix.
  KOKKOS_FORCEINLINE_FUNCTION RowRange get_row_range(int row) const {
    if (!Impl::Sparse::is_in_range(row, row_count_)) return {0, 0};
    return {static_cast<int>(row_map_(row)), static_cast<int>(row_map_(row + 1) - row_map_(row))};
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_row(RowRange row) const {
    if (values_.extent(0) <= std::size_t{Impl::Sparse::prefetch_threshold}) return;
    Impl::Sparse::prefetch_l1(entries_.data() + row.first);
    Impl::Sparse::prefetch_l1(values_.data() + row.first);
    Impl::Sparse::prefetch_l1(entries_.data() + row.first + row.length);
    Impl::Sparse::prefetch_l1(values_.data() + row.first + row.length);
  }

  /// The value index of `column`, where `rank` of the row's columns are less than it. -1 if the row
  /// lacks the column, and skipped_place if the column is skipped_place.
  KOKKOS_FORCEINLINE_FUNCTION int get_value_index(RowRange row, int rank, int column) const {
    int const value_index = row.first + rank;
    if (rank < row.length && static_cast<int>(entries_(value_index)) == column) return value_index;
    return column == skipped_place ? skipped_place : -1;
  }

  KOKKOS_FORCEINLINE_FUNCTION int find_column(RowRange row, int column) const {
    int const rank = Support::count_less(entries_.data() + row.first, row.length, column);
    return get_value_index(row, rank, column);
  }

  /// `columns` has tile_size elements, of which the first `count` are used.
  KOKKOS_FORCEINLINE_FUNCTION void add_to_row(RowRange row, int const* columns, int count,
                                              value_type const* values) const {
    if (row.length > 2 * Impl::Sparse::max_short_row_length) {
      for (int k = 0; k < count; ++k) add_at(find_column(row, columns[k]), values[k]);
      return;
    }
    int ranks[tile_size];
    Impl::Sparse::count_less_simd<tile_size>(entries_.data() + row.first, row.length, columns,
                                             &ranks[0]);
    for (int k = 0; k < count; ++k) add_at(get_value_index(row, ranks[k], columns[k]), values[k]);
  }

  typename Matrix::row_map_type row_map_;
  typename Matrix::index_type entries_;
  typename Matrix::values_type values_;
  IdMap row_ids_;
  IdMap column_ids_;
  int row_count_ = 0;
  int column_count_ = 0;
  bool has_id_maps_ = false;
  bool shares_index_ = false;  ///< rows and columns are known to have the same Index
  bool skips_negative_ids_ = false;
  bool is_single_threaded_ = false;
};

}  // namespace Kohash

#endif
