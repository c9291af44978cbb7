// A GPU team applies a bin of updates to a copy of one tile of a perfect table in scratch memory,
// and writes the tile back.
#ifndef KOHASH_PERFECTTILEKERNEL_HPP
#define KOHASH_PERFECTTILEKERNEL_HPP

#include "Kohash_TilePartition.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class UpdateOp>
struct PerfectTileKernel {
  static constexpr bool is_erase = std::is_same_v<UpdateOp, Erase>;
  static constexpr char const* name = is_erase ? "erase_tiles" : "build_tiles";
  static constexpr U32 team_size = large_team_size;
  static constexpr U32 resident_team_count = 3;
  static constexpr U32 load_count = 4;
  static constexpr U32 tile_bytes = 32768;
  static constexpr U32 slots_per_tile = tile_bytes / max<U32>(sizeof(Value), 2);

  struct Scratch {
    Vector128 values[tile_bytes / sizeof(Vector128)];
    U32 metadata[slots_per_tile / 32];
    U32 lock_bits[slots_per_tile / 32];
  };

  Storage<Value> table;
  UpdateOp update_op;
  Bins<Key, Value> bins;
  SkippedExtent* skipped_extent;

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    U32 const tile = bins.first + team.league_rank();
    U32 const count = bins.count(tile);
    if (count > bins.capacity) return skip_tile(skipped_extent);
    if (count == 0) return;
    U32 const rank = team.team_rank();
    U64 const first = U64{tile} * slots_per_tile;
    auto& scratch = get_team_scratch<Scratch>(team);
    auto* const values =
        reinterpret_cast<Vector128*>(table.slot_data + first * size_of_value<Value>);
    auto* const metadata = reinterpret_cast<U32*>(table.metadata) + first / 32;
    auto const group_count =
        static_cast<U32>(ceil_div(min<U64>(slots_per_tile, table.slots - first), 32));
    // Calls copy_word(in the table, in scratch memory) for this thread's part of the tile.
    auto const for_each_word = [&](auto const& copy_word) {
      for_each_strided<tile_bytes / sizeof(Vector128), team_size>(rank, [&](U32 i) {
        if (i * sizeof(Vector128) < group_count * 32 * size_of_value<Value>)
          copy_word(values[i], scratch.values[i]);
      });
      if (table.scheme == Scheme::Bitmap)
        for (U32 i = rank; i < group_count; i += team_size)
          copy_word(metadata[i], scratch.metadata[i]);
    };

    Storage<Value> tile_storage = table;
    tile_storage.slot_data = reinterpret_cast<Byte*>(scratch.values);
    tile_storage.metadata = reinterpret_cast<Byte*>(scratch.metadata);
    tile_storage.locks_offset = offsetof(Scratch, lock_bits);
    tile_storage.first_key += first;
    tile_storage.key_span = min<U64>(slots_per_tile - 1, table.key_span - first);
    for (U32 i = rank; i < group_count; i += team_size) scratch.lock_bits[i] = 0;
    for_each_word([](auto const& from, auto& to) { to = from; });
    team.team_barrier();
    with_perfect_slots<Key>(tile_storage,
                            [&](auto const& slots) { apply_bin(slots, tile, count, rank); });
    team.team_barrier();
    for_each_word([](auto& to, auto const& from) { to = from; });
    if (rank == 0) bins.counts[tile] = 0;
  }

  template <class Slots>
  KOHASH_FAST_PATH void apply_bin(Slots const& slots, U32 tile, U32 count, U32 rank) const {
    for (U32 i = rank; i < count; i += load_count * team_size) {
      RecordArray<Key, Value, load_count> loaded;
      KOHASH_UNROLL
      for (U32 j = 0; j < load_count; ++j)
        loaded[j] = bins(tile, min(i + j * team_size, count - 1));
      KOHASH_UNROLL
      for (U32 j = 0; j < load_count; ++j) {
        if (i + j * team_size >= count) break;
        U64 const hash_position = slots.compute_position(loaded[j].key);
        if constexpr (is_erase)
          erase(slots, loaded[j].key, hash_position, AccessMode::Concurrent);
        else
          count_update(
              slots,
              update(slots, loaded[j].key, hash_position, ConstantAccessor<Value>{loaded[j].value},
                     update_op, relax_access_mode<Value, UpdateOp>(AccessMode::Concurrent))
                  .status,
              hash_position);
      }
    }
  }
};

}  // namespace Kohash::Impl

#endif
