// Reads a bucket with a CPU's vector instructions.
#ifndef KOHASH_VECTORBUCKETSNAPSHOT_HPP
#define KOHASH_VECTORBUCKETSNAPSHOT_HPP

#include "../platform/Kohash_Simd.hpp"
#include "../storage/Kohash_BucketLayout.hpp"

namespace Kohash::Impl {

#ifdef KOHASH_VECTORS

/// A key's words from `first` on, and zeros after its last.
template <class Key>
KOHASH_FAST_PATH Vector128 get_key_vector(PackedKey<Key> const& key, U32 first) {
  typedef U64 Pairs __attribute__((vector_size(16)));  // NOLINT(modernize-use-using)
  // One load across two stores of the key would stall.
  if (first % 4 != 0)
    return Vector128(
        Pairs{optimization_barrier(key.pair(first)), optimization_barrier(key.pair(first + 2))});
  return Vector128(
      Pairs{key.pair(first), PackedKey<Key>::word_count > 2 ? key.pair(first + 2) : 0});
}

/// A bucket that is one cache line.
template <class Key, class L>
class LineBucketSnapshot {
 public:
  static constexpr bool has_values = false;

  KOHASH_FAST_PATH explicit LineBucketSnapshot(Byte const* bucket) : line_(bucket) {}
  KOHASH_FAST_PATH LineBucketSnapshot(Byte const* bucket, PackedKey<Key> const& /*key*/,
                                      bool /*collides*/, bool /*is_coherent*/)
      : line_(bucket) {}

  KOHASH_FAST_PATH U32 matches(PackedKey<Key> const& key) const {
    return extract_match_mask(compare(key));
  }
  KOHASH_FAST_PATH U32 get_sentinel_mask(U32 empty_sentinel) const {
    return extract_sentinel_mask(compare_sentinel(empty_sentinel));
  }

  KOHASH_FAST_PATH U32 get_state_mask(U32 first_word) const {
    return line_.equal(first_word) & L::all_slots;
  }

  KOHASH_FAST_PATH U32 compare(PackedKey<Key> const& key) const {
    if constexpr (!is_broadcastable) {
      U32 mask = L::all_slots;
      KOHASH_UNROLL
      for (U32 i = 0; i < L::key_word_count; ++i) mask &= line_.equal(key.word(i)) >> i;
      return mask;
    } else if constexpr (L::key_word_count == 1) {
      return line_.equal(key.word(0));
    } else if constexpr (L::key_word_count == 2) {
      return line_.equal(key.pair(0));
    } else {
      return line_.equal(get_key_vector(key, 0));
    }
  }
  KOHASH_FAST_PATH static U32 extract_match_mask(U32 compared) {
    U32 mask = compared & L::all_slots;
    KOHASH_UNROLL
    for (U32 i = 1; i < (is_broadcastable ? L::key_word_count : 1); ++i) mask &= compared >> i;
    return mask;
  }

  KOHASH_FAST_PATH U32 compare_sentinel(U32 empty_sentinel) const {
    return line_.equal(empty_sentinel);
  }
  KOHASH_FAST_PATH static U32 extract_sentinel_mask(U32 compared) {
    U32 mask = 0;
    KOHASH_UNROLL
    for (U32 i = 0; i < L::key_word_count; ++i) mask |= compared >> i;
    return mask & L::all_slots;
  }

  KOHASH_FAST_PATH U32 get_last_slot_word() const {
    return line_.lane((L::slots - 1) * L::bit_stride);
  }

 private:
  /// Whether the key can be repeated along the line, so that one comparison serves.
  static constexpr bool is_broadcastable = 16 % L::key_stride == 0;
  CacheLineVector line_;
};

/// A bucket of four slots of any size. Each key is read as vectors, of which the last may overlap
/// the one before it or, for a short key, whatever follows.
template <class Key, class L>
class WideBucketSnapshot {
 public:
  static constexpr bool has_values = false;

  KOHASH_FAST_PATH explicit WideBucketSnapshot(Byte const* bucket) {
    // NOLINTNEXTLINE(modernize-use-using)
    typedef U32 UnalignedVector __attribute__((vector_size(16), may_alias, aligned(4)));
    KOHASH_UNROLL
    for (U32 slot = 0; slot < L::slots; ++slot) {
      KOHASH_UNROLL
      for (U32 q = 0; q < vector_count; ++q)
        keys_[slot][q] = *reinterpret_cast<UnalignedVector const volatile*>(
            bucket + slot * L::key_stride + 4 * get_first_word(q));
    }
  }
  KOHASH_FAST_PATH WideBucketSnapshot(Byte const* bucket, PackedKey<Key> const& /*key*/,
                                      bool /*collides*/, bool /*is_coherent*/)
      : WideBucketSnapshot(bucket) {}

  KOHASH_FAST_PATH U32 matches(PackedKey<Key> const& key) const {
    U32 const equal = select_lanes([&](Vector128 const* stored) KOHASH_FAST_LAMBDA {
      auto all = stored[0] == get_key_vector(key, 0);
      KOHASH_UNROLL
      for (U32 q = 1; q < vector_count; ++q)
        all &= stored[q] == get_key_vector(key, get_first_word(q));
      return Vector128(all);
    });
    return L::all_slots & ~reduce_to_slots(~equal);
  }

  KOHASH_FAST_PATH U32 get_sentinel_mask(U32 empty_sentinel) const {
    return reduce_to_slots(select_lanes([&](Vector128 const* stored) KOHASH_FAST_LAMBDA {
      auto any = stored[0] == empty_sentinel;
      KOHASH_UNROLL
      for (U32 q = 1; q < vector_count; ++q) any |= stored[q] == empty_sentinel;
      return Vector128(any);
    }));
  }

  KOHASH_FAST_PATH U32 get_state_mask(U32 first_word) const {
    U32 mask = 0;
    KOHASH_UNROLL
    for (U32 slot = 0; slot < L::slots; ++slot)
      mask |= U32{keys_[slot][0][0] == first_word} << slot;
    return mask;
  }

  KOHASH_FAST_PATH U32 get_last_slot_word() const { return keys_[L::slots - 1][0][0]; }

 private:
  static constexpr U32 vector_count = ceil_div(L::key_word_count, 4);
  KOHASH_FAST_PATH static U32 get_first_word(U32 q) {
    return q == 0 ? 0 : min(4 * q, L::key_word_count - 4);
  }

  /// Four bits for each slot.
  template <class Test>
  KOHASH_FAST_PATH U32 select_lanes(Test const& test) const {
    return get_true_lanes(test(keys_[0]), test(keys_[1]), test(keys_[2]), test(keys_[3]));
  }
  KOHASH_FAST_PATH static U32 reduce_to_slots(U32 lanes) {
    if (L::key_word_count > 1) lanes |= lanes >> 1;
    if (L::key_word_count > 2) lanes |= lanes >> (L::key_word_count == 3 ? 1 : 2);
    return (lanes & 0x1111) * 0x1248 >> 12 & L::all_slots;  // gathers every fourth bit
  }

  Vector128 keys_[L::slots][vector_count];
};

#endif

}  // namespace Kohash::Impl

#endif
