// The bulk kernels of a MultiMap, whose Index gives each key the id of a group of values.
#ifndef KOHASH_MULTIMAPKERNELS_HPP
#define KOHASH_MULTIMAPKERNELS_HPP

#include "../batch/Kohash_BatchViews.hpp"
#include "../platform/Kohash_WorkPartition.hpp"
#include "../ref/Kohash_IdAllocator.hpp"

namespace Kohash::Impl {

/// Refs read this from a fixed address, and so stay valid when `assign` replaces the arrays.
template <class Value>
struct GroupedValues {
  U32 const* offsets = nullptr;
  Value const* values = nullptr;

  KOHASH_FAST_PATH U32 count_values(U32 id) const { return offsets[id + 1] - offsets[id]; }
};

template <class Value, class Values>
struct StoreValue {
  Values input;
  Value* output;
  KOHASH_FAST_PATH void operator()(U64 item, U32 position) const {
    store_unaligned(output + position, input[item]);
  }
};

/// Makes FindIdsKernel write each key's number of values.
template <class Ref>
struct CountFinder {
  using mapped_type = U32;
  using Key = typename Ref::key_type;
  Ref ref;
  KOHASH_FAST_PATH void prefetch(Key const& key) const { ref.prefetch(key); }
  KOHASH_FAST_PATH U32 find(Key const& key) const { return static_cast<U32>(ref.count(key)); }
};

/// Replaces each query's id by the position of its first value, and writes its number of values.
template <class Value>
struct LocateMatchesKernel {
  static constexpr char const* name = "locate_matches";
  GroupedValues<Value> groups;
  U32* ids;
  U64* counts;
  U64 query_count;

  KOKKOS_FUNCTION void operator()(U64 query) const {
    bool const is_found = query < query_count && ids[query] != invalid_id<U32>;
    counts[query] = is_found ? groups.count_values(ids[query]) : 0;
    if (is_found) ids[query] = groups.offsets[ids[query]];
  }
};

/// Workers divide the matches and not the queries, so that one frequent key occupies all of them.
template <class Value>
struct CopyMatchesKernel {
  static constexpr char const* name = "copy_matches";
  Lanes workers;
  Value const* values;
  U32 const* first_positions;
  U64 const* match_offsets;
  U64 query_count;
  Value* matches;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    constexpr U64 prefetch_distance = 16;
    StridedRange const block = workers.block(worker_index);
    if (block.begin == block.end) return;
    U64 query = count_less(match_offsets, query_count, block.begin + 1) - 1;
    for (U64 match = block.begin; match < block.end; ++query) {
      if (!KOHASH_ON_DEVICE && query + prefetch_distance < query_count &&
          first_positions[query + prefetch_distance] != invalid_id<U32>)
        prefetch(values + first_positions[query + prefetch_distance]);
      U64 position = first_positions[query] + (match - match_offsets[query]);
      for (U64 const end = min(match_offsets[query + 1], block.end); match < end; ++match)
        store_unaligned(matches + match, values[position++]);
    }
  }
};

}  // namespace Kohash::Impl

#endif
