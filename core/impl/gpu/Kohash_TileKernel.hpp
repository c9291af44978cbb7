// A GPU team applies one tile's bin of updates to a copy of the tile in scratch memory, and writes
// the tile back. It skips the tile if the bin has overflowed, or if a probe could leave the tile.
#ifndef KOHASH_TILEKERNEL_HPP
#define KOHASH_TILEKERNEL_HPP

#include "Kohash_TileInsertion.hpp"
#include "Kohash_TileProbing.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class UpdateOp>
struct TileKernel {
  using Slots = CompactSlots<Key, Value, Hasher>;
  using Scratch = TileScratch<Key, Value>;
  using Insertion = TileInsertion<Key, Value, Hasher, UpdateOp>;
  static constexpr bool is_erase = std::is_same_v<UpdateOp, Erase>;
  static constexpr char const* name = is_erase ? "erase_tiles" : "build_tiles";
  static constexpr U32 team_size = tile_team_size;
  static constexpr U32 resident_team_count = 4;
  static constexpr U32 buckets = Scratch::buckets;
  static constexpr U32 vector_count = Scratch::vector_count;

  Storage<Value> table;
  UpdateOp update_op;
  Bins<Key, Value> bins;
  SkippedExtent* skipped_extent;
  bool is_empty;
  bool needs_duplicates;  ///< the batch fits the capacity only if keys repeat

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    U32 const tile = bins.first + team.league_rank();
    U32 const count = bins.count(tile);
    if (count == 0) return;
    if (count > bins.capacity || !try_update_tile(team, tile, count)) skip_tile(skipped_extent);
  }

  KOHASH_FAST_PATH static void clear(Slots const& slots, U64 first, U32 rank) {
    for_each_strided<vector_count, team_size>(rank, [&](U32 i) {
      slots.clear_groups({first + i / 4, first + i / 4 + 1}, rank % 4, 4);
    });
  }

  /// Whether a stored key with this home bucket may be outside the tile.
  KOHASH_FAST_PATH bool may_leave_tile(Slots const& slots, U64 home_bucket) const {
    KOHASH_KEEP_ROLLED
    for (U64 position = 4 * home_bucket; get_home_bucket(position) == home_bucket; ++position)
      for (U64 bucket = home_bucket, steps = 0; slots.is_overflowed(bucket, position); ++steps) {
        if (steps == table.probe_parameters.tile_steps) return true;
        bucket = get_next_bucket(&table.probe_parameters, position, bucket, steps);
      }
    return false;
  }

  /// Returns false, with the table unchanged, if the tile must be skipped.
  template <class Team>
  KOHASH_FAST_PATH bool try_update_tile(Team const& team, U32 tile, U32 count) const {
    U32 const rank = team.team_rank();
    ThreadItems<Key, Value> items{bins.begin(tile), count, rank, {}};
    items.load_from(0);

    U64 const first = U64{tile} * buckets;
    auto& scratch = get_team_scratch<Scratch>(team);
    auto* const slot_data =
        reinterpret_cast<Vector128*>(table.slot_data + first * cache_line_bytes);
    auto* const counts = reinterpret_cast<U32*>(table.metadata) + first;
    auto const for_each_bucket = [&](auto const& functor) {
      for_each_strided<buckets, team_size>(rank, functor);
    };
    auto const for_each_vector = [&](auto const& functor) {
      for_each_strided<vector_count, team_size>(rank, functor);
    };

    // A table whose only buckets are the tile's, with their original indices.
    Storage<Value> tile_storage = table;
    tile_storage.slot_data = reinterpret_cast<Byte*>(scratch.slot_data);
    tile_storage.metadata = reinterpret_cast<Byte*>(scratch.counts);
    tile_storage.header = nullptr;
    tile_storage.probe_parameters.last_step = table.probe_parameters.tile_steps;
    Slots const slots(tile_storage, first);

    if (rank == 0) scratch.totals = {};
    if (is_empty) {
      clear(slots, first, rank);
      for_each_bucket([&](U32 b) { scratch.bucket_counters[b] = 0; });
    } else {
      for_each_vector([&](U32 i) { scratch.slot_data[i] = slot_data[i]; });
      for_each_bucket([&](U32 b) { scratch.counts[b] = counts[b]; });
      team.team_barrier();
      for_each_bucket([&](U32 b) {
        if (scratch.counts[b] != 0 && may_leave_tile(slots, first + b))
          fetch_add(&scratch.totals.escape_count, U32{1});
        if (!is_erase)
          scratch.bucket_counters[b] = Insertion::get_first_trailing_empty_slot(slots, first + b);
      });
    }
    team.team_barrier();
    if (scratch.totals.escape_count != 0) return false;

    U32 changed_count = 0;
    PendingItems pending{};
    bool const uses_insertion =
        !is_erase && !needs_duplicates && count <= Insertion::max_update_count;
    if constexpr (!is_erase)
      if (uses_insertion)
        pending =
            Insertion{slots, scratch, items, update_op, changed_count}.run(team, first, is_empty);
    TileProbing<Key, Value, Hasher, UpdateOp>{slots, scratch, items, update_op, changed_count}.run(
        team, !uses_insertion, pending);
    fetch_add(&scratch.totals.changed_count, changed_count);
    team.team_barrier();
    if (scratch.totals.full_count != 0) return false;

    for_each_vector([&](U32 i) { slot_data[i] = scratch.slot_data[i]; });
    for_each_bucket([&](U32 b) { counts[b] = scratch.counts[b]; });
    if (rank != 0) return true;
    bins.counts[tile] = 0;
    if (!is_erase) count_inserted(*table.header, scratch.totals.changed_count, tile);
    if (is_erase && scratch.totals.changed_count != 0)
      count_erased(*table.header, scratch.totals.changed_count, tile);
    if (scratch.totals.invalid_count != 0)
      count_invalid(*table.header, scratch.totals.invalid_count);
    return true;
  }
};

}  // namespace Kohash::Impl

#endif
