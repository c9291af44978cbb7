// Inserts mostly new keys into a tile in scratch memory, without probing.
//
//   1. Each update takes the next empty slot of its home bucket from a counter, with no compare.
//   2. A thread for each bucket merges its duplicate keys.
//   3. The few updates that got no slot search for their keys, then use other buckets' counters.
//
// TileProbing applies what remains, such as a second update of a displaced key.
#ifndef KOHASH_TILEINSERTION_HPP
#define KOHASH_TILEINSERTION_HPP

#include "Kohash_TileScratch.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class UpdateOp>
struct TileInsertion {
  using Slots = CompactSlots<Key, Value, Hasher>;
  using L = BucketLayout<Key, Value>;
  static constexpr U32 buckets = max_tile_buckets;
  static constexpr U32 max_update_count = buckets * L::slots;

  Slots const& slots;
  TileScratch<Key, Value>& scratch;
  ThreadItems<Key, Value>& items;
  UpdateOp const& update_op;
  U32& inserted_count;

  /// L::slots if keys of this bucket may be stored in other buckets.
  KOHASH_FAST_PATH static U32 get_first_trailing_empty_slot(Slots const& tile_slots, U64 bucket) {
    if (!tile_slots.is_open(bucket)) return L::slots;
    U32 end = 0;
    for_each_bit(tile_slots.occupied(bucket), [&](U32 bit) { end = bit / L::bit_stride + 1; });
    return end;
  }

  /// The tile begins at bucket `first`.
  template <class Team>
  KOHASH_FAST_PATH PendingItems run(Team const& team, U64 first, bool was_empty) const {
    U32 const pending_mask = insert_in_home_buckets();
    team.team_barrier();
    for (U32 b = items.rank; b < buckets; b += tile_team_size) merge_duplicates(first + b);
    team.team_barrier();
    U32 const deferred_mask = insert_displaced(was_empty);
    team.team_barrier();
    return {deferred_mask, pending_mask};
  }

  /// Stores the record in the bucket's next empty slot. Returns false if there is none for its key.
  KOHASH_FAST_PATH bool try_append(U64 bucket, Record<Key, Value> const& record,
                                   AccessMode access_mode) const {
    PackedKey<Key> const key(record.key);
    ConstantAccessor<Value> const value{record.value};
    if (slots.collides_with_sentinel(get_empty_sentinel(bucket), key)) return false;
    U32 const slot = fetch_add(scratch.bucket_counters + bucket % buckets, U32{1}) & 0xFFFF;
    if (slot >= L::slots) return false;
    U64 const slot_id = bucket * slots.slot_ids_per_group + slot * L::bit_stride;
    auto const target = slots.get_slot(slot_id);
    if (!target.try_insert(slots.table, KOHASH_SLOT_EMPTY, key, value, access_mode))
      static_cast<void>(
          target.try_insert(slots.table, KOHASH_SLOT_ERASED, key, value, access_mode));
    return true;
  }

  /// Step 1. Returns the mask of items that got neither a slot nor an entry in the queue.
  KOHASH_FAST_PATH U32 insert_in_home_buckets() const {
    U32 pending_mask = 0;
    for (U32 item_index = 0; true; items.load_from(item_index += items.load_count)) {
      KOHASH_UNROLL
      for (U32 j = 0; j < items.load_count; ++j) {
        if (!items.has_item(item_index + j)) return pending_mask;
        auto const record = items.loaded[j];
        U64 const bucket = get_home_bucket(slots.compute_position(record.key));
        if (is_valid_update(slots, record) && try_append(bucket, record, AccessMode::Exclusive))
          ++inserted_count;
        else if (!scratch.try_enqueue(record))
          pending_mask |= 1U << (item_index + j);
      }
      if (!items.has_item(item_index + items.load_count)) return pending_mask;
    }
  }

  /// Step 2.
  KOHASH_FAST_PATH void merge_duplicates(U64 bucket) const {
    Byte const* const line = slots.group_at(bucket * slots.slot_ids_per_group);
    ScalarBucketSnapshot<Key, L> const rotated(line, static_cast<U32>(bucket / 2));
    if (KOHASH_LIKELY(rotated.get_duplicate_mask(get_empty_sentinel(bucket)) == 0)) return;
    ScalarBucketSnapshot<Key, L> const keys(line);
    U32 const duplicate_mask = keys.get_duplicate_mask(get_empty_sentinel(bucket));
    for_each_slot(slots, bucket, duplicate_mask, [&](U64 slot_id) {
      Key const key = slots.key_at(slot_id);
      U64 const first_slot_id =
          bucket * slots.slot_ids_per_group + countr_zero(keys.matches(PackedKey<Key>(key)));
      update_value(slots, {first_slot_id, Status::Existing},
                   StoredValue<Value>{slots.value_at(slot_id)}, update_op, AccessMode::Exclusive);
      slots.erase_slot(key, slots.compute_position(key), slot_id, AccessMode::Exclusive);
    });
    inserted_count -= popcount(duplicate_mask);
  }

  /// Step 3. Returns the mask of this thread's queue entries that remain.
  KOHASH_FAST_PATH U32 insert_displaced(bool was_empty) const {
    U32 deferred_mask = 0;
    U32 const queue_size = scratch.get_queue_size();
    KOHASH_KEEP_ROLLED
    for (U32 item_index = 0; item_index * tile_team_size + items.rank < queue_size; ++item_index) {
      auto const record = scratch.queue[item_index * tile_team_size + items.rank];
      auto const hash = static_cast<U32>(slots.hash(record.key) >> 12);
      U32 const bits = 0x10000U << hash % 16 | 0x10000U << hash / 16 % 16;
      if (!is_valid_update(slots, record) ||
          (fetch_or(scratch.bucket_counters + hash / 256 % buckets, bits) & bits) == bits) {
        deferred_mask |= 1U << item_index;
        continue;
      }
      U64 const hash_position = slots.compute_position(record.key);
      U64 const slot_id = was_empty ? slots.find_in_home_bucket(record.key, hash_position)
                                    : slots.find(record.key, hash_position);
      if (slot_id != invalid_slot_id) {
        update_value(slots, {slot_id, Status::Existing}, ConstantAccessor<Value>{record.value},
                     update_op, AccessMode::DisjointKeys);
        continue;
      }
      U64 bucket = get_home_bucket(hash_position);
      ProbeParameters const& parameters = slots.table.probe_parameters;
      bool is_inserted = false;
      for (U32 step_count = 0; !is_inserted && step_count < parameters.tile_steps; ++step_count) {
        if (slots.is_open(bucket))
          slots.get_slot(bucket * slots.slot_ids_per_group + (L::slots - 1) * L::bit_stride)
              .mark_erased();
        bucket = get_next_bucket(&parameters, hash_position, bucket, step_count);
        is_inserted = try_append(bucket, record, AccessMode::DisjointKeys);
      }
      slots.change_overflow_counts(hash_position, bucket, 1, AccessMode::Concurrent);
      fetch_add(&scratch.totals.full_count, U32{!is_inserted});
      ++inserted_count;
    }
    return deferred_mask;
  }
};

}  // namespace Kohash::Impl

#endif
