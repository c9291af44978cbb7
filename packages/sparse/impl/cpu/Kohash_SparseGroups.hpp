// Groups items by a dense index on a CPU. The sort moves a small record for each item, so that
// later passes read their input sequentially.
#ifndef KOHASH_SPARSEGROUPS_HPP
#define KOHASH_SPARSEGROUPS_HPP

#include "../Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

/// The records of group g are those from offsets(g) up to offsets(g + 1).
template <class Record, class Memory>
struct GroupedRecords {
  Array<int, Memory> offsets;
  Array<Record, Memory> records;
};

/// The loops of Support::counting_sort_blocks. A finite element's triples come in runs of one row,
/// during which the counter stays in a register.
template <class Items>
struct RunLoops {
  Items items;
  typename Items::Record* records;
  bool should_prefetch;

  KOKKOS_FORCEINLINE_FUNCTION void count(int begin, int end, int* counts) const {
    for (int i = begin; i < end;) {
      int const first = i;
      auto const run_key = items.get_run_key(i);
      prefetch_ahead(&items.get_run_key(i));
      do {
        ++i;
      } while (i < end && items.get_run_key(i) == run_key);
      counts[items.get_group(first)] += i - first;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void scatter(int begin, int end, int* offsets) const {
    constexpr int prefetch_distance = 64;
    for (int i = begin; i < end;) {
      if (should_prefetch && i + 2 * prefetch_distance < end) {
        prefetch_ahead(&items.get_run_key(i));
        prefetch_ahead(items.get_record_address(i));
        prefetch_l1(offsets + items.get_group(i + 2 * prefetch_distance));
        prefetch_l1(records + offsets[items.get_group(i + prefetch_distance)]);
      }
      auto const run_key = items.get_run_key(i);
      int const group = items.get_group(i);
      int offset = offsets[group];
      do {
        records[offset++] = items.get_record(i);
        ++i;
      } while (i < end && items.get_run_key(i) == run_key);
      offsets[group] = offset;
    }
  }
};

/// Sorts items.get_record(i) stably by items.get_group(i). An extra group, with the index
/// group_count, takes the excluded items. Items with equal get_run_key(i), which is cheaper to
/// read, have the same group. get_record_address(i) is prefetched for get_record(i). Fences exec.
template <class Memory, class Exec, class Items, class Record = typename Items::Record>
GroupedRecords<Record, Memory> group_records(Exec const& exec, int item_count, int group_count,
                                             Items const& items) {
  GroupedRecords<Record, Memory> groups{
      allocate_view<Array<int, Memory>>(exec, "group_offsets", group_count + 2),
      allocate_view<Array<Record, Memory>>(exec, "records", item_count)};
  Support::Buffer<Memory> counters;
  Support::counting_sort_blocks(
      exec, "sparse::counters", counters, item_count, group_count + 1, groups.offsets.data(),
      RunLoops<Items>{items, groups.records.data(), item_count > prefetch_threshold});
  wait_for(exec);
  KOHASH_ASSERT(groups.offsets(group_count + 1) == item_count);
  return groups;
}

}  // namespace Kohash::Impl::Sparse

#endif
