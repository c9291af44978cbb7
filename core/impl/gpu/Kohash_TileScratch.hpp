// The scratch memory and registers of a GPU team that updates one tile of a compact table.
#ifndef KOHASH_TILESCRATCH_HPP
#define KOHASH_TILESCRATCH_HPP

#include "../storage/Kohash_SizePolicy.hpp"
#include "Kohash_TilePartition.hpp"

namespace Kohash::Impl {

inline constexpr U32 tile_team_size = 256;

template <class Key, class Value>
inline constexpr U32 record_bytes = max<U32>(8, sizeof(Record<Key, Value>));

template <class Key, class Value>
struct TileScratch {
  static constexpr U32 buckets = max_tile_buckets;
  static constexpr U32 vector_count = buckets * cache_line_bytes / sizeof(Vector128);
  static constexpr U32 queue_capacity = 3840 / record_bytes<Key, Value>;

  Vector128 slot_data[vector_count];
  U32 counts[buckets];
  /// For TileInsertion: the low 16 bits are the bucket's next slot, and the high 16 bits of all
  /// counters form a Bloom filter of keys.
  U32 bucket_counters[buckets];
  /// Updates that need probing. The queue compacts them into a few fully active warps.
  RecordArray<Key, Value, queue_capacity> queue;
  struct {
    U32 enqueued_count, changed_count, invalid_count, full_count;
    U32 escape_count;  ///< the home buckets of which a key may be outside the tile
  } totals;

  /// Returns false if the queue is full. The first dequeued_count updates no longer occupy it.
  KOHASH_FAST_PATH bool try_enqueue(Record<Key, Value> const& record, U32 dequeued_count = 0) {
    U32 const index = fetch_add(&totals.enqueued_count, U32{1}) - dequeued_count;
    if (index < queue_capacity) queue[index] = record;
    return index < queue_capacity;
  }
  KOHASH_FAST_PATH U32 get_queue_size(U32 dequeued_count = 0) const {
    return min(totals.enqueued_count - dequeued_count, U32{queue_capacity});
  }

  KOHASH_FAST_PATH bool is_full() const { return load<U32>(&totals.full_count) != 0; }
};

/// A thread's updates: its item i is record i * tile_team_size + rank of the bin.
template <class Key, class Value>
struct ThreadItems {
  /// A thread loads this many records at once, which in most bins is all of its items.
  static constexpr U32 load_count = 80 / record_bytes<Key, Value>;

  Record<Key, Value> const* bin;
  U32 count;
  U32 rank;
  RecordArray<Key, Value, load_count> loaded;

  KOHASH_FAST_PATH bool has_item(U32 item_index) const {
    return item_index * tile_team_size + rank < count;
  }
  KOHASH_FAST_PATH Record<Key, Value> read(U32 item_index) const {
    return bin[min(item_index * tile_team_size + rank, count - 1)];
  }
  KOHASH_FAST_PATH void load_from(U32 item_index) {
    KOHASH_UNROLL
    for (U32 j = 0; j < load_count; ++j) loaded[j] = read(item_index + j);
  }

  /// Whether the bin has records after the loaded ones.
  KOHASH_FAST_PATH bool can_advance() const { return count > load_count * tile_team_size; }
  KOHASH_FAST_PATH void advance() {
    bin += load_count * tile_team_size;
    count -= load_count * tile_team_size;
    load_from(0);
  }
};

/// Bit masks of a thread's queue entries and items that are not yet applied.
struct PendingItems {
  U32 queue_mask;
  U32 item_mask;
};

template <class Slots, class Key, class Value>
KOHASH_FAST_PATH bool is_valid_update(Slots const& slots, Record<Key, Value> const& record) {
  return slots.is_valid(record.key) &&
         !is_empty_value(slots.table, ConstantAccessor<Value>{record.value});
}

}  // namespace Kohash::Impl

#endif
