// The kernel of bulk updates. A worker that finds the table full saves its position, from which the
// core's Growth resumes it.

// Like the update_*_table functions, it returns the position at which it stopped.
KOHASH_FAST_PATH ulong update_each_key(T_table const* t, Batch const* batch, StridedRange range,
                                       Update const* update, int update_op, int access_mode) {
  ulong invalid_count = 0;
  FOR_EACH_POSITION(position, t, batch, range) {
    ulong const i = get_item_index(batch, position);
    T_packed const key = load_key(batch, i);
    int const status = T_update(t, &key, get_source(update, i), update_op, access_mode).status;
    T_count_inserted(t, status == KOHASH_INSERTED);
    if (!KOHASH_UNLIKELY(status >= KOHASH_FULL)) continue;
    if (t->scheme == KOHASH_COMPACT && status == KOHASH_FULL) {
      count_invalid(t, invalid_count);
      return position;
    }
    ++invalid_count;
  }
  count_invalid(t, invalid_count);
  return range.end;
}

KOHASH_FAST_PATH T_table open_table_for_update(__global void* buffer, uint scheme,
                                               Update const* update) {
  T_table t = T_open_table(buffer, scheme);
  if (update->is_rehash) t.has_empty_value = false;
  return t;
}

// Plain inserts get specialized loops.
KOHASH_FAST_PATH bool is_plain_insert(Batch const* batch, Update const* update) {
  return update->update_op == KOHASH_INSERT_IF_ABSENT && batch->order == 0 && batch->first == 0;
}

WORKER_FUNCTION ulong update_bitmap_table(__global void* buffer, Batch batch, StridedRange range,
                                          Update update) {
  T_table t = open_table_for_update(buffer, KOHASH_BITMAP, &update);
  if (!KOHASH_RUNS || !is_plain_insert(&batch, &update) || t.has_empty_value)
    return update_each_key(&t, &batch, range, &update, update.update_op, update.access_mode);
  Batch const unordered_batch = {batch.keys, batch.stride, 0, 0};
  t.has_empty_value = false;
  if (update.access_mode == KOHASH_EXCLUSIVE)
    return update_each_key(&t, &unordered_batch, range, &update, KOHASH_INSERT_IF_ABSENT,
                           KOHASH_EXCLUSIVE);
  return update_each_key(&t, &unordered_batch, range, &update, KOHASH_INSERT_IF_ABSENT,
                         KOHASH_SHARED_KEYS);
}

// The statuses are unused, so a sentinel table needs no atomic to store a value.
WORKER_FUNCTION ulong update_sentinel_table(__global void* buffer, Batch batch, StridedRange range,
                                            Update update) {
  T_table t = open_table_for_update(buffer, KOHASH_SENTINEL, &update);
  if (!KOHASH_RUNS || !is_plain_insert(&batch, &update) || !t.has_empty_value)
    return update_each_key(
        &t, &batch, range, &update, update.update_op,
        update.update_op == KOHASH_ACCUMULATE ? update.access_mode : KOHASH_EXCLUSIVE);
  Batch const unordered_batch = {batch.keys, batch.stride, 0, 0};
  t.has_empty_value = true;
  return update_each_key(&t, &unordered_batch, range, &update, KOHASH_INSERT_IF_ABSENT,
                         KOHASH_EXCLUSIVE);
}

#if KOHASH_RUNS
WORKER_FUNCTION ulong update_compact_table(__global void* buffer, Batch batch, StridedRange range,
                                           Update update) {
  T_table const t = open_table_for_update(buffer, KOHASH_COMPACT, &update);
  KeyBlock ring[RING_SIZE];
  PrefetchPipeline pipeline = make_pipeline(range);
  ulong inserted_count = 0;
  ulong reported_count = 0;
  ulong invalid_count = 0;
  ulong stop_position = range.begin;
  KeyBlock const* block;
  while (inserted_count <= update.remaining_capacity &&
         (block = get_next_block(&t, &batch, &pipeline, ring, true, false)) != 0) {
    BlockInsertResult results;
    insert_block(&t, &batch, block, &update, &results);
    ulong const first = block->first;
    invalid_count += results.count - popcount(results.valid_mask);
    inserted_count += popcount(results.inserted_mask);
    if (inserted_count - reported_count >= 8 * BLOCK_SIZE) {
      T_count_inserted(&t, inserted_count - reported_count);
      reported_count = inserted_count;
    }
    prefetch_rows(&t, results.slot_ids, results.valid_mask);
    if (update.update_op != KOHASH_INSERT_IF_ABSENT) {
      FOR_BITS(j, results.valid_mask) {
        kohash_insert_result const result = {
            results.slot_ids[j],
            (results.inserted_mask >> j & 1) != 0 ? KOHASH_INSERTED : KOHASH_EXISTING};
        invalid_count +=
            !T_update_value(&t, result, get_source(&update, get_item_index(&batch, first + j)),
                            update.update_op, update.access_mode);
      }
    } else if (!T_insert_stores_value(update.access_mode)) {
      FOR_BITS(j, results.inserted_mask)
      T_write_value(&t, T_get_value_address(&t, results.slot_ids[j]),
                    get_source(&update, get_item_index(&batch, first + j)));
    }
    stop_position = first + results.count;
    if (results.count != block->count) break;
  }
  T_count_inserted(&t, inserted_count - reported_count);
  count_invalid(&t, invalid_count);
  return stop_position;
}
#else
WORKER_FUNCTION ulong update_compact_table(__global void* buffer, Batch batch, StridedRange range,
                                           Update update) {
  T_table const t = open_table_for_update(buffer, KOHASH_COMPACT, &update);
  if (is_plain_insert(&batch, &update) && update.access_mode == KOHASH_SHARED_KEYS) {
    Batch const unordered_batch = {batch.keys, batch.stride, 0, 0};
    return update_each_key(&t, &unordered_batch, range, &update, KOHASH_INSERT_IF_ABSENT,
                           KOHASH_SHARED_KEYS);
  }
  return update_each_key(&t, &batch, range, &update, update.update_op, update.access_mode);
}
#endif

// Both kernels take these.
#define UPDATE_PARAMETERS                                                                    \
  __global void *buffer, ulong item_count, ulong worker_count, ulong update_op,              \
      COLUMN(T_batch_key const, keys), COLUMN(T_batch_element const, values), ulong first,   \
      __global uint const *order, __global uint const *partition_offsets, ulong access_mode, \
      ulong remaining_capacity, __global ulong *resume_indices, ulong resume, ulong is_rehash

// With `partition_offsets`, worker w takes the positions of `order` from partition_offsets[w] up to
// partition_offsets[w + 1].
__kernel void kohash_update(UPDATE_PARAMETERS) {
  ulong const worker_index = get_global_id(0);
  if (worker_index >= worker_count) return;
  Batch const batch = {keys + keys_first, keys_stride, order, first};
  Update const update = {values,         values_first,     values_stride,  values_step,
                         (int)update_op, (int)access_mode, is_rehash != 0, remaining_capacity};
  StridedRange range = get_worker_range(item_count, worker_count);
  if (partition_offsets != 0) {
    range.begin = partition_offsets[worker_index];
    range.end = partition_offsets[worker_index + 1];
    range.step = 1;
  }
  if (resume) range.begin = resume_indices[worker_index];

  uint const scheme = T_get_scheme(buffer);
  ulong const stop_position =
      scheme == KOHASH_BITMAP     ? update_bitmap_table(buffer, batch, range, update)
      : scheme == KOHASH_SENTINEL ? update_sentinel_table(buffer, batch, range, update)
                                  : update_compact_table(buffer, batch, range, update);
  if (resume_indices != 0) resume_indices[worker_index] = stop_position;
  if (stop_position < range.end) KOHASH_FIELD(volatile uint, buffer, NEEDS_GROWTH) = 1;
}

#if T_HAS_ROWS && !KOHASH_RUNS
// Finds or inserts the key, and sets the job's slot if a subgroup must update its row. False if the
// table is full.
KOHASH_FAST_PATH bool find_or_insert_row(__global void* buffer, T_packed key, Update const* update,
                                         RowJob* job) {
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  // An accumulate needs the first operand to be published with the key.
  bool const accumulates = update->update_op == KOHASH_ACCUMULATE;
  kohash_insert_result const result =
      T_find_or_insert_slot(&t, &key, T_compute_position(&t, &key), get_source(update, job->item),
                            accumulates ? KOHASH_CONCURRENT : KOHASH_SHARED_KEYS);
  if (result.status == KOHASH_INVALID) count_invalid(&t, 1);
  if (result.status >= KOHASH_FULL) return result.status != KOHASH_FULL;
  bool const is_new = result.status == KOHASH_INSERTED;
  T_count_inserted(&t, is_new);
  if (update->update_op == KOHASH_INSERT_OR_ASSIGN
          ? kohash_try_lock(T_get_lock_bits(&t), T_to_slot_index(&t, result.slot_id))
          : is_new != accumulates)
    job->slot_id = result.slot_id;
  return true;
}

// For unordered updates. An assignment holds its slot's lock across a barrier, but none waits for
// it.
__kernel void kohash_update_rows(UPDATE_PARAMETERS) {
  __local RowJob jobs[KOHASH_MAX_GROUP_SIZE];
  ulong const worker_index = get_row_worker_index(worker_count);
  T_table const t = open_table_for_subgroups(buffer);
  Batch const batch = {keys + keys_first, keys_stride, 0, 0};
  Update const update = {values,      values_first,   values_stride,
                         values_step, (int)update_op, (int)access_mode};
  ulong next_item = worker_index >= worker_count ? item_count
                    : resume                     ? resume_indices[worker_index]
                                                 : worker_index;
  bool needs_growth = false;
  for (ulong first_item = 0; first_item < item_count; first_item += worker_count) {
    RowJob job = {next_item, KOHASH_INVALID_SLOT_ID};
    if (next_item < item_count && !needs_growth) {
      needs_growth = !find_or_insert_row(buffer, load_key(&batch, next_item), &update, &job);
      if (!needs_growth) next_item += worker_count;
    }
    StridedRange const job_range = distribute_jobs(&t, jobs, job);
    FOR_RANGE(k, job_range) {
      ulong const slot_id = jobs[k].slot_id;
      if (slot_id == KOHASH_INVALID_SLOT_ID) continue;
      T_source const row = get_source(&update, jobs[k].item);
      if (update_op == KOHASH_INSERT_IF_ABSENT)
        T_write_value(&t, T_get_value_address(&t, slot_id), row);
      if (update_op == KOHASH_INSERT_OR_ASSIGN)
        T_release_value(&t, T_get_value_address(&t, slot_id), row);
      if (update_op == KOHASH_ACCUMULATE) T_accumulate_concurrent(&t, slot_id, row);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (update_op == KOHASH_INSERT_OR_ASSIGN && job.slot_id != KOHASH_INVALID_SLOT_ID)
      kohash_unlock(T_get_lock_bits(&t), T_to_slot_index(&t, job.slot_id));
  }
  if (resume_indices != 0 && worker_index < worker_count) resume_indices[worker_index] = next_item;
  if (needs_growth) KOHASH_FIELD(volatile uint, buffer, NEEDS_GROWTH) = 1;
}
#endif
