// A GPU's accumulate with pre-aggregation: each team takes a block of the batch, and combines the
// operands of repeated keys in scratch memory.
#ifndef KOHASH_TEAMAGGREGATION_HPP
#define KOHASH_TEAMAGGREGATION_HPP

#include "Kohash_TeamAggregationCache.hpp"
#include "Kohash_TilePartition.hpp"

namespace Kohash::Impl {

template <class Value, class UpdateOp>
inline constexpr bool supports_team_aggregation =
    is_reduction<UpdateOp> && !needs_value_lock<Value> && sizeof(Value) >= 4;

/// The table has no EmptyValue.
template <class Key, class Value, class Hasher, class Keys, class Values, class Op>
struct TeamAggregationKernel {
  /// A key of up to 8 bytes is its own cache tag. A wider key's tag is its slot, which takes a
  /// find.
  static constexpr bool is_narrow = PackedKey<Key>::word_count <= 2;
  using Tag = std::conditional_t<PackedKey<Key>::word_count == 2, U64, U32>;
  static constexpr auto empty_tag = static_cast<Tag>(KOHASH_GOLDEN);
  using Cache = TeamAggregationCache<Tag, Value, empty_tag>;
  /// The cache follows, and then a 32-bit slot index for each entry.
  struct alignas(16) Scratch {
    U32 used_count;
  };
  static constexpr char const* name = "accumulate";
  static constexpr U32 team_size = large_team_size;
  static constexpr U32 resident_team_count = 2;
  static constexpr U32 load_count = is_narrow ? 4 : 1;
  /// A nearly full cache is flushed after this many updates.
  static constexpr U32 flush_period = 32768;
  static constexpr U32 warm_up_length = 16;

  Storage<Value> table;
  UpdateSchedule schedule;  ///< a worker for each thread
  U64 block_size;           ///< updates for each team
  U32 entry_count;
  Keys keys;
  Values values;
  Op op;
  /// This many teams begin with only warm_up_length updates, because all threads would contend for
  /// the same slots of an empty table.
  U32 warm_up_team_count;
  SkippedTiles<Key, Value, Hasher> skipped_tiles;
  BytesOf<Value> identity = identity_of<Value>(op);

  static TeamCacheSize get_cache_size(DeviceLimits const& limits, U64 max_cache_bytes) {
    return TeamCacheSize::fit_device<TeamAggregationKernel>(
        limits, sizeof(Tag) + sizeof(Value) + sizeof(U32), max_cache_bytes);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    if (skipped_tiles.get_extent() == SkippedExtent::None) return;
    auto& scratch = get_team_scratch<Scratch>(team);
    U32 const rank = team.team_rank();
    U64 const worker_index = U64(team.league_rank()) * team_size + rank;
    U64 const begin = team.league_rank() * block_size;
    auto const length = static_cast<U32>(min(block_size, schedule.workers.items - begin));
    auto next = static_cast<U32>(schedule.resume ? schedule.resume_indices[worker_index] : rank);
    bool needs_growth = false;
    reset_cache(scratch, rank);
    for (U32 end = U32(team.league_rank()) < warm_up_team_count ? warm_up_length : flush_period;
         true; end += flush_period) {
      end = min(end, length);
      team.team_barrier();
      for (WarpConvergence convergence; convergence.continue_loop(next < end && !needs_growth);)
        needs_growth =
            schedule.must_stop(*table.header) || !apply_next_items(scratch, begin, next, end);
      team.team_barrier();
      if (end == length || is_nearly_full(scratch)) {
        flush_cache(scratch, rank);
        if (end == length) break;
        team.team_barrier();
        reset_cache(scratch, rank);
      }
    }
    schedule.save_resume_index(*table.header, worker_index, next, length);
  }

  KOHASH_FAST_PATH Record<Key, Value> load_record(U64 position) const {
    U64 const i = schedule.positions.first + position;
    return {keys[i], values[i](0)};
  }

  KOHASH_FAST_PATH Cache get_cache(Scratch& scratch) const {
    return {reinterpret_cast<Tag*>(&scratch + 1), entry_count, 1};
  }
  KOHASH_FAST_PATH U32* get_entry_slots(Scratch& scratch) const {
    return reinterpret_cast<U32*>(get_cache(scratch).get_partial(entry_count));
  }
  KOHASH_FAST_PATH bool is_nearly_full(Scratch& scratch) const {
    return load<U32>(&scratch.used_count) > entry_count / 4 * 3;
  }
  /// In a nearly full cache many tags have no entry, and the hot ones were inserted early.
  KOHASH_FAST_PATH U32 get_max_probes(Scratch& scratch) const {
    return is_nearly_full(scratch) ? 3 : 16;
  }

  KOHASH_FAST_PATH void reset_cache(Scratch& scratch, U32 rank) const {
    get_cache(scratch).reset(rank, team_size, identity);
    if (rank == 0) scratch.used_count = 0;
  }

  KOHASH_FAST_PATH void flush_cache(Scratch& scratch, U32 rank) const {
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      KOHASH_KEEP_ROLLED
      for (U32 entry = rank; entry < entry_count; entry += team_size)
        if (auto const partial = read_element<Value>(get_cache(scratch).get_partial(entry));
            to_word(partial) != to_word(identity))
          combine_atomically(slots.value_at(slots.to_slot_id(get_entry_slots(scratch)[entry])),
                             partial, op);
    });
  }

  /// Applies up to load_count updates of this thread before `end`. Returns false if the table is
  /// full.
  KOHASH_FAST_PATH bool apply_next_items(Scratch& scratch, U64 begin, U32& next, U32 end) const {
    RecordArray<Key, Value, load_count> records;
    U32 count = min((end - next + team_size - 1) / team_size, U32{load_count});
    KOHASH_UNROLL
    for (U32 j = 0; j < load_count; ++j)
      ::new (&records[j])
          Record<Key, Value>(load_record(begin + min(next + j * team_size, end - 1)));

    Cache const cache = get_cache(scratch);
    U32 entries[load_count];
    U32 miss_mask = 0;
    U32 may_cache = 0;
    U32 const max_probes = get_max_probes(scratch);
    KOHASH_UNROLL
    for (U32 j = 0; j < load_count; ++j) {
      bool has_empty_entry = false;
      entries[j] = cache.find(get_tag(records[j].key), max_probes, has_empty_entry);
      miss_mask |= U32{j < count && entries[j] == Cache::no_entry} << j;
      may_cache |= U32{has_empty_entry || !is_narrow} << j;
    }

    // A key that the tiled update has applied never gets an entry.
    if (skipped_tiles.get_extent() == SkippedExtent::Some) {
      KOHASH_UNROLL
      for (U32 j = 0; j < load_count; ++j)
        miss_mask &= ~(U32{skipped_tiles.is_applied(records[j].key)} << j);
    }

    // The misses come first, because the worker must stop at the first that finds the table full.
    bool has_capacity = true;
    WarpConvergence outer_convergence;
    for (WarpConvergence convergence; convergence.continue_loop(miss_mask != 0 && has_capacity);
         miss_mask &= miss_mask - 1) {
      auto const j = static_cast<U32>(countr_zero(miss_mask));
      has_capacity = apply_to_table(scratch, load_record(begin + next + j * team_size),
                                    (may_cache >> j & 1) != 0);
      if (!has_capacity) count = j;
    }
    KOHASH_UNROLL
    for (U32 j = 0; j < load_count; ++j) {
      outer_convergence.reconverge();
      if (j < count && entries[j] != Cache::no_entry)
        combine_atomically(cache.get_partial(entries[j]), records[j].value, op);
    }
    next += count * team_size;
    return has_capacity;
  }

  KOHASH_FAST_PATH Tag get_tag(Key const& key) const {
    if constexpr (is_narrow) {
      return static_cast<Tag>(PackedKey<Key>(key).pair(0));
    } else {
      CompactSlots<Key, Value, Hasher> const slots(table);
      U64 const slot_id = slots.find(key, slots.compute_position(key));
      return slot_id == invalid_slot_id ? Tag{empty_tag}
                                        : get_slot_tag(slots.to_slot_index(slot_id));
    }
  }

  KOHASH_FAST_PATH static Tag get_slot_tag(U64 slot) {
    return slot == U32(slot) ? static_cast<Tag>(slot) : Tag{empty_tag};
  }

  KOHASH_FAST_PATH bool apply_to_table(Scratch& scratch, Record<Key, Value> const& record,
                                       bool may_cache) const {
    Key const key = record.key;
    ConstantAccessor<Value> const operand{record.value};
    return with_slots<Key, Hasher>(table, [&](auto const& slots) {
      U64 const hash_position = slots.compute_position(key);
      SlotResult const result =
          slots.find_or_insert(key, hash_position, operand, AccessMode::Concurrent);
      if (result.status < Status::Full) {
        U64 const slot = slots.to_slot_index(result.slot_id);
        Cache const cache = get_cache(scratch);
        U32 entry = Cache::no_entry;
        if (may_cache && slot == U32(slot))
          entry = cache.insert(is_narrow ? get_tag(key) : get_slot_tag(slot),
                               get_max_probes(scratch), [&](U32 new_entry) {
                                 get_entry_slots(scratch)[new_entry] = static_cast<U32>(slot);
                                 fetch_add(&scratch.used_count, U32{1});
                               });
        bool const is_stored = result.status == Status::Inserted;
        if (!is_stored && entry != Cache::no_entry)
          combine_atomically(cache.get_partial(entry), operand(0), op);
        else if (!is_stored)
          combine_atomically(slots.value_at(result.slot_id), operand(0), op);
      }
      return count_update(slots, result.status, hash_position);
    });
  }
};

}  // namespace Kohash::Impl

#endif
