// The arguments of a bulk update, and a CPU worker's insert of one block of keys.

typedef struct {
  __global T_batch_element const* values;
  ulong first;
  ulong stride;
  ulong step;
  int update_op;
  int access_mode;
  bool is_rehash;
  ulong remaining_capacity;  // a CPU worker stops once it has inserted more keys
} Update;

KOHASH_FAST_PATH T_source get_source(Update const* update, ulong i) {
#if T_ASSIGNS_IDS
  return (T_element)(update->first + i);
#elif T_HAS_ROWS
  T_source const source = {update->values + update->first + i * update->stride, update->step};
  return source;
#elif T_HAS_VALUES
  return T_FROM_BATCH(update->values[update->first + i * update->stride]);
#else
  return 0;
#endif
}

KOHASH_FAST_PATH void count_invalid(T_table const* t, ulong update_count) {
  if (update_count != 0) atom_add(&KOHASH_FIELD(volatile ulong, t->buffer, INVALID), update_count);
}

#if KOHASH_RUNS
typedef struct {
  ulong slot_ids[BLOCK_SIZE];
  uint valid_mask;
  uint inserted_mask;
  uint count;  // fewer than the block's keys if the table is full
} BlockInsertResult;

// The block's snapshots may be outdated. An insert into a slot that is no longer empty fails, and
// takes the slow path.
KOHASH_FAST_PATH void insert_block(T_table const* t, Batch const* batch, KeyBlock const* block,
                                   Update const* update, BlockInsertResult* results) {
  uint invalid_mask = block->invalid_mask;
  if (t->has_empty_value) {
    KOHASH_KEEP_ROLLED
    for (uint j = 0; j < block->count; ++j) {
      T_source const value = get_source(update, get_item_index(batch, block->first + j));
      invalid_mask |= (uint)T_is_empty_value(t, T_GET_ELEMENT(value, 0)) << j;
    }
  }
  for (uint j = 0; j < BLOCK_SIZE; ++j) results->slot_ids[j] = get_home_slot_id(block, j);
  uint const slow_path_mask = invalid_mask | block->slow_path_mask;
  uint pending_mask = block->key_mask & (invalid_mask | ~block->found_mask);
  uint inserted_mask = pending_mask;
  results->valid_mask = block->key_mask;
  results->count = block->count;
  for (; pending_mask != 0; pending_mask &= pending_mask - 1) {
    uint const j = kohash_countr_zero(pending_mask);
    ulong const i = get_item_index(batch, block->first + j);
    if (!KOHASH_UNLIKELY(slow_path_mask >> j & 1)) {
      T_packed const key = get_block_key(block, j);
      if (T_try_insert(t, results->slot_ids[j], KOHASH_SLOT_EMPTY, &key, get_source(update, i),
                       update->access_mode))
        continue;
    }
    T_packed const key = load_key(batch, i);
    kohash_insert_result const result =
        T_find_or_insert_checked(t, &key, block->hash_positions[j], get_source(update, i),
                                 update->update_op, update->access_mode);
    if (KOHASH_UNLIKELY(result.status == KOHASH_FULL)) {
      results->count = j;
      results->valid_mask &= (1U << j) - 1;
      break;
    }
    results->slot_ids[j] = result.slot_id;
    inserted_mask ^= (uint)(result.status != KOHASH_INSERTED) << j;
    results->valid_mask ^= (uint)(result.status == KOHASH_INVALID) << j;
  }
  results->inserted_mask = inserted_mask & results->valid_mask;
}
#endif
