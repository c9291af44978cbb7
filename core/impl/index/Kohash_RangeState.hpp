// The host's state of an Index's ranges, and the insert of a batch of new keys into them.
#ifndef KOHASH_RANGESTATE_HPP
#define KOHASH_RANGESTATE_HPP

#include "../dispatch/Kohash_BatchBackend.hpp"
#include "Kohash_IndexKernels.hpp"
#include "Kohash_RangeKernels.hpp"

namespace Kohash::Impl {

template <class Memory>
struct RangeState : RefCounted {
  /// With this load, a look-up reads 1.25 slots on average.
  static constexpr U64 slots_per_segment = 3;

  RangeTable table;
  Buffer<Memory> memory;
  U64 segment_count = 0;  ///< in the slots
  U64 key_count = 0;      ///< in all ranges

  /// Keeps the memory.
  void clear() {
    table = {};
    segment_count = key_count = 0;
  }

  /// Changes nothing if it throws. Fences exec if it replaces memory.
  template <class Exec>
  KOHASH_NOINLINE void reserve(Exec const& exec, std::string const& label, U64 required_count) {
    if (slots_per_segment * required_count <= table.slot_count) return;
    RangeTable next = table;
    next.slot_count = max(slots_per_segment * required_count, 2 * table.slot_count);
    Buffer<Memory> next_memory = table.slot_count == 0 ? memory : Buffer<Memory>();
    next.slots = next_memory.template reuse<SegmentSlot>(exec, label, next.slot_count);
    launch(exec, next.slot_count, ClearSegmentsKernel{next.slots});
    if (table.slot_count != 0) {
      launch(exec, table.slot_count, CopySegmentsKernel{table, 0, next});
      wait_for(exec);
    }
    table = next;
    memory = next_memory;
  }

  /// For a new state. exec need not have access to this memory.
  template <class Exec, class SourceMemory>
  void copy_from(Exec const& exec, std::string const& label,
                 RangeState<SourceMemory> const& source) {
    if (source.table.slot_count != 0) {
      memory = Buffer<Memory>(exec, label, source.memory.bytes());
      copy_bytes(exec, memory, source.memory);
    }
    table = source.table;
    table.slots = memory.template data<SegmentSlot>();
    segment_count = source.segment_count;
    key_count = source.key_count;
  }
};

/// Adds a batch to an Index of first_id keys, so that item i gets the id first_id + i. No key may
/// be in the Index already. If it returns false, the batch has duplicates, and the caller must
/// clear the Index. If it throws, the Index has the keys that it had. Fences exec.
template <class Exec, class Key, class Id, class Hasher, class Memory, class Keys, class Ids>
KOHASH_NOINLINE bool append_batch(Exec const& exec, TableState<Key, Id, Hasher, Memory>& state,
                                  Keys const& keys, Ids const& ids, U64 item_count,
                                  RangeSummary const& summary, U64 first_id) {
  auto& ranges = static_cast<RangeState<Memory>&>(*state.index_state);
  auto* const id_allocator = state.index_memory.template data<IdAllocator<Key, Id>>();
  BatchSegments<Keys> segments = make_batch_segments(exec, keys, item_count);

  // The batch's middle range extends the main range, or replaces a shorter one.
  IdRange main_range = ranges.table.main_range;
  IdRange const middle = summary.get_middle_range(item_count, first_id);
  bool const extends_main = main_range.length != 0 && middle.length >= min_range_length &&
                            middle.first_key == main_range.first_key + main_range.length &&
                            middle.first_id == main_range.first_id + main_range.length;
  bool const replaces_main =
      !extends_main && middle.length >= min_range_length && middle.length > main_range.length;
  U64 const moved_segment_count = replaces_main ? main_range.count_segments() : 0;
  U64 segment_count = ranges.segment_count + summary.segment_count + moved_segment_count;
  if (extends_main) main_range.length += middle.length;
  if (replaces_main) main_range = middle;
  if (extends_main || replaces_main) {
    segments.main_begin = middle.first_id - first_id;
    segments.main_end = segments.main_begin + middle.length;
    segment_count -= middle.count_segments();
  }

  U64 const single_key_count = summary.single_key_count;
  Buffer<Memory> key_buffer;
  Buffer<Memory> id_buffer;
  Key* const single_keys = key_buffer.template reuse<Key>(exec, state.label, single_key_count);
  Id* const single_ids = id_buffer.template reuse<Id>(exec, state.label, single_key_count);
  try {
    if (single_key_count != 0) {
      launch(exec, segments.workers.count,
             ListSingleKeysKernel<Key, Id, Keys>{segments, first_id, &id_allocator->size,
                                                 single_keys, single_ids});
      begin_bulk_update(state, exec, Input<Key>{single_keys, 1}, single_key_count)
          .run_unordered(ValueUpdate<InputValues<Id, Id>, InsertIfAbsent>{{{single_ids, 1}}, {}});
      if (state.size(exec) != first_id - ranges.key_count + single_key_count) return false;
    }
    ranges.reserve(exec, state.label, segment_count);
  } catch (...) {
    launch(exec, single_key_count,
           RollbackKernel<Key, Id, Hasher, Input<Key>>{state.table, {single_keys, 1}, first_id});
    state.invalidate_exact_size();
    launch(exec, 1, StoreKernel<IdAllocator<Key, Id>>{{ranges.table, first_id}, id_allocator});
    wait_for(exec);
    throw;
  }

  if (moved_segment_count != 0)
    launch(exec, moved_segment_count,
           CopySegmentsKernel{ranges.table, ranges.table.slot_count, ranges.table});
  ranges.table.main_range = main_range;
  ranges.segment_count = segment_count;
  ranges.key_count += item_count - single_key_count;
  return launch_sum(exec, segments.workers.count,
                    StoreRangesKernel<Key, Id, Keys, Ids>{segments, first_id, ranges.table,
                                                          id_allocator, ids}) == 0 &&
         (single_key_count == 0 ||
          launch_sum(exec, single_key_count,
                     CountKeysInRangesKernel<Key>{ranges.table, single_keys}) == 0);
}

}  // namespace Kohash::Impl

#endif
