// The first half of a CPU's update of a compact table: finds or inserts each key of a block.
#ifndef KOHASH_BLOCKINSERT_HPP
#define KOHASH_BLOCKINSERT_HPP

#include "Kohash_BlockProbe.hpp"
#include "Kohash_SlotCache.hpp"

namespace Kohash::Impl {

/// In each function, get_value(j) is the value accessor of key j of the block.
struct BlockInserter {
  U64* slot_ids = nullptr;  ///< invalid_slot_id for an invalid key
  U64 count = 0;            ///< fewer than the block's keys if the table is full
  KeyMask inserted = 0;
  KeyMask invalid = 0;

  KeyMask get_valid_mask() const {
    return count == 0 ? 0 : ~KeyMask{0} >> (block_size - count) & ~invalid;
  }

  /// Searches a block, possibly before earlier blocks are inserted. An insert into a slot that
  /// those take then fails, and probes again.
  template <class Slots, class Key>
  KOHASH_FAST_PATH static void prepare(Slots const& slots, KeyBlock<Key>& block,
                                       U64 const* prefetch_ids) {
    if (!is_ordinal<Key> || slots.table.key_span != ~U64{0})
      block.slow_path_mask |=
          get_zero_mask(block.count, [&](U64 j) { return slots.is_valid(block.key(j)); });
    using Accessor = ConstantAccessor<Element<typename Slots::value_type>>;
    probe_home_buckets<Accessor>(slots, block, prefetch_ids);
    if (!slots.table.should_prefetch) return;
    if constexpr (Slots::has_distant_values)
      for_each_key(block, [&](U64 j) { slots.prefetch_value(block.slot_ids[j]); });
    // The more home buckets are full, the longer the probes from them.
    U64 const steps = 1 + popcount(block.pending_mask) / 10;
    for_each_bit(block.pending_mask,
                 [&](U64 j) { slots.prefetch_overflow(block.hash_positions[j], steps); });
  }

  /// Finds or inserts the keys of a block on which `prepare` was called.
  template <class Slots, class Key, class GetValue>
  __attribute__((noinline)) void insert(Slots const slots, KeyBlock<Key>& block,
                                        GetValue const get_value, AccessMode mode) {
    KeyMask const needs_probe = block.pending_mask;
    // If some keys are stored, most of those that overflow are too, one step from their home.
    if (needs_probe != 0 && block.found != 0) probe_one_step(slots, block);
    KeyMask remaining = block.all() & ~block.found;
    start(block.slot_ids, block.count, remaining);
    for (; remaining != 0; remaining &= remaining - 1) {
      remaining = mode == AccessMode::Exclusive
                      ? insert_into_empty(slots, block, get_value, remaining, needs_probe,
                                          AccessMode::Exclusive)
                      : insert_into_empty(slots, block, get_value, remaining, needs_probe, mode);
      if (remaining == 0) return;
      U64 const j = countr_zero(remaining);
      if (!record(remaining, slots.probe_and_insert(block.key(j), block.hash_positions[j],
                                                    get_value(j), mode)))
        return;
    }
  }

  /// Finds the keys in `cache`, and takes its misses one at a time. `id_buffer` gets the slot ids.
  template <class Slots, class Keys, class GetValue>
  KOHASH_FAST_PATH void insert(Slots const& slots, SlotCache& cache, Keys const& keys,
                               Positions positions, IndexRange range, U64* id_buffer,
                               GetValue const& get_value, AccessMode mode) {
    KeyMask remaining = cache.find(slots, keys, positions, range, id_buffer);
    start(id_buffer, range.count, remaining);
    for (; remaining != 0; remaining &= remaining - 1) {
      U64 const j = countr_zero(remaining);
      auto const key = keys[positions[range.first + j]];
      if (!record(remaining,
                  slots.find_or_insert(key, slots.compute_position(key), get_value(j), mode)))
        return;
      if (slot_ids[j] != invalid_slot_id) cache.add(slots.get_key_hash(key), slot_ids[j]);
    }
  }

 private:
  /// The `remaining` keys count as inserted until `record` says otherwise.
  KOHASH_FAST_PATH void start(U64* id_buffer, U64 key_count, KeyMask remaining) {
    slot_ids = id_buffer;
    count = key_count;
    inserted = remaining;
    invalid = 0;
  }

  /// Records the result of the first of the `remaining` keys. False if the table is full.
  KOHASH_FAST_PATH bool record(KeyMask remaining, SlotResult result) {
    U64 const j = countr_zero(remaining);
    if (result.status == Status::Full) {
      count = j;
      inserted &= ~remaining;
      return false;
    }
    slot_ids[j] = result.slot_id;
    inserted ^= KeyMask{result.status != Status::Inserted} << j;
    invalid |= KeyMask{result.status == Status::Invalid} << j;
    return true;
  }

  /// Inserts the `remaining` keys up to the first that needs a probe, and returns the others. With
  /// no call in it, this loop keeps its state in registers.
  template <class Slots, class Key, class GetValue>
  KOHASH_FAST_PATH KeyMask insert_into_empty(Slots const slots, KeyBlock<Key> const& block,
                                             GetValue const& get_value, KeyMask remaining,
                                             KeyMask needs_probe, AccessMode mode) {
    KeyMask const first_probe = remaining & needs_probe & (KeyMask{0} - (remaining & needs_probe));
    KeyMask run = remaining & (first_probe - 1);
    remaining ^= run;
    for (; run != 0; run &= run - 1) {
      U64 const j = countr_zero(run);
      U64 const slot_id = block.slot_ids[j];
      U32 const empty_sentinel = block.empty_sentinels[j];
      if (mode == AccessMode::Exclusive &&
          KOHASH_UNLIKELY(!slots.is_empty(slot_id, empty_sentinel)))
        break;
      if (KOHASH_UNLIKELY(!slots.get_slot(slot_id, empty_sentinel)
                               .try_insert(slots.table, KOHASH_SLOT_EMPTY,
                                           PackedKey<Key>(block.key(j)), get_value(j), mode)))
        break;
    }
    return remaining | run;
  }
};

}  // namespace Kohash::Impl

#endif
