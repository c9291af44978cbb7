// Insert and erase of one key in a perfect table, as in the core's Kohash_DirectAddressing.hpp. A
// key's slot id is its offset in the KeyRange.

KOHASH_FAST_PATH ulong T_get_empty_value_word(T_table const* t) {
  return T_to_bits(t->empty_value).word;
}

KOHASH_FAST_PATH bool T_is_occupied_perfect(T_table const* t, ulong slot_id) {
  if (t->scheme == KOHASH_BITMAP)
    return (((__global uint*)t->metadata)[slot_id / 32] >> slot_id % 32 & 1) != 0;
  return kohash_load(T_get_value_address(t, slot_id), T_ELEMENT_SIZE) != T_get_empty_value_word(t);
}

// Writes the value under the slot's lock, and then sets the presence bit.
KOHASH_FAST_PATH bool T_insert_under_lock(T_table const* t, ulong slot_id, T_source value) {
  if (T_is_occupied_perfect(t, slot_id)) return false;
  kohash_address const word = t->metadata + slot_id / 32 * 4;
  uint const bit = 1U << slot_id % 32;
  bool is_inserted = false;
  KOHASH_RETRY_UNTIL(is_done) {
    bool const is_locked = kohash_try_lock(T_get_lock_bits(t), slot_id);
    bool const is_present = (kohash_load_coherent(word, 4) & bit) != 0;
    is_inserted = is_locked && !is_present;
    if (is_inserted) {
      T_release_value(t, T_get_value_address(t, slot_id), value);
      kohash_await_result(word, atomic_or((volatile __global uint*)word, bit));
    }
    if (is_locked) kohash_unlock(T_get_lock_bits(t), slot_id);
    is_done = is_locked || is_present;
  }
  return is_inserted;
}

// False if the key is present.
KOHASH_FAST_PATH bool T_insert_perfect(T_table const* t, ulong slot_id, T_source value,
                                       int access_mode) {
  kohash_address const address = T_get_value_address(t, slot_id);
  if (t->scheme == KOHASH_SENTINEL) {
    ulong expected = kohash_load(address, T_ELEMENT_SIZE);
    return expected == T_get_empty_value_word(t) &&
           kohash_compare_exchange(address, &expected, T_to_bits(T_GET_ELEMENT(value, 0)).word,
                                   T_ELEMENT_SIZE, access_mode >= KOHASH_SHARED_KEYS);
  }
  if ((T_HAS_VALUES || T_HAS_ROWS) && access_mode == KOHASH_CONCURRENT)
    return T_insert_under_lock(t, slot_id, value);
  if (!kohash_change_bit(t->metadata, slot_id, true, access_mode != KOHASH_EXCLUSIVE)) return false;
  if (T_insert_stores_value(access_mode)) T_write_value(t, address, value);
  return true;
}

// False if another erase came first.
KOHASH_FAST_PATH bool T_erase_slot_perfect(T_table const* t, ulong slot_id, bool is_contended) {
  if (t->scheme == KOHASH_BITMAP)
    return kohash_change_bit(t->metadata, slot_id, false, is_contended);
  kohash_address const address = T_get_value_address(t, slot_id);
  ulong expected = kohash_load(address, T_ELEMENT_SIZE);
  while (expected != T_get_empty_value_word(t))
    if (kohash_compare_exchange(address, &expected, T_get_empty_value_word(t), T_ELEMENT_SIZE,
                                is_contended))
      return true;
  return false;
}
