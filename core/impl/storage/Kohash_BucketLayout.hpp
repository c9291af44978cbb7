// The offsets of keys and values in a bucket of a compact table. The same on every device.
//
//   interleaved   | k v | k v | k v | k v |    64 bytes, if the slot size divides 64
//   split         | k k k k k | v v v v v |    64 bytes, if that wastes at most 4
//   wide          | k k k k | v v v v |        4 slots of any size
//
// So a look-up of a small key and value touches one cache line.
#ifndef KOHASH_BUCKETLAYOUT_HPP
#define KOHASH_BUCKETLAYOUT_HPP

#include "../platform/Kohash_Atomics.hpp"
#include "Kohash_KeyCodec.hpp"

namespace Kohash::Impl {

/// The value of a table that has none.
struct NoValue {};

template <class Value>
inline constexpr std::size_t size_of_value = std::is_same_v<Value, NoValue> ? 0 : sizeof(Value);

template <class Key, class Value>
struct BucketLayout {
  static constexpr U32 key_word_count = PackedKey<Key>::word_count;
  static constexpr U32 key_bytes = 4 * key_word_count;
  static constexpr U32 value_bytes = round_up(size_of_value<Value>, 4);
  static constexpr U32 value_alignment = max(alignof(Value), fits_word<Value> * sizeof(Value));
  static constexpr U32 slot_bytes = key_bytes + value_bytes;
  static constexpr U32 slots_in_line = cache_line_bytes / slot_bytes;

  static constexpr bool interleaved =
      slot_bytes <= 16 && cache_line_bytes % slot_bytes == 0 && key_bytes % value_alignment == 0;
  static constexpr bool one_line =
      interleaved || (slots_in_line >= 3 && slots_in_line * slot_bytes >= cache_line_bytes - 4 &&
                      round_up(U64{slots_in_line} * key_bytes, value_alignment) +
                              U64{slots_in_line} * value_bytes <=
                          cache_line_bytes);

  static constexpr U32 slots = one_line ? slots_in_line : 4;
  static constexpr U32 key_stride = interleaved ? slot_bytes : key_bytes;
  static constexpr U32 value_stride = interleaved ? slot_bytes : value_bytes;
  static constexpr U32 first_value =
      interleaved ? key_bytes : round_up(U64{slots} * key_bytes, value_alignment);
  static constexpr U32 bucket_bytes =
      one_line ? cache_line_bytes : first_value + slots * value_bytes;

  /// Whether keys are aligned for 8-byte atomic operations.
  static constexpr bool paired = key_stride % 8 == 0;
  /// The start of a key, which one atomic operation reads or writes. It holds the slot's state.
  using KeyHead = Word<(paired && key_word_count >= 2) ? 8 : 4>;
  static constexpr U32 head_word_count = sizeof(KeyHead) / 4;
  /// Whether a key has more words than its head.
  static constexpr bool has_key_tail = key_word_count > head_word_count;

  /// In a mask of a bucket's slots, slot j is bit j * bit_stride: the index of its first word.
  static constexpr U32 bit_stride = one_line ? key_stride / 4 : 1;
  static constexpr U32 last_slot = U32{1} << (slots - 1) * bit_stride;
  static constexpr U32 all_slots = ((U32{1} << slots * bit_stride) - 1) / ((1U << bit_stride) - 1);
};

}  // namespace Kohash::Impl

#endif
