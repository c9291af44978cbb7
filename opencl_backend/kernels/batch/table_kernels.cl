// Kernels that visit every slot of a table.

// The word at `offset` in a cleared bucket. Values are all ones, which a compare-and-swap of a
// whole slot expects.
KOHASH_FAST_PATH uint get_cleared_word(uint offset, uint empty_sentinel) {
  bool const is_key =
      offset < T_SLOTS * T_KEY_STRIDE && offset % T_KEY_STRIDE < 4 * T_KEY_WORD_COUNT;
  return is_key ? empty_sentinel : ~0U;
}

// Clears the 16 bytes at `index` in a bucket.
KOHASH_FAST_PATH void clear_vector(T_table const* t, ulong bucket, uint index) {
  uint const offset = T_INTERLEAVED ? 0 : 16 * index;
  uint const empty_sentinel = kohash_get_empty_sentinel(bucket);
  ((__global uint4*)T_get_bucket_address(t, bucket))[index] =
      (uint4)(get_cleared_word(offset, empty_sentinel),
              get_cleared_word(offset + 4, empty_sentinel),
              get_cleared_word(offset + 8, empty_sentinel),
              get_cleared_word(offset + 12, empty_sentinel));
}

KOHASH_FAST_PATH void fill_words(kohash_address first, kohash_address end, ulong word,
                                 ulong worker_count) {
  StridedRange const range = get_worker_range((end - first) / 16, worker_count);
  FOR_RANGE(i, range) { ((__global ulong2*)first)[i] = (ulong2)(word); }
}

// On a GPU, adjacent work items store adjacent vectors.
__kernel void kohash_clear(__global void* buffer, ulong worker_count) {
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  if (t.scheme == KOHASH_COMPACT) {
    uint const vector_count = T_BUCKET_BYTES / 16;
    uint const part_count = KOHASH_RUNS ? 1 : vector_count;
    StridedRange const range =
        get_worker_range(t.probe_parameters.buckets * part_count, worker_count);
    FOR_RANGE(i, range) {
      for (uint k = 0; k < vector_count / part_count; ++k)
        clear_vector(&t, i / part_count, i % part_count + k);
    }
  } else if (t.scheme == KOHASH_SENTINEL) {
    ulong word = T_get_empty_value_word(&t);
    for (uint bits = 8 * T_ELEMENT_SIZE; bits < 64; bits *= 2) word |= word << bits;
    fill_words(t.slot_data, t.metadata, word, worker_count);
  }
  fill_words(t.metadata, t.rows, 0, worker_count);
  fill_words(t.buffer + KOHASH_AT_FLAGS, t.slot_data, 0, worker_count);
}

// Adds the number of entries in a range of slots to `total`, and copies them to the output range
// that this reserves; with `by_id`, to the indices that their values give. Null outputs are
// omitted.
__kernel void kohash_entries(__global void* buffer, ulong first, ulong slots, ulong worker_count,
                             __global ulong* total, __global T_key* keys,
                             __global T_element* values, ulong by_id) {
  StridedRange const range = get_worker_range(slots, worker_count);
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  ulong count = 0;
  FOR_RANGE(i, range) count += T_is_occupied(&t, T_to_slot_id(&t, first + i));
  if (count == 0) return;
  ulong offset = atom_add(total, count);
  if (keys == 0) return;
  FOR_RANGE(i, range) {
    ulong const slot_id = T_to_slot_id(&t, first + i);
    if (!T_is_occupied(&t, slot_id)) continue;
    kohash_address const value = T_get_value_address(&t, slot_id);
    if (T_HAS_VALUES && T_IS_NARROW && by_id) offset = kohash_load(value, T_ELEMENT_SIZE);
    keys[offset] = T_get_stored_key(&t, slot_id);
    if (values != 0)
      for (ulong j = 0; j < t.element_count; ++j)
        values[offset * t.element_count + j] = T_read_element(value, j);
    ++offset;
  }
}

// Computes the sum and the maximum, over the stored keys, of the buckets that a search reads.
__kernel void kohash_probe_lengths(__global void* buffer, ulong worker_count,
                                   __global ulong* lengths) {
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  ulong total = 0;
  ulong max_length = 0;
  StridedRange const range = get_worker_range(KOHASH_FIELD(ulong, buffer, SLOTS), worker_count);
  FOR_RANGE(slot, range) {
    ulong const slot_id = T_to_slot_id(&t, slot);
    if (!T_is_occupied(&t, slot_id)) continue;
    ulong steps = 0;
    if (t.scheme == KOHASH_COMPACT) {
      T_packed const key = T_pack_key(T_get_stored_key(&t, slot_id));
      ulong const hash_position = T_compute_position(&t, &key);
      for (ulong bucket = kohash_get_home_bucket(hash_position); bucket != slot_id / 16; ++steps)
        bucket = T_get_next_bucket(&t, hash_position, bucket, steps);
    }
    total += steps + 1;
    max_length = max(max_length, steps + 1);
  }
  if (total != 0) atom_add(lengths, total);
  ulong expected = kohash_load((kohash_address)(lengths + 1), 8);
  while (max_length > expected &&
         !kohash_compare_exchange((kohash_address)(lengths + 1), &expected, max_length, 8, true)) {
  }
}
