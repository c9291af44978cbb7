// One operation on one key, in a table of any scheme. Bulk kernels and users' kernels both end
// here, and count the keys that they insert or erase.

KOHASH_FAST_PATH bool T_is_occupied(T_table const* t, ulong slot_id) {
  if (t->scheme != KOHASH_COMPACT) return T_is_occupied_perfect(t, slot_id);
  return !kohash_is_sentinel(*(__global uint*)T_get_key_address(t, slot_id),
                             kohash_get_empty_sentinel(slot_id / 16));
}

KOHASH_FAST_PATH T_key T_get_stored_key(T_table const* t, ulong slot_id) {
#if T_IS_ORDINAL
  if (t->scheme != KOHASH_COMPACT) return (T_key)(t->first_key + slot_id);
#endif
  uint words[T_KEY_WORD_COUNT];
  for (uint i = 0; i < T_KEY_WORD_COUNT; ++i) {
    kohash_address const address = T_get_key_address(t, slot_id) + 4 * i;
    words[i] = T_IS_MIXED && i >= T_HEAD_WORD_COUNT ? (uint)kohash_load_coherent(address, 4)
                                                    : *(__global uint*)address;
  }
  return T_unpack_key(words);
}

KOHASH_FAST_PATH ulong T_find_slot_id(T_table const* t, T_packed const* key, ulong hash_position) {
  if (t->scheme == KOHASH_COMPACT) return T_find_compact(t, key, hash_position);
  return hash_position <= t->key_span && T_is_occupied_perfect(t, hash_position)
             ? hash_position
             : KOHASH_INVALID_SLOT_ID;
}

KOHASH_FAST_PATH kohash_insert_result T_find_or_insert_slot(T_table const* t, T_packed const* key,
                                                            ulong hash_position, T_source value,
                                                            int access_mode) {
  if (t->scheme == KOHASH_COMPACT)
    return T_find_or_insert_compact(t, key, hash_position, value, access_mode);
  kohash_insert_result result = {hash_position, KOHASH_INVALID};
  if (KOHASH_UNLIKELY(hash_position > t->key_span)) return result;
  result.status =
      T_insert_perfect(t, hash_position, value, access_mode) ? KOHASH_INSERTED : KOHASH_EXISTING;
  return result;
}

// T_find_or_insert_slot, for a `value` that may be the EmptyValue. That is a valid argument as long
// as it is not stored.
KOHASH_FAST_PATH kohash_insert_result T_find_or_insert_checked(T_table const* t,
                                                               T_packed const* key,
                                                               ulong hash_position, T_source value,
                                                               int update_op, int access_mode) {
  if (!KOHASH_UNLIKELY(T_is_empty_value(t, T_GET_ELEMENT(value, 0))))
    return T_find_or_insert_slot(t, key, hash_position, value, access_mode);
  ulong const slot_id = update_op == KOHASH_INSERT_OR_ASSIGN
                            ? KOHASH_INVALID_SLOT_ID
                            : T_find_slot_id(t, key, hash_position);
  kohash_insert_result const result = {
      slot_id, slot_id == KOHASH_INVALID_SLOT_ID ? KOHASH_INVALID : KOHASH_EXISTING};
  return result;
}

// The step after T_find_or_insert_slot. False if the result would have been the EmptyValue.
KOHASH_FAST_PATH bool T_update_value(T_table const* t, kohash_insert_result result, T_source value,
                                     int update_op, int access_mode) {
  bool const is_new = result.status == KOHASH_INSERTED;
  if (is_new ? T_insert_stores_value(access_mode) : update_op == KOHASH_INSERT_IF_ABSENT)
    return true;
  kohash_address const address = T_get_value_address(t, result.slot_id);
  bool const is_shared = access_mode == KOHASH_CONCURRENT;
  if (KOHASH_ON_CPU && is_shared) kohash_fence();  // after the load that found the key
  if (update_op == KOHASH_ACCUMULATE && !is_new)
    return is_shared ? T_accumulate_concurrent(t, result.slot_id, value)
                     : T_accumulate_exclusive(t, address, value, false);
  if (is_shared && !T_IS_NARROW)
    T_assign_under_lock(t, result.slot_id, value);
  else
    T_write_value(t, address, value);
  return true;
}

// Inserts a key, or applies `update_op` to its value. An accumulate, or an assignment of a wide
// value, cannot have the access mode KOHASH_SHARED_KEYS.
KOHASH_FAST_PATH kohash_insert_result T_update(T_table const* t, T_packed const* key,
                                               T_source value, int update_op, int access_mode) {
  kohash_insert_result result =
      T_find_or_insert_checked(t, key, T_compute_position(t, key), value, update_op, access_mode);
  if (result.status < KOHASH_FULL && !T_update_value(t, result, value, update_op, access_mode))
    result.status = KOHASH_INVALID;
  return result;
}

// Returns whether this call removed the key.
KOHASH_FAST_PATH bool T_erase_key(T_table const* t, T_packed const* key, bool is_contended) {
  ulong const hash_position = T_compute_position(t, key);
  ulong const slot_id = T_find_slot_id(t, key, hash_position);
  if (slot_id == KOHASH_INVALID_SLOT_ID) return false;
  // This work item's updates of the value must end before another reuses the slot.
  if (T_IS_MIXED && t->element_count != 0 && t->scheme != KOHASH_SENTINEL)
    T_acquire_value(t, T_get_value_address(t, slot_id));
  return t->scheme == KOHASH_COMPACT
             ? T_erase_slot_compact(t, key, hash_position, slot_id, is_contended)
             : T_erase_slot_perfect(t, slot_id, is_contended);
}
