// Find, insert and erase of one key in a compact table. The rules are those of the core's
// Kohash_OpenAddressing.hpp, which says why concurrent inserts of a key agree on one slot.
//
// A GPU's snapshot of a bucket comes from its cache. If that is stale, it shows too many free
// slots, and the compare-and-swap fails. A snapshot is coherent under a lock, after a wait, and
// after a second failure.

// Searches from `bucket`, which is `steps` steps into the key's probe sequence.
KOHASH_FAST_PATH ulong T_probe_from(T_table const* t, T_packed const* key, ulong hash_position,
                                    ulong bucket, ulong steps, bool is_coherent) {
  while (true) {
    T_snapshot const snapshot = T_read_bucket(t, bucket, key, is_coherent);
    ulong const slot_id = T_get_matching_slot(snapshot, bucket, key);
    if (slot_id != KOHASH_INVALID_SLOT_ID) {
      if (T_is_true_match(t, slot_id, key)) return slot_id;
      is_coherent = true;
    } else if (steps < t->probe_parameters.last_step &&
               T_must_continue_probe(t, snapshot, bucket, hash_position, is_coherent)) {
      bucket = T_get_next_bucket(t, hash_position, bucket, steps++);
    } else {
      return KOHASH_INVALID_SLOT_ID;
    }
  }
}

// Searches the buckets after the home bucket.
KOHASH_FAST_PATH ulong T_continue_probe(T_table const* t, T_packed const* key, ulong hash_position,
                                        bool is_coherent) {
  ulong const next = T_get_next_bucket(t, hash_position, kohash_get_home_bucket(hash_position), 0);
  return T_probe_from(t, key, hash_position, next, 1, is_coherent);
}

KOHASH_FAST_PATH ulong T_find_compact(T_table const* t, T_packed const* key, ulong hash_position) {
  return T_probe_from(t, key, hash_position, kohash_get_home_bucket(hash_position), 0, false);
}

// Adds `change` to the count of each bucket of a probe sequence before `last_bucket`. A slow path
// opens the table itself, so that a CPU can keep the caller's copy in registers.
KOHASH_SLOW_PATH void T_change_overflow_counts(kohash_address buffer, ulong hash_position,
                                               ulong last_bucket, int change, bool is_contended) {
  T_table const t = T_open_table(buffer, KOHASH_COMPACT);
  for (ulong bucket = kohash_get_home_bucket(hash_position), steps = 0; bucket != last_bucket;
       ++steps) {
    kohash_address const address = T_get_overflow_count_address(&t, bucket, hash_position);
    ulong count = kohash_load(address, 1);
    while (count != KOHASH_SATURATED_COUNT &&
           !kohash_compare_exchange(address, &count, (uchar)(count + change), 1, is_contended)) {
    }
    bucket = T_get_next_bucket(&t, hash_position, bucket, steps);
  }
}

// Whether to refuse a key that overflows the bucket `steps` steps into its probe. A long probe
// checks the size, so that an overfull table refuses keys before it gets slow.
KOHASH_FAST_PATH bool T_is_over_capacity(T_table const* t, ulong steps) {
  bool const is_last_bucket = steps >= t->probe_parameters.last_step;
  bool const is_flagged = KOHASH_FIELD(uint, t->buffer, IS_OVER_CAPACITY) != 0;
  if (is_flagged && !T_IS_MIXED) return true;  // in a mixed kernel, an erase may have outdated it
  if (!is_flagged && !is_last_bucket && (steps < KOHASH_MIN_CHECKED_STEPS || popcount(steps) != 1))
    return false;
  bool const is_over =
      is_last_bucket || kohash_get_size(t->buffer) > KOHASH_FIELD(ulong, t->buffer, CAPACITY);
  if (is_over != is_flagged) KOHASH_FIELD(volatile uint, t->buffer, IS_OVER_CAPACITY) = is_over;
  return is_over;
}

// From the default hash, so that a poor user's hash does not serialize different keys.
KOHASH_FAST_PATH ulong T_get_lock_index(T_table const* t, T_packed const* key) {
  return kohash_multiply_high(kohash_scramble(T_fold_key(key)),
                              KOHASH_FIELD(ulong, t->buffer, SLOTS));
}

// The state of one insert, which its attempts share.
typedef struct {
  ulong hash_position;
  ulong bucket;
  ulong steps;
  bool is_coherent;
  bool is_locked;
  bool has_failed;  // a compare-and-swap in this bucket
  kohash_insert_result result;
} T_probe;

// Inserts into the slot of `probe->result`, and counts the buckets that the key overflowed.
KOHASH_FAST_PATH bool T_try_insert_counted(T_table const* t, T_probe const* probe, uint state,
                                           T_packed const* key, T_source value, int access_mode) {
  ulong const slot_id = probe->result.slot_id;
  // In a mixed kernel the counts come before the key, so that whoever sees the key can find it.
  bool const counts_first = T_IS_MIXED && probe->steps != 0;
  if (!(counts_first ? T_try_reserve(t, slot_id, state)
                     : T_try_insert(t, slot_id, state, key, value, access_mode)))
    return false;
  if (probe->steps != 0)
    T_change_overflow_counts(t->buffer, probe->hash_position, probe->bucket, 1,
                             access_mode != KOHASH_EXCLUSIVE);
  if (counts_first) T_publish(t, slot_id, key, value);
  return true;
}

// Probes until the key is found, inserted or refused. Returns false if it would have to wait.
KOHASH_FAST_PATH bool T_attempt_insert(T_table const* t, T_probe* probe, T_packed const* key,
                                       T_source value, int access_mode) {
  kohash_insert_result* const result = &probe->result;
  while (true) {
    ulong const bucket = probe->bucket;
    bool const is_home = probe->steps == 0;
    T_snapshot const snapshot = T_read_bucket(t, bucket, key, KOHASH_ON_CPU || probe->is_coherent);
    result->slot_id = T_get_matching_slot(snapshot, bucket, key);
    result->status = KOHASH_EXISTING;
    if (result->slot_id != KOHASH_INVALID_SLOT_ID) {
      if (T_is_true_match(t, result->slot_id, key)) return true;
      probe->is_coherent = true;
      continue;
    }
    // A lock holder's key can be pending only in its home bucket, where inserts may take no lock.
    bool const has_pending = snapshot.sentinel_mask != (snapshot.empty_mask | snapshot.erased_mask);
    if (has_pending && (is_home || !T_IS_MIXED)) return false;
    // An erase may have freed a slot that comes before the key's.
    if (is_home &&
        T_must_continue_probe(t, snapshot, bucket, probe->hash_position, probe->is_coherent)) {
      result->slot_id = T_continue_probe(t, key, probe->hash_position, probe->is_coherent);
      if (result->slot_id != KOHASH_INVALID_SLOT_ID) return true;
    }
    bool const collides = T_collides_with_sentinel(kohash_get_empty_sentinel(bucket), key);
    uint const state = snapshot.empty_mask != 0 ? KOHASH_SLOT_EMPTY : KOHASH_SLOT_ERASED;
    uint const free_mask =
        snapshot.empty_mask != 0 || collides ? snapshot.empty_mask : snapshot.erased_mask;
    if (T_IS_MIXED && !probe->is_locked && (collides || !snapshot.is_open)) {
      probe->is_locked = kohash_try_lock(T_get_lock_bits(t), T_get_lock_index(t, key));
      if (!probe->is_locked) return false;
      probe->is_coherent = true;
    } else if (free_mask != 0) {
      result->slot_id = bucket * 16 + kohash_countr_zero(free_mask);
      result->status = KOHASH_INSERTED;
      if (collides)  // closes the bucket, so that the key may overflow it
        T_try_swap_head(t, result->slot_id, T_make_head(result->slot_id, KOHASH_SLOT_EMPTY),
                        T_make_head(result->slot_id, KOHASH_SLOT_ERASED), true);
      else if (T_try_insert_counted(t, probe, state, key, value, access_mode))
        return true;
      probe->is_coherent |= probe->has_failed;
      probe->has_failed = true;
    } else if (T_is_over_capacity(t, probe->steps)) {
      result->status = KOHASH_FULL;
      return true;
    } else {
      probe->bucket = T_get_next_bucket(t, probe->hash_position, bucket, probe->steps++);
      probe->is_coherent = probe->is_locked;
      probe->has_failed = false;
    }
  }
}

KOHASH_SLOW_PATH kohash_insert_result T_probe_and_insert(kohash_address buffer, T_packed key,
                                                         ulong hash_position, T_source value,
                                                         int access_mode) {
  T_table const t = T_open_table(buffer, KOHASH_COMPACT);
  T_probe probe = {hash_position, kohash_get_home_bucket(hash_position), 0, false, false, false,
                   {0, 0}};
  KOHASH_RETRY_UNTIL(is_done) {
    is_done = T_attempt_insert(&t, &probe, &key, value, access_mode);
    if (probe.is_locked) kohash_unlock(T_get_lock_bits(&t), T_get_lock_index(&t, &key));
    probe.is_locked = false;
    probe.is_coherent = true;
  }
  return probe.result;
}

// Finds the key's slot, or inserts the key with `value`.
KOHASH_FAST_PATH kohash_insert_result T_find_or_insert_compact(T_table const* t,
                                                               T_packed const* key,
                                                               ulong hash_position, T_source value,
                                                               int access_mode) {
  kohash_insert_result result = {KOHASH_INVALID_SLOT_ID, KOHASH_INVALID};
  if (KOHASH_UNLIKELY(!T_is_valid(t, key))) return result;
#if KOHASH_ON_CPU  // a warp would run the fast path and the slow path one after the other
  ulong const bucket = kohash_get_home_bucket(hash_position);
  T_snapshot const snapshot = T_read_bucket(t, bucket, key, true);
  if (!KOHASH_UNLIKELY(T_collides_with_sentinel(kohash_get_empty_sentinel(bucket), key))) {
    if (snapshot.match_mask != 0) {
      result.slot_id = bucket * 16 + kohash_countr_zero(snapshot.match_mask);
      result.status = KOHASH_EXISTING;
      if (T_is_true_match(t, result.slot_id, key)) return result;
    } else if (snapshot.is_open) {
      // If a pending or erased slot comes before the lowest empty one, the insert fails on it.
      result.slot_id = bucket * 16 + kohash_countr_zero(snapshot.sentinel_mask);
      result.status = KOHASH_INSERTED;
      if (T_try_insert(t, result.slot_id, KOHASH_SLOT_EMPTY, key, value, access_mode))
        return result;
    }
  }
#endif
  return T_probe_and_insert(t->buffer, *key, hash_position, value, access_mode);
}

// Frees the slot in which `key` was found. False if another erase did.
KOHASH_FAST_PATH bool T_erase_slot_compact(T_table const* t, T_packed const* key,
                                           ulong hash_position, ulong slot_id, bool is_contended) {
  ulong const bucket = slot_id / 16;
  bool is_erased = false;
  if (T_IS_MIXED && T_HAS_KEY_TAIL) {
    KOHASH_RETRY_UNTIL(is_done) {
      if (kohash_try_lock(T_get_lock_bits(t), T_get_lock_index(t, key))) {
        is_erased = T_holds_versioned(t, slot_id, key);
        if (is_erased) T_remove_versioned(t, slot_id);
        kohash_unlock(T_get_lock_bits(t), T_get_lock_index(t, key));
        is_done = true;
      }
    }
  } else {
    bool const must_stay_closed =
        T_IS_MIXED || (KOHASH_UNLIKELY(T_get_index_in_bucket(slot_id) == T_SLOTS - 1) &&
                       kohash_load(T_get_overflow_count_address(t, bucket, 0), 4) != 0);
    is_erased = T_try_remove(
        t, slot_id, key, must_stay_closed ? KOHASH_SLOT_ERASED : KOHASH_SLOT_EMPTY, is_contended);
  }
  if (is_erased && KOHASH_UNLIKELY(bucket != kohash_get_home_bucket(hash_position)))
    T_change_overflow_counts(t->buffer, hash_position, bucket, -1, is_contended);
  return is_erased;
}
