// The state changes of one slot of a compact table, as in the core's Kohash_SlotProtocol.hpp.
//
//   empty or erased --compare-and-swap--> reserved --publish--> key --erase--> erased
//
// The state is in the head of the key: its first 4 or 8 bytes. The rest of the key is its tail.

#define T_HEAD_SIZE (4 * T_HEAD_WORD_COUNT)
#define T_HAS_KEY_TAIL (T_KEY_WORD_COUNT > T_HEAD_WORD_COUNT)
// Whether one compare-and-swap stores a key together with its value.
#define T_IS_SLOT_ATOMIC (T_HAS_VALUES && T_INTERLEAVED && T_KEY_STRIDE == 8)

KOHASH_FAST_PATH ulong T_get_head(T_packed const* key) {
  return T_HEAD_WORD_COUNT == 2 ? T_get_word_pair(key, 0) : key->words[0];
}

// The head of a slot that holds no key.
KOHASH_FAST_PATH ulong T_make_head(ulong slot_id, uint state) {
  uint const empty_sentinel = kohash_get_empty_sentinel(slot_id / 16);
  return upsample(T_HEAD_WORD_COUNT == 2 ? empty_sentinel : 0U, empty_sentinel + state);
}

KOHASH_FAST_PATH bool T_try_swap_head(T_table const* t, ulong slot_id, ulong expected,
                                      ulong desired, bool is_contended) {
  kohash_address const address = T_get_key_address(t, slot_id);
  if (!is_contended && kohash_load(address, T_HEAD_SIZE) != expected) return false;
  return kohash_compare_exchange(address, &expected, desired, T_HEAD_SIZE, is_contended);
}

KOHASH_FAST_PATH void T_release_head(T_table const* t, ulong slot_id, ulong head) {
  kohash_await_result(t->buffer,
                      kohash_store_coherent(T_get_key_address(t, slot_id), head, T_HEAD_SIZE));
}

// Stores the tail of `key`, or sentinels if that is null. Returns a result for kohash_await_result.
KOHASH_FAST_PATH uint T_store_tail(T_table const* t, ulong slot_id, T_packed const* key,
                                   bool is_coherent) {
  uint result = 0;
  KOHASH_UNROLL
  for (uint i = T_HEAD_WORD_COUNT; i < T_KEY_WORD_COUNT; ++i) {
    kohash_address const address = T_get_key_address(t, slot_id) + 4 * i;
    uint const word = key != 0 ? key->words[i] : kohash_get_empty_sentinel(slot_id / 16);
    if (is_coherent)
      result ^= kohash_store_coherent(address, word, 4);
    else
      kohash_store(address, word, 4);
  }
  return result;
}

KOHASH_FAST_PATH bool T_try_reserve(T_table const* t, ulong slot_id, uint state) {
  return T_try_swap_head(t, slot_id, T_make_head(slot_id, state),
                         T_make_head(slot_id, KOHASH_SLOT_RESERVED), true);
}

// Completes an insert into a slot that this work item has reserved.
KOHASH_FAST_PATH void T_publish(T_table const* t, ulong slot_id, T_packed const* key,
                                T_source value) {
  kohash_fence();
  uint const result = T_store_tail(t, slot_id, key, true);
  T_release_value(t, T_get_value_address(t, slot_id), value);
  if (T_HAS_KEY_TAIL) kohash_await_result(t->buffer, result);
  T_release_head(t, slot_id, T_get_head(key));
}

// Stores a key and its value, unless the slot is no longer in the free `state`.
KOHASH_FAST_PATH bool T_try_insert(T_table const* t, ulong slot_id, uint state, T_packed const* key,
                                   T_source value, int access_mode) {
  ulong const free_head = T_make_head(slot_id, state);
  bool const is_contended = access_mode != KOHASH_EXCLUSIVE;
#if T_IS_SLOT_ATOMIC
  if (is_contended) {
    // The value is all ones after a clear. An erased key leaves its own, which the first attempt
    // loads.
    ulong expected = upsample(~0U, (uint)free_head);
    ulong const desired = upsample(T_to_bits(value).words[0], key->words[0]);
    while (!kohash_compare_exchange(T_get_key_address(t, slot_id), &expected, desired, 8, true))
      if ((uint)expected != free_head) return false;
    return true;
  }
#endif
  if (access_mode == KOHASH_CONCURRENT && (T_HAS_VALUES || T_HAS_ROWS || T_HAS_KEY_TAIL)) {
    if (!T_try_reserve(t, slot_id, state)) return false;
    T_publish(t, slot_id, key, value);
    return true;
  }
  // No work item reads the value. Until the tail is written, its sentinels mark the slot as
  // pending.
  if (!T_try_swap_head(t, slot_id, free_head, T_get_head(key), is_contended)) return false;
  T_store_tail(t, slot_id, key, is_contended);
  if (T_insert_stores_value(access_mode)) T_write_value(t, T_get_value_address(t, slot_id), value);
  return true;
}

// Replaces the head of `key` by `state`, and resets the tail. False if another erase came first.
KOHASH_FAST_PATH bool T_try_remove(T_table const* t, ulong slot_id, T_packed const* key, uint state,
                                   bool is_contended) {
  if (!T_try_swap_head(t, slot_id, T_get_head(key), T_make_head(slot_id, state), is_contended))
    return false;
  T_store_tail(t, slot_id, 0, false);
  return true;
}

// In a mixed kernel, a slot may be erased and reused between the loads of a key with a tail. Each
// such erase increments a version, which some adjacent buckets share.
KOHASH_FAST_PATH kohash_address T_get_version_address(T_table const* t, ulong slot_id) {
  return t->slot_data + KOHASH_FIELD(ulong, t->buffer, VERSIONS_OFFSET) +
         slot_id / 16 / KOHASH_BUCKETS_PER_VERSION * 4;
}

// The caller excludes other erases of the slot's key.
KOHASH_FAST_PATH void T_remove_versioned(T_table const* t, ulong slot_id) {
  T_release_head(t, slot_id, T_make_head(slot_id, KOHASH_SLOT_RESERVED));
  kohash_await_result(t->buffer,
                      atomic_inc((volatile __global uint*)T_get_version_address(t, slot_id)));
  kohash_await_result(t->buffer, T_store_tail(t, slot_id, 0, true));
  T_release_head(t, slot_id, T_make_head(slot_id, KOHASH_SLOT_ERASED));
}

// Whether the slot holds `key`, read as in a sequence lock. Each load is ordered by the branch on
// the one before.
KOHASH_FAST_PATH bool T_holds_versioned(T_table const* t, ulong slot_id, T_packed const* key) {
  kohash_address const address = T_get_key_address(t, slot_id);
  ulong version = kohash_load_coherent(T_get_version_address(t, slot_id), 4);
  while (true) {
    kohash_await_result(t->buffer, (uint)version);
    if (kohash_load_coherent(address, T_HEAD_SIZE) != T_get_head(key)) return false;
    uint difference = 0;
    KOHASH_UNROLL
    for (uint i = T_HEAD_WORD_COUNT; i < T_KEY_WORD_COUNT; ++i)
      difference |= (uint)kohash_load_coherent(address + 4 * i, 4) ^ key->words[i];
    if (difference != 0) return false;
    ulong const first_version = version;
    version = kohash_load_coherent(T_get_version_address(t, slot_id), 4);
    if (version == first_version) return true;
  }
}

// Whether a slot that matched `key` in a snapshot did not consist of the words of two other keys.
KOHASH_FAST_PATH bool T_is_true_match(T_table const* t, ulong slot_id, T_packed const* key) {
  return !(T_IS_MIXED && T_HAS_KEY_TAIL) ||
         kohash_load_coherent(T_get_version_address(t, slot_id), 4) == 0 ||
         T_holds_versioned(t, slot_id, key);
}
