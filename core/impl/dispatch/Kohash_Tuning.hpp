// The strategies of bulk calls, and every threshold that chooses among them.
#ifndef KOHASH_TUNING_HPP
#define KOHASH_TUNING_HPP

#include "../platform/Kohash_BitOps.hpp"
#include "../platform/Kohash_DeviceLimits.hpp"

namespace Kohash::Impl {

enum class Strategy {
  SingleThread,       ///< one worker, with no atomics
  Concurrent,         ///< workers update the table directly, with atomics
  ThreadAggregation,  ///< CPU: each thread pre-aggregates updates in a private cache
  Partitioned,        ///< CPU: a counting sort assigns each key to one thread
  TeamAggregation,    ///< GPU: each team pre-aggregates updates in scratch memory
  TeamRows,           ///< GPU: several threads share each row
  Sorted,             ///< GPU: a sort by slot, and a segmented reduction
  Tiled,              ///< GPU: a scatter by tile; each tile is updated in scratch memory
  // These two are options of the CPU strategies.
  Prefetch,  ///< software prefetching of slots
  SlotCache  ///< each thread caches the slots of recent keys
};

/// In the order of the enumerators.
inline constexpr char const* strategy_names[] = {"single-thread",
                                                 "concurrent",
                                                 "thread-aggregation",
                                                 "partitioned",
                                                 "team-aggregation",
                                                 "team-rows",
                                                 "sorted",
                                                 "tiled",
                                                 "prefetch",
                                                 "slot-cache"};

struct StrategySet {
  U32 mask = 0;

  bool contains(Strategy strategy) const { return (mask >> U32(strategy) & 1) != 0; }
  void insert(Strategy strategy, bool condition = true) { mask |= U32{condition} << U32(strategy); }
};

/// A forced strategy runs wherever it is correct and fits the device. A disabled one runs only if
/// no other can.
struct StrategyOverrides {
  StrategySet forced;
  StrategySet disabled;
};

/// For tests and benchmarks. Set it only while no bulk call runs.
inline StrategyOverrides strategy_overrides;

/// The defaults were measured on CPUs with at least 1 MiB of L2 cache for each core, and on an
/// H100.
struct Tuning {
  static constexpr U64 kib = 1024;
  static constexpr U64 mib = 1024 * kib;

  StrategyOverrides overrides;

  // CPU: worker counts. Threads that write one table move its cache lines between cores, so each
  // needs a minimum number of updates (a grain) to beat one thread that uses no atomics.
  U64 max_cpu_cached_table_bytes = 8 * mib;
  U64 cached_update_grain = 32768;
  U64 uncached_update_grain = 4096;
  U64 lookup_grain = 1024;
  /// The cost of an update is 1, plus 1 for this many bytes of its value.
  U64 value_bytes_per_cost = 64;
  /// An atomic on a cached perfect table costs about five plain updates, unless the key repeats. So
  /// one thread is faster than up to max_perfect_serial_workers, if the updates for each slot are
  /// at most max_perfect_serial_updates_per_slot.
  U64 max_perfect_serial_workers = 4;
  U64 max_perfect_serial_updates_per_slot = 2;

  // CPU: Partitioned. On a table that needs no prefetching, the counting sort costs more than up to
  // max_unpartitioned_workers threads save, on updates of up to max_unpartitioned_cost.
  U64 max_unpartitioned_workers = 2;
  U64 max_unpartitioned_cost = 4;
  U64 partition_chunk_per_worker = 65536;

  // CPU: ThreadAggregation. Its grain amortizes the flush of a cache with an entry for each slot.
  U64 max_thread_cache_bytes = 256 * kib;
  U64 max_thread_row_cache_bytes = 4 * mib;
  U64 aggregation_grain = 2048;
  U64 aggregation_grain_per_slot = 4;

  // CPU: Prefetch and SlotCache.
  U64 max_unprefetched_table_bytes = 4 * mib;
  /// Above this load at capacity, probes are long, and the prefetch pipeline is deeper.
  U64 max_sparse_load_percent = 70;
  U64 max_slot_cache_capacity = 4096;
  U64 min_slot_cache_updates = 1024;
  U64 min_slot_cache_updates_per_key = 6;

  // Index.
  /// InOrder takes two passes in parallel, which cancel the speedup of this many threads.
  U64 max_serial_index_workers = 2;
  /// CPU: a find in an Index with ranges prefetches for a batch of at least this length.
  U64 min_prefetched_index_finds = U64{1} << 18;

  // GPU: Sorted.
  /// One thread applies this many updates in less time than the launches of a sort take.
  U64 max_single_thread_updates = 16;
  /// The time of compare-and-swap loops on one value is quadratic in the number of threads.
  U64 max_retrying_threads = 256;
  /// If the sort's workspace cannot be allocated, its chunks shrink by this factor.
  U64 sort_chunk_divisor = 256;

  // GPU: TeamAggregation and TeamRows. A device with less scratch memory gets smaller caches.
  U64 min_team_aggregation_updates = 65536;
  U64 min_team_block_size = 4096;
  U64 max_team_cache_bytes = 40'880;
  U64 max_team_row_cache_bytes = 32 * kib;

  // GPU: Tiled.
  U64 max_gpu_cached_table_bytes = 48 * mib;
  U64 min_tiled_compact_bytes = 8 * mib;
  U64 min_tiled_perfect_bytes = 64 * mib;
  /// Tiling needs the table's bytes divided by the number of updates to be at most this.
  U64 max_table_bytes_per_tiled_update = cache_line_bytes;
  /// A batch that exceeds the capacity is scattered in chunks of up to this many times the table's
  /// bytes. The bins of a chunk may take workspace_per_chunk times its bytes.
  U64 tiled_chunk_per_table = 16;
  U64 workspace_per_chunk = 3;
  U64 max_tiled_workspace_bytes = 2048 * mib;
  U64 max_second_scatter_bytes = 272 * mib;
  /// A batch this long first tests whether the table must grow. If its records have at most
  /// max_narrow_record_bytes, it is tiled even in a cached table whose capacity it exceeds.
  U64 min_long_batch_updates = U64{1} << 24;
  U64 max_narrow_record_bytes = 8;
  /// An empty table of up to max_presized_capacity is sized in advance for a batch of at least
  /// min_presized_updates.
  U64 max_presized_capacity = 64;
  U64 min_presized_updates = 1024;
};

/// Scales the thresholds that depend on cache sizes. A CPU's are not raised, because an L2 cache
/// above 1 MiB is often shared by several cores.
inline Tuning get_tuning(DeviceLimits const& limits, bool is_gpu) {
  Tuning tuning;
  tuning.overrides = strategy_overrides;
  if (limits.l2_cache_bytes == 0) return tuning;
  if (is_gpu) {
    tuning.max_gpu_cached_table_bytes = limits.l2_cache_bytes / 25 * 24;
    tuning.min_tiled_perfect_bytes =
        max(limits.l2_cache_bytes / 25 * 32, tuning.min_tiled_compact_bytes);
  } else {
    U64 const l2_bytes = min(limits.l2_cache_bytes, Tuning::mib);
    tuning.max_cpu_cached_table_bytes = 8 * l2_bytes;
    tuning.max_unprefetched_table_bytes = tuning.max_thread_row_cache_bytes = 4 * l2_bytes;
    tuning.max_thread_cache_bytes = l2_bytes / 4;
  }
  return tuning;
}

template <class Exec>
Tuning get_tuning(Exec const& exec) {
  return get_tuning(get_device_limits(exec), !is_cpu<Exec>);
}

}  // namespace Kohash::Impl

#endif
