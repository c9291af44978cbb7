// Finds the ranges of a batch: adjacent items whose keys ascend by one.
#ifndef KOHASH_RANGESEARCH_HPP
#define KOHASH_RANGESEARCH_HPP

#include "../platform/Kohash_WorkPartition.hpp"
#include "../ref/Kohash_RangeTable.hpp"

namespace Kohash::Impl {

/// The keys of a shorter sequence are single keys. This bounds the segments that share a hash.
inline constexpr U64 min_range_length = 16;

/// Splits a batch into segments: consecutive keys within one aligned block. The result does not
/// depend on the workers, because a segment belongs to the worker that has its first item.
template <class Keys>
struct BatchSegments {
  Keys keys;
  Lanes workers;
  /// The items of the main range, which for_each skips.
  U64 main_begin = 0;
  U64 main_end = 0;

  KOHASH_FAST_PATH U64 get_key(U64 item) const { return static_cast<U64>(keys[item]); }
  KOHASH_FAST_PATH bool continues_sequence(U64 item) const {
    return item != 0 && get_key(item) == get_key(item - 1) + 1;
  }

  /// Calls functor(first_item, length, is_in_range) for each segment of a worker.
  template <class Functor>
  KOHASH_FAST_PATH void for_each(U64 worker_index, Functor const& functor) const {
    StridedRange const block = workers.block(worker_index);
    U64 item = block.begin;
    while (item < block.end && get_key(item) % max_segment_length != 0 && continues_sequence(item))
      ++item;
    while (item < block.end) {
      if (item >= main_begin && item < main_end) {
        item = main_end;
      } else {
        U64 const length = get_segment_length(item);
        functor(item, length, is_in_range(item, item + length));
        item += length;
      }
    }
  }

 private:
  KOHASH_FAST_PATH U64 get_segment_length(U64 item) const {
    U64 const first_key = get_key(item);
    U64 const max_length =
        min(max_segment_length - first_key % max_segment_length, workers.items - item);
    if (get_key(item + max_length - 1) == first_key + max_length - 1) {
      U64 difference = 0;  // a loop without an early exit vectorizes, and a GPU overlaps its loads
      for (U64 j = 0; j < max_length; ++j) difference |= get_key(item + j) ^ (first_key + j);
      if (difference == 0) return max_length;
    }
    U64 length = 1;
    while (get_key(item + length) == first_key + length) ++length;
    return length;
  }

  KOHASH_FAST_PATH bool is_in_range(U64 begin, U64 end) const {
    while (end - begin < min_range_length && continues_sequence(begin)) --begin;
    while (end - begin < min_range_length && end < workers.items && continues_sequence(end)) ++end;
    return end - begin >= min_range_length;
  }
};

/// A CPU thread needs this many keys to repay its start, since a pass reads each key only once.
inline constexpr U64 range_search_grain = U64{1} << 15;

template <class Exec, class Keys>
BatchSegments<Keys> make_batch_segments(Exec const& exec, Keys const& keys, U64 item_count) {
  constexpr U64 min_gpu_worker_count = U64{1} << 15;
  return {keys, share_out(exec, item_count, range_search_grain,
                          max<U64>(item_count / (max_segment_length / 2), +min_gpu_worker_count))};
}

/// A batch's counts, and the sequence of consecutive keys that contains its middle item. That is
/// the candidate for the main range, as any range with over half of the items contains that item.
struct RangeSummary {
  U64 segment_count = 0;  ///< in ranges
  U64 single_key_count = 0;
  U64 items_before_middle_range = 0;
  U64 items_after_middle_range = 0;
  U64 middle_key = 0;

  /// Kokkos 3 joins the values of a reduction through volatile references.
  KOKKOS_FUNCTION void operator+=(RangeSummary const volatile& other) volatile {
    segment_count = segment_count + other.segment_count;
    single_key_count = single_key_count + other.single_key_count;
    items_before_middle_range =
        max<U64>(items_before_middle_range, other.items_before_middle_range);
    items_after_middle_range = max<U64>(items_after_middle_range, other.items_after_middle_range);
    middle_key = middle_key | other.middle_key;
  }

  /// Item i has the id first_id + i.
  IdRange get_middle_range(U64 item_count, U64 first_id) const {
    U64 const begin = items_before_middle_range;
    return {middle_key - (item_count / 2 - begin), first_id + begin,
            item_count - items_after_middle_range - begin};
  }
};

template <class Keys>
struct RangeSummaryKernel {
  static constexpr char const* name = "find_ranges";
  using value_type = RangeSummary;
  BatchSegments<Keys> segments;

  KOKKOS_FUNCTION void operator()(U64 worker_index, RangeSummary& result) const {
    RangeSummary summary = result;  // no load of a key can alias a copy
    U64 const item_count = segments.workers.items;
    if (worker_index == 0) summary.middle_key = segments.get_key(item_count / 2);
    segments.for_each(worker_index, [&](U64 item, U64 length, bool is_in_range) {
      summary.segment_count += is_in_range ? 1 : 0;
      summary.single_key_count += is_in_range ? 0 : length;
      if (segments.continues_sequence(item)) return;
      if (item <= item_count / 2)
        summary.items_before_middle_range = max(summary.items_before_middle_range, item);
      else
        summary.items_after_middle_range = max(summary.items_after_middle_range, item_count - item);
    });
    result = summary;
  }
};

/// Fences exec. item_count must not be 0.
template <class Exec, class Keys>
KOHASH_NOINLINE RangeSummary summarize_ranges(Exec const& exec, Keys const& keys, U64 item_count) {
  RangeSummaryKernel<Keys> const kernel{make_batch_segments(exec, keys, item_count)};
  RangeSummary summary;
  Kokkos::parallel_reduce(get_kernel_label<RangeSummaryKernel<Keys>>(),
                          Range<Exec>(exec, 0, kernel.segments.workers.count), kernel, summary);
  return summary;
}

/// Counts the samples at which half of the shortest range begins.
template <class Keys>
struct RangeSampleKernel {
  static constexpr char const* name = "sample_ranges";
  Keys keys;
  U64 item_count;
  Lanes samples;

  KOKKOS_FUNCTION void operator()(U64 worker_index, U64& count) const {
    constexpr U64 distance = min_range_length / 2;
    StridedRange const block = samples.block(worker_index);
    for (U64 sample = block.begin; sample < block.end; ++sample) {
      U64 const item = multiply_high(sample * KOHASH_GOLDEN, item_count - distance);
      auto const key = static_cast<U64>(keys[item]);
      count += static_cast<U64>(keys[item + 1]) == key + 1 &&
               static_cast<U64>(keys[item + distance]) == key + distance;
    }
  }
};

/// A shorter batch would save less than the search's launches cost.
inline constexpr U64 min_first_range_batch = 256;
/// A later batch takes more launches, to leave out the keys that the Index has.
template <class Exec>
inline constexpr U64 min_later_range_batch = is_cpu<Exec> ? U64{1} << 10 : U64{1} << 16;
/// Ranges add to each look-up of a single key. So an Index without ranges starts none for a batch
/// that is this many times smaller than itself.
inline constexpr U64 max_keys_per_range_key = 16;

/// A sample saves most batches without ranges a pass over all keys. If half of the keys are in
/// ranges, at least a quarter of the samples are expected to count. May fence exec.
template <class Exec, class Keys>
bool should_search_ranges(Exec const& exec, Keys const& keys, U64 item_count, bool is_first_batch) {
  constexpr U64 range_sample_count = 64;
  constexpr U64 max_unsampled_gpu_batch = U64{1} << 17;  // its pass costs no more than a sample
  if (item_count < (is_first_batch ? min_first_range_batch : min_later_range_batch<Exec>))
    return false;
  if (!is_cpu<Exec> && item_count <= max_unsampled_gpu_batch) return true;
  Lanes const samples = share_out(exec, range_sample_count, range_sample_count);
  return launch_sum(exec, samples.count, RangeSampleKernel<Keys>{keys, item_count, samples}) >=
         range_sample_count / 16;
}

}  // namespace Kohash::Impl

#endif
