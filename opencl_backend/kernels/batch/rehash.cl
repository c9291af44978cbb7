// How a GPU moves a table's entries into a new one. A CPU copies them out first, so that it can
// prefetch.

KOHASH_FAST_PATH T_source get_stored_value(T_table const* t, ulong slot_id) {
#if T_HAS_ROWS
  T_source const source = {(__global T_batch_element const*)T_get_value_address(t, slot_id), 1};
  return source;
#elif T_HAS_VALUES
  return T_read_element(T_get_value_address(t, slot_id), 0);
#else
  return 0;
#endif
}

__kernel void kohash_rehash(__global void* old_buffer, __global void* buffer, ulong worker_count) {
  T_table const from = T_open_table(old_buffer, T_get_scheme(old_buffer));
#if T_HAS_ROWS
  __local RowJob jobs[KOHASH_MAX_GROUP_SIZE];
  T_table const t = open_table_for_subgroups(buffer);
#else
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
#endif
  ulong const slot_count = KOHASH_FIELD(ulong, old_buffer, SLOTS);
  ulong const worker_index = get_row_worker_index(worker_count);
  for (ulong first_slot = 0; first_slot < slot_count; first_slot += worker_count) {
    RowJob job = {T_to_slot_id(&from, first_slot + worker_index), KOHASH_INVALID_SLOT_ID};
    if (worker_index < worker_count && first_slot + worker_index < slot_count &&
        T_is_occupied(&from, job.item)) {
      T_packed const key = T_pack_key(T_get_stored_key(&from, job.item));
      kohash_insert_result const result =
          T_find_or_insert_slot(&t, &key, T_compute_position(&t, &key),
                                get_stored_value(&from, job.item), KOHASH_DISJOINT_KEYS);
      if (result.status == KOHASH_INSERTED) job.slot_id = result.slot_id;
      T_count_inserted(&t, result.status == KOHASH_INSERTED);
    }
#if T_HAS_ROWS
    StridedRange const job_range = distribute_jobs(&t, jobs, job);
    FOR_RANGE(k, job_range) {
      if (jobs[k].slot_id != KOHASH_INVALID_SLOT_ID)
        T_write_value(&t, T_get_value_address(&t, jobs[k].slot_id),
                      get_stored_value(&from, jobs[k].item));
    }
#endif
  }
}
