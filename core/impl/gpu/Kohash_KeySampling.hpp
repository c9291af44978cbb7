// Samples a batch's keys, to detect those that a cache serves better than a tiled update.
#ifndef KOHASH_KEYSAMPLING_HPP
#define KOHASH_KEYSAMPLING_HPP

#include "../platform/Kohash_TeamLaunch.hpp"
#include "Kohash_TileFallback.hpp"

namespace Kohash::Impl {

inline constexpr U32 sample_count = 2048;

inline constexpr U32 min_run_length = 8;

/// One item of each equal interval of a batch, at a pseudorandom offset so that periodic keys do
/// not alias. At least min_run_length items follow it.
KOHASH_FAST_PATH U64 get_sample_index(U64 sample, U64 item_count) {
  U64 const interval = (item_count - min_run_length) / sample_count;
  return sample * interval + multiply_high(mix_hash(sample, KOHASH_GOLDEN), interval);
}

/// One team sets skipped_extent to All if the sampled keys repeat too often, or if most are in
/// runs: of one key in a compact table, of nearby keys in a perfect table.
template <class Hasher, class Keys>
struct SampleKernel {
  static constexpr char const* name = "sample";
  static constexpr U32 team_size = large_team_size;
  static constexpr U32 resident_team_count = 1;
  static constexpr U32 table_size = 4 * sample_count;
  struct Scratch {
    U32 hashes[table_size];  ///< 0 if empty
    U32 repeat_count, run_count;
  };
  Keys keys;
  U64 first;
  U64 item_count;
  U32 max_repeat_count;
  bool is_perfect;
  SkippedExtent* skipped_extent;

  KOHASH_FAST_PATH bool is_in_run(U64 i, U64 hash) const {
    if constexpr (is_ordinal<std::decay_t<decltype(keys[i])>>)
      if (is_perfect) return static_cast<U64>(keys[i]) >> 16 == static_cast<U64>(keys[i + 1]) >> 16;
    return hash == hash_of<Hasher>(keys[i + min_run_length]);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto& scratch = get_team_scratch<Scratch>(team);
    U32 const rank = team.team_rank();
    U64 hashes[sample_count / team_size];
    U32 run_count = 0;
    KOHASH_UNROLL
    for (U32 j = 0; j < sample_count / team_size; ++j) {
      U64 const i = first + get_sample_index(j * team_size + rank, item_count);
      hashes[j] = hash_of<Hasher>(keys[i]);
      run_count += is_in_run(i, hashes[j]);
    }
    for_each_strided<table_size, team_size>(rank, [&](U32 i) { scratch.hashes[i] = 0; });
    if (rank == 0) scratch.repeat_count = scratch.run_count = 0;
    team.team_barrier();
    fetch_add(&scratch.run_count, run_count);
    for (U64 const hash : hashes) {
      U32 const tag = static_cast<U32>(mix_hash(hash, KOHASH_GOLDEN) >> 32) | 1;
      U32 expected = 0;
      if (!compare_exchange(scratch.hashes + multiply_high(U64{tag} << 32, table_size), expected,
                            tag) &&
          expected == tag)
        fetch_add(&scratch.repeat_count, U32{1});
    }
    team.team_barrier();
    bool const has_locality =
        scratch.repeat_count > max_repeat_count || 2 * scratch.run_count > sample_count;
    if (rank == 0) *skipped_extent = has_locality ? SkippedExtent::All : SkippedExtent::None;
  }
};

}  // namespace Kohash::Impl

#endif
