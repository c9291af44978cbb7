// Sorting and searching within one thread. The rows of a mesh's matrix are so short that a
// branchless comparison of all pairs in SIMD registers is faster than sorting or hashing.
#ifndef KOHASH_SPARSERANKS_HPP
#define KOHASH_SPARSERANKS_HPP

#include <Kohash_Support.hpp>
#include <cstdint>
#include <cstring>

namespace Kohash::Impl::Sparse {

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
using IntVector = int;
KOKKOS_FORCEINLINE_FUNCTION void increment_if_less(IntVector& count, int a, IntVector b) {
  count += a < b;
}
#else
#ifdef __AVX2__
using IntVector = int __attribute__((vector_size(32)));
#else
using IntVector = int __attribute__((vector_size(16)));
#endif
/// A vector comparison gives -1 for true.
inline void increment_if_less(IntVector& count, int a, IntVector b) { count -= a < b; }
#endif

/// Sets less_counts[i] to the number of keys less than bounds[i], for each i below bound_count.
template <int bound_count, class Key>
KOKKOS_FORCEINLINE_FUNCTION void count_less_simd(Key const* keys, int key_count, int const* bounds,
                                                 int* less_counts) {
  constexpr int lane_count = static_cast<int>(sizeof(IntVector)) / static_cast<int>(sizeof(int));
  constexpr int vector_count = bound_count / lane_count;
  IntVector bound_vectors[vector_count];
  IntVector counts[vector_count] = {};
  for (int v = 0; v < vector_count; ++v)
    memcpy(&bound_vectors[v], bounds + v * lane_count, sizeof(IntVector));
  for (int j = 0; j < key_count; ++j)
    for (int v = 0; v < vector_count; ++v)
      increment_if_less(counts[v], static_cast<int>(keys[j]), bound_vectors[v]);
  for (int v = 0; v < vector_count; ++v)
    memcpy(less_counts + v * lane_count, &counts[v], sizeof(IntVector));
}

/// key_count is at least block_size. The last block overlaps the previous one.
template <int block_size>
KOKKOS_FORCEINLINE_FUNCTION void rank_in_blocks(int const* keys, int key_count, int* ranks) {
  KOHASH_ASSERT(key_count >= block_size);
  for (int next = 0; next < key_count; next += block_size) {
    int const first = next + block_size <= key_count ? next : key_count - block_size;
    count_less_simd<block_size>(keys, key_count, keys + first, ranks + first);
  }
}

/// Sets ranks[i] to the number of keys less than keys[i], in quadratic time.
KOKKOS_INLINE_FUNCTION void rank_by_counting(int const* keys, int key_count, int* ranks) {
  if (key_count >= 48) return rank_in_blocks<32>(keys, key_count, ranks);
  if (key_count >= 16) return rank_in_blocks<16>(keys, key_count, ranks);
  if (key_count >= 8) return rank_in_blocks<8>(keys, key_count, ranks);
  for (int i = 0; i < key_count; ++i) {
    int rank = 0;
    for (int j = 0; j < key_count; ++j) rank += keys[j] < keys[i] ? 1 : 0;
    ranks[i] = rank;
  }
}

/// Unlike the builtin, this never compiles to a library call. It is one instruction where possible.
KOKKOS_FORCEINLINE_FUNCTION int popcount_inline(std::uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

inline constexpr int max_short_row_length = 64;

/// Ranks up to max_short_row_length keys among the distinct ones. Keys are equal exactly if equally
/// many are less than them, so a mask with a bit for each such count identifies the distinct keys.
class DistinctRanks {
 public:
  /// `less_counts` is scratch memory for key_count elements.
  KOKKOS_FORCEINLINE_FUNCTION DistinctRanks(int const* keys, int key_count, int* less_counts)
      : less_counts_(less_counts) {
    KOHASH_ASSERT(key_count <= max_short_row_length);
    rank_by_counting(keys, key_count, less_counts);
    for (int i = 0; i < key_count; ++i) mask_ |= std::uint64_t{1} << less_counts[i];
  }
  KOKKOS_FORCEINLINE_FUNCTION int count_distinct() const { return popcount_inline(mask_); }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](int i) const {
    return popcount_inline(mask_ & ~(~std::uint64_t{0} << less_counts_[i]));
  }

 private:
  int const* less_counts_;
  std::uint64_t mask_ = 0;
};

/// A radix sort of the keys' indices, up to the highest byte in which the keys differ. Kokkos
/// Kernels' SerialRadixSort2 has 4-bit digits, and takes about twice as many instructions.
KOKKOS_INLINE_FUNCTION void rank_by_radix_sort(int const* keys, int key_count, int* ranks,
                                               int* scratch) {
  constexpr int radix = 256;
  int differing_bits = 0;
  for (int i = 0; i < key_count; ++i) differing_bits |= keys[i] ^ keys[0];
  int pass_count = 0;
  for (; differing_bits != 0; differing_bits /= radix) ++pass_count;

  int* input = pass_count % 2 == 0 ? scratch : ranks;  // so that the last pass writes to `scratch`
  for (int i = 0; i < key_count; ++i) input[i] = i;
  for (int shift = 0; shift < 8 * pass_count; shift += 8) {
    int offsets[radix + 1] = {};
    for (int i = 0; i < key_count; ++i) ++offsets[(keys[i] >> shift & (radix - 1)) + 1];
    for (int digit = 1; digit < radix; ++digit) offsets[digit] += offsets[digit - 1];
    int* const output = input == scratch ? ranks : scratch;
    for (int i = 0; i < key_count; ++i)
      output[offsets[keys[input[i]] >> shift & (radix - 1)]++] = input[i];
    input = output;
  }
  for (int i = 0; i < key_count; ++i) ranks[scratch[i]] = i;
}

/// Sets ranks[i] to the number of keys less than keys[i]. The keys are distinct and non-negative.
/// Overwrites key_count elements of `scratch`.
KOKKOS_INLINE_FUNCTION void rank_distinct_keys(int const* keys, int key_count, int* ranks,
                                               int* scratch) {
  if (key_count <= 128)
    rank_by_counting(keys, key_count, ranks);
  else
    rank_by_radix_sort(keys, key_count, ranks, scratch);
}

}  // namespace Kohash::Impl::Sparse

#endif
