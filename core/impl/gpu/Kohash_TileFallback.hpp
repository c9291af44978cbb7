// A tiled update applies all of a tile's updates or none. A fallback kernel then reads the whole
// batch, and applies the updates of the skipped tiles.
#ifndef KOHASH_TILEFALLBACK_HPP
#define KOHASH_TILEFALLBACK_HPP

#include "../batch/Kohash_UpdateKernel.hpp"

namespace Kohash::Impl {

/// Maps a key to the index of its tile, or of its region of tiles.
template <class Key, class Value, class Hasher>
struct TileMapping {
  Storage<Value> table;
  U32 shift;  ///< from a hash position to that index

  /// A key outside a perfect table's range maps to the last tile.
  KOHASH_FAST_PATH U32 operator()(Key const& key) const {
    if constexpr (is_ordinal<Key>)
      if (table.scheme != Scheme::Compact)
        return static_cast<U32>(min(offset_in_range(table, key), table.key_span) >> shift);
    return static_cast<U32>(CompactSlots<Key, Value, Hasher>(table).compute_position(key) >> shift);
  }
};

/// How many tiles a tiled update has skipped.
enum class SkippedExtent : U32 { None, Some, All };

/// A null pointer means that there was no tiled update.
KOHASH_FAST_PATH SkippedExtent get_skipped_extent(SkippedExtent const* skipped_extent) {
  return skipped_extent == nullptr ? SkippedExtent::All : *skipped_extent;
}

/// A skipped tile's bin keeps its nonzero count.
KOHASH_FAST_PATH void skip_tile(SkippedExtent* skipped_extent) {
  if (*skipped_extent == SkippedExtent::None)
    store(skipped_extent, static_cast<U32>(SkippedExtent::Some));
}

/// By default, all tiles. The set of skipped keys does not change if the table grows.
template <class Key, class Value, class Hasher>
struct SkippedTiles {
  SkippedExtent const* skipped_extent = nullptr;
  U32 const* counts = nullptr;  ///< of each tile's bin: 0 once it is applied
  TileMapping<Key, Value, Hasher> tile_mapping{};

  KOHASH_FAST_PATH SkippedExtent get_extent() const { return get_skipped_extent(skipped_extent); }
  KOHASH_FAST_PATH bool is_applied(Key const& key) const {
    return get_extent() == SkippedExtent::Some && counts[tile_mapping(key)] == 0;
  }
};

/// An update that ignores the keys of applied tiles.
template <class Key, class Value, class Hasher, class Update>
struct SkippedTilesUpdate : Update {
  SkippedTiles<Key, Value, Hasher> skipped_tiles;

  template <class Slots>
  KOHASH_FAST_PATH Status operator()(Slots const& slots, U64 i, Key const& key, U64 hash_position,
                                     AccessMode access_mode) const {
    if (skipped_tiles.is_applied(key)) return Status::Existing;
    return Update::operator()(slots, i, key, hash_position, access_mode);
  }
};

/// Exits at once if no tile was skipped, so that the host need not fence to find out.
template <class Kernel>
struct SkippedTilesKernel {
  static constexpr char const* name = Kernel::name;
  SkippedExtent const* skipped_extent;
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    if (get_skipped_extent(skipped_extent) != SkippedExtent::None) kernel(worker_index);
  }
};

}  // namespace Kohash::Impl

#endif
