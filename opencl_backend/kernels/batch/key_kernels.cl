// The passes over a batch that come before or after its update.

// Updates the registers of the core's HyperLogLog.
__kernel void kohash_count_distinct(__global void* buffer, ulong item_count, ulong worker_count,
                                    COLUMN(T_batch_key const, keys), __global uint* registers) {
  T_table const t = T_open_table(buffer, KOHASH_COMPACT);
  Batch const batch = {keys + keys_first, keys_stride, 0, 0};
  StridedRange const range = get_worker_range(item_count, worker_count);
  FOR_RANGE(i, range) {
    T_packed const key = load_key(&batch, i);
    ulong const hash =
        kohash_sketch_hash(kohash_mix_hash(T_hash_key(&key), t.probe_parameters.seed));
    __global uint* const entry = registers + (hash >> (64 - KOHASH_SKETCH_BITS));
    uint const candidate = ~(uint)(hash >> (32 - KOHASH_SKETCH_BITS));
    if (KOHASH_UNLIKELY(candidate > *entry)) atomic_max(entry, candidate);
  }
}

// The index of the partition that an item's key belongs to.
KOHASH_FAST_PATH uint get_partition(T_table const* t, Batch const* batch, ulong item,
                                    ulong partition_count) {
  T_packed const key = load_key(batch, item);
  ulong const hash = t->scheme == KOHASH_COMPACT
                         ? kohash_scatter_hash(T_hash_key(&key) & ~t->probe_parameters.offset_mask,
                                               t->probe_parameters.seed)
                         : kohash_scramble(T_compute_position(t, &key) / 32);
  return (uint)kohash_multiply_high(hash, partition_count);
}

// One pass of a stable radix sort by partition, on the digit at `shift`. If `to` is null, each
// worker counts its items by digit. Otherwise `counts` holds the scanned offsets, and it scatters
// them.
__kernel void kohash_partition(__global void* buffer, ulong item_count, ulong worker_count,
                               COLUMN(T_batch_key const, keys), ulong first, ulong partition_count,
                               ulong shift, ulong digits, __global ulong* counts,
                               __global uint const* from, __global uint* to) {
  ulong const worker_index = get_global_id(0);
  if (worker_index >= worker_count) return;
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  Batch const batch = {keys + keys_first, keys_stride, from, first};
  uint offsets[1 << KOHASH_DIGIT_BITS];
  for (ulong digit = 0; digit < digits; ++digit)
    offsets[digit] = to != 0 ? (uint)counts[digit * worker_count + worker_index] : 0;
  StridedRange const range = get_contiguous_range(item_count, worker_count);
  FOR_RANGE(position, range) {
    ulong const i = get_item_index(&batch, position);
    uint const digit =
        (get_partition(&t, &batch, i, partition_count) >> shift) % (1 << KOHASH_DIGIT_BITS);
    uint const offset = offsets[digit]++;
    if (to != 0) to[offset] = (uint)(i - first);
  }
  if (to == 0)
    for (ulong digit = 0; digit < digits; ++digit)
      counts[digit * worker_count + worker_index] = offsets[digit];
}

// Finds the first position of each partition in the sorted order, and the end of the last.
__kernel void kohash_find_partition_offsets(__global void* buffer, ulong item_count,
                                            COLUMN(T_batch_key const, keys), ulong first,
                                            ulong partition_count, __global uint const* order,
                                            __global uint* partition_offsets) {
  ulong const partition = get_global_id(0);
  if (partition > partition_count) return;
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  Batch const batch = {keys + keys_first, keys_stride, order, first};
  ulong begin = 0;
  for (ulong end = item_count; begin < end;) {
    ulong const middle = (begin + end) / 2;
    if (get_partition(&t, &batch, get_item_index(&batch, middle), partition_count) < partition)
      begin = middle + 1;
    else
      end = middle;
  }
  partition_offsets[partition] = (uint)begin;
}

#if T_ASSIGNS_IDS
// Each new key of an Index has the provisional id size + i, where i is its first item. In the first
// pass, each worker counts such items. In the final pass, `ranks` is scanned, and it stores dense
// ids.
__kernel void kohash_rank(__global void* buffer, ulong item_count, ulong worker_count,
                          COLUMN(T_batch_key const, keys), COLUMN(T_batch_element const, ids),
                          ulong size, __global ulong* ranks, ulong is_final_pass) {
  if (get_global_id(0) >= worker_count) return;
  T_table const t = T_open_table(buffer, T_get_scheme(buffer));
  Batch const batch = {keys + keys_first, keys_stride, 0, 0};
  ulong rank = is_final_pass ? ranks[get_global_id(0)] : 0;
  StridedRange const range = get_contiguous_range(item_count, worker_count);
  FOR_RANGE(i, range) {
    if ((ulong)ids[ids_first + i * ids_stride] != size + i) continue;
    if (is_final_pass && rank != i) {
      T_packed const key = load_key(&batch, i);
      ulong const slot_id = T_find_slot_id(&t, &key, T_compute_position(&t, &key));
      T_write_element(T_get_value_address(&t, slot_id), 0, (T_element)(size + rank));
    }
    ++rank;
  }
  if (!is_final_pass) ranks[get_global_id(0)] = rank;
}
#endif
