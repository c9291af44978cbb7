// A GPU's stable counting sort of 64-bit words by one of their bytes.
//
// Each team counts its block of words by bin, a scan turns the counts into output offsets, and each
// team scatters its block. It sorts each chunk in scratch memory first, to coalesce its stores.
#ifndef KOHASH_TEAMCOUNTINGSORT_HPP
#define KOHASH_TEAMCOUNTINGSORT_HPP

#include "../platform/Kohash_Atomics.hpp"
#include "../platform/Kohash_TeamLaunch.hpp"

namespace Kohash::Impl {

/// The arguments of both kernels. The thread with rank b handles bin b.
struct TeamSortPass {
  static constexpr char const* name = "counting_sort";
  static constexpr U32 bin_count = 256;
  static constexpr U32 team_size = bin_count;
  static constexpr U32 words_per_thread = 16;
  static constexpr U32 chunk_size = team_size * words_per_thread;
  static constexpr U64 max_team_count = 1024;

  U64 const* words;
  U64 word_count;
  U32 shift;      ///< of the byte to sort by
  U64* counters;  ///< by bin and then by team: a count, and after the scan an output offset
  U64 block_size = round_up(ceil_div(word_count, max_team_count), chunk_size);

  static U64 get_max_counter_count(U64 max_word_count) {
    return min(ceil_div(max_word_count, chunk_size), U64{max_team_count}) * bin_count;
  }

  KOHASH_FAST_PATH U32 get_bin(U64 word) const { return U32(word >> shift) % bin_count; }

  template <class Team>
  KOHASH_FAST_PATH U64& get_counter(Team const& team) const {
    return counters[U64(team.team_rank()) * team.league_size() + team.league_rank()];
  }

  /// Calls functor(this thread's words, the chunk's length) for each chunk of the team's block. A
  /// short chunk is padded with its last word.
  template <class Team, class Functor>
  KOHASH_FAST_PATH void for_each_chunk(Team const& team, Functor const& functor) const {
    U32 const rank = team.team_rank();
    U64 const end = min(word_count, (team.league_rank() + 1) * block_size);
    for (U64 first = team.league_rank() * block_size; first < end; first += chunk_size) {
      auto const length = static_cast<U32>(min<U64>(chunk_size, end - first));
      U64 local_words[words_per_thread];
      KOHASH_UNROLL
      for (U32 j = 0; j < words_per_thread; ++j)
        local_words[j] = words[first + min(j * team_size + rank, length - 1)];
      functor(local_words, length);
    }
  }
};

struct CountBytesKernel : TeamSortPass {
  static constexpr U32 resident_team_count = 4;
  struct Scratch {
    U32 counts[bin_count];
  };

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto& counts = get_team_scratch<Scratch>(team).counts;
    U32 const rank = team.team_rank();
    counts[rank] = 0;
    team.team_barrier();
    for_each_chunk(team, [&](U64 const* local_words, U32 length) {
      KOHASH_UNROLL
      for (U32 j = 0; j < words_per_thread; ++j)
        if (j * team_size + rank < length) fetch_add(counts + get_bin(local_words[j]), U32{1});
    });
    team.team_barrier();
    get_counter(team) = counts[rank];
  }
};

struct ScatterBytesKernel : TeamSortPass {
  static constexpr U32 resident_team_count = 3;
  /// A subgroup is 32 threads that share a bit mask. It need not be a warp.
  static constexpr U32 subgroup_count = team_size / 32;
  /// In round j, each thread ranks its word j.
  struct Round {
    U32 masks[subgroup_count][bin_count];     ///< the threads whose word is in the bin
    U32 prefixes[subgroup_count][bin_count];  ///< the bin's words in earlier rounds and subgroups
  };
  struct Scratch {
    union {
      Round round;
      U64 sorted[chunk_size];
    };
    U64 offsets[bin_count];  ///< from an index in `sorted` to one in `output`
    U32 starts[bin_count];   ///< in `sorted`
    U32 sorted_count;
  };
  U64* output;

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto& scratch = get_team_scratch<Scratch>(team);
    U32 const rank = team.team_rank();
    U64 output_offset = get_counter(team);
    for_each_chunk(team, [&](U64 const* local_words, U32 length) {
      U32 ranks[words_per_thread];
      if (rank == 0) scratch.sorted_count = 0;
      U32 const bin_size = rank_words(team, scratch.round, local_words, length, ranks);
      U32 const start = scratch.starts[rank] = fetch_add(&scratch.sorted_count, bin_size);
      scratch.offsets[rank] = output_offset - start;
      output_offset += bin_size;
      team.team_barrier();
      KOHASH_ASSERT(scratch.sorted_count == length);
      KOHASH_UNROLL
      for (U32 j = 0; j < words_per_thread; ++j)
        if (j * team_size + rank < length)
          scratch.sorted[scratch.starts[get_bin(local_words[j])] + ranks[j]] = local_words[j];
      team.team_barrier();
      for_each_strided<chunk_size, team_size>(rank, [&](U32 i) {
        if (i < length) output[scratch.offsets[get_bin(scratch.sorted[i])] + i] = scratch.sorted[i];
      });
      team.team_barrier();
    });
  }

  /// Sets ranks[j] to the number of the chunk's words that precede local_words[j] in its bin.
  /// Returns the size of this thread's bin.
  template <class Team>
  KOHASH_FAST_PATH U32 rank_words(Team const& team, Round& round, U64 const* local_words,
                                  U32 length, U32* ranks) const {
    U32 const rank = team.team_rank();
    U32 const bit = U32{1} << rank % 32;
    for (auto& masks : round.masks) masks[rank] = 0;
    team.team_barrier();
    U32 bin_size = 0;
    KOHASH_UNROLL
    for (U32 j = 0; j < words_per_thread; ++j) {
      U32 const bin = get_bin(local_words[j]);
      U32* const mask = &round.masks[rank / 32][bin];
      U32 const vote = j * team_size + rank < length ? bit : 0;
      fetch_add(mask, vote);
      team.team_barrier();
      ranks[j] = popcount(*mask & (bit - 1));
      KOHASH_UNROLL
      for (U32 subgroup = 0; subgroup < subgroup_count; ++subgroup) {
        round.prefixes[subgroup][rank] = bin_size;
        bin_size += popcount(round.masks[subgroup][rank]);
      }
      team.team_barrier();
      ranks[j] += round.prefixes[rank / 32][bin];
      fetch_add(mask, 0 - vote);
    }
    return bin_size;
  }
};

/// Returns false, with nothing launched, if the kernels do not fit the device.
template <class Exec>
bool try_sort_in_teams(Exec const& exec, TeamSortPass const& pass, U64* output) {
  if (!can_launch<CountBytesKernel, ScatterBytesKernel>(get_device_limits(exec))) return false;
  if (pass.word_count == 0) return true;
  U64 const team_count = ceil_div(pass.word_count, pass.block_size);
  launch_teams(exec, team_count, CountBytesKernel{pass});
  exclusive_scan(exec, pass.counters, team_count * pass.bin_count);
  launch_teams(exec, team_count, ScatterBytesKernel{pass, output});
  return true;
}

}  // namespace Kohash::Impl

#endif
