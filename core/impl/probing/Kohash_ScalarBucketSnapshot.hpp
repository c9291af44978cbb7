// Reads a bucket without vector instructions: on a GPU, or under the thread sanitizer.
#ifndef KOHASH_SCALARBUCKETSNAPSHOT_HPP
#define KOHASH_SCALARBUCKETSNAPSHOT_HPP

#include "../../Kohash_Hash.hpp"
#include "../platform/Kohash_Simd.hpp"
#include "../storage/Kohash_BucketLayout.hpp"

namespace Kohash::Impl {

template <class Key, class L>
class ScalarBucketSnapshot {
 public:
  /// Whether the values are loaded with the keys.
  static constexpr bool has_values = KOHASH_ON_DEVICE && L::interleaved;

  KOHASH_FAST_PATH explicit ScalarBucketSnapshot(Byte const* bucket)
      : ScalarBucketSnapshot(bucket, 0) {}

  /// May stop reading once it has seen the key; then only the lowest match means anything. Each 16
  /// bytes cost a GPU a load, and most keys are in the first half.
  KOHASH_FAST_PATH ScalarBucketSnapshot(Byte const* bucket,
                                        [[maybe_unused]] PackedKey<Key> const& key,
                                        [[maybe_unused]] bool collides, bool is_coherent)
      : vectors_{} {
    constexpr U32 half = KOHASH_ON_DEVICE && L::interleaved ? 2 : vector_count;
    read(bucket, 0, half, is_coherent);
    if constexpr (half < vector_count)
      if (collides || (matches(key) & ((1U << 4 * half) - 1)) == 0)
        read(bucket, half, vector_count, is_coherent);
  }

  /// Reads the slots in another order for each `rotation`, so that threads that read adjacent
  /// buckets of scratch memory use different banks.
  KOHASH_FAST_PATH ScalarBucketSnapshot(Byte const* bucket, [[maybe_unused]] U32 rotation) {
#if KOHASH_ON_DEVICE
    for (U32 i = 0; i < vector_count; ++i) {
      vectors_[i] = reinterpret_cast<Vector128 const*>(
          bucket)[L::interleaved ? (i + rotation) % vector_count : i];
      // Changes nothing. Unless the values seem to be needed, nvcc loads each key by itself.
      if constexpr (L::key_stride == 8 && L::key_word_count == 1)
        vectors_[i][0] |=
            vectors_[i][1] & vectors_[i][3] & reinterpret_cast<std::uintptr_t>(bucket) % 4;
    }
#else
    read(bucket, 0, vector_count, false);
#endif
  }

  /// The unrotated index of a bit in a rotated snapshot's masks.
  KOHASH_FAST_PATH static U32 undo_rotation(U32 bit, U32 rotation) {
    return KOHASH_ON_DEVICE && L::interleaved ? (bit + 4 * rotation) % (4 * vector_count) : bit;
  }

  /// The value in the lowest slot of a mask.
  KOHASH_FAST_PATH U64 get_value_word(U32 mask) const {
    U64 word = 0;
    for (U32 slot = L::slots; slot-- > 0;)
      if ((mask >> slot * L::bit_stride & 1) != 0)
        word = get_word(slot, L::key_word_count) |
               (L::value_bytes == 8 ? U64{get_word(slot, L::key_word_count + 1)} << 32 : 0);
    return word;
  }

  KOHASH_FAST_PATH U32 matches(PackedKey<Key> const& key) const {
    U32 mask = 0;
    for (U32 slot = 0; slot < L::slots; ++slot) {
      U32 difference = 0;
      for (U32 i = 0; i < L::key_word_count; ++i) difference |= get_word(slot, i) ^ key.word(i);
      mask |= U32{difference == 0} << slot * L::bit_stride;
    }
    return mask;
  }

  KOHASH_FAST_PATH U32 get_sentinel_mask(U32 empty_sentinel) const {
    U32 mask = 0;
    for (U32 slot = 0; slot < L::slots; ++slot)
      for (U32 i = 0; i < L::key_word_count; ++i)
        mask |= U32{get_word(slot, i) == empty_sentinel} << slot * L::bit_stride;
    return mask;
  }

  KOHASH_FAST_PATH U32 get_state_mask(U32 first_word) const {
    U32 mask = 0;
    for (U32 slot = 0; slot < L::slots; ++slot)
      mask |= U32{get_word(slot, 0) == first_word} << slot * L::bit_stride;
    return mask;
  }

  /// The slots whose key an earlier slot holds too.
  KOHASH_FAST_PATH U32 get_duplicate_mask(U32 empty_sentinel) const {
    U32 mask = 0;
    for (U32 slot = 1; slot < L::slots; ++slot) {
      bool is_duplicate = false;
      for (U32 earlier = 0; earlier < slot; ++earlier) {
        bool is_equal = true;
        for (U32 i = 0; i < L::key_word_count; ++i)
          is_equal &= get_word(slot, i) == get_word(earlier, i);
        is_duplicate |= is_equal;
      }
      mask |= U32{is_duplicate && !is_sentinel(get_word(slot, 0), empty_sentinel)}
              << slot * L::bit_stride;
    }
    return mask;
  }

  KOHASH_FAST_PATH U32 get_last_slot_word() const { return get_word(L::slots - 1, 0); }

 private:
  static constexpr U32 vector_count = (L::slots * L::key_stride + 15) / 16;

  KOHASH_FAST_PATH void read(Byte const* bucket, U32 first_vector, U32 end_vector,
                             [[maybe_unused]] bool is_coherent) {
#if KOHASH_ON_DEVICE
    auto const* const source = reinterpret_cast<Vector128 const*>(bucket);
    if (is_coherent)
      for (U32 i = first_vector; i < end_vector; ++i) vectors_[i] = load_coherent(source + i);
    else
      for (U32 i = first_vector; i < end_vector; ++i) vectors_[i] = source[i];
#else
    // Loads only the keys, since other threads may be writing the values.
    for (U32 i = 4 * first_vector; i < 4 * end_vector; ++i) {
      U32 const word_index = 4 * i % L::key_stride / 4;
      Byte const* const address = bucket + std::size_t{4} * i;
      if (word_index >= L::key_word_count || 4 * i >= L::slots * L::key_stride) {
        vectors_[i / 4][i % 4] = 0;
      } else if (word_index == 0 && L::head_word_count == 2) {
        U64 const head = load<U64>(address);
        vectors_[i / 4][i % 4] = U32(head);
        ++i;
        vectors_[i / 4][i % 4] = U32(head >> 32);
      } else {
        vectors_[i / 4][i % 4] = load<U32>(address);
      }
    }
#endif
  }

  KOHASH_FAST_PATH static U32 get_first_word(U32 slot) { return slot * L::key_stride / 4; }
  KOHASH_FAST_PATH U32 get_word(U32 slot, U32 i) const {
    return vectors_[(get_first_word(slot) + i) / 4][(get_first_word(slot) + i) % 4];
  }

  Vector128 vectors_[vector_count];
};

}  // namespace Kohash::Impl

#endif
