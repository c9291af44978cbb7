// A GPU's bulk update of rows. One thread finds each row's slot, and then several threads share its
// elements, which coalesces their loads and stores. A team pre-aggregates the first rows that it
// updates in scratch memory; the hot rows are likely among them.
#ifndef KOHASH_ROWKERNELS_HPP
#define KOHASH_ROWKERNELS_HPP

#include "../batch/Kohash_UpdateKernel.hpp"
#include "Kohash_TeamAggregationCache.hpp"

namespace Kohash::Impl {

/// How many GPU threads share a row.
KOHASH_FAST_PATH U32 get_threads_per_row(U32 width) { return min<U32>(max<U32>(width, 1), 16); }

template <class Value, class UpdateOp>
inline constexpr bool supports_team_rows = Elements<Value>::is_row &&
                                           (!is_reduction<UpdateOp> ||
                                            combines_atomically<Element<Value>, UpdateOp>);

template <class Key, class Value, class Hasher, class Keys, class Values, class UpdateOp>
struct TeamRowsKernel {
  using Scalar = Element<Value>;
  static constexpr char const* name = ValueUpdate<Values, UpdateOp>::name;
  static constexpr U32 team_size = 256;
  static constexpr U32 resident_team_count = 4;
  /// It is direct-mapped, and a row's tag is its slot.
  using Cache = TeamAggregationCache<U64, Scalar, invalid_slot_id>;
  /// The cache follows.
  struct alignas(16) Scratch {
    U64 slots[team_size];  ///< invalid_slot_id where there is nothing to write
    U64 items[team_size];
  };

  Storage<Value> table;
  UpdateSchedule schedule;
  Keys keys;
  Values values;
  UpdateOp update_op;
  U32 entry_count;  ///< of the cache; may be 0
  U32 workers_per_team = get_workers_per_team(table.width);
  BytesOf<Scalar> identity = get_identity();

  static TeamCacheSize get_cache_size(DeviceLimits const& limits, U32 width, U64 max_cache_bytes) {
    return TeamCacheSize::fit_device<TeamRowsKernel>(limits, sizeof(U64) + width * sizeof(Scalar),
                                                     is_reduction<UpdateOp> ? max_cache_bytes : 0);
  }

  BytesOf<Scalar> get_identity() const {
    if constexpr (is_reduction<UpdateOp>) return identity_of<Scalar>(update_op);
    return {};
  }

  /// A few wide rows already occupy all threads of a team.
  static U32 get_workers_per_team(U32 width) {
    return min(U32{team_size}, max(16 * team_size / width, 16U));
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto& scratch = get_team_scratch<Scratch>(team);
    U32 const rank = team.team_rank();
    U64 const worker_index = U64(team.league_rank()) * workers_per_team + rank;
    U64 const n = schedule.workers.items;
    bool const is_worker = rank < workers_per_team && worker_index < schedule.workers.count;
    U64 next = is_worker ? schedule.span(worker_index).begin : n;
    bool needs_growth = false;
    if constexpr (is_reduction<UpdateOp>) get_cache(scratch).reset(rank, team_size, identity);
    team.team_barrier();
    for (U64 first_item = 0; first_item < n; first_item += schedule.workers.count) {
      U64 slot = invalid_slot_id;
      scratch.items[rank] = next;
      if (next < n && !needs_growth) {
        needs_growth = schedule.must_stop(*table.header) || !find_or_insert_row(next, slot);
        if (!needs_growth) next += schedule.workers.count;
      }
      scratch.slots[rank] = slot;
      if (bool has_empty_entry = false; is_reduction<UpdateOp> && entry_count != 0) {
        get_cache(scratch).find(slot, 1, has_empty_entry);
        if (has_empty_entry) get_cache(scratch).insert(slot, 1, [](U32 /*entry*/) {});
      }
      team.team_barrier();
      write_rows(scratch, rank);
      if constexpr (std::is_same_v<UpdateOp, InsertOrAssign>) Kokkos::memory_fence();
      team.team_barrier();
      if (std::is_same_v<UpdateOp, InsertOrAssign> && slot != invalid_slot_id)
        change_bit(table.get_lock_bits(), slot, false, true);
    }
    flush_cache(scratch, rank);
    if (is_worker) schedule.save_resume_index(*table.header, worker_index, next, n);
  }

  /// Sets `slot` if item i has a row to write. Returns false if the table is full.
  KOHASH_FAST_PATH bool find_or_insert_row(U64 i, U64& slot) const {
    Key const key = keys[i];
    return with_slots<Key, Hasher>(table, [&](auto const& slots) {
      U64 const hash_position = slots.compute_position(key);
      constexpr AccessMode mode = relax_access_mode<Value, UpdateOp>(AccessMode::Concurrent);
      SlotResult const result = slots.find_or_insert(key, hash_position, values[i], mode);
      if ((result.status == Status::Inserted && !insert_stores_value<Value>(mode)) ||
          (result.status == Status::Existing && !std::is_same_v<UpdateOp, InsertIfAbsent>))
        slot = slots.to_slot_index(result.slot_id);
      if constexpr (std::is_same_v<UpdateOp, InsertOrAssign>) {  // as in update_value
        if (slot != invalid_slot_id && !change_bit(table.get_lock_bits(), slot, true, true))
          slot = invalid_slot_id;
        Kokkos::memory_fence();
      }
      return count_update(slots, result.status, hash_position);
    });
  }

  KOHASH_FAST_PATH Cache get_cache(Scratch& scratch) const {
    return {reinterpret_cast<U64*>(&scratch + 1), entry_count, table.width};
  }

  KOHASH_FAST_PATH void flush_cache(Scratch& scratch, U32 rank) const {
    if constexpr (is_reduction<UpdateOp>) {
      Cache const cache = get_cache(scratch);
      for_each_row(cache.tags, entry_count, rank, [&](U32 entry, U64 slot) {
        write_row(table.row(slot), StoredValue<Value>{cache.get_partial(entry)}, rank);
      });
    }
  }

  KOHASH_FAST_PATH void write_rows(Scratch& scratch, U32 rank) const {
    for_each_row(scratch.slots, workers_per_team, rank, [&](U32 row, U64 slot) {
      auto const source = values[scratch.items[row]];
      if constexpr (is_reduction<UpdateOp>) {
        Cache const cache = get_cache(scratch);
        bool has_empty_entry = false;
        U32 const entry = entry_count == 0 ? Cache::no_entry : cache.find(slot, 1, has_empty_entry);
        // A separate call, so that the compiler knows that the destination is scratch memory.
        if (entry != Cache::no_entry) return write_row(cache.get_partial(entry), source, rank);
      }
      write_row(table.row(slot), source, rank);
    });
  }

  /// Applies this thread's elements of a row.
  template <class Source>
  KOHASH_FAST_PATH void write_row(Byte* destination, Source const& source, U32 rank) const {
    U32 const threads_per_row = get_threads_per_row(table.width);
    for (U32 j = rank % threads_per_row; j < table.width; j += threads_per_row) {
      if constexpr (is_reduction<UpdateOp>)
        combine_atomically<Scalar>(destination + j * sizeof(Scalar), source(j), update_op);
      else
        ::new (destination + j * sizeof(Scalar)) Scalar(source(j));
    }
  }

  /// Calls functor(i, slots[i]) for each valid slot whose row this thread shares.
  template <class Functor>
  KOHASH_FAST_PATH void for_each_row(U64 const* slots, U32 row_count, U32 rank,
                                     Functor const& functor) const {
    U32 const threads_per_row = get_threads_per_row(table.width);
    U32 const concurrent_row_count = team_size / threads_per_row;
    for (U32 i = rank < concurrent_row_count * threads_per_row ? rank / threads_per_row : row_count;
         i < row_count; i += concurrent_row_count)
      if (slots[i] != invalid_slot_id) functor(i, slots[i]);
  }
};

}  // namespace Kohash::Impl

#endif
