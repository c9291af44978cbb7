// The memory of a compact table: the address of each slot and count, and a snapshot of one bucket.
// As in the core, a slot id is 16 times the bucket, plus the slot's bit in that bucket's masks.

KOHASH_FAST_PATH kohash_address T_get_bucket_address(T_table const* t, ulong bucket) {
  return t->slot_data + bucket * T_BUCKET_BYTES;
}

KOHASH_FAST_PATH uint T_get_index_in_bucket(ulong slot_id) {
  return (uint)(slot_id % 16) / T_BIT_STRIDE;
}

KOHASH_FAST_PATH kohash_address T_get_key_address(T_table const* t, ulong slot_id) {
  return T_ONE_LINE ? t->slot_data + 4 * slot_id
                    : T_get_bucket_address(t, slot_id / 16) +
                          T_get_index_in_bucket(slot_id) * T_KEY_STRIDE;
}

KOHASH_FAST_PATH kohash_address T_get_last_key_address(T_table const* t, ulong bucket) {
  return T_get_bucket_address(t, bucket) + (T_SLOTS - 1) * T_KEY_STRIDE;
}

KOHASH_FAST_PATH kohash_address T_get_overflow_count_address(T_table const* t, ulong bucket,
                                                             ulong hash_position) {
  return t->metadata + kohash_get_overflow_index(bucket, hash_position);
}

// The next three also take a perfect table, whose slot ids are its slot indices.

KOHASH_FAST_PATH ulong T_to_slot_index(T_table const* t, ulong slot_id) {
  return t->scheme == KOHASH_COMPACT ? slot_id / 16 * T_SLOTS + T_get_index_in_bucket(slot_id)
                                     : slot_id;
}

KOHASH_FAST_PATH ulong T_to_slot_id(T_table const* t, ulong slot_index) {
  return t->scheme == KOHASH_COMPACT
             ? slot_index / T_SLOTS * 16 + slot_index % T_SLOTS * T_BIT_STRIDE
             : slot_index;
}

KOHASH_FAST_PATH kohash_address T_get_value_address(T_table const* t, ulong slot_id) {
  if (T_HAS_ROWS) return t->rows + T_to_slot_index(t, slot_id) * t->element_count * T_ELEMENT_SIZE;
  if (t->scheme != KOHASH_COMPACT) return t->slot_data + slot_id * T_ELEMENT_SIZE * T_HAS_VALUES;
  if (T_INTERLEAVED) return T_get_key_address(t, slot_id) + T_FIRST_VALUE;
  return T_get_bucket_address(t, slot_id / 16) + T_FIRST_VALUE +
         T_get_index_in_bucket(slot_id) * T_VALUE_STRIDE;
}

// A key that contains a bucket's sentinel cannot be stored there, and may match its free slots.
KOHASH_FAST_PATH bool T_collides_with_sentinel(uint empty_sentinel, T_packed const* key) {
  bool collides = false;
  KOHASH_UNROLL
  for (uint i = 0; i < T_KEY_WORD_COUNT; ++i)
    collides |= kohash_is_sentinel(key->words[i], empty_sentinel);
  return collides;
}

// Whether a GPU's snapshot has the matching slot's value, which it loads together with the key.
#define T_SNAPSHOT_HAS_VALUE (!KOHASH_ON_CPU && T_INTERLEAVED && T_HAS_VALUES && T_FITS_WORD)

// The compiler computes only the fields that the caller uses.
typedef struct {
  uint match_mask;     // the slots that hold the key, unless it collides with the sentinel
  uint sentinel_mask;  // the slots that hold no whole key: empty, erased or pending
  uint empty_mask;
  uint erased_mask;
  bool is_open;  // whether the last slot is empty; no stored key has overflowed an open bucket
  ulong value_word;
} T_snapshot;

// A snapshot that is not coherent may be stale on a GPU. On a CPU, a coherent one is volatile, so
// that all masks come from the same loads.
#if KOHASH_ON_CPU && T_ONE_LINE

KOHASH_FAST_PATH T_snapshot T_read_bucket(T_table const* t, ulong bucket, T_packed const* key,
                                          bool is_coherent) {
  kohash_address const address = T_get_bucket_address(t, bucket);
  uint const empty_sentinel = kohash_get_empty_sentinel(bucket);
  uint16 const line =
      is_coherent || T_IS_MIXED ? *(volatile __global uint16*)address : *(__global uint16*)address;
  uint const sentinel_words = kohash_compare_lanes(line & ~3U, empty_sentinel);
  T_snapshot snapshot = {
      T_ALL_SLOTS, 0, kohash_compare_lanes(line, empty_sentinel) & T_ALL_SLOTS,
      kohash_compare_lanes(line, empty_sentinel + KOHASH_SLOT_ERASED) & T_ALL_SLOTS};
  snapshot.is_open = (snapshot.empty_mask & T_LAST_SLOT) != 0;
  KOHASH_UNROLL
  for (uint i = 0; i < T_KEY_WORD_COUNT; ++i) {
    snapshot.match_mask &= kohash_compare_lanes(line, key->words[i]) >> i;
    snapshot.sentinel_mask |= sentinel_words >> i & T_ALL_SLOTS;
  }
  return snapshot;
}

#else

// Adds the slots from `first` up to `end` to a snapshot.
KOHASH_FAST_PATH void T_read_slots(kohash_address address, T_packed const* key, uint empty_sentinel,
                                   bool is_coherent, uint first, uint end, T_snapshot* snapshot) {
  uint words[(T_SLOTS * T_KEY_STRIDE + 15) / 16 * 4];
  KOHASH_UNROLL
  for (uint q = first * T_KEY_STRIDE / 16; q < (end * T_KEY_STRIDE + 15) / 16; ++q) {
    uint4 loaded;
    if (!KOHASH_ON_CPU && is_coherent)
      loaded = as_uint4((ulong2)(kohash_load_coherent(address + 16 * q, 8),
                                 kohash_load_coherent(address + 16 * q + 8, 8)));
    else if (KOHASH_ON_CPU && (is_coherent || T_IS_MIXED))
      loaded = ((volatile __global uint4*)address)[q];
    else
      loaded = ((__global uint4*)address)[q];
    words[4 * q] = loaded.x;
    words[4 * q + 1] = loaded.y;
    words[4 * q + 2] = loaded.z;
    words[4 * q + 3] = loaded.w;
  }
  KOHASH_UNROLL
  for (uint slot = first; slot < end; ++slot) {
    uint const* const stored = words + slot * T_KEY_STRIDE / 4;
    uint difference = 0;
    bool has_sentinel = false;
    KOHASH_UNROLL
    for (uint i = 0; i < T_KEY_WORD_COUNT; ++i) {
      difference |= stored[i] ^ key->words[i];
      has_sentinel |= kohash_is_sentinel(stored[i], empty_sentinel);
    }
#if T_SNAPSHOT_HAS_VALUE
    uint const* const value = stored + T_KEY_WORD_COUNT;
    if (difference == 0)
      snapshot->value_word =
          T_ELEMENT_SIZE == 8 ? upsample(value[T_ELEMENT_SIZE / 8], value[0]) : value[0];
#endif
    uint const bit = 1U << slot * T_BIT_STRIDE;
    snapshot->match_mask |= difference == 0 ? bit : 0;
    snapshot->sentinel_mask |= has_sentinel ? bit : 0;
    snapshot->empty_mask |= stored[0] == empty_sentinel ? bit : 0;
    snapshot->erased_mask |= stored[0] == empty_sentinel + KOHASH_SLOT_ERASED ? bit : 0;
    if (slot == T_SLOTS - 1) snapshot->is_open = stored[0] == empty_sentinel;
  }
}

// Omits the second half of the slots if the first holds the key, which saves a GPU's bandwidth.
KOHASH_FAST_PATH T_snapshot T_read_bucket(T_table const* t, ulong bucket, T_packed const* key,
                                          bool is_coherent) {
  kohash_address const address = T_get_bucket_address(t, bucket);
  uint const empty_sentinel = kohash_get_empty_sentinel(bucket);
  T_snapshot snapshot = {0, 0, 0, 0, false, 0};
#if T_INTERLEAVED
  T_read_slots(address, key, empty_sentinel, is_coherent, 0, T_SLOTS / 2, &snapshot);
  if (snapshot.match_mask == 0 || T_collides_with_sentinel(empty_sentinel, key))
    T_read_slots(address, key, empty_sentinel, is_coherent, T_SLOTS / 2, T_SLOTS, &snapshot);
#else
  T_read_slots(address, key, empty_sentinel, is_coherent, 0, T_SLOTS, &snapshot);
#endif
  return snapshot;
}

#endif

KOHASH_FAST_PATH ulong T_get_matching_slot(T_snapshot snapshot, ulong bucket, T_packed const* key) {
  if (snapshot.match_mask == 0 ||
      KOHASH_UNLIKELY(T_collides_with_sentinel(kohash_get_empty_sentinel(bucket), key)))
    return KOHASH_INVALID_SLOT_ID;
  return bucket * 16 + kohash_countr_zero(snapshot.match_mask);
}

// Whether a key with this hash position may have overflowed the bucket.
KOHASH_FAST_PATH bool T_must_continue_probe(T_table const* t, T_snapshot snapshot, ulong bucket,
                                            ulong hash_position, bool is_coherent) {
  if (snapshot.is_open) return false;
  kohash_address const count = T_get_overflow_count_address(t, bucket, hash_position);
  return (is_coherent ? kohash_load_coherent(count, 1) : *count) != 0;
}
