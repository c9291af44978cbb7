// A CPU works on a compact table a block of keys at a time, in short loops that have no branch.
#ifndef KOHASH_KEYBLOCK_HPP
#define KOHASH_KEYBLOCK_HPP

#include "../batch/Kohash_BatchViews.hpp"
#include "../probing/Kohash_OpenAddressing.hpp"

namespace Kohash::Impl {

inline constexpr U64 block_size = 64;
/// A short block repeats its last key up to a multiple of this, so that loops have a fixed length.
inline constexpr U64 strip_size = 16;

/// The number of items by which prefetches of the batch run ahead.
inline constexpr U64 input_prefetch_distance = 4 * block_size;

/// Bit j is for key j of a block.
using KeyMask = U64;

template <class Key>
struct alignas(cache_line_bytes) KeyBlock {
  U64 hash_positions[block_size];
  /// At first each key's home bucket, and in the end the slot of each key that was found. Always
  /// safe to read.
  U64 slot_ids[block_size];
  U32 empty_sentinels[block_size];  ///< of each home bucket
  BytesOf<Key> key_bytes[block_size];
  U64 first;  ///< the position of key 0
  U64 count;
  KeyMask slow_path_mask;  ///< collides with its home bucket's sentinel, or is invalid
  KeyMask found;
  KeyMask pending_mask;    ///< neither found nor known to be absent
  KeyMask displaced_mask;  ///< found outside the home bucket
  U64 steps;               ///< how far the pending keys have probed

  Key const& key(U64 j) const { return *reinterpret_cast<Key const*>(key_bytes + j); }
  KeyMask all() const { return ~KeyMask{0} >> (block_size - count); }
};

/// Calls functor(j) for the keys of a block, and for its padding.
template <class Functor>
KOHASH_FAST_PATH void for_each_lane(U64 count, Functor const& functor) {
  U64 strip = 0;
  do {
    KOHASH_VECTORIZE
    for (U64 j = 0; j < strip_size; ++j) functor(strip + j);
  } while ((strip += strip_size) < count);
}

/// for_each_lane, for work that does not vectorize.
template <class Functor>
KOHASH_FAST_PATH void for_each_padded(U64 count, Functor const& functor) {
  U64 j = 0;
  do {
    functor(j), functor(j + 1), functor(j + 2), functor(j + 3);
  } while ((j += 4) < count);
}

template <class Key, class Functor>
KOHASH_FAST_PATH void for_each_key(KeyBlock<Key> const& block, Functor const& functor) {
  KOHASH_UNROLL
  for (U64 j = 0, count = block.count; j < count; ++j) functor(j);
}

/// The keys for which lane(j) is 0. It may include padding.
template <class GetLane>
KOHASH_FAST_PATH KeyMask get_zero_mask(U64 count, GetLane const& lane) {
  KeyMask mask = 0;
  U64 strip = 0;
  do {
    alignas(cache_line_bytes) U32 lanes[strip_size];
    KOHASH_VECTORIZE
    for (U64 j = 0; j < strip_size; ++j) lanes[j] = lane(strip + j);
#ifdef KOHASH_VECTORS
    mask |= KeyMask{CacheLineVector::of(lanes).equal(U32{0})} << strip;
#else
    for (U64 j = 0; j < strip_size; ++j) mask |= KeyMask{lanes[j] == 0} << (strip + j);
#endif
  } while ((strip += strip_size) < count);
  return mask;
}

/// The keys of a mask for which predicate(j).
template <class Predicate>
KOHASH_FAST_PATH KeyMask filter_keys(KeyMask keys, Predicate const& predicate) {
  KeyMask kept = 0;
  for_each_bit(keys, [&](U64 j) KOHASH_FAST_LAMBDA { kept |= KeyMask{predicate(j)} << j; });
  return kept;
}

/// Call for each j in order. Prefetches the rows of the keys in `key_mask` about 4 KiB before they
/// are needed.
template <class Slots>
KOHASH_FAST_PATH void prefetch_rows(Slots const& slots, U64 const* slot_ids, KeyMask key_mask,
                                    U64 j) {
  U64 const bytes = min<U64>(slots.table.width * sizeof(Element<typename Slots::value_type>), 2048);
  U64 const distance = bytes <= 128 ? 32 : bytes <= 512 ? 8 : 3;
  for (U64 next = j == 0 ? 0 : j + distance; next <= j + distance && next < block_size; ++next)
    if ((key_mask >> next & 1) != 0) prefetch_range(slots.value_at(slot_ids[next]), 0, bytes, true);
}

}  // namespace Kohash::Impl

#endif
