// Maps the global ids of a batch to local ids.
//
// The triples of a finite element repeat its few ids many times. So on a CPU each thread passes its
// ids through a direct-mapped cache, and only the misses go to the Index. The misses keep their
// order and include every first occurrence, so InOrder numbers them as it would the whole batch.
#ifndef KOHASH_SPARSEIDS_HPP
#define KOHASH_SPARSEIDS_HPP

#include <numeric>
#include <vector>

#include "Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

/// Appends those of ids(begin ... end-1) that miss the cache to `misses`, from index `begin` on,
/// and sets miss_indices[i] to the index of ids(i) there. Returns the number of misses.
template <class Id, class Ids>
int collect_misses(Ids const ids, int begin, int end, Id* misses, int* miss_indices) {
  constexpr int cache_bits = 11;
  struct CacheEntry {
    Id id;
    int miss_index;
  } cache[1 << cache_bits];
  int next = begin;
  misses[next++] = ids(begin);
  for (CacheEntry& entry : cache) entry = {misses[begin], begin};
  auto const process_id = [&](int i) {
    Id const id = ids(i);
    CacheEntry& entry =
        cache[static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15U >> (64 - cache_bits)];
    if (entry.id != id) {
      entry = {id, next};
      misses[next++] = id;
    }
    miss_indices[i] = entry.miss_index;
  };
  constexpr int block_size = 8;
  int i = begin;
  for (; i + block_size <= end; i += block_size) {
    prefetch_ahead(&ids(i));
    for (int k = 0; k < block_size; ++k) process_id(i + k);
  }
  for (; i < end; ++i) process_id(i);
  return next - begin;
}

/// Estimates the miss rate from a sample in the middle of the batch.
template <class Id, class Ids>
bool should_use_id_cache(Ids const& ids) {
  constexpr int sample_size = 1024;
  std::size_t const middle = ids.extent(0) / 2;
  if (middle < sample_size) return false;
  Id misses[sample_size];
  int miss_indices[sample_size];
  auto const sample = Kokkos::subview(ids, Kokkos::make_pair(middle, middle + sample_size));
  return collect_misses(sample, 0, sample_size, &misses[0], &miss_indices[0]) < sample_size * 3 / 4;
}

/// Fences exec.
template <class Exec>
bool contains_negative(Exec const& exec, int const* values, int count) {
  int minimum = 0;
  Kokkos::parallel_reduce(
      "Kohash::sparse::min_id", Range<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(int i, int& result) { result = min(result, values[i]); },
      Kokkos::Min<int>(minimum));
  return minimum < 0;
}

/// Column ids, and the ids of a later matrix, are seldom new, and a find costs half of an insert.
template <class Exec, class Index, class Ids, class LocalIdView, class... Order>
void find_or_insert_ids(Exec const& exec, Index const& index, Ids const& ids,
                        LocalIdView const& local_ids, Order... order) {
  if (index.size(exec) != 0) {
    index.find(exec, ids, local_ids);
    if (!contains_negative(exec, local_ids.data(), static_cast<int>(local_ids.extent(0)))) return;
  }
  index.insert(exec, ids, local_ids, order...);
}

/// Calls body(worker_index, begin, end) on a CPU. Fences exec.
template <class Exec, class Body>
void run_for_blocks(Exec const& exec, char const* name, Lanes const workers, Body const& body) {
  run_for(exec, name, static_cast<int>(workers.count), [&](int worker_index) {
    auto const block = workers.block(worker_index);
    body(worker_index, static_cast<int>(block.begin), static_cast<int>(block.end));
  });
  wait_for(exec);
}

template <class Exec, class Index, class Ids, class... Order>
void number_ids_with_cache(Exec const& exec, Index const& index, Ids const& ids, int* local_ids,
                           Order... order) {
  using Id = typename Index::key_type;
  using Memory = typename Index::memory_space;
  Lanes const workers = partition_items(exec, static_cast<int>(ids.extent(0)));
  auto misses = allocate_without_prefault<Array<Id, Memory>>(exec, "misses", workers.items);
  int* const miss_indices = local_ids;  // replaced by the local ids at the end
  std::vector<int> offsets(workers.count + 1);
  run_for_blocks(exec, "collect_misses", workers, [&](int worker, int begin, int end) {
    offsets[worker + 1] = collect_misses(ids, begin, end, misses.data(), miss_indices);
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  int const miss_count = offsets.back();
  if (workers.count > 1) {  // a single batch lets the Index grow once, and use all threads
    auto const compacted = allocate_view<Array<Id, Memory>>(exec, "misses", miss_count);
    run_for_blocks(exec, "compact_misses", workers, [&](int worker, int begin, int /*end*/) {
      std::copy_n(misses.data() + begin, offsets[worker + 1] - offsets[worker],
                  compacted.data() + offsets[worker]);
    });
    misses = compacted;
  }

  auto const miss_ids = allocate_view<Array<int, Memory>>(exec, "local_ids", miss_count);
  find_or_insert_ids(exec, index, Array<Id, Memory>(misses.data(), miss_count), miss_ids, order...);
  run_for_blocks(exec, "gather_ids", workers, [&](int worker, int begin, int end) {
    int const* const block_ids = miss_ids.data() + offsets[worker];
    std::transform(miss_indices + begin, miss_indices + end, local_ids + begin,
                   [=](int miss_index) { return block_ids[miss_index - begin]; });
  });
}

/// Inserts the ids into the Index, and returns their local ids.
template <class Exec, class Index, class Ids, class... Order>
auto number_ids(Exec const& exec, Index const& index, Ids const& ids, Order... order) {
  auto local_ids =
      allocate_view<Array<int, typename Index::memory_space>>(exec, "local_ids", ids.extent(0));
  if constexpr (is_cpu<Exec>) {
    wait_for(exec);
    if (should_use_id_cache<typename Index::key_type>(ids)) {
      number_ids_with_cache(exec, index, ids, local_ids.data(), order...);
      return local_ids;
    }
  }
  find_or_insert_ids(exec, index, ids, local_ids, order...);
  return local_ids;
}

}  // namespace Kohash::Impl::Sparse

#endif
