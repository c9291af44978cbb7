// Direct addressing: key k has slot k - first_key. The interface is that of CompactSlots.
//
// With an EmptyValue, one compare-and-swap inserts or erases a key. With a bitmap, an insert whose
// value other threads may read holds the slot's lock, writes the value, and then sets the presence
// bit.
#ifndef KOHASH_DIRECTADDRESSING_HPP
#define KOHASH_DIRECTADDRESSING_HPP

#include "Kohash_OpenAddressing.hpp"

namespace Kohash::Impl {

template <class Key, class Value, Scheme presence, bool is_mixed_kernel = false>
class PerfectSlots {
  static constexpr bool has_bitmap = presence == Scheme::Bitmap;

 public:
  using value_type = Value;
  static constexpr Scheme scheme = presence;
  static constexpr bool is_mixed = is_mixed_kernel;
  static constexpr bool loads_value_with_key = !has_bitmap;

  Storage<Value> const& table;

  KOHASH_FAST_PATH U64 compute_position(Key const& key) const {
    return offset_in_range(table, key);
  }

  KOHASH_FAST_PATH void prefetch_slot(U64 offset) const {
    offset = min(offset, table.key_span);
    if constexpr (has_bitmap) prefetch(get_bitmap() + offset / 32);
    if constexpr (has_value<Value>) prefetch(value_at(offset));
  }

  KOHASH_FAST_PATH U64 find(Key const& /*key*/, U64 offset) const {
    if (offset > table.key_span || !is_occupied(offset)) return invalid_slot_id;
    if (offset == invalid_slot_id) __builtin_unreachable();
    return offset;
  }

  KOHASH_FAST_PATH Element<Value> find_value([[maybe_unused]] Key const& key, U64 offset,
                                             Element<Value> const& missing) const {
    if constexpr (has_bitmap) {
      if (find(key, offset) == invalid_slot_id) return missing;
      if constexpr (is_mixed) return read_published<Value>(value_at(offset));
      return read_element<Value>(value_at(offset));
    } else {
      if (KOHASH_UNLIKELY(offset > table.key_span)) return missing;
      auto const stored = load_cached<Word<sizeof(Value)>>(value_at(offset));
      auto const word = select(stored != get_empty_word(), stored, to_word(missing));
      return load_unaligned<Value>(&word);
    }
  }

  template <class Accessor>
  KOHASH_FAST_PATH SlotResult find_or_insert(Key const& /*key*/, U64 offset, Accessor const& value,
                                             AccessMode mode) const {
    if (KOHASH_UNLIKELY(offset > table.key_span)) return {invalid_slot_id, Status::Invalid};
    bool is_inserted = false;
    if constexpr (!has_bitmap) {
      auto expected = load_cached<Word<sizeof(Value)>>(value_at(offset));
      if (expected == get_empty_word()) {
        is_inserted = compare_exchange(value_at(offset), expected, to_word<Value>(value(0)),
                                       mode >= AccessMode::SharedKeys);
        if (is_mixed && !is_inserted) acquire_fence(table.slot_data);  // for later finds
      }
    } else if (has_value<Value> && mode == AccessMode::Concurrent) {
      is_inserted = insert_under_lock(offset, value);
    } else {
      is_inserted = change_bit(get_bitmap(), offset, true, mode != AccessMode::Exclusive);
      if (is_inserted && insert_stores_value<Value>(mode))
        write_value(table, value_at(offset), value, mode);
    }
    return {offset, is_inserted ? Status::Inserted : Status::Existing};
  }

  KOHASH_FAST_PATH bool erase_slot(Key const& /*key*/, U64 /*offset*/, U64 slot_id,
                                   AccessMode mode) const {
    bool const is_contended = mode != AccessMode::Exclusive;
    if constexpr (!has_bitmap) {
      auto expected = load<Word<sizeof(Value)>>(value_at(slot_id));
      while (expected != get_empty_word())
        if (compare_exchange(value_at(slot_id), expected, get_empty_word(), is_contended))
          return true;
      return false;
    } else if constexpr (is_mixed && has_value<Value> && locks_whole_words()) {
      bool is_erased = false;  // inserts update the bitmap's word without an atomic operation
      with_lock(table.get_lock_bits(), slot_id,
                [&] { is_erased = change_bit(get_bitmap(), slot_id, false, false); });
      return is_erased;
    } else {
      return change_bit(get_bitmap(), slot_id, false, is_contended);
    }
  }

  KOHASH_FAST_PATH Byte* value_at(U64 slot_id) const {
    if constexpr (Elements<Value>::is_row) return table.row(slot_id);
    return table.slot_data + slot_id * size_of_value<Value>;
  }
  KOHASH_FAST_PATH Key key_at(U64 slot_id) const {
    U64 const ordinal = table.first_key + slot_id;
    return static_cast<Key>(ordinal);
  }

  KOHASH_FAST_PATH static U64 to_slot_index(U64 slot_id) { return slot_id; }
  KOHASH_FAST_PATH static U64 to_slot_id(U64 slot_index) { return slot_index; }
  KOHASH_FAST_PATH bool is_occupied(U64 slot_id) const {
    if constexpr (has_bitmap)
      return (load_cached<U32>(get_bitmap() + slot_id / 32) >> slot_id % 32 & 1) != 0;
    else
      return load_cached<Word<sizeof(Value)>>(value_at(slot_id)) != get_empty_word();
  }

  /// The last group has memory for 32 values, like the others.
  static constexpr U64 slot_ids_per_group = 32;

  KOHASH_FAST_PATH U32 occupied(U64 group) const {
    if constexpr (has_bitmap) return get_bitmap()[group];
    U32 mask = 0;
    for (U32 i = 0; i < slot_ids_per_group; ++i) mask |= U32{is_occupied(group * 32 + i)} << i;
    return mask;
  }

  static constexpr U32 clear_parts = has_bitmap ? 1 : 8;
  KOHASH_FAST_PATH void clear_groups(StridedRange const groups, [[maybe_unused]] U32 part = 0,
                                     [[maybe_unused]] U32 part_count = 1) const {
    for (U64 group = groups.begin; group < groups.end; group += groups.step()) {
      if constexpr (has_bitmap) {
        get_bitmap()[group] = 0;
      } else {
        Value const empty_value = table.empty_value.get();
        for (U32 i = part; i < slot_ids_per_group; i += part_count)
          ::new (value_at(group * slot_ids_per_group + i)) Value(empty_value);
      }
    }
  }

  KOHASH_FAST_PATH U64 probe_length(U64 /*slot_id*/) const { return 1; }

 private:
  KOHASH_FAST_PATH U32* get_bitmap() const { return reinterpret_cast<U32*>(table.metadata); }
  KOHASH_FAST_PATH auto get_empty_word() const { return to_word(table.empty_value); }

  template <class Accessor>
  KOHASH_FAST_PATH bool insert_under_lock(U64 offset, Accessor const& value) const {
    if (is_occupied(offset)) return false;
    U32* const word = get_bitmap() + offset / 32;
    U32 const bit = U32{1} << offset % 32;
    bool is_inserted = false;
    retry_until([&]() KOHASH_FAST_LAMBDA {
      return try_with_lock(table.get_lock_bits(), offset,
                           [&]() KOHASH_FAST_LAMBDA {
                             U32 const present = load<U32>(word);
                             is_inserted = (present & bit) == 0;
                             if (!is_inserted) return;
                             write_value(table, value_at(offset), value, AccessMode::Concurrent);
                             if (locks_whole_words()) return store_release(word, present | bit);
                             release_fence(word);
                             fetch_or(word, bit);
                           }) ||
             (load<U32>(word) & bit) != 0;
    });
    if (!is_inserted) acquire_fence(word);
    return is_inserted;
  }
};

template <class Key, bool is_mixed = false, class Value, class Functor>
KOHASH_FAST_PATH auto with_perfect_slots(Storage<Value> const& table, Functor const& functor) {
  if constexpr (can_be_sentinel<Key, Value>)
    if (table.scheme == Scheme::Sentinel)
      return functor(PerfectSlots<Key, Value, Scheme::Sentinel, is_mixed>{table});
  return functor(PerfectSlots<Key, Value, Scheme::Bitmap, is_mixed>{table});
}

/// Calls `functor` with the slots of the table's scheme.
template <class Key, class Hasher, bool is_mixed = false, class Value, class Functor>
KOHASH_FAST_PATH auto with_slots(Storage<Value> const& table, Functor const& functor) {
  if constexpr (is_ordinal<Key>)
    if (table.scheme != Scheme::Compact) return with_perfect_slots<Key, is_mixed>(table, functor);
  return functor(CompactSlots<Key, Value, Hasher, is_mixed>(table));
}

}  // namespace Kohash::Impl

#endif
