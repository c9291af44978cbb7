// Computes the layout of an allocation from the constructor's options: perfect or compact, and how
// large.
#ifndef KOHASH_SIZEPOLICY_HPP
#define KOHASH_SIZEPOLICY_HPP

#include <cmath>
#include <optional>

#include "../../Kohash_Options.hpp"
#include "../platform/Kohash_ErrorMessage.hpp"
#include "Kohash_Storage.hpp"

namespace Kohash::Impl {

/// At this load, no layout takes more than 2.2 times the bytes of its keys and values.
inline constexpr double default_load = 0.525;
/// By default, a table is perfect if that takes at most this many times a compact one's bytes.
inline constexpr double perfect_memory_factor = 4;
/// Keeps every offset far from overflow.
inline constexpr double max_bytes = 0x1p56;
/// 32 KiB of buckets.
inline constexpr U64 max_tile_buckets = 512;
/// From this size on, a tile has at least 256 buckets, so that a probe's steps can leave a run.
inline constexpr U64 min_buckets_for_runs = 32768;
/// Above this load, probes get long.
inline constexpr double max_sparse_load = 0.7;

/// The constructor's options that do not depend on the table's types.
struct Settings {
  bool has_range = false;
  U64 first_key = 0;
  U64 key_span = ~U64{0};
  bool has_empty_value = false;
  double load = default_load;
  std::optional<Kind> kind;
  U32 width = 1;
  bool may_grow = true;
};

/// What a layout depends on in the table's types.
struct SlotTraits {
  U64 bucket_slots;
  U64 bucket_bytes;
  U64 key_word_count;
  U64 value_bytes;        ///< in a perfect table's array
  U64 row_element_bytes;  ///< 0 without rows
  bool has_value;
  bool has_key_tail;
  bool can_be_sentinel;
};

template <class Key, class Value>
inline constexpr SlotTraits slot_traits{BucketLayout<Key, Value>::slots,
                                        BucketLayout<Key, Value>::bucket_bytes,
                                        BucketLayout<Key, Value>::key_word_count,
                                        size_of_value<Value>,
                                        Elements<Value>::is_row ? sizeof(Element<Value>) : 0,
                                        has_value<Value>,
                                        BucketLayout<Key, Value>::has_key_tail,
                                        can_be_sentinel<Key, Value>};

/// Sets the offsets of a table's regions. Empty if they would exceed max_bytes.
KOHASH_NOINLINE inline std::optional<TableLayout> compute_offsets(TableLayout layout,
                                                                  SlotTraits const& traits,
                                                                  U64 groups, U64 group_slots,
                                                                  U64 group_bytes,
                                                                  U64 metadata_bytes) {
  U64 const row_bytes = traits.row_element_bytes * layout.width;
  if (double(groups) * double(group_bytes + metadata_bytes + group_slots * (row_bytes + 1)) >
      max_bytes)
    return std::nullopt;
  U64 const slots = groups * group_slots;
  layout.metadata_offset = round_up(groups * group_bytes, cache_line_bytes);
  layout.locks_offset =
      round_up(layout.metadata_offset + groups * metadata_bytes, cache_line_bytes);
  bool const is_compact = layout.scheme == Scheme::Compact;
  bool const has_locks = is_compact || (layout.scheme == Scheme::Bitmap && traits.has_value);
  U64 const version_count =
      is_compact && traits.has_key_tail ? ceil_div(groups, buckets_per_version) : 0;
  layout.versions_offset = layout.locks_offset + (has_locks ? 4 * ceil_div(slots, 32) : 0);
  layout.rows_offset = round_up(layout.versions_offset + 4 * version_count, cache_line_bytes);
  layout.end_offset = round_up(layout.rows_offset + slots * row_bytes, cache_line_bytes);
  return layout;
}

inline std::optional<TableLayout> compute_perfect_layout(TableLayout layout,
                                                         Settings const& settings,
                                                         SlotTraits const& traits) {
  if (double(layout.key_span) > max_bytes) return std::nullopt;
  bool const sentinel = settings.has_empty_value && traits.can_be_sentinel;
  layout.scheme = sentinel ? Scheme::Sentinel : Scheme::Bitmap;
  layout.capacity = layout.slots = layout.key_span + 1;
  return compute_offsets(layout, traits, ceil_div(layout.slots, 32), 32, 32 * traits.value_bytes,
                         sentinel ? 0 : 4);
}

inline std::optional<TableLayout> compute_compact_layout(TableLayout layout,
                                                         Settings const& settings,
                                                         SlotTraits const& traits, U64 capacity) {
  if (capacity > layout.key_span) capacity = layout.key_span + 1;
  double const requested =
      std::ceil(double(capacity) / settings.load / double(traits.bucket_slots));
  if (requested > max_bytes) return std::nullopt;
  // Each word of a key collides with the sentinel of one bucket in 2^30. The other buckets must
  // still hold `capacity` keys.
  U64 const min_buckets = ceil_div(capacity, traits.bucket_slots);
  U64 const buckets =
      max(U64(requested), min_buckets + traits.key_word_count * (1 + (min_buckets >> 29)));
  U64 tile = max_tile_buckets;
  // A dense table overflows short tiles, so it may round up further.
  bool const is_dense = settings.load > max_sparse_load;
  U64 const max_rounding = buckets / (is_dense ? 16 : 128);
  while (tile > 1 && round_up(buckets, tile) - buckets > max_rounding) tile /= 2;

  ProbeParameters& probe_parameters = layout.probe_parameters;
  probe_parameters.buckets = round_up(buckets, tile);
  // A small table fits the cache, and has too few runs to spread them evenly. In a dense one, runs
  // overflow together, and would probe over twice as far as random keys.
  bool const has_locality = buckets >= min_buckets_for_runs && !is_dense;
  probe_parameters.offset_mask = has_locality ? KOHASH_RUN_LENGTH - 1 : 0;
  probe_parameters.position_count = 4 * (probe_parameters.buckets - probe_parameters.offset_mask);
  probe_parameters.seed = compute_seed(probe_parameters.buckets);
  probe_parameters.tile_mask = static_cast<U32>(tile - 1);
  probe_parameters.tile_steps = static_cast<U32>(min<U64>(tile, is_dense ? 64 : 16) - 1);
  probe_parameters.last_step = probe_parameters.tile_steps + 2 * probe_parameters.buckets - 1;
  probe_parameters.step_increment = settings.kind == Kind::Linear ? 0 : 1;
  layout.scheme = Scheme::Compact;
  layout.capacity = capacity;
  layout.slots = probe_parameters.buckets * traits.bucket_slots;
  return compute_offsets(layout, traits, probe_parameters.buckets, traits.bucket_slots,
                         traits.bucket_bytes, 4);
}

inline TableLayout compute_layout(std::string const& label, Settings const& settings,
                                  SlotTraits const& traits, U64 capacity) {
  TableLayout layout{};
  layout.width = settings.width;
  layout.first_key = settings.first_key;
  layout.key_span = settings.key_span;
  if (settings.kind == Kind::Perfect) {
    if (auto const perfect = compute_perfect_layout(layout, settings, traits)) return *perfect;
    throw_error(label, {"Perfect: a KeyRange with last - first = ", settings.key_span,
                        " needs more than 2^56 bytes; narrow the KeyRange or remove Perfect"});
  }
  auto const compact = compute_compact_layout(layout, settings, traits, capacity);
  if (!compact && static_cast<std::int64_t>(capacity) < 0)
    throw_error(label, {"capacity is negative (-", U64{0} - capacity, "), expected 0 or more"});
  if (!compact)
    throw_error(label, {"a capacity of ", capacity,
                        " keys needs more than 2^56 bytes; lower the capacity or raise the Load"});
  if (settings.has_range && !settings.kind) {
    auto const perfect = compute_perfect_layout(layout, settings, traits);
    if (perfect &&
        double(perfect->end_offset) <= perfect_memory_factor * double(compact->end_offset))
      return *perfect;
  }
  return *compact;
}

}  // namespace Kohash::Impl

#endif
