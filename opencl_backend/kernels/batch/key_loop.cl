// The loop of a bulk kernel over a batch. A worker is a work item. With KOHASH_RUNS it takes a
// contiguous range of keys, and prefetches; otherwise it takes every worker_count-th key.

// Item i of a column is name[name_first + i * name_stride]; in a row, elements are name_step apart.
#define COLUMN(type, name) \
  __global type *name, ulong name##_first, ulong name##_stride, ulong name##_step

typedef struct {
  ulong begin;
  ulong end;
  ulong step;
} StridedRange;

#define FOR_RANGE(i, range)                                         \
  for (ulong i = (range).begin, i##_end = (range).end; i < i##_end; \
       i += KOHASH_RUNS ? 1 : (range).step)

// The launch may have more work items than workers.
KOHASH_FAST_PATH StridedRange get_contiguous_range(ulong item_count, ulong worker_count) {
  ulong const length = (item_count + worker_count - 1) / worker_count;
  ulong const worker_index = get_global_id(0);
  StridedRange const range = {min(worker_index * length, item_count),
                              min((worker_index + 1) * length, item_count), 1};
  return range;
}

KOHASH_FAST_PATH StridedRange get_worker_range(ulong item_count, ulong worker_count) {
  if (KOHASH_RUNS) return get_contiguous_range(item_count, worker_count);
  StridedRange const range = {get_global_id(0), get_global_id(0) < worker_count ? item_count : 0,
                              worker_count};
  return range;
}

// Position p of a batch is its item first + p, or first + order[p].
typedef struct {
  __global T_batch_key const* keys;
  ulong stride;
  __global uint const* order;
  ulong first;
} Batch;

KOHASH_FAST_PATH ulong get_item_index(Batch const* batch, ulong position) {
  return batch->first + (batch->order != 0 ? batch->order[position] : position);
}

KOHASH_FAST_PATH T_packed load_key(Batch const* batch, ulong item) {
  return T_pack_key(T_TO_KEY(batch->keys[item * batch->stride]));
}

// On a CPU, a worker's loop is not inlined, so that it has all the registers.
#if KOHASH_RUNS
#define WORKER_FUNCTION KOHASH_SLOW_PATH
#else
#define WORKER_FUNCTION KOHASH_FAST_PATH
#endif

#define BLOCK_SIZE 32

// Whether a look-up is likely to miss a core's private caches.
KOHASH_FAST_PATH bool exceeds_prefetch_threshold(T_table const* t) {
  return KOHASH_FIELD(ulong, t->buffer, END_OFFSET) > 4UL << 20;
}

KOHASH_FAST_PATH ulong get_offset_in_range(T_table const* t, Batch const* batch, ulong position) {
  T_packed const key = load_key(batch, get_item_index(batch, position));
  return min(T_compute_position(t, &key), t->key_span);
}

// Returns the end of the chunk of positions that starts at `first`. In a large perfect table, it
// prefetches for a later chunk, unless a sample shows that the keys are in order.
KOHASH_FAST_PATH ulong prefetch_next_keys(T_table const* t, Batch const* batch, ulong first,
                                          ulong end) {
  if (!KOHASH_RUNS || !exceeds_prefetch_threshold(t) || first + 3 * BLOCK_SIZE > end) return end;
  ulong const ahead = first + 2 * BLOCK_SIZE;
  if ((get_offset_in_range(t, batch, ahead) ^ get_offset_in_range(t, batch, ahead + 1)) >> 10 == 0)
    return min(first + 8 * BLOCK_SIZE, end);
  for (uint j = 0; j < BLOCK_SIZE; ++j) {
    ulong const hash_position = get_offset_in_range(t, batch, ahead + j);
    if (t->scheme == KOHASH_BITMAP) kohash_prefetch(t->metadata + hash_position / 32 * 4);
    if (t->element_count != 0) kohash_prefetch(T_get_value_address(t, hash_position));
  }
  return first + BLOCK_SIZE;
}

// A loop over the positions of a range, in the chunks of prefetch_next_keys.
#define FOR_EACH_POSITION(position, t, batch, range)                                  \
  for (ulong position = (range).begin; position < (range).end;)                       \
    for (ulong const chunk_end = prefetch_next_keys(t, batch, position, (range).end); \
         position < chunk_end; position += KOHASH_RUNS ? 1 : (range).step)
