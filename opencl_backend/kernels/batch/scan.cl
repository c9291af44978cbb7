// An exclusive scan, which needs no table type.

// In the first pass, each worker stores the sum of its range after the n counts. The caller scans
// those sums. The final pass replaces each count by the sum of all before it.
__kernel void kohash_scan(__global ulong* all, ulong first, ulong n, ulong worker_count,
                          ulong is_final_pass) {
  ulong const worker_index = get_global_id(0);
  if (worker_index >= worker_count) return;
  __global ulong* const counts = all + first;
  ulong const length = (n + worker_count - 1) / worker_count;
  ulong sum = is_final_pass && worker_count > 1 ? counts[n + worker_index] : 0;
  for (ulong i = worker_index * length; i < min((worker_index + 1) * length, n); ++i) {
    ulong const count = counts[i];
    if (is_final_pass) counts[i] = sum;
    sum += count;
  }
  if (!is_final_pass) counts[n + worker_index] = sum;
}
