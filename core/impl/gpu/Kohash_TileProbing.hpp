// Updates or erases keys of a tile in scratch memory by probing, for keys that are likely present.
#ifndef KOHASH_TILEPROBING_HPP
#define KOHASH_TILEPROBING_HPP

#include "Kohash_TileScratch.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class UpdateOp>
struct TileProbing {
  using Snapshot = ScalarBucketSnapshot<Key, BucketLayout<Key, Value>>;
  static constexpr bool is_erase = std::is_same_v<UpdateOp, Erase>;

  CompactSlots<Key, Value, Hasher> const& slots;
  TileScratch<Key, Value>& scratch;
  ThreadItems<Key, Value>& items;
  UpdateOp const& update_op;
  U32& changed_count;  ///< keys added or erased

  /// Applies the whole bin, or else only the `pending` items. One loop serves both cases, so that
  /// the probing code is inlined once.
  template <class Team>
  KOHASH_FAST_PATH void run(Team const& team, bool is_whole_bin, PendingItems pending) const {
    for (U32 dequeued_count = 0; true; items.advance()) {
      if (is_whole_bin) {
        pending.item_mask = apply_in_home_buckets(dequeued_count);
        team.team_barrier();
        pending.queue_mask =
            (1U << (scratch.get_queue_size(dequeued_count) + tile_team_size - 1 - items.rank) /
                       tile_team_size) -
            1;
        dequeued_count = scratch.totals.enqueued_count;
      }
      apply_by_probing(pending);
      if (!is_whole_bin || !items.can_advance()) return;
      team.team_barrier();
      if (scratch.is_full()) return;
    }
  }

  /// Applies the loaded updates whose keys are in their home buckets, and enqueues the others.
  /// Returns the mask of items that did not fit the queue.
  KOHASH_FAST_PATH U32 apply_in_home_buckets(U32 dequeued_count) const {
    U32 pending_mask = 0;
    WarpConvergence convergence;
    KOHASH_UNROLL
    for (U32 j = 0; j < items.load_count; ++j) {
      convergence.reconverge();
      auto const record = items.loaded[j];
      PackedKey<Key> const key(record.key);
      U64 const hash_position = slots.compute_position(record.key);
      U64 const bucket = get_home_bucket(hash_position);
      U64 const first = bucket * slots.slot_ids_per_group;
      U32 const matches = Snapshot(slots.group_at(first), items.rank).matches(key);
      if (!items.has_item(j) ||
          (is_erase && matches == 0 && !slots.is_overflowed(bucket, hash_position)))
        continue;
      if (matches == 0 || slots.collides_with_sentinel(get_empty_sentinel(bucket), key) ||
          !is_valid_update(slots, record)) {
        pending_mask |= U32{!scratch.try_enqueue(record, dequeued_count)} << j;
        continue;
      }
      U64 const slot_id = first + Snapshot::undo_rotation(countr_zero(matches), items.rank);
      if constexpr (is_erase)
        changed_count +=
            slots.erase_slot(record.key, hash_position, slot_id, AccessMode::Concurrent);
      else
        update_value(slots, {slot_id, Status::Existing}, ConstantAccessor<Value>{record.value},
                     update_op, AccessMode::Concurrent);
    }
    return pending_mask;
  }

  KOHASH_FAST_PATH void apply_by_probing(PendingItems pending) const {
    for (WarpConvergence convergence; convergence.continue_loop(
             (pending.queue_mask | pending.item_mask) != 0 && !scratch.is_full());) {
      auto const record =
          pending.queue_mask != 0
              ? scratch.queue[countr_zero(pending.queue_mask) * tile_team_size + items.rank]
              : items.read(countr_zero(pending.item_mask));
      if (pending.queue_mask == 0) pending.item_mask &= pending.item_mask - 1;
      pending.queue_mask &= pending.queue_mask - 1;
      U64 const hash_position = slots.compute_position(record.key);
      if constexpr (is_erase) {
        changed_count += erase(slots, record.key, hash_position, AccessMode::Concurrent);
      } else {
        Status const status =
            update(slots, record.key, hash_position, ConstantAccessor<Value>{record.value},
                   update_op, relax_access_mode<Value, UpdateOp>(AccessMode::Concurrent))
                .status;
        changed_count += status == Status::Inserted;
        if (KOHASH_UNLIKELY(status >= Status::Full))
          fetch_add(
              status == Status::Full ? &scratch.totals.full_count : &scratch.totals.invalid_count,
              U32{1});
      }
    }
  }
};

}  // namespace Kohash::Impl

#endif
