// A CPU thread's cache from keys to their slots, for a long batch on a small table. It finds most
// keys by one scalar comparison. No key moves while an update runs.
#ifndef KOHASH_SLOTCACHE_HPP
#define KOHASH_SLOTCACHE_HPP

#include <algorithm>

#include "Kohash_KeyBlock.hpp"

namespace Kohash::Impl {

class SlotCache {
 public:
  /// Whether the table's slot ids fit an entry.
  static bool supports(TableLayout const& table) {
    return table.probe_parameters.buckets * 16 <= U64{1} << 16;
  }

  /// Writes the cached slot of each key of `range`, and returns the keys that it does not hold.
  template <class Slots, class Keys>
  __attribute__((noinline)) KeyMask find(Slots const& caller_slots, Keys const keys,
                                         Positions positions, IndexRange range,
                                         U64* __restrict slot_ids) const {
    if (!has_entries_) return ~KeyMask{0} >> (block_size - range.count);
    auto const table = caller_slots.table;  // no store can alias a copy, so it stays in registers
    Slots const slots(table);
    if (positions.order == nullptr)
      keys.prefetch_items(positions[range.first] + input_prefetch_distance, block_size);
    KeyMask miss_mask = 0;
    for_each_item(positions, range, [&](U64 j, U64 i) KOHASH_FAST_LAMBDA {
      auto const key = keys[i];
      slot_ids[j] = slot_ids_[get_entry_index(slots.get_key_hash(key))];
      miss_mask |= KeyMask{!slots.holds(slot_ids[j], key)} << j;
    });
    return miss_mask;
  }

  void add(U64 hash, U64 slot_id) {
    // Every entry points to a stored key, because a key could match a free slot.
    if (!has_entries_) std::fill_n(slot_ids_, count, static_cast<std::uint16_t>(slot_id));
    has_entries_ = true;
    slot_ids_[get_entry_index(hash)] = static_cast<std::uint16_t>(slot_id);
  }

 private:
  static constexpr U32 bits = 14;
  static constexpr U64 count = U64{1} << bits;

  /// One multiplication is enough, because keys that share an entry only take longer.
  static U64 get_entry_index(U64 hash) { return hash * KOHASH_GOLDEN >> (64 - bits); }

  bool has_entries_ = false;
  std::uint16_t slot_ids_[count];
};

}  // namespace Kohash::Impl

#endif
