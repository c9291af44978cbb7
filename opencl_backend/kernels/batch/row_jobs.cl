// How a GPU's work-group processes rows. Each worker finds the slot of one key, and then a subgroup
// of work items processes each row, so that their loads and stores are adjacent.

typedef struct {
  ulong item;
  ulong slot_id;
} RowJob;

// For wide rows, the launch has several work items per worker. All but one of them get the index
// `worker_count`.
KOHASH_FAST_PATH ulong get_row_worker_index(ulong worker_count) {
  if (!T_HAS_ROWS) return get_global_id(0);
  ulong const items_per_worker = get_global_size(0) / worker_count;
  return get_global_id(0) % items_per_worker == 0 ? get_global_id(0) / items_per_worker
                                                  : worker_count;
}

// Opens the table for a work item that processes its subgroup's share of each row.
KOHASH_FAST_PATH T_table open_table_for_subgroups(__global void* buffer) {
  T_table t = T_open_table(buffer, T_get_scheme(buffer));
  t.part_count = min(min(t.element_count, 32U), (uint)get_local_size(0));
  t.part = (uint)get_local_id(0) % t.part_count;
  return t;
}

// Every work item of the group calls this. Returns the range of `jobs` that its subgroup processes.
KOHASH_FAST_PATH StridedRange distribute_jobs(T_table const* t, __local RowJob* jobs, RowJob job) {
  barrier(CLK_LOCAL_MEM_FENCE);  // the last round's jobs are done
  jobs[get_local_id(0)] = job;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint const subgroup_count = (uint)get_local_size(0) / t->part_count;
  uint const subgroup = (uint)get_local_id(0) / t->part_count;
  StridedRange const range = {subgroup, subgroup < subgroup_count ? get_local_size(0) : 0,
                              subgroup_count};
  return range;
}
