// The kernels that write and enumerate the ranges of an Index.
#ifndef KOHASH_RANGEKERNELS_HPP
#define KOHASH_RANGEKERNELS_HPP

#include "../ref/Kohash_IdAllocator.hpp"
#include "Kohash_RangeSearch.hpp"

namespace Kohash::Impl {

/// Lists the keys that are in no range, in any order, and gives item i the id first_id + i.
template <class Key, class Id, class Keys>
struct ListSingleKeysKernel {
  static constexpr char const* name = "list_single_keys";
  BatchSegments<Keys> segments;
  U64 first_id;
  U64* cursor;  ///< starts at first_id
  Key* listed_keys;
  Id* listed_ids;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    U64 count = 0;
    segments.for_each(worker_index, [&](U64 /*item*/, U64 length, bool is_in_range) {
      count += is_in_range ? 0 : length;
    });
    if (count == 0) return;
    U64 position = fetch_add(cursor, count) - first_id;
    segments.for_each(worker_index, [&](U64 first_item, U64 length, bool is_in_range) {
      if (is_in_range) return;
      for (U64 item = first_item; item < first_item + length; ++item, ++position) {
        listed_keys[position] = segments.keys[item];
        listed_ids[position] = static_cast<Id>(first_id + item);
      }
    });
  }
};

/// Gives item i the id first_id + i, inserts the segments, and publishes `ranges` and the new size.
/// Counts the segments that overlap another range of the batch.
template <class Key, class Id, class Keys, class Ids>
struct StoreRangesKernel {
  static constexpr char const* name = "store_ranges";
  BatchSegments<Keys> segments;
  U64 first_id;
  RangeTable ranges;
  IdAllocator<Key, Id>* id_allocator;
  Ids ids;  ///< not written if its data is null

  KOKKOS_FUNCTION void operator()(U64 worker_index, U64& overlap_count) const {
    StoreRangesKernel const local = *this;  // no store can alias a copy, so it stays in registers
    if (worker_index == 0) *id_allocator = {ranges, first_id + segments.workers.items};
    local.segments.for_each(worker_index, [&](U64 item, U64 length, bool is_in_range) {
      if (is_in_range && !local.insert_segment(item, length)) ++overlap_count;
    });
    if (ids.data == nullptr) return;
    StridedRange const items = segments.workers.span(worker_index);
    for (U64 item = items.begin; item < items.end; item += items.step())
      local.ids[item] = static_cast<Id>(local.first_id + item);
  }

  /// Of two segments of one block, the second to take a slot passes the first on its probe path.
  KOHASH_FAST_PATH bool insert_segment(U64 item, U64 length) const {
    IdRange const segment{segments.get_key(item), first_id + item, length};
    if (ranges.main_range.length != 0 && segment.overlaps(ranges.main_range)) return false;
    return ranges.insert(segment, [&](U64 other_id, U64 other_length) {
      return other_id >= first_id &&
             segment.overlaps({segments.get_key(other_id - first_id), other_id, other_length});
    });
  }
};

/// Counts the keys that are in a range.
template <class Key>
struct CountKeysInRangesKernel {
  static constexpr char const* name = "check_ranges";
  RangeTable ranges;
  Key const* keys;

  KOKKOS_FUNCTION void operator()(U64 i, U64& count) const {
    U64 id = 0;
    count += ranges.find(static_cast<U64>(keys[i]), id);
  }
};

struct ClearSegmentsKernel {
  static constexpr char const* name = "clear_ranges";
  SegmentSlot* slots;

  KOKKOS_FUNCTION void operator()(U64 i) const { slots[i] = {0, 0}; }
};

/// Inserts source.get_segment(first_index + i) into the destination.
struct CopySegmentsKernel {
  static constexpr char const* name = "copy_ranges";
  RangeTable source;
  U64 first_index;
  RangeTable destination;

  KOKKOS_FUNCTION void operator()(U64 i) const {
    if (IdRange const segment = source.get_segment(first_index + i); segment.length != 0)
      destination.insert(segment, [](U64 /*other_id*/, U64 /*other_length*/) { return false; });
  }
};

/// Writes keys[id] for each key of ranges.get_segment(i).
template <class Key>
struct EmitRangeKeysKernel {
  static constexpr char const* name = "range_keys";
  RangeTable ranges;
  Key* keys;

  KOKKOS_FUNCTION void operator()(U64 i) const {
    IdRange const segment = ranges.get_segment(i);
    for (U64 j = 0; j < segment.length; ++j) {
      U64 const ordinal = segment.first_key + j;
      keys[segment.first_id + j] = static_cast<Key>(ordinal);
    }
  }
};

/// As a sum, counts the items whose id is -1. As a scan, lists their keys in order.
template <class Key, class Id, class Keys, class Ids>
struct AbsentKeysKernel {
  static constexpr char const* name = "absent_keys";
  using value_type = U64;
  Keys keys;
  Ids ids;
  Key* listed_keys = nullptr;

  KOKKOS_FUNCTION void operator()(U64 i, U64& count, bool is_final = false) const {
    if (static_cast<Id>(ids[i]) != invalid_id<Id>) return;
    if (is_final) listed_keys[count] = keys[i];
    ++count;
  }
};

}  // namespace Kohash::Impl

#endif
