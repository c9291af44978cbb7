// Selects the strategy of a bulk update or erase. These functions are pure: they launch nothing,
// and depend on no key, value or execution space type.
#ifndef KOHASH_SELECTSTRATEGY_HPP
#define KOHASH_SELECTSTRATEGY_HPP

#include <initializer_list>

#include "../storage/Kohash_Storage.hpp"
#include "Kohash_Tuning.hpp"

namespace Kohash::Impl {

enum class UpdateKind { Insert, Assign, Accumulate, Erase };

/// All that the selection knows of a call.
struct UpdateProblem {
  TableLayout table{};
  UpdateKind kind = UpdateKind::Insert;
  U64 item_count = 0;
  U64 value_bytes = 0;
  bool has_rows = false;
  bool has_empty_value = false;
  bool is_in_order = false;
  bool is_gpu = false;

  // CPU only.
  U64 worker_count = 1;  ///< from count_cpu_workers

  // GPU only.
  StrategySet available;             ///< the team strategies that suit the types and the device
  bool tolerates_contention = true;  ///< concurrent operands of one key need no retries
  bool fits_capacity = true;         ///< even if all keys are new
  U64 record_bytes = 0;              ///< of one key and value in a tile's bin
  U64 tiled_item_count = 0;          ///< the length of the next chunk, if it is tiled
  U64 tiled_workspace_bytes = 0;
};

inline bool is_enabled(Strategy strategy, bool is_preferred, Tuning const& tuning) {
  return tuning.overrides.forced.contains(strategy) ||
         (is_preferred && !tuning.overrides.disabled.contains(strategy));
}

/// Refs and rehashes prefetch too, so a table applies this threshold when it allocates.
inline U64 get_max_unprefetched_bytes(Tuning const& tuning) {
  if (tuning.overrides.forced.contains(Strategy::Prefetch)) return 0;
  return tuning.overrides.disabled.contains(Strategy::Prefetch)
             ? ~U64{0}
             : tuning.max_unprefetched_table_bytes;
}

inline bool should_cache_slots(TableLayout const& table, U64 updates_per_worker,
                               Tuning const& tuning) {
  return is_enabled(
      Strategy::SlotCache,
      table.capacity <= tuning.max_slot_cache_capacity &&
          updates_per_worker >= tuning.min_slot_cache_updates +
                                    tuning.min_slot_cache_updates_per_key * table.capacity,
      tuning);
}

inline U64 get_update_grain(TableLayout const& table, Tuning const& tuning = {}) {
  return table.end_offset <= tuning.max_cpu_cached_table_bytes ? tuning.cached_update_grain
                                                               : tuning.uncached_update_grain;
}

inline U64 get_update_cost(UpdateProblem const& problem, Tuning const& tuning) {
  if (problem.kind == UpdateKind::Erase) return 1;
  return 1 + problem.value_bytes / tuning.value_bytes_per_cost;
}

/// The entries of a ThreadAggregationCache: a power of two, and if possible one for each slot.
inline U64 count_thread_cache_entries(UpdateProblem const& problem, Tuning const& tuning) {
  U64 const max_cache_bytes =
      problem.has_rows ? tuning.max_thread_row_cache_bytes : tuning.max_thread_cache_bytes;
  U64 const entry_bytes = sizeof(U64) + problem.value_bytes;
  U64 entry_count = 16;
  while (entry_count < problem.table.slots && 2 * entry_count * entry_bytes <= max_cache_bytes)
    entry_count *= 2;
  return entry_count;
}

inline bool can_aggregate_in_threads(UpdateProblem const& problem) {
  return (problem.kind == UpdateKind::Assign || problem.kind == UpdateKind::Accumulate) &&
         !problem.is_in_order && !problem.has_empty_value &&
         problem.table.scheme == Scheme::Compact;
}

inline bool can_cache_every_slot(UpdateProblem const& problem, Tuning const& tuning) {
  return can_aggregate_in_threads(problem) &&
         count_thread_cache_entries(problem, tuning) >= problem.table.slots;
}

/// How many of a CPU's thread_count threads speed the call up.
inline U64 count_cpu_workers(UpdateProblem const& problem, U64 thread_count, Tuning const& tuning) {
  TableLayout const& table = problem.table;
  auto const count_for_grain = [&](U64 grain) {
    return max<U64>(min(problem.item_count / grain, thread_count), 1);
  };
  U64 const cost = get_update_cost(problem, tuning);
  U64 grain = 1 + get_update_grain(table, tuning) / cost;
  if (problem.kind == UpdateKind::Accumulate && can_cache_every_slot(problem, tuning) &&
      !tuning.overrides.disabled.contains(Strategy::ThreadAggregation))
    grain = min(grain, tuning.aggregation_grain + tuning.aggregation_grain_per_slot * table.slots);
  U64 const worker_count = count_for_grain(grain);

  bool const needs_atomics = table.scheme == Scheme::Bitmap || (table.scheme == Scheme::Sentinel &&
                                                                problem.kind == UpdateKind::Erase);
  bool const is_serial_faster =
      needs_atomics && cost == 1 && table.end_offset <= tuning.max_cpu_cached_table_bytes &&
      worker_count <= tuning.max_perfect_serial_workers &&
      problem.item_count <= tuning.max_perfect_serial_updates_per_slot * table.slots;
  return is_serial_faster ? 1 : worker_count;
}

/// The bytes of a batch that are scattered at once if it exceeds the table's capacity.
inline U64 get_tiled_chunk_bytes(TableLayout const& table, Tuning const& tuning) {
  return min(tuning.tiled_chunk_per_table * table.end_offset, tuning.max_tiled_workspace_bytes / 2);
}

inline bool is_tiling_faster(UpdateProblem const& problem, Tuning const& tuning) {
  TableLayout const& table = problem.table;
  bool const is_cached = table.end_offset < tuning.max_gpu_cached_table_bytes;
  if (table.end_offset < (table.scheme == Scheme::Compact ? tuning.min_tiled_compact_bytes
                                                          : tuning.min_tiled_perfect_bytes) ||
      problem.tiled_item_count < table.end_offset / tuning.max_table_bytes_per_tiled_update)
    return false;
  if (problem.kind == UpdateKind::Erase) return !is_cached;
  // With few distinct keys, the bins need a large margin.
  if (problem.tiled_item_count > table.capacity &&
      problem.tiled_workspace_bytes >
          min(tuning.workspace_per_chunk * get_tiled_chunk_bytes(table, tuning),
              tuning.max_tiled_workspace_bytes))
    return false;
  // If keys must repeat, most updates only find their key, which is fast in a cached table.
  return problem.fits_capacity || !is_cached ||
         (problem.record_bytes <= tuning.max_narrow_record_bytes &&
          problem.item_count >= tuning.min_long_batch_updates);
}

struct StrategyCandidate {
  Strategy strategy;
  bool is_possible;   ///< it is correct for the call, and fits the device
  bool is_preferred;  ///< it is faster than the candidates after it
};

/// The first possible candidate that is forced, or else preferred, or else not disabled.
inline Strategy select_candidate(std::initializer_list<StrategyCandidate> candidates,
                                 StrategyOverrides const& overrides) {
  Strategy selected = Strategy::SingleThread;
  int selected_priority = 0;
  for (auto const& [strategy, is_possible, is_preferred] : candidates) {
    int const priority = overrides.forced.contains(strategy)     ? 4
                         : overrides.disabled.contains(strategy) ? 0
                         : is_preferred                          ? 3
                         : strategy != Strategy::SingleThread    ? 2
                                                                 : 1;
    if (!is_possible || priority <= selected_priority) continue;
    selected = strategy;
    selected_priority = priority;
  }
  return selected;
}

KOHASH_NOINLINE inline Strategy select_update_strategy(UpdateProblem const& problem,
                                                       Tuning const& tuning) {
  bool const is_unordered = !problem.is_in_order;
  bool const is_accumulate = problem.kind == UpdateKind::Accumulate;

  if (!problem.is_gpu) {
    // A Concurrent update of these would take an atomic or a lock for each operand.
    bool const needs_exclusive_keys = problem.is_in_order || is_accumulate ||
                                      (problem.kind == UpdateKind::Assign && problem.has_rows);
    bool const caches_every_slot = can_cache_every_slot(problem, tuning);
    bool const is_partition_slower =
        problem.worker_count <= tuning.max_unpartitioned_workers &&
        problem.table.end_offset <= tuning.max_unprefetched_table_bytes &&
        get_update_cost(problem, tuning) <= tuning.max_unpartitioned_cost;
    return select_candidate(
        {{Strategy::SingleThread, true, problem.worker_count == 1},
         {Strategy::ThreadAggregation, can_aggregate_in_threads(problem),
          caches_every_slot || !needs_exclusive_keys},
         {Strategy::SingleThread, true, needs_exclusive_keys && is_partition_slower},
         {Strategy::Concurrent, is_unordered, !needs_exclusive_keys},
         {Strategy::Partitioned, problem.kind != UpdateKind::Erase, true}},
        tuning.overrides);
  }

  // Combining operands before they reach the table would hide results that equal the EmptyValue.
  bool const can_combine = is_unordered && !(is_accumulate && problem.has_empty_value);
  auto const can_use = [&](Strategy strategy) {
    return can_combine && problem.available.contains(strategy);
  };
  bool const should_aggregate = problem.item_count >= tuning.min_team_aggregation_updates;
  bool const would_retry = is_accumulate && problem.item_count > tuning.max_retrying_threads &&
                           !(can_combine && problem.tolerates_contention) &&
                           !(can_use(Strategy::TeamAggregation) &&
                             is_enabled(Strategy::TeamAggregation, should_aggregate, tuning));
  return select_candidate(
      {{Strategy::SingleThread, true,
        problem.is_in_order && problem.item_count <= tuning.max_single_thread_updates},
       {Strategy::Sorted, problem.is_in_order || is_accumulate, problem.is_in_order || would_retry},
       {Strategy::TeamRows, can_use(Strategy::TeamRows), true},
       {Strategy::Tiled, can_use(Strategy::Tiled) && (problem.fits_capacity || is_accumulate),
        is_tiling_faster(problem, tuning)},
       {Strategy::TeamAggregation, can_use(Strategy::TeamAggregation), should_aggregate},
       {Strategy::Concurrent, is_unordered, true}},
      tuning.overrides);
}

}  // namespace Kohash::Impl

#endif
