// Adds values to an assembled matrix in bulk. One thread adds all operands of a nonzero, in input
// order, so the additions need no atomics and their rounding is reproducible.
#ifndef KOHASH_SPARSEADD_HPP
#define KOHASH_SPARSEADD_HPP

#include "Kohash_SparsePattern.hpp"

namespace Kohash::Impl::Sparse {

/// Adds values(input_index) to sums[target] for each entry in the range, on one CPU thread.
template <class Scalar, class Values>
KOKKOS_FORCEINLINE_FUNCTION void add_entry_range(CooEntry const* entry, CooEntry const* end,
                                                 Values const values, Scalar* sums) {
  bool const should_prefetch = values.extent(0) > std::size_t{prefetch_threshold};
  constexpr int prefetch_distance = 128;
  constexpr int block_size = 8;
  for (; end - entry >= block_size; entry += block_size) {
    if (should_prefetch && end - entry >= prefetch_distance + block_size) {
      prefetch_ahead(entry + prefetch_distance);
      prefetch_ahead(sums + entry->target);
      for (int k = 0; k < block_size; ++k)
        prefetch_l1(&values(entry[prefetch_distance + k].input_index));
    }
    // The loads precede the stores, which could alias them and stall them.
    Scalar operands[block_size];
    int targets[block_size];
    for (int k = 0; k < block_size; ++k) {
      operands[k] = static_cast<Scalar>(values(entry[k].input_index));
      targets[k] = entry[k].target;
    }
    for (int k = 0; k < block_size; ++k) sums[targets[k]] += operands[k];
  }
  for (; entry != end; ++entry)
    sums[entry->target] += static_cast<Scalar>(values(entry->input_index));
}

/// Adds a value for each of the triples that the pattern was built from.
template <class Exec, class Memory, class Values, class Scalar>
void add_values(Exec const& exec, Pattern<Memory> const& pattern, Values const& values,
                Scalar* sums) {
  RowBlock const* const blocks = pattern.blocks.data();
  CooEntry const* const entries = pattern.entries.data();
  if (!pattern.has_blocks())
    return add_sorted_entries(exec, entries, pattern.get_entry_count(), values, sums);
  run_for(
      exec, "add", pattern.get_block_count(), KOKKOS_LAMBDA(int b) {
        add_entry_range(entries + blocks[b].first_coo_entry,
                        entries + blocks[b + 1].first_coo_entry, values,
                        sums + blocks[b].first_nonzero);
      });
}

/// The items of group_coo_entries, for triples whose value indices are known. A group is
/// group_size consecutive nonzeros.
template <int group_size>
struct IndexedTriples {
  using Record = CooEntry;
  int const* value_indices;
  int group_count;  ///< also the group of the skipped triples

  KOKKOS_FORCEINLINE_FUNCTION int const& get_run_key(int i) const { return value_indices[i]; }
  KOKKOS_FORCEINLINE_FUNCTION int get_group(int i) const {
    return value_indices[i] < 0 ? group_count : value_indices[i] / group_size;
  }
  KOKKOS_FORCEINLINE_FUNCTION void const* get_record_address(int i) const {
    return value_indices + i;
  }
  KOKKOS_FORCEINLINE_FUNCTION CooEntry get_record(int i) const { return {value_indices[i], i}; }
};

/// Both overloads fence exec.
template <class Exec, class Memory, class Values, class Scalar>
void add_groups(Exec const& exec, GroupedRecords<CooEntry, Memory> const& groups, int group_count,
                Values const& values, Scalar* sums) {
  int const* const offsets = groups.offsets.data();
  CooEntry const* const entries = groups.records.data();
  run_for(
      exec, "add", group_count, KOKKOS_LAMBDA(int group) {
        add_entry_range(entries + offsets[group], entries + offsets[group + 1], values, sums);
      });
  wait_for(exec);
}

template <class Exec, class Memory, class Values, class Scalar>
void add_groups(Exec const& exec, SortedCooEntries<Memory> const& sorted, int /*group_count*/,
                Values const& values, Scalar* sums) {
  add_sorted_entries(exec, sorted.entries.data(), sorted.count, values, sums);
  wait_for(exec);
}

/// Adds arbitrary triples, whose value indices it finds with an AssemblyRef. Fences exec.
template <class GlobalId, class Exec, class Ref, class Rows, class Columns, class Values,
          class Sums>
void add_triples(Exec const& exec, Ref const& ref, Rows const& rows, Columns const& columns,
                 Values const& values, Sums const& sums, bool skips_negative_ids) {
  using Memory = typename Sums::memory_space;
  int const triple_count = static_cast<int>(rows.extent(0));
  auto const value_indices = allocate_view<Array<int, Memory>>(exec, "value_indices", triple_count);
  FirstError<Memory> const error(exec);
  run_for(
      exec, "find", triple_count, KOKKOS_LAMBDA(int i) {
        auto const row = rows(i);
        auto const column = columns(i);
        int value_index = -1;
        if (skips_negative_ids && (is_negative(row) || is_negative(column)))
          value_index = skipped_place;
        else if (is_representable<GlobalId>(row) && is_representable<GlobalId>(column))
          value_index = ref.find(row, column);
        value_indices(i) = value_index;
        if (value_index == -1) error.report(i);
      });
  error.throw_if_any(exec, "Assembly::add", [&](int i) {
    return "triple " + std::to_string(i) + " has " + describe_ids(exec, rows, columns, i) +
           ", which is not in the pattern; nothing was added. Construct a new Assembly with this "
           "entry";
  });

  constexpr int group_size = is_cpu<Exec> ? 256 : 8;
  int const group_count = static_cast<int>(sums.extent(0)) / group_size + 1;
  IndexedTriples<group_size> const triples{value_indices.data(), group_count};
  add_groups(exec, group_coo_entries<Memory>(exec, triple_count, group_count, triples), group_count,
             values, sums.data());
}

}  // namespace Kohash::Impl::Sparse

#endif
