// One update of one key, on slots of any scheme. Refs and bulk calls both end here.
#ifndef KOHASH_KEYOPERATIONS_HPP
#define KOHASH_KEYOPERATIONS_HPP

#include "Kohash_DirectAddressing.hpp"

namespace Kohash::Impl {

// An UpdateOp says what happens to the value of an existing key. Any other type is a reduction.
struct InsertIfAbsent {};
struct InsertOrAssign {};
/// The UpdateOp of a GPU's tiled erase.
struct Erase {};

template <class UpdateOp>
inline constexpr bool is_reduction =
    !std::is_same_v<UpdateOp, InsertIfAbsent> && !std::is_same_v<UpdateOp, InsertOrAssign> &&
    !std::is_same_v<UpdateOp, Erase>;

/// The cheapest mode for a bulk update in which every thread applies UpdateOp.
template <class Value, class UpdateOp>
KOHASH_FAST_PATH constexpr AccessMode relax_access_mode(AccessMode mode) {
  // An inserter writes a wide value without its lock, so it must end before an assignment begins.
  bool const needs_order =
      is_reduction<UpdateOp> || (std::is_same_v<UpdateOp, InsertOrAssign> && !fits_word<Value>);
  return needs_order ? mode : min(mode, AccessMode::SharedKeys);
}

/// The mode for a caller that ignores which thread inserted the key. A table with an EmptyValue
/// then stores a value without an atomic operation.
template <class Slots, class UpdateOp>
KOHASH_FAST_PATH constexpr AccessMode ignore_status(AccessMode mode) {
  return Slots::scheme == Scheme::Sentinel && !is_reduction<UpdateOp> ? AccessMode::Exclusive
                                                                      : mode;
}

/// The step after find_or_insert. False if the result would have been the EmptyValue.
template <class Slots, class Accessor, class UpdateOp>
KOHASH_FAST_PATH bool update_value(Slots const& slots, SlotResult result, Accessor const& value,
                                   [[maybe_unused]] UpdateOp const& update_op, AccessMode mode) {
  using Value = typename Slots::value_type;
  auto const& table = slots.table;
  bool const is_new = result.status == Status::Inserted;
  if (is_new && insert_stores_value<Value>(mode)) return true;
  Byte* const stored = slots.value_at(result.slot_id);
  bool const is_shared = mode >= AccessMode::SharedKeys;
  if (mode == AccessMode::Concurrent) order_dependent_accesses(stored);

  if constexpr (std::is_same_v<UpdateOp, InsertOrAssign> && needs_value_lock<Value>) {
    auto const write = [&]() KOHASH_FAST_LAMBDA { write_value(table, stored, value, mode); };
    U64 const slot_index = slots.to_slot_index(result.slot_id);
    if (!is_shared)
      write();
    else if (Slots::is_mixed || locks_whole_words())
      with_lock(table.get_lock_bits(), slot_index, write);
    else  // the lock holder assigns this key too, so this value counts as overwritten
      try_with_lock(table.get_lock_bits(), slot_index, write);
  } else if (is_new || std::is_same_v<UpdateOp, InsertOrAssign>) {
    if constexpr (!has_side_effect<Accessor>) write_value(table, stored, value, mode);
  } else if constexpr (is_reduction<UpdateOp>) {
    return is_shared ? combine_concurrently(table, stored, slots.to_slot_index(result.slot_id),
                                            value, update_op)
                     : combine_exclusively(table, stored, value, update_op, mode);
  }
  return true;
}

template <class Slots>
KOHASH_FAST_PATH void count_if_inserted(Slots const& slots, Status status, U64 hash_position) {
  if (Slots::scheme == Scheme::Compact && status == Status::Inserted)
    count_inserted(*slots.table.header, 1, hash_position);
}

/// Inserts a key, or applies `update_op` to its value. The caller counts an inserted key.
template <class Slots, class Key, class Accessor, class UpdateOp>
KOHASH_FAST_PATH SlotResult update(Slots const& slots, Key const& key, U64 hash_position,
                                   Accessor const& value, UpdateOp const& update_op,
                                   AccessMode mode) {
  constexpr bool assigns = std::is_same_v<UpdateOp, InsertOrAssign>;
  SlotResult result{invalid_slot_id, Status::Existing};
  if (KOHASH_UNLIKELY(is_empty_value(slots.table, value))) {
    // The EmptyValue is a valid argument as long as it is not stored.
    if constexpr (!assigns) result.slot_id = slots.find(key, hash_position);
    if (result.slot_id == invalid_slot_id) return {invalid_slot_id, Status::Invalid};
  } else if (Slots::scheme == Scheme::Sentinel && assigns && mode < AccessMode::SharedKeys) {
    if (KOHASH_UNLIKELY(hash_position > slots.table.key_span))
      return {invalid_slot_id, Status::Invalid};
    result.slot_id = hash_position;
  } else {
    result = slots.find_or_insert(key, hash_position, value, mode);
    if (KOHASH_UNLIKELY(result.status >= Status::Full)) return result;
  }
  if (KOHASH_LIKELY(update_value(slots, result, value, update_op, mode))) return result;
  return {invalid_slot_id, Status::Invalid};
}

template <class Slots, class Key>
KOHASH_FAST_PATH bool erase(Slots const& slots, Key const& key, U64 hash_position,
                            AccessMode mode) {
  U64 const slot_id = slots.find(key, hash_position);
  return slot_id != invalid_slot_id && slots.erase_slot(key, hash_position, slot_id, mode);
}

}  // namespace Kohash::Impl

#endif
