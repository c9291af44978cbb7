// Integer and byte primitives that compile for every back end and every supported Kokkos.
#ifndef KOHASH_BITOPS_HPP
#define KOHASH_BITOPS_HPP

#include "Kohash_Config.hpp"

namespace Kohash::Impl {

template <class T>
KOHASH_FAST_PATH constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
KOHASH_FAST_PATH constexpr T max(T a, T b) {
  return a < b ? b : a;
}
KOHASH_FAST_PATH constexpr U64 ceil_div(U64 n, U64 unit) { return (n + unit - 1) / unit; }
KOHASH_FAST_PATH constexpr U64 round_up(U64 n, U64 unit) { return ceil_div(n, unit) * unit; }

/// Reads a T from memory of any alignment. T needs no default constructor.
template <class T>
KOHASH_FAST_PATH T load_unaligned(void const* bytes) {
  alignas(T) Byte copy[sizeof(T)];
  memcpy(copy, bytes, sizeof(T));
  void const* const object = copy;
  return *static_cast<T const*>(object);
}

template <class T>
KOHASH_FAST_PATH void store_unaligned(void* bytes, T const& object) {
  memcpy(bytes, static_cast<void const*>(&object), sizeof(T));
}

/// The index of the lowest set bit. `mask` is not 0.
KOHASH_FAST_PATH U64 countr_zero(U32 mask) {
#ifdef __CUDA_ARCH__
  return __ffs(mask) - 1;
#else
  return static_cast<U32>(__builtin_ctz(mask));
#endif
}

KOHASH_FAST_PATH U64 countr_zero(U64 mask) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(mask)) - 1;
#else
  return static_cast<U32>(__builtin_ctzll(mask));
#endif
}

KOHASH_FAST_PATH U32 popcount(U64 mask) {
#ifdef __CUDA_ARCH__
  return __popcll(mask);
#else
  return __builtin_popcountll(mask);
#endif
}

/// The number of significant bits.
inline U32 bit_width(U64 number) { return number == 0 ? 0 : 64 - __builtin_clzll(number); }

KOHASH_FAST_PATH U64 multiply_high(U64 a, U64 b) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return __umul64hi(a, b);
#elif defined(__SYCL_DEVICE_ONLY__)
  return sycl::mul_hi(a, b);
#else
  return static_cast<U64>((static_cast<__uint128_t>(a) * b) >> 64);
#endif
}

KOHASH_FAST_PATH U64 swap_bytes(U64 word) {
#ifdef __CUDA_ARCH__
  return U64{__byte_perm(U32(word), 0, 0x0123)} << 32 | __byte_perm(U32(word >> 32), 0, 0x0123);
#else
  return __builtin_bswap64(word);
#endif
}

/// The number of elements of `ascending` that are less than `bound`, by a branchless binary search.
template <class T, class Count>
KOHASH_FAST_PATH Count count_less(T const* ascending, Count length,
                                  std::remove_cv_t<T> const bound) {
  if (length == 0) return 0;
  Count first = 0;
  while (length > 1) {
    Count const half = length / 2;
    first += ascending[first + half - 1] < bound ? half : 0;
    length -= half;
  }
  return first + (ascending[first] < bound ? 1 : 0);
}

}  // namespace Kohash::Impl

#endif
