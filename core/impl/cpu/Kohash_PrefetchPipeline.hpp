// Splits a batch into blocks. Each is hashed one block early, and prefetched bucket by bucket while
// the block before it is searched: consecutive prefetches would fill the core's miss queue, and
// stall it.
#ifndef KOHASH_PREFETCHPIPELINE_HPP
#define KOHASH_PREFETCHPIPELINE_HPP

#include "Kohash_KeyBlock.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class Keys>
class PrefetchPipeline {
 public:
  PrefetchPipeline(Storage<Value> const& table, Keys const& keys, Positions positions,
                   StridedRange positions_range)
      : table_(table),
        keys_(keys),
        positions_(positions),
        range_(positions_range),
        block_count_(ceil_div(positions_range.end - positions_range.begin, block_size)),
        depth_(!table.should_prefetch  ? 0
               : table.has_long_probes ? 12
                                       : 4),
        ring_mask_(depth_ == 0              ? 1
                   : depth_ < ring_size / 2 ? ring_size / 2 - 1
                                            : ring_size - 1) {}

  U64 get_block_count() const { return block_count_; }
  /// The number of blocks before the current one that stay valid.
  U64 get_depth() const { return depth_; }
  KeyBlock<Key>& operator[](U64 b) { return ring_[b & ring_mask_]; }

  /// Hashes the blocks up to b + 1, and returns block b. Call it with ascending b.
  KeyBlock<Key>& advance_to(U64 b) {
    while (ready_ < min(block_count_, b + 2)) fill(ready_++);
    return (*this)[b];
  }

  /// The home buckets that the search of block b prefetches, if any. Comes after advance_to(b).
  U64 const* get_prefetch_ids(U64 b) {
    bool const is_whole = range_.begin + (b + 2) * block_size <= range_.end;
    return table_.should_prefetch && is_whole ? (*this)[b + 1].slot_ids : nullptr;
  }

 private:
  using Slots = CompactSlots<Key, Value, Hasher>;
  static constexpr U64 ring_size = 16;

  __attribute__((noinline)) void fill(U64 b) {
    Storage<Value> const table = table_;  // no store can alias a copy, so it stays in registers
    Slots const slots(table);
    KeyBlock<Key>& block = (*this)[b];
    block.first = range_.begin + b * block_size;
    U64 const count = block.count = min(block_size, range_.end - block.first);
    copy_keys(block);
    auto const* const keys = &block.key(0);

    auto const set_position = [&](U64 j, U64 hash_position) KOHASH_FAST_LAMBDA {
      block.hash_positions[j] = hash_position;
      block.slot_ids[j] = get_home_bucket(hash_position) * Slots::slot_ids_per_group;
      block.empty_sentinels[j] = get_empty_sentinel(get_home_bucket(hash_position));
    };
#ifdef __AVX512DQ__
    if (U64 const range = U32(table.probe_parameters.position_count);
        range == table.probe_parameters.position_count) {
      // In two loops, because the key's own hash may not vectorize. reduce_to_position does, by
      // halves.
      for_each_lane(count, [&](U64 j) KOHASH_FAST_LAMBDA {
        block.hash_positions[j] = hash_of<Hasher>(keys[j]);
      });
      for_each_lane(count, [&](U64 j) KOHASH_FAST_LAMBDA {
        U64 const offset = block.hash_positions[j] & table.probe_parameters.offset_mask;
        U64 const mixed =
            scatter_hash(block.hash_positions[j] ^ offset, table.probe_parameters.seed);
        set_position(j, (((mixed >> 32) * range + (U32(mixed) * range >> 32)) >> 32) + 4 * offset);
      });
    } else
#endif
    {
      for_each_padded(round_up(count, strip_size), [&](U64 j) KOHASH_FAST_LAMBDA {
        block.hash_positions[j] = slots.compute_position(keys[j]);
      });
      for_each_lane(count,
                    [&](U64 j) KOHASH_FAST_LAMBDA { set_position(j, block.hash_positions[j]); });
    }
    if (table.should_prefetch && (b == 0 || count < block_size))  // no search prefetches these
      for_each_padded(count,
                      [&](U64 j) KOHASH_FAST_LAMBDA { slots.prefetch_bucket(block.slot_ids[j]); });

    block.slow_path_mask = get_zero_mask(count, [&](U64 j) KOHASH_FAST_LAMBDA {
      return Slots::get_sentinel_distance(block.empty_sentinels[j],
                                          [&](U32 i) { return get_key_word(keys, j, i); });
    });
  }

  KOHASH_FAST_PATH void copy_keys(KeyBlock<Key>& block) const {
    auto* __restrict const keys = reinterpret_cast<Key*>(block.key_bytes);
    Keys const from = keys_;
    Positions const positions = positions_;
    U64 const first = block.first;
    U64 const count = block.count;
    if (count % strip_size != 0 || positions.order != nullptr || from.stride != 1) {
      for (U64 j = 0; j < count; ++j)
        ::new (static_cast<void*>(keys + j)) Key(from[positions[first + j]]);
      for (U64 j = count; j % strip_size != 0; ++j)
        ::new (static_cast<void*>(keys + j)) Key(keys[count - 1]);
      return;
    }
    auto const* const next = from.data + positions.first + first;
    if (first + input_prefetch_distance < range_.end)
      from.prefetch_items(positions.first + first + input_prefetch_distance, block_size);
    if constexpr (std::is_same_v<decltype(next), Key const* const>) {
      for (U64 j = 0; j < count; j += strip_size)
        memcpy(static_cast<void*>(keys + j), static_cast<void const*>(next + j),
               strip_size * sizeof(Key));
    } else {
      for_each_lane(count, [&](U64 j) {
        ::new (static_cast<void*>(keys + j)) Key(static_cast<Key>(next[j]));
      });
    }
  }

  /// GCC vectorizes this, but not PackedKey's copy.
  KOHASH_FAST_PATH static U32 get_key_word(Key const* keys, U64 j, U32 i) {
    using AliasingWord __attribute__((may_alias)) = U32;
    if constexpr (std::has_unique_object_representations_v<Key> &&
                  std::is_base_of_v<RawCodec<Key>, Codec<Key>> && sizeof(Key) % 4 == 0)
      return reinterpret_cast<AliasingWord const*>(keys)[j * PackedKey<Key>::word_count + i];
    return PackedKey<Key>(keys[j]).word(i);
  }

  Storage<Value> const& table_;
  Keys keys_;
  Positions positions_;
  StridedRange range_;
  U64 block_count_;
  U64 depth_;
  U64 ring_mask_;
  U64 ready_ = 0;
  KeyBlock<Key> ring_[ring_size];
};

}  // namespace Kohash::Impl

#endif
