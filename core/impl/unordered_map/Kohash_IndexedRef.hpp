// A Map's or a Set's ref, specialized for look-ups by a 32-bit index in a compact table.
//
// A program calls find_slot, valid_at and value_at in turn. The first tells the compiler what the
// second returns, so that the three cost about what one find of a value does.
#ifndef KOHASH_INDEXEDREF_HPP
#define KOHASH_INDEXEDREF_HPP

#include "../../Kohash_Map.hpp"

namespace Kohash::Impl {

inline constexpr U32 invalid_index = ~U32{0};

template <class Key, class Value>
class IndexedRef : public std::conditional_t<has_value<Value>, MapRef<Key, Value>, SetRef<Key>> {
  using Base = std::conditional_t<has_value<Value>, MapRef<Key, Value>, SetRef<Key>>;
  using Slots = CompactSlots<Key, Value, Hash<Key>, true>;

 public:
  IndexedRef() = default;
  /// `ref` is of a compact table with fewer than 2^32 slots.
  explicit IndexedRef(Base const& ref) : Base(ref) {}

  KOHASH_FAST_PATH U32 find_slot(Key const& key) const {
    Slots const all(this->table());
    U64 const slot_id = all.find(key, all.compute_position(key));
    if (slot_id == invalid_slot_id) return invalid_index;
    auto const index = static_cast<U32>(Slots::to_slot_index(slot_id));
#if !KOHASH_CHECKS_RACES && defined(__OPTIMIZE__)
    if (!valid_at(index)) __builtin_unreachable();
#endif
    return index;
  }

  KOHASH_FAST_PATH bool valid_at(U32 index) const {
    if (index >= static_cast<U32>(this->table().slots)) return false;
    Slots const all(this->table());
    U64 const slot_id = Slots::to_slot_id(index);
    if constexpr (KOHASH_CHECKS_RACES) return all.is_occupied(slot_id);
    // Unlike is_occupied, this has a plain load, which the compiler may omit.
    return !is_sentinel(load_aligned(all.key_address(slot_id)),
                        get_empty_sentinel(slot_id / Slots::slot_ids_per_group));
  }

  KOHASH_FAST_PATH Value& value_at(U32 index) const {
    KOHASH_ASSERT(index < this->slots());
    // This takes half the instructions of a conversion to a slot id.
    using L = BucketLayout<Key, Value>;
    constexpr U64 bucket_gap_bytes = L::bucket_bytes - L::slots * L::value_stride;
    Byte* const value = this->table().slot_data + L::first_value + U64{index} * L::value_stride +
                        index / L::slots * bucket_gap_bytes;
    if constexpr (!Slots::loads_value_with_key) acquire_value<Value>(value);
    return *reinterpret_cast<Value*>(value);
  }

 private:
  KOHASH_FAST_PATH static U32 load_aligned(Byte const* address) {
    return KOHASH_ON_DEVICE ? load_cached<U32>(address) : load_unaligned<U32>(address);
  }
};

}  // namespace Kohash::Impl

#endif
