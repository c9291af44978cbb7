// A CPU worker's loop over a compact table. It takes keys in blocks, which it hashes and prefetches
// some blocks ahead. It then reads a block's home buckets in one loop with no branch and no store
// into the table, so that the cache misses overlap.

// In blocks: from prefetching the home buckets to probing them, and from then to processing the
// keys.
#define PREFETCH_DEPTH 5
#define OVERFLOW_PREFETCH_DEPTH 2
#define RING_SIZE 8

// Bit j of a mask stands for key j.
typedef struct {
  uint words[T_KEY_WORD_COUNT][BLOCK_SIZE] __attribute__((aligned(64)));
  uint empty_sentinels[BLOCK_SIZE];  // of the home buckets
  uint slot_masks[BLOCK_SIZE];  // the lowest bit is the matching slot, or else the first free one
  ulong hash_positions[BLOCK_SIZE];
  ulong first;  // the position of key 0
  uint count;
  uint key_mask;
  uint invalid_mask;
  uint found_mask;      // in their home bucket
  uint slow_path_mask;  // their home bucket is closed, or they collide with its sentinel
} KeyBlock;

#define FOR_BITS(j, mask)                                                                    \
  for (uint j, j##_rest = (mask); j##_rest != 0 && (j = kohash_countr_zero(j##_rest), true); \
       j##_rest &= j##_rest - 1)

KOHASH_FAST_PATH T_packed get_block_key(KeyBlock const* block, uint j) {
  T_packed key = {{0}, 0, true};
  KOHASH_UNROLL
  for (uint i = 0; i < T_KEY_WORD_COUNT; ++i) key.words[i] = block->words[i][j];
  return key;
}

KOHASH_FAST_PATH ulong get_home_slot_id(KeyBlock const* block, uint j) {
  return kohash_get_home_bucket(block->hash_positions[j]) * 16 +
         kohash_countr_zero(block->slot_masks[j]);
}

KOHASH_FAST_PATH void prefetch_bucket(T_table const* t, ulong bucket) {
  kohash_prefetch(T_get_bucket_address(t, bucket));
  if (!T_ONE_LINE) kohash_prefetch(T_get_bucket_address(t, bucket) + min(T_BUCKET_BYTES - 1, 64));
}

// Prefetches what these keys' probes need after their home buckets.
KOHASH_FAST_PATH void prefetch_overflows(T_table const* t, KeyBlock const* block, uint keys) {
  FOR_BITS(j, keys) {
    ulong const bucket = kohash_get_home_bucket(block->hash_positions[j]);
    prefetch_bucket(t, T_get_next_bucket(t, block->hash_positions[j], bucket, 0));
    kohash_prefetch(T_get_overflow_count_address(t, bucket, block->hash_positions[j]));
  }
}

KOHASH_FAST_PATH void prefetch_rows(T_table const* t, ulong const* slot_ids, uint keys) {
  if (!T_HAS_ROWS) return;
  ulong const bytes = min((ulong)t->element_count * T_ELEMENT_SIZE, 256UL);
  FOR_BITS(j, keys)
  for (ulong offset = 0; offset < bytes; offset += 64)
    kohash_prefetch(T_get_value_address(t, slot_ids[j]) + offset);
}

KOHASH_FAST_PATH void set_block_key(T_table const* t, KeyBlock* block, uint j, T_packed key,
                                    uint* valid) {
  KOHASH_UNROLL
  for (uint i = 0; i < T_KEY_WORD_COUNT; ++i) block->words[i][j] = key.words[i];
  valid[j] = T_is_valid(t, &key);
}

// A short block repeats its last key, so that every loop has one length.
KOHASH_FAST_PATH void load_key_block(T_table const* t, Batch const* batch, KeyBlock* block,
                                     ulong first, ulong end) {
  uint const count = min((ulong)BLOCK_SIZE, end - first);
  block->first = first;
  block->count = count;
  block->key_mask = ~0U >> (BLOCK_SIZE - count);
  uint valid[BLOCK_SIZE];
  if (count == BLOCK_SIZE && batch->order == 0 && batch->stride == 1) {
    __global T_batch_key const* const keys = batch->keys + batch->first + first;
    // The table's cache misses displace the hardware prefetches of the batch.
    for (uint offset = 0; offset < BLOCK_SIZE * sizeof *keys; offset += 64)
      kohash_prefetch((__global uchar const*)(keys + 8 * BLOCK_SIZE) + offset);
    for (uint j = 0; j < BLOCK_SIZE; ++j)
      set_block_key(t, block, j, T_pack_key(T_TO_KEY(keys[j])), valid);
  } else {
    KOHASH_KEEP_ROLLED
    for (uint j = 0; j < BLOCK_SIZE; ++j)
      set_block_key(t, block, j, load_key(batch, get_item_index(batch, first + min(j, count - 1))),
                    valid);
  }
  block->invalid_mask =
      kohash_compare_lanes(vload16(0, valid), 0) | kohash_compare_lanes(vload16(1, valid), 0) << 16;

  KOHASH_KEEP_ROLLED
  for (uint j = 0; j < BLOCK_SIZE; ++j) {
    T_packed const key = get_block_key(block, j);
    block->hash_positions[j] = T_compute_position(t, &key);
  }
  for (uint j = 0; j < BLOCK_SIZE; ++j)
    block->empty_sentinels[j] =
        kohash_get_empty_sentinel(kohash_get_home_bucket(block->hash_positions[j]));
}

// Also prefetches the buckets of `prefetched_block`, unless that is null: one for each that it
// reads.
KOHASH_FAST_PATH void probe_home_buckets(T_table const* t, KeyBlock* block,
                                         KeyBlock const* prefetched_block, bool is_insert) {
  uint match_masks[BLOCK_SIZE];
  uint free_masks[BLOCK_SIZE];
  uint last_slot_words[BLOCK_SIZE];
  KOHASH_UNROLL_BY_4
  for (uint j = 0; j < BLOCK_SIZE; ++j) {
    if (prefetched_block != 0)
      prefetch_bucket(t, kohash_get_home_bucket(prefetched_block->hash_positions[j]));
    T_packed const key = get_block_key(block, j);
    ulong const bucket = kohash_get_home_bucket(block->hash_positions[j]);
    T_snapshot const snapshot = T_read_bucket(t, bucket, &key, is_insert);
    match_masks[j] = snapshot.match_mask;
    free_masks[j] = is_insert ? snapshot.sentinel_mask : 0;
    last_slot_words[j] = (uint)kohash_load(T_get_last_key_address(t, bucket), 4);
  }
  uint unmatched_mask = 0;
  uint open_mask = 0;
  uint collision_mask = 0;
  KOHASH_UNROLL
  for (uint h = 0; h < BLOCK_SIZE / 16; ++h) {
    uint16 const empty_sentinels = vload16(h, block->empty_sentinels);
    uint16 const matched = vload16(h, match_masks);
    unmatched_mask |= kohash_compare_lanes(matched, 0) << 16 * h;
    open_mask |= kohash_compare_lanes(vload16(h, last_slot_words) ^ empty_sentinels, 0) << 16 * h;
    KOHASH_UNROLL
    for (uint i = 0; i < T_KEY_WORD_COUNT; ++i)
      collision_mask |=
          kohash_compare_lanes((vload16(h, block->words[i]) ^ empty_sentinels) >> 2, 0) << 16 * h;
    vstore16((is_insert ? matched | (vload16(h, free_masks) & as_uint16(matched == 0)) : matched) |
                 T_LAST_SLOT,
             h, block->slot_masks);
  }
  block->found_mask = block->key_mask & ~unmatched_mask & ~collision_mask;
  block->slow_path_mask = block->key_mask & (~open_mask | collision_mask);
}

typedef struct {
  StridedRange range;
  ulong block_count;
  ulong loaded_count;
  ulong probed_count;
  ulong consumed_count;
} PrefetchPipeline;

KOHASH_FAST_PATH PrefetchPipeline make_pipeline(StridedRange range) {
  PrefetchPipeline const pipeline = {range, (range.end - range.begin + BLOCK_SIZE - 1) / BLOCK_SIZE,
                                     0, 0, 0};
  return pipeline;
}

// The next block, with its home buckets probed. Null at the end.
KOHASH_FAST_PATH KeyBlock* get_next_block(T_table const* t, Batch const* batch,
                                          PrefetchPipeline* pipeline, KeyBlock* ring,
                                          bool is_insert, bool is_erase) {
  if (pipeline->consumed_count == pipeline->block_count) return 0;
  bool const is_prefetching = exceeds_prefetch_threshold(t);
  ulong const ring_mask = is_prefetching ? RING_SIZE - 1 : 0;
  ulong const probe_end =
      min(pipeline->block_count,
          pipeline->consumed_count + 1 + (is_prefetching ? OVERFLOW_PREFETCH_DEPTH : 0));
  for (; pipeline->probed_count < probe_end; ++pipeline->probed_count) {
    ulong const load_end = min(pipeline->block_count,
                               pipeline->probed_count + 1 + (is_prefetching ? PREFETCH_DEPTH : 0));
    for (; pipeline->loaded_count < load_end; ++pipeline->loaded_count)
      load_key_block(t, batch, ring + (pipeline->loaded_count & ring_mask),
                     pipeline->range.begin + pipeline->loaded_count * BLOCK_SIZE,
                     pipeline->range.end);
    KeyBlock* const block = ring + (pipeline->probed_count & ring_mask);
    if (is_prefetching && pipeline->probed_count == 0)  // the pipeline starts
      for (uint j = 0; j < (pipeline->loaded_count - 1) * BLOCK_SIZE; ++j)
        prefetch_bucket(
            t, kohash_get_home_bucket(ring[j / BLOCK_SIZE].hash_positions[j % BLOCK_SIZE]));
    probe_home_buckets(t, block,
                       is_prefetching ? ring + ((pipeline->loaded_count - 1) & ring_mask) : 0,
                       is_insert);
    if (is_prefetching)
      prefetch_overflows(t, block, block->slow_path_mask & (is_erase ? ~0U : ~block->found_mask));
  }
  return ring + (pipeline->consumed_count++ & ring_mask);
}
