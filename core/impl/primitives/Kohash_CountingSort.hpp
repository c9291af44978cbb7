// A stable counting sort. Each worker counts a contiguous block of the items by bin. A scan, by bin
// and then by worker, turns the counts into output offsets. Each worker then scatters its block.
#ifndef KOHASH_COUNTINGSORT_HPP
#define KOHASH_COUNTINGSORT_HPP

#include "../platform/Kohash_Buffer.hpp"
#include "../platform/Kohash_WorkPartition.hpp"

namespace Kohash::Impl {

/// One counter for each worker and bin.
template <class Offset>
struct BinCounters {
  Offset* data;
  Lanes workers;
  U64 bin_count;
  U64 row_stride;  ///< padded, so that workers share no cache line

  KOHASH_FAST_PATH Offset* get_row(U64 worker_index) const {
    return data + worker_index * row_stride;
  }
};

template <class Offset, class Blocks>
struct CountingSortKernel {
  static constexpr char const* name = "counting_sort";
  BinCounters<Offset> counters;
  Blocks blocks;
  bool is_scatter_phase;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    CountingSortKernel const local = *this;  // no store can alias a local copy
    Offset* const row = counters.get_row(worker_index);
    auto const block = counters.workers.block(worker_index);
    if (is_scatter_phase) return local.blocks.scatter(block.begin, block.end, row);
    for (U64 bin = 0; bin < local.counters.bin_count; ++bin) row[bin] = 0;
    local.blocks.count(block.begin, block.end, row);
  }
};

/// A CPU has few workers, so one scan element is a whole bin. On a GPU it is one counter.
template <class Offset, bool scans_whole_bins>
struct BinOffsetsKernel {
  static constexpr char const* name = "scan";
  using value_type = Offset;
  BinCounters<Offset> counters;
  Offset* bin_offsets;

  KOKKOS_FUNCTION void operator()(U64 i, Offset& offset, bool is_final) const {
    U64 const worker_count = counters.workers.count;
    U64 const bin = scans_whole_bins ? i : i / worker_count;
    U64 const begin = scans_whole_bins ? 0 : i % worker_count;
    U64 const end = scans_whole_bins ? worker_count : begin + 1;
    bool const writes_offsets = is_final && bin_offsets != nullptr;
    if (writes_offsets && begin == 0) bin_offsets[bin] = offset;
    for (U64 worker_index = begin; worker_index < end; ++worker_index) {
      Offset& counter = counters.get_row(worker_index)[bin];
      Offset const count = counter;
      if (is_final) counter = offset;
      offset += count;
    }
    if (writes_offsets && bin + 1 == counters.bin_count && end == worker_count)
      bin_offsets[bin + 1] = offset;
  }
};

/// counting_sort with the caller's own loops over the items begin ... end-1, for prefetching or for
/// runs of one bin. blocks.count(begin, end, counts) adds each item to counts[bin].
/// blocks.scatter(begin, end, offsets) stores each at offsets[bin]++.
template <class Exec, class Memory, class Offset, class Blocks>
void counting_sort_blocks(Exec const& exec, std::string const& label, Buffer<Memory>& workspace,
                          U64 item_count, U64 bin_count, Offset* bin_offsets,
                          Blocks const& blocks) {
  KOHASH_ASSERT(bin_count > 0 && static_cast<U64>(static_cast<Offset>(item_count)) == item_count);
  // With several workers, the counters take at most about 8 bytes for each item.
  U64 const grain = max<U64>(bin_count * sizeof(Offset) / 8, is_cpu<Exec> ? 2048 : 64);
  U64 const worker_count = min<U64>(max<U64>(item_count / grain, 1), exec.concurrency());
  U64 const row_stride = round_up(bin_count, 2 * cache_line_bytes / sizeof(Offset));
  BinCounters<Offset> const counters{
      workspace.template reuse<Offset>(exec, label, worker_count * row_stride),
      {item_count, worker_count},
      bin_count,
      row_stride};

  CountingSortKernel<Offset, Blocks> kernel{counters, blocks, false};
  launch(exec, worker_count, kernel);
  launch_scan(exec, is_cpu<Exec> ? bin_count : bin_count * worker_count,
              BinOffsetsKernel<Offset, is_cpu<Exec>>{counters, bin_offsets});
  kernel.is_scatter_phase = true;
  launch(exec, worker_count, kernel);
}

template <class GetBin, class Store>
struct PerItemLoops {
  GetBin get_bin;
  Store store;

  template <class Offset>
  KOHASH_FAST_PATH void count(U64 begin, U64 end, Offset* __restrict counts) const {
    for (U64 i = begin; i < end; ++i) ++counts[get_bin(i)];
  }
  template <class Offset>
  KOHASH_FAST_PATH void scatter(U64 begin, U64 end, Offset* __restrict offsets) const {
    for (U64 i = begin; i < end; ++i) store(i, offsets[get_bin(i)]++);
  }
};

/// Sorts the items 0 ... item_count-1 stably by get_bin(i), which is below bin_count, and calls
/// store(i, position) once for each, after the last get_bin(i). Unless it is null, bin_offsets gets
/// the first position of each bin, and then item_count. Asynchronous: `workspace` holds the
/// counters, and must outlive the kernels.
template <class Exec, class Memory, class Offset, class GetBin, class Store>
void counting_sort(Exec const& exec, std::string const& label, Buffer<Memory>& workspace,
                   U64 item_count, U64 bin_count, Offset* bin_offsets, GetBin const& get_bin,
                   Store const& store) {
  counting_sort_blocks(exec, label, workspace, item_count, bin_count, bin_offsets,
                       PerItemLoops<GetBin, Store>{get_bin, store});
}

/// A `store` for counting_sort that lists the items' indices in sorted order.
template <class Offset>
struct StorePermutation {
  Offset* permutation;
  KOHASH_FAST_PATH void operator()(U64 i, Offset position) const {
    permutation[position] = static_cast<Offset>(i);
  }
};

}  // namespace Kohash::Impl

#endif
