// A GPU's strategy for a large batch. Random stores to device memory are slow, so the updates are
// scattered by region of the table and then by tile, and each tile is updated in scratch memory.
#ifndef KOHASH_TILEDUPDATE_HPP
#define KOHASH_TILEDUPDATE_HPP

#include "../platform/Kohash_Buffer.hpp"
#include "Kohash_KeySampling.hpp"
#include "Kohash_PerfectTileKernel.hpp"
#include "Kohash_TileKernel.hpp"

namespace Kohash::Impl {

/// Kokkos::deep_copy would instantiate six kernels for this.
struct ZeroCountersKernel {
  static constexpr char const* name = "zero_counters";
  U32* counters;
  KOKKOS_FUNCTION void operator()(U64 i) const { counters[i] = 0; }
};

/// Bins count their records in 32 bits.
inline constexpr U64 max_tiled_item_count = U64{1} << 30;

template <class Key, class Value, class Hasher, class Exec, class Keys, class Values,
          class UpdateOp>
class TiledUpdate {
  using Item = Record<Key, Value>;
  using Batch = BatchSource<Key, Value, Keys, Values>;
  using CompactTiles = TileKernel<Key, Value, Hasher, UpdateOp>;
  using PerfectTiles = PerfectTileKernel<Key, Value, UpdateOp>;
  using Sample = SampleKernel<Hasher, Keys>;

 public:
  /// The second scatter pass handles about max_second_scatter_bytes of records at a time.
  TiledUpdate(Exec const& exec, Storage<Value> const& table, Keys const& keys, Values const& values,
              UpdateOp const& update_op, IndexRange items, U64 max_second_scatter_bytes)
      : exec_(exec),
        table_(table),
        update_op_(update_op),
        batch_{keys, values, items.first, static_cast<U32>(items.count), nullptr},
        position_count_(is_compact() ? table.probe_parameters.position_count : table.slots),
        tile_shift_(bit_width(is_compact() ? 4 * max_tile_buckets : PerfectTiles::slots_per_tile) -
                    1),
        tile_count_(ceil_div(position_count_, U64{1} << tile_shift_)) {
    KOHASH_ASSERT(items.count <= max_tiled_item_count);
    if (tile_count_ > max_bin_count)
      while (tile_count_ > get_fan_out() * get_fan_out()) ++fan_out_bits_;
    region_count_ = ceil_div(tile_count_, get_fan_out());
    U64 const round_count = 1 + items.count * sizeof(Item) / max_second_scatter_bytes;
    regions_per_round_ = ceil_div(region_count_, min(round_count, region_count_));
  }

  /// Whether the table consists of whole tiles, and all kernels fit the device.
  bool is_possible(DeviceLimits const& limits) const {
    return get_item_count() >= sample_count + min_run_length && get_fan_out() <= max_bin_count &&
           can_launch<Sample, ScatterKernel<Key, Value, Hasher, Batch>>(limits) &&
           (is_compact() ? table_.probe_parameters.tile_mask + 1 == max_tile_buckets &&
                               can_launch<CompactTiles>(limits)
                         : can_launch<PerfectTiles>(limits));
  }

  U64 get_workspace_bytes() const {
    U64 const tile_bin_count = has_two_passes() ? regions_per_round_ * get_fan_out() : 0;
    return get_counter_bytes() + (region_count_ * get_bin_capacity(get_fan_out()) +
                                  tile_bin_count * get_bin_capacity(1)) *
                                     sizeof(Item);
  }

  /// Whether a sample of the keys shows that a cache would serve them better. Fences exec. `result`
  /// is temporary memory.
  template <class Memory>
  bool has_locality(SkippedExtent* result) const {
    sample_keys(result);
    return read_back<Memory>(exec_, result) == SkippedExtent::All;
  }

  /// For a reduction, the table has no EmptyValue. Unless fits_capacity, the table's size may end
  /// above its capacity.
  SkippedTiles<Key, Value, Hasher> run(Byte* workspace, bool is_table_empty, bool fits_capacity) {
    KOHASH_ASSERT(!is_reduction<UpdateOp> || !table_.has_empty_value);
    auto* const skipped_extent = reinterpret_cast<SkippedExtent*>(workspace);
    Bins<Key, Value> const regions{reinterpret_cast<Item*>(workspace + get_counter_bytes()),
                                   reinterpret_cast<U32*>(skipped_extent + 1),
                                   get_bin_capacity(get_fan_out()), 0};
    Bins<Key, Value> tiles{regions.begin(region_count_), regions.counts + region_count_,
                           get_bin_capacity(1), 0};
    auto const update_tiles = [&](U64 count) {
      if constexpr (is_ordinal<Key>)
        if (!is_compact())
          return launch_teams(exec_, count,
                              PerfectTiles{table_, update_op_, tiles, skipped_extent});
      launch_teams(
          exec_, count,
          CompactTiles{table_, update_op_, tiles, skipped_extent, is_table_empty, !fits_capacity});
    };

    launch(exec_, get_counter_bytes() / sizeof(U32),
           ZeroCountersKernel{reinterpret_cast<U32*>(workspace)});
    // These calls must not fence for has_locality, so the later kernels read the sample's result.
    if (is_compact() ? is_reduction<UpdateOp> && fits_capacity : std::is_same_v<UpdateOp, Erase>)
      sample_keys(skipped_extent);
    batch_.skipped_extent = skipped_extent;
    scatter(batch_, {0, 1}, regions, region_count_, tile_shift_ + fan_out_bits_);
    if (!has_two_passes()) {
      tiles = regions;
      update_tiles(tile_count_);
    }
    for (U64 region = 0; has_two_passes() && region < region_count_; region += regions_per_round_) {
      U64 const count = min(regions_per_round_, region_count_ - region);
      tiles.first = static_cast<U32>(region * get_fan_out());
      scatter(regions, {region, count}, tiles, get_fan_out(), tile_shift_);
      update_tiles(min(count * get_fan_out(), tile_count_ - tiles.first));
    }
    return {skipped_extent, tiles.counts, {table_, tile_shift_}};
  }

 private:
  bool is_compact() const { return table_.scheme == Scheme::Compact; }
  bool has_two_passes() const { return fan_out_bits_ != 0; }
  U64 get_item_count() const { return batch_.capacity; }
  /// The tiles in a region.
  U64 get_fan_out() const { return U64{1} << fan_out_bits_; }

  U64 get_counter_bytes() const {
    U64 const bin_count = region_count_ * (has_two_passes() ? 1 + get_fan_out() : 1);
    return round_up(sizeof(SkippedExtent) + bin_count * sizeof(U32), 256);
  }

  /// Several standard deviations above the mean count of a bin. They are larger if keys must
  /// repeat, and 8 times as large if a compact table's keys come in runs of 64. A perfect table's
  /// keys may be concentrated in half of its range.
  U32 get_bin_capacity(U64 tiles_per_bin) const {
    double const density = double(get_item_count()) / double(position_count_);
    double const mean =
        double(tiles_per_bin << tile_shift_) * (is_compact() ? density : min(2 * density, 1.0));
    double const repeats = double(get_item_count()) / double(table_.capacity);
    return static_cast<U32>(round_up(
        U64(mean + (is_compact() ? 32 : 6) * std::sqrt(mean * max(repeats, 1.0))) + 1, 32));
  }

  void sample_keys(SkippedExtent* result) const {
    // With fewer distinct keys than this, bins overflow.
    U64 const min_key_count = ceil_div(min(get_item_count(), table_.capacity), 16);
    // The expected repeats in a sample of that many keys, but at least what chance could give. Only
    // reductions gain from a team's cache.
    U32 const max_repeat_count =
        is_reduction<UpdateOp> ? max<U32>(12, U64{sample_count} * sample_count / 2 / min_key_count)
                               : sample_count;
    launch_teams(exec_, 1,
                 Sample{batch_.keys, batch_.start, get_item_count(), max_repeat_count,
                        !is_compact(), result});
  }

  template <class Source>
  void scatter(Source const& input, IndexRange input_bins, Bins<Key, Value> const& output,
               U64 fan_out, U32 shift) const {
    ScatterKernel<Key, Value, Hasher, Source> const kernel{
        input, U32(input_bins.first), output, U32(fan_out), {table_, shift}};
    launch_teams(exec_, input_bins.count * kernel.teams_per_bin, kernel);
  }

  Exec const& exec_;
  Storage<Value> table_;
  UpdateOp update_op_;
  Batch batch_;
  U64 position_count_;
  U32 tile_shift_;  ///< from a hash position to its tile
  U64 tile_count_;
  U32 fan_out_bits_ = 0;
  U64 region_count_;
  U64 regions_per_round_;
};

}  // namespace Kohash::Impl

#endif
