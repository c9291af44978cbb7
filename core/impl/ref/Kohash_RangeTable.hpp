// The ranges of an Index, as kernels read them: consecutive keys that have consecutive ids.
//
// The main range is stored inline. Every other range is split into segments at multiples of
// max_segment_length, and each segment is an entry of a linear probing table, hashed by its aligned
// block of keys. Only a bulk insert writes the table, so a look-up needs no atomic operation.
//
// Keys are converted to U64, and all arithmetic on them is modulo 2^64.
#ifndef KOHASH_RANGETABLE_HPP
#define KOHASH_RANGETABLE_HPP

#include "../storage/Kohash_Storage.hpp"

namespace Kohash::Impl {

template <class Key>
inline constexpr bool supports_ranges = std::is_integral_v<Key> &&
                                        (sizeof(Key) == 4 || sizeof(Key) == 8);

inline constexpr U64 max_segment_length = 64;

struct IdRange {
  U64 first_key = 0;
  U64 first_id = 0;
  U64 length = 0;

  KOHASH_FAST_PATH bool overlaps(IdRange const& other) const {
    return other.first_key - first_key < length || first_key - other.first_key < other.length;
  }

  KOHASH_FAST_PATH U64 count_segments() const {
    return length == 0 ? 0 : ceil_div(first_key % max_segment_length + length, max_segment_length);
  }
  KOHASH_FAST_PATH IdRange get_segment(U64 index) const {
    U64 const end = (index + 1) * max_segment_length - first_key % max_segment_length;
    U64 const begin = index == 0 ? 0 : end - max_segment_length;
    return {first_key + begin, first_id + begin, min(end, length) - begin};
  }
};

/// All zero if it is empty.
struct alignas(16) SegmentSlot {
  U64 first_key;
  U64 id_and_length;  ///< 256 * first_id + length

  KOHASH_FAST_PATH IdRange decode() const {
    return {first_key, id_and_length / 256, id_and_length % 256};
  }
};

struct RangeTable {
  IdRange main_range;
  U64 slot_count = 0;  ///< 0, or more than the number of segments
  SegmentSlot* slots = nullptr;

  KOHASH_FAST_PATH bool is_empty() const { return main_range.length == 0 && slot_count == 0; }

  /// Sets `id` and returns true if a range contains `key`.
  template <class Id>
  KOHASH_FAST_PATH bool find(U64 key, Id& id) const {
    if (U64 const offset = key - main_range.first_key; offset < main_range.length) {
      id = static_cast<Id>(main_range.first_id + offset);
      return true;
    }
    if (slot_count == 0) return false;
    for (U64 index = compute_home_index(key);; index = get_next_index(index)) {
      IdRange const segment = slots[index].decode();
      if (U64 const offset = key - segment.first_key; KOHASH_LIKELY(offset < segment.length)) {
        id = static_cast<Id>(segment.first_id + offset);
        return true;
      }
      if (segment.length == 0) return false;
    }
  }

  /// Threads may insert concurrently. Returns false, and inserts nothing, if is_conflict(first_id,
  /// length) is true for a segment on the probe path. That segment's first_key may be unwritten.
  template <class IsConflict>
  KOHASH_FAST_PATH bool insert(IdRange const& segment, IsConflict const& is_conflict) const {
    for (U64 index = compute_home_index(segment.first_key);; index = get_next_index(index)) {
      U64 expected = 0;
      if (compare_exchange(&slots[index].id_and_length, expected,
                           256 * segment.first_id + segment.length)) {
        slots[index].first_key = segment.first_key;
        return true;
      }
      if (is_conflict(expected / 256, expected % 256)) return false;
    }
  }

  /// Enumerates all ranges: the slots, of which an empty one has length 0, then the main range.
  KOHASH_FAST_PATH IdRange get_segment(U64 index) const {
    return index < slot_count ? slots[index].decode() : main_range.get_segment(index - slot_count);
  }

  KOHASH_FAST_PATH U64 compute_home_index(U64 key) const {
    return multiply_high(scatter_hash(key / max_segment_length, KOHASH_GOLDEN), slot_count);
  }
  KOHASH_FAST_PATH U64 get_next_index(U64 index) const {
    return index + 1 < slot_count ? index + 1 : 0;
  }
};

}  // namespace Kohash::Impl

#endif
