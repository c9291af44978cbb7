// The bins of a GPU's tiled update, and the kernel that fills them.
//
// A bin's capacity is fixed, a little above the mean count. A bin that overflows is skipped, with
// all finer bins that it would have filled, so skewed keys cost time but no memory.
#ifndef KOHASH_TILEPARTITION_HPP
#define KOHASH_TILEPARTITION_HPP

#include "../platform/Kohash_TeamLaunch.hpp"
#include "Kohash_TileFallback.hpp"

namespace Kohash::Impl {

template <class Key, class Value>
struct alignas(Key) alignas(Value) alignas(max(sizeof(Key), sizeof(Value)) <= 4 ? 8 : 16) Record {
  Key key;
  Value value;
};

/// Whether a Record can be assigned in one instruction, and a bucket is one cache line. The
/// assignment must be trivial: that of std::pair is a host function.
template <class Key, class Value>
inline constexpr bool supports_tiling =
    !needs_value_lock<Value> && sizeof(Record<Key, Value>) <= 16 &&
    BucketLayout<Key, Value>::one_line && std::is_trivially_copy_assignable_v<Record<Key, Value>>;

/// Uninitialized storage for `count` records, in registers or in scratch memory.
template <class Key, class Value, U32 count>
struct RecordArray {
  BytesOf<Record<Key, Value>> bytes[count];
  KOHASH_FAST_PATH Record<Key, Value>& operator[](U32 i) {
    return reinterpret_cast<Record<Key, Value>&>(bytes[i]);
  }
};

template <class Key, class Value>
struct Bins {
  Record<Key, Value>* records;
  U32* counts;   ///< may exceed `capacity`
  U32 capacity;  ///< of each bin
  U32 first;     ///< the bin that starts at `records`

  KOHASH_FAST_PATH U32 count(U32 bin) const { return counts[bin]; }
  KOHASH_FAST_PATH Record<Key, Value>* begin(U32 bin) const {
    return records + U64{bin - first} * capacity;
  }
  KOHASH_FAST_PATH Record<Key, Value> operator()(U32 bin, U32 i) const { return begin(bin)[i]; }
};

/// A range of a batch, with the interface of a single bin.
template <class Key, class Value, class Keys, class Values>
struct BatchSource {
  static constexpr U32 first = 0;
  Keys keys;
  Values values;
  U64 start;
  U32 capacity;
  SkippedExtent const* skipped_extent;

  KOHASH_FAST_PATH U32 count(U32 /*bin*/) const {
    return capacity + (*skipped_extent == SkippedExtent::All);
  }
  KOHASH_FAST_PATH Record<Key, Value> operator()(U32 /*bin*/, U32 i) const {
    return {keys[start + i], values[start + i](0)};
  }
};

/// The maximum fan-out of one scatter pass: a bin for each thread of a team.
inline constexpr U32 max_bin_count = large_team_size;

/// Scatters each bin of `input` to fan_out bins of `output`. A team first sorts its items in
/// scratch memory, to coalesce its stores.
template <class Key, class Value, class Hasher, class Source>
struct ScatterKernel {
  using Item = Record<Key, Value>;
  static constexpr char const* name = "scatter";
  static constexpr U32 team_size = max_bin_count;
  static constexpr U32 resident_team_count = 2;
  static constexpr U32 items_per_thread = 64 / max<U32>(8, sizeof(Item));
  static constexpr U32 items_per_team = team_size * items_per_thread;
  struct Scratch {
    RecordArray<Key, Value, items_per_team> sorted;
    /// Counts, and then offsets in `sorted`. The extra bin takes the padding of a short input.
    U32 starts[max_bin_count + 1];
    U32 offsets[max_bin_count];  ///< from an index in `sorted` to one in the output bin
    U32 sorted_count;
  };
  Source input;
  U32 first_source;
  Bins<Key, Value> output;
  U32 fan_out;
  TileMapping<Key, Value, Hasher> tile_mapping;
  U32 teams_per_bin = (input.capacity + items_per_team - 1) / items_per_team;

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    KOHASH_ASSERT(fan_out <= max_bin_count);
    U32 const source = first_source + team.league_rank() / teams_per_bin;
    U32 const begin = team.league_rank() % teams_per_bin * items_per_team;
    U32 const size = input.count(source);
    U32 const rank = team.team_rank();
    U32 const first_bin = source * fan_out;
    if (size > input.capacity && begin == 0 && rank < fan_out)
      output.counts[first_bin + rank] = output.capacity + 1;
    if (size > input.capacity || begin >= size) return;
    U32 const count = min(size - begin, U32{items_per_team});
    auto& scratch = get_team_scratch<Scratch>(team);
    auto const get_bin = [&](Item const& item) { return tile_mapping(item.key) - first_bin; };
    auto const for_each_item = [&](auto const& functor) {
      KOHASH_UNROLL
      for (U32 j = 0; j < items_per_thread; ++j) functor(j, j * team_size + rank);
    };

    RecordArray<Key, Value, items_per_thread> local_items;
    U32 ranks[items_per_thread];  // the bin, and the rank in it
    for_each_item([&](U32 j, U32 i) { local_items[j] = input(source, begin + min(i, count - 1)); });
    scratch.starts[rank] = 0;
    if (rank == 0) scratch.starts[max_bin_count] = scratch.sorted_count = 0;
    team.team_barrier();
    for_each_item([&](U32 j, U32 i) {
      U32 const bin = i < count ? get_bin(local_items[j]) : max_bin_count;
      ranks[j] = bin << 16 | fetch_add(scratch.starts + bin, U32{1});
    });
    team.team_barrier();
    U32 const bin_size = scratch.starts[rank];
    U32 const bin_offset =
        bin_size == 0 ? 0 : fetch_add(output.counts + first_bin + rank, bin_size);
    U32 const start = scratch.starts[rank] = fetch_add(&scratch.sorted_count, bin_size);
    if (rank == 0) scratch.starts[max_bin_count] = count;
    team.team_barrier();
    for_each_item([&](U32 j, U32 /*i*/) {
      scratch.sorted[scratch.starts[ranks[j] >> 16] + (ranks[j] & 0xFFFF)] = local_items[j];
    });
    scratch.offsets[rank] = bin_offset - start;
    team.team_barrier();
    for_each_item([&](U32 /*j*/, U32 i) {
      Item const item = scratch.sorted[i];
      U32 const bin = get_bin(item);
      U32 const index = scratch.offsets[bin] + i;
      if (KOHASH_LIKELY(i < count && index < output.capacity))
        output.begin(first_bin + bin)[index] = item;
    });
  }
};

}  // namespace Kohash::Impl

#endif
