// The search for a block of keys. One loop reads their home buckets, and others, which vectorize,
// evaluate the comparisons. No store into the table comes between the reads, because a CPU may
// stall every load behind a store whose address is unknown. The few keys that stay pending then
// probe together, a step at a time.
#ifndef KOHASH_BLOCKPROBE_HPP
#define KOHASH_BLOCKPROBE_HPP

#include "Kohash_KeyBlock.hpp"

namespace Kohash::Impl {

/// countr_zero in a form that vectorizes: the exponent of that bit as a float.
KOHASH_FAST_PATH U32 countr_zero_in_lane(U32 mask) {
  auto const bit = static_cast<float>(static_cast<std::int32_t>(mask & (U32{0} - mask)));
  return (load_unaligned<U32>(&bit) >> 23) - 127;
}

/// Sets `found`, `pending_mask` and `slot_ids`. For inserts, `Accessor` is not void, and an absent
/// key gets the lowest slot of its home bucket that was empty or pending.
template <class Accessor, class Slots, class Key>
__attribute__((noinline)) void probe_home_buckets(Slots const slots, KeyBlock<Key>& block,
                                                  U64 const* prefetch_ids) {
  using Snapshot = typename Slots::Snapshot;
  constexpr bool for_inserts = !std::is_void_v<Accessor>;
  constexpr U32 last_slot = Slots::L::last_slot;
  alignas(cache_line_bytes) U32 key_bits[block_size];
  alignas(cache_line_bytes) U32 sentinel_bits[block_size];
  U64 const count = block.count;
  for_each_padded(round_up(count, strip_size), [&](U64 j) KOHASH_FAST_LAMBDA {
    if (prefetch_ids != nullptr) slots.prefetch_bucket(prefetch_ids[j]);
    Byte const* const bucket = slots.group_at(block.slot_ids[j]);
    Snapshot const snapshot(bucket);
    key_bits[j] = snapshot.compare(PackedKey<Key>(block.key(j)));
    if constexpr (for_inserts)
      sentinel_bits[j] =
          snapshot.compare_sentinel(block.empty_sentinels[j]) |
          (Slots::template get_short_reservations<Accessor>(snapshot, block.empty_sentinels[j]) &
           ~last_slot);
    else
      sentinel_bits[j] = slots.load_last_slot_word(bucket);
  });
  KeyMask const unmatched = get_zero_mask(
      count, [&](U64 j) KOHASH_FAST_LAMBDA { return Snapshot::extract_match_mask(key_bits[j]); });
  KeyMask const open = get_zero_mask(count, [&](U64 j) KOHASH_FAST_LAMBDA {
    return for_inserts ? ~sentinel_bits[j] & last_slot
                       : sentinel_bits[j] ^ block.empty_sentinels[j];
  });
  block.found = block.all() & ~unmatched & ~block.slow_path_mask;
  block.pending_mask = block.all() & ~block.found & (~open | block.slow_path_mask);
  block.displaced_mask = 0;
  block.steps = 0;
  if (!for_inserts && block.found == 0) return;
  for_each_lane(count, [&](U64 j) KOHASH_FAST_LAMBDA {
    U32 const matches = Snapshot::extract_match_mask(key_bits[j]);
    U32 const empty_mask =
        for_inserts && matches == 0 ? Snapshot::extract_sentinel_mask(sentinel_bits[j]) : 0;
    block.slot_ids[j] += countr_zero_in_lane(matches | empty_mask | last_slot);
  });
}

/// Drops the pending keys whose home bucket has a zero overflow count.
template <class Slots, class Key>
KOHASH_FAST_PATH void resolve_by_counts(Slots const& slots, KeyBlock<Key>& block) {
  block.pending_mask = filter_keys(block.pending_mask, [&](U64 j) {
    return slots.is_overflowed(get_home_bucket(block.hash_positions[j]), block.hash_positions[j]);
  });
}

/// The next bucket of a pending key.
template <class Slots, class Key>
KOHASH_FAST_PATH U64 get_pending_bucket(ProbeParameters const& probe_parameters,
                                        KeyBlock<Key> const& block, U64 j) {
  return get_next_bucket(&probe_parameters, block.hash_positions[j],
                         block.slot_ids[j] / Slots::slot_ids_per_group, block.steps);
}

template <class Slots, class Key>
KOHASH_FAST_PATH void prefetch_next_step(Slots const& slots, KeyBlock<Key> const& block) {
  for_each_bit(block.pending_mask, [&](U64 j) KOHASH_FAST_LAMBDA {
    U64 const bucket = get_pending_bucket<Slots>(slots.table.probe_parameters, block, j);
    slots.prefetch_bucket(bucket * Slots::slot_ids_per_group);
    slots.prefetch_counts(bucket);
  });
}

/// Looks for each pending key in its next bucket.
template <class Slots, class Key>
__attribute__((noinline)) void probe_one_step(Slots const slots, KeyBlock<Key>& block) {
  ProbeParameters const probe_parameters = slots.table.probe_parameters;
  KeyMask found = 0;
  KeyMask const overflowed = filter_keys(block.pending_mask, [&](U64 j) KOHASH_FAST_LAMBDA {
    U64 const bucket = get_pending_bucket<Slots>(probe_parameters, block, j);
    PackedKey<Key> const key(block.key(j));
    U32 matches = slots.read(bucket).matches(key);
    if (KOHASH_UNLIKELY(slots.collides_with_sentinel(get_empty_sentinel(bucket), key))) matches = 0;
    block.slot_ids[j] =
        bucket * Slots::slot_ids_per_group + countr_zero(matches | Slots::L::last_slot);
    found |= KeyMask{matches != 0} << j;
    return slots.is_overflowed(bucket, block.hash_positions[j]);
  });
  block.found |= found;
  block.displaced_mask |= found;
  block.pending_mask = ++block.steps < probe_parameters.last_step ? overflowed & ~found : 0;
}

}  // namespace Kohash::Impl

#endif
