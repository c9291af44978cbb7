// The number of slots of an UnorderedMap, which its capacity() returns.
//
// Kokkos::UnorderedMap has 7/6 indices for each requested key. A fast table has up to 1.9 slots, at
// no more than 1.5 times the memory. But a request such as 2 * capacity() already contains that
// factor, which must not compound, so it gets only the 7/6.
#ifndef KOHASH_UNORDEREDMAPSIZING_HPP
#define KOHASH_UNORDEREDMAPSIZING_HPP

#include "../storage/Kohash_SizePolicy.hpp"

namespace Kohash::Impl {

class UnorderedMapSizing {
 public:
  /// entry_bytes is the size of the user's key and value; `traits` describes the underlying table.
  /// Each slot has external_bytes more outside it.
  constexpr UnorderedMapSizing(SlotTraits const& traits, U64 entry_bytes, U64 external_bytes)
      : traits_(traits), entry_bytes_(entry_bytes), external_bytes_(external_bytes) {}

  U64 count_slots_for_hint(U64 key_count) const {
    return count_slots(key_count, get_sparse_slot_count(key_count));
  }

  /// For rehash(requested_count) of a table with slot_count slots and `size` keys.
  U64 count_slots_for_rehash(U64 requested_count, U64 slot_count, U64 size) const {
    bool const may_be_multiple = slot_count > count_slots_for_hint(0) &&
                                 requested_count >= slot_count &&
                                 requested_count <= max_growth_factor * slot_count;
    if (!may_be_multiple) return count_slots_for_hint(max(requested_count, size));
    return count_slots(requested_count, max(requested_count * 7 / 6, get_sparse_slot_count(size)));
  }

  /// The capacity for which a table with the default load gets slot_count slots.
  static U64 to_table_capacity(U64 slot_count) {
    return static_cast<U64>((double(slot_count) - 0.5) * default_load);
  }

  /// The size above which an insert may fail.
  U64 get_max_size(U64 slot_count) const {
    return slot_count - max(slot_count / 32, get_spare_slot_count());
  }

 private:
  /// A request above this multiple of capacity() is taken for a number of keys.
  static constexpr U64 max_growth_factor = 16;
  static constexpr U64 min_slot_count = 128;

  /// A key cannot be stored in a bucket whose sentinel it contains.
  U64 get_spare_slot_count() const { return traits_.key_word_count * traits_.bucket_slots; }

  U64 get_sparse_slot_count(U64 key_count) const {
    // Both kinds of table have a bit for each index. Kokkos's has two 4-byte links as well.
    double const kokkos_bytes = 7.0 / 6 * (double(entry_bytes_) + 8.125);
    double const slot_bytes = double(traits_.bucket_bytes + 4) / double(traits_.bucket_slots) +
                              double(external_bytes_) + 0.125;
    return static_cast<U64>(double(key_count) *
                            min(1 / default_load, 1.48 * kokkos_bytes / slot_bytes));
  }

  /// Close to preferred_count, and enough for key_count keys.
  U64 count_slots(U64 key_count, U64 preferred_count) const {
    constexpr U64 max_slot_count = ~U32{0};  // an index has 32 bits
    U64 const required_count = key_count + key_count / 16 + 3 * get_spare_slot_count();
    U64 const slot_count = max(required_count, min(preferred_count, max_slot_count));
    U64 const bucket_count = max(slot_count, min_slot_count) / traits_.bucket_slots;
    // With at most 7 significant bits, this is a whole number of tiles, so it is not rounded up.
    U32 const shift = bit_width(bucket_count >> 7);
    return (bucket_count >> shift << shift) * traits_.bucket_slots;
  }

  SlotTraits traits_;
  U64 entry_bytes_;
  U64 external_bytes_;
};

}  // namespace Kohash::Impl

#endif
