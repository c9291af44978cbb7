// Proves on a CPU that a batch has no duplicate keys, in a tenth of the memory of an Index.
//
// The keys are inserted into a Bloom filter, and each that tests positive is a candidate. Every
// duplicate is a candidate. A second filter, of the candidates alone, selects the few keys that may
// equal one. Sorting the hashes of those keys gives the result.
#ifndef KOHASH_MPIDUPLICATEFILTER_HPP
#define KOHASH_MPIDUPLICATEFILTER_HPP

#include <algorithm>

#include "../mpi/Kohash_MpiArrays.hpp"
#include "Kohash_MpiOwnerRank.hpp"

namespace Kohash::Impl::Distributed {

/// A hash sets four bits of one word. So of concurrent inserts of equal hashes, at most one tests
/// negative.
struct BloomFilter {
  std::uint64_t* words;
  std::uint32_t word_count;

  std::uint64_t& get_word(std::uint64_t hash) const {
    return words[reduce_to_range(hash, word_count)];
  }
  static std::uint64_t get_mask(std::uint64_t hash) {
    constexpr std::uint64_t one = 1;
    return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63) |
           one << (hash >> 18 & 63);
  }
};

/// Lists the hashes of the keys that test positive. Stops when positive_count exceeds `capacity`.
template <class Key, class From, bool inserts>
struct BloomFilterKernel {
  static constexpr std::int64_t block_size = 128;
  Input<Key, From> keys;
  Lanes workers;
  BloomFilter filter;
  std::uint64_t* positives;
  std::int64_t capacity;
  std::int64_t* positive_count;

  void operator()(std::int64_t worker_index) const {
    BloomFilterKernel const local = *this;  // no store can alias a local copy
    std::uint64_t hashes[block_size];
    std::uint64_t masks[block_size];
    std::int64_t const end = workers.block(worker_index).end;
    for (std::int64_t first = workers.block(worker_index).begin; first < end; first += block_size) {
      std::int64_t const count = end - first < block_size ? end - first : block_size;
      for (std::int64_t j = 0; j < count; ++j)
        hashes[j] = compute_mixed_hash(local.keys[first + j]);
      if (local.filter.word_count > 1 << 16)
        for (std::int64_t j = 0; j < count; ++j)
          Support::prefetch(&local.filter.get_word(hashes[j]));
      for (std::int64_t j = 0; j < count; ++j) masks[j] = BloomFilter::get_mask(hashes[j]);
      for (std::int64_t j = 0; j < count; ++j) {
        if ((local.fetch_word(local.filter.get_word(hashes[j]), masks[j]) & masks[j]) != masks[j])
          continue;
        std::int64_t const index = Kokkos::atomic_fetch_add(positive_count, std::int64_t{1});
        if (index >= capacity) return;
        positives[index] = hashes[j];
      }
    }
  }

  /// Returns the previous value of `word`, and sets the bits of `mask` if `inserts`.
  std::uint64_t fetch_word(std::uint64_t& word, std::uint64_t mask) const {
    if (inserts && workers.count > 1) return Kokkos::atomic_fetch_or(&word, mask);
    std::uint64_t const previous = word;
    if (inserts) word = previous | mask;
    return previous;
  }
};

template <class Key, class Memory>
class DuplicateFilter {
 public:
  /// False if some keys may be equal.
  template <class Exec, class From>
  bool are_all_distinct(Exec const& exec, Input<Key, From> keys, std::int64_t key_count) {
    std::int64_t const max_word_count = key_count / 4 + 1;
    std::int64_t const capacity = key_count / 128 + 16;
    std::uint64_t* const positives = workspace_.reserve(exec, capacity + max_word_count);
    Lanes const workers = Support::share_out(exec, key_count, 1 << 15);
    auto const make_empty_filter = [&](std::int64_t word_count) {
      fill_array(exec, positives + capacity, word_count, std::uint64_t{0});
      wait_for(exec);
      return BloomFilter{positives + capacity, static_cast<std::uint32_t>(word_count)};
    };
    auto const collect_positives = [&](auto inserts, BloomFilter filter) {
      std::int64_t count = 0;
      Kokkos::parallel_for("Kohash::distributed::bloom_filter", Range<Exec>(exec, 0, workers.count),
                           BloomFilterKernel<Key, From, decltype(inserts)::value>{
                               keys, workers, filter, positives, capacity, &count});
      wait_for(exec);
      return count;
    };

    std::int64_t const candidate_count =
        collect_positives(std::true_type{}, make_empty_filter(max_word_count));
    if (candidate_count == 0 || candidate_count > capacity) return candidate_count == 0;
    BloomFilter const candidates = make_empty_filter(std::min(2 * candidate_count, max_word_count));
    for (std::int64_t i = 0; i < candidate_count; ++i)
      candidates.get_word(positives[i]) |= BloomFilter::get_mask(positives[i]);
    std::int64_t const match_count = collect_positives(std::false_type{}, candidates);
    if (match_count > capacity) return false;
    std::sort(positives, positives + match_count);
    return std::adjacent_find(positives, positives + match_count) == positives + match_count;
  }

  std::size_t bytes() const { return workspace_.bytes(); }

 private:
  TypedBuffer<std::uint64_t, Memory> workspace_;
};

}  // namespace Kohash::Impl::Distributed

#endif
