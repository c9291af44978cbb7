// The kernel of find, contains and erase.

typedef struct {
  int lookup_op;
  __global T_batch_element* values;
  __global T_flag* flags;
  ulong stride;
  ulong step;
  T_element missing;
  bool is_concurrent;
} Lookup;

KOHASH_FAST_PATH void write_found_value(T_table const* t, Lookup const* lookup, ulong i,
                                        ulong slot_id) {
  __global T_element const* const value = (__global T_element*)T_get_value_address(t, slot_id);
  T_FOR_ELEMENTS(j, t) {
    lookup->values[i * lookup->stride + j * lookup->step] = T_TO_BATCH(value[j]);
  }
}

KOHASH_FAST_PATH void write_missing_value(T_table const* t, Lookup const* lookup, ulong i) {
  T_FOR_ELEMENTS(j, t) {
    lookup->values[i * lookup->stride + j * lookup->step] = T_TO_BATCH(lookup->missing);
  }
}

#if T_SNAPSHOT_HAS_VALUE
// The value has usually been read with the key.
KOHASH_FAST_PATH T_element find_value(T_table const* t, T_packed const* key, ulong hash_position,
                                      T_element missing) {
  ulong const bucket = kohash_get_home_bucket(hash_position);
  T_snapshot const snapshot = T_read_bucket(t, bucket, key, false);
  if (T_get_matching_slot(snapshot, bucket, key) != KOHASH_INVALID_SLOT_ID)
    return T_from_word(snapshot.value_word).element;
  if (!T_must_continue_probe(t, snapshot, bucket, hash_position, false)) return missing;
  ulong const slot_id = T_continue_probe(t, key, hash_position, false);
  return slot_id == KOHASH_INVALID_SLOT_ID ? missing
                                           : T_read_element(T_get_value_address(t, slot_id), 0);
}
#endif

KOHASH_FAST_PATH void look_up_each_key(T_table const* t, Batch const* batch, StridedRange range,
                                       Lookup const* lookup, int lookup_op) {
  FOR_EACH_POSITION(i, t, batch, range) {
    T_packed const key = load_key(batch, i);
    if (lookup_op == KOHASH_ERASE) {
      // The result is only counted in a compact table, so a sentinel table needs no atomic.
      T_count_erased(t,
                     T_erase_key(t, &key, lookup->is_concurrent && t->scheme != KOHASH_SENTINEL));
      continue;
    }
    ulong const hash_position = T_compute_position(t, &key);
    if (lookup_op == KOHASH_FIND && t->scheme == KOHASH_SENTINEL && hash_position <= t->key_span) {
      T_element const stored = ((__global T_element*)t->slot_data)[hash_position];
      bool const is_absent = T_to_bits(stored).word == T_get_empty_value_word(t);
      lookup->values[i * lookup->stride] = T_TO_BATCH(is_absent ? lookup->missing : stored);
      continue;
    }
#if T_SNAPSHOT_HAS_VALUE
    if (lookup_op == KOHASH_FIND && t->scheme == KOHASH_COMPACT) {
      lookup->values[i * lookup->stride] =
          T_TO_BATCH(find_value(t, &key, hash_position, lookup->missing));
      continue;
    }
#endif
    ulong const slot_id = T_find_slot_id(t, &key, hash_position);
    if (lookup_op == KOHASH_CONTAINS)
      lookup->flags[i * lookup->stride] = slot_id != KOHASH_INVALID_SLOT_ID;
    else if (slot_id != KOHASH_INVALID_SLOT_ID)
      write_found_value(t, lookup, i, slot_id);
    else if (lookup_op == KOHASH_FIND)
      write_missing_value(t, lookup, i);
  }
}

// Find and erase each get a specialized loop.
KOHASH_FAST_PATH void look_up_in_scheme(__global void* buffer, uint scheme, Batch batch,
                                        StridedRange range, Lookup lookup) {
  T_table const t = T_open_table(buffer, scheme);
  batch.order = 0;
  batch.first = 0;
  if (lookup.lookup_op == KOHASH_FIND)
    look_up_each_key(&t, &batch, range, &lookup, KOHASH_FIND);
  else if (lookup.lookup_op != KOHASH_ERASE)
    look_up_each_key(
        &t, &batch, range, &lookup,
        lookup.lookup_op == KOHASH_CONTAINS ? KOHASH_CONTAINS : KOHASH_FIND_IF_PRESENT);
  else
    look_up_each_key(&t, &batch, range, &lookup, KOHASH_ERASE);
}

WORKER_FUNCTION void look_up_in_bitmap_table(__global void* buffer, Batch batch, StridedRange range,
                                             Lookup lookup) {
  look_up_in_scheme(buffer, KOHASH_BITMAP, batch, range, lookup);
}

WORKER_FUNCTION void look_up_in_sentinel_table(__global void* buffer, Batch batch,
                                               StridedRange range, Lookup lookup) {
  look_up_in_scheme(buffer, KOHASH_SENTINEL, batch, range, lookup);
}

#if KOHASH_RUNS
// Returns the mask of the keys that are stored. The slot ids of the others are in bounds.
KOHASH_FAST_PATH uint find_block(T_table const* t, KeyBlock const* block, ulong* slot_ids) {
  uint found_mask = block->found_mask;
  uint overflowed_mask = 0;
  FOR_BITS(j, block->slow_path_mask & ~found_mask) {
    ulong const hash_position = block->hash_positions[j];
    overflowed_mask |= (uint)(*T_get_overflow_count_address(
                                  t, kohash_get_home_bucket(hash_position), hash_position) != 0)
                       << j;
  }
  if ((found_mask | overflowed_mask) == 0) return 0;
  for (uint j = 0; j < BLOCK_SIZE; ++j) slot_ids[j] = get_home_slot_id(block, j);
  FOR_BITS(j, overflowed_mask) {
    T_packed const key = get_block_key(block, j);
    ulong const hash_position = block->hash_positions[j];
    ulong const slot_id = T_continue_probe(t, &key, hash_position, false);
    found_mask |= (uint)(slot_id != KOHASH_INVALID_SLOT_ID) << j;
    slot_ids[j] = slot_id != KOHASH_INVALID_SLOT_ID ? slot_id : 0;
  }
  return found_mask;
}

WORKER_FUNCTION void look_up_in_compact_table(__global void* buffer, Batch batch,
                                              StridedRange range, Lookup lookup) {
  batch.order = 0;
  batch.first = 0;
  T_table const t = T_open_table(buffer, KOHASH_COMPACT);
  KeyBlock ring[RING_SIZE];
  PrefetchPipeline pipeline = make_pipeline(range);
  ulong erased_count = 0;
  KeyBlock const* block;
  while ((block = get_next_block(&t, &batch, &pipeline, ring, false,
                                 lookup.lookup_op == KOHASH_ERASE)) != 0) {
    ulong slot_ids[BLOCK_SIZE];
    uint const found_mask = find_block(&t, block, slot_ids);
    ulong const first = block->first;
    uint const count = block->count;
    prefetch_rows(
        &t, slot_ids,
        lookup.lookup_op == KOHASH_CONTAINS || lookup.lookup_op == KOHASH_ERASE ? 0 : found_mask);
    if (lookup.lookup_op == KOHASH_ERASE) {
      FOR_BITS(j, found_mask) {
        T_packed const key = get_block_key(block, j);
        erased_count += T_erase_slot_compact(&t, &key, block->hash_positions[j], slot_ids[j],
                                             lookup.is_concurrent);
      }
    } else if (lookup.lookup_op == KOHASH_CONTAINS) {
      KOHASH_KEEP_ROLLED
      for (uint j = 0; j < count; ++j)
        lookup.flags[(first + j) * lookup.stride] = found_mask >> j & 1;
    } else if (lookup.lookup_op == KOHASH_FIND && found_mask == 0) {
      KOHASH_UNROLL_BY_4
      for (uint j = 0; j < count; ++j) write_missing_value(&t, &lookup, first + j);
    } else if (found_mask == block->key_mask) {
      KOHASH_UNROLL_BY_4
      for (uint j = 0; j < count; ++j) write_found_value(&t, &lookup, first + j, slot_ids[j]);
    } else {
      FOR_BITS(j, found_mask) write_found_value(&t, &lookup, first + j, slot_ids[j]);
      if (lookup.lookup_op == KOHASH_FIND)
        FOR_BITS(j, block->key_mask & ~found_mask) write_missing_value(&t, &lookup, first + j);
    }
  }
  T_count_erased(&t, erased_count);
}
#else
WORKER_FUNCTION void look_up_in_compact_table(__global void* buffer, Batch batch,
                                              StridedRange range, Lookup lookup) {
  look_up_in_scheme(buffer, KOHASH_COMPACT, batch, range, lookup);
}
#endif

// Both kernels take these.
#define LOOK_UP_PARAMETERS                                                      \
  __global void *buffer, ulong item_count, ulong worker_count, ulong lookup_op, \
      COLUMN(T_batch_key const, keys), COLUMN(void, out), T_element missing

KOHASH_FAST_PATH Lookup make_lookup(COLUMN(void, out), ulong lookup_op, T_element missing,
                                    ulong worker_count) {
  Lookup const lookup = {(int)lookup_op,
                         (__global T_batch_element*)out + out_first,
                         (__global T_flag*)out + out_first,
                         out_stride,
                         out_step,
                         missing,
                         worker_count > 1};
  return lookup;
}

__kernel void kohash_look_up(LOOK_UP_PARAMETERS) {
  Batch const batch = {keys + keys_first, keys_stride, 0, 0};
  Lookup const lookup =
      make_lookup(out, out_first, out_stride, out_step, lookup_op, missing, worker_count);
  StridedRange const range = get_worker_range(item_count, worker_count);
  uint const scheme = T_get_scheme(buffer);
  if (scheme == KOHASH_BITMAP) look_up_in_bitmap_table(buffer, batch, range, lookup);
  if (scheme == KOHASH_SENTINEL) look_up_in_sentinel_table(buffer, batch, range, lookup);
  if (scheme == KOHASH_COMPACT) look_up_in_compact_table(buffer, batch, range, lookup);
}

#if T_HAS_ROWS && !KOHASH_RUNS
// For KOHASH_FIND and KOHASH_FIND_IF_PRESENT.
__kernel void kohash_look_up_rows(LOOK_UP_PARAMETERS) {
  __local RowJob jobs[KOHASH_MAX_GROUP_SIZE];
  T_table const t = open_table_for_subgroups(buffer);
  Batch const batch = {keys + keys_first, keys_stride, 0, 0};
  Lookup const lookup =
      make_lookup(out, out_first, out_stride, out_step, lookup_op, missing, worker_count);
  ulong const worker_index = get_row_worker_index(worker_count);
  for (ulong first_item = 0; first_item < item_count; first_item += worker_count) {
    RowJob job = {worker_index < worker_count ? first_item + worker_index : item_count,
                  KOHASH_INVALID_SLOT_ID};
    if (job.item < item_count) {
      T_packed const key = load_key(&batch, job.item);
      job.slot_id = T_find_slot_id(&t, &key, T_compute_position(&t, &key));
    }
    StridedRange const job_range = distribute_jobs(&t, jobs, job);
    FOR_RANGE(k, job_range) {
      RowJob const subgroup_job = jobs[k];
      if (subgroup_job.slot_id == KOHASH_INVALID_SLOT_ID) {
        if (lookup_op == KOHASH_FIND && subgroup_job.item < item_count)
          write_missing_value(&t, &lookup, subgroup_job.item);
      } else {
        write_found_value(&t, &lookup, subgroup_job.item, subgroup_job.slot_id);
      }
    }
  }
}
#endif
