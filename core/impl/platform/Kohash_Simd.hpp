// A cache line as sixteen 32-bit lanes, held in the widest vector registers that the flags allow.
#ifndef KOHASH_SIMD_HPP
#define KOHASH_SIMD_HPP

#include "Kohash_Intrinsics.hpp"

// The thread sanitizer has no atomic vector load, so under it the lanes are read one by one.
#if KOHASH_ON_DEVICE || KOHASH_CHECKS_RACES
#elif defined(__AVX512F__)
#define KOHASH_VECTORS "AVX-512"
#include <immintrin.h>
#elif defined(__AVX2__)
#define KOHASH_VECTORS "AVX2"
#include <immintrin.h>
#elif defined(__SSE2__)
#define KOHASH_VECTORS "SSE2"
#include <emmintrin.h>
#elif defined(__aarch64__)
#define KOHASH_VECTORS "NEON"
#include <arm_neon.h>
#endif

namespace Kohash::Impl {

/// The widest load or store of a GPU thread.
#if KOHASH_ON_DEVICE
struct alignas(16) Vector128 {
  U32 lanes[4];
  KOHASH_FAST_PATH U32& operator[](U32 i) { return lanes[i]; }
  KOHASH_FAST_PATH U32 operator[](U32 i) const { return lanes[i]; }
};
KOHASH_FAST_PATH Vector128 blend_with_ones(Vector128 mask, U32 lane) {
  for (U32 i = 0; i < 4; ++i) mask[i] = ~mask[i] | lane;
  return mask;
}
#else
using Vector128 = U32 __attribute__((vector_size(16), may_alias));
/// `lane` in the lanes where `mask` is set, and all ones in the others.
inline Vector128 blend_with_ones(Vector128 mask, U32 lane) { return ~mask | lane; }
#endif

#if KOHASH_ON_DEVICE
/// Bypasses a cache that may not have seen other threads' stores. Each half is loaded atomically.
KOHASH_FAST_PATH Vector128 load_coherent(Vector128 const* address) {
  U64 halves[2];
#ifdef __CUDA_ARCH__
  asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];"
               : "=l"(halves[0]), "=l"(halves[1])
               : "l"(address)
               : "memory");
#else
  for (U32 i = 0; i < 2; ++i) halves[i] = reinterpret_cast<U64 const volatile*>(address)[i];
#endif
  return {{U32(halves[0]), U32(halves[0] >> 32), U32(halves[1]), U32(halves[1] >> 32)}};
}
#endif

#ifdef KOHASH_VECTORS

// NOLINTBEGIN(portability-simd-intrinsics)

/// A bit for each lane of four vectors, whose lanes are all ones or all zeros.
KOHASH_FAST_PATH U32 get_true_lanes(Vector128 a, Vector128 b, Vector128 c, Vector128 d) {
#ifdef __SSE2__
  return _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(__m128i(a), __m128i(b)),
                                           _mm_packs_epi32(__m128i(c), __m128i(d))));
#else
  Vector128 const bits = {1, 2, 4, 8};
  return vaddvq_u32(uint32x4_t((a & bits) | (b & bits << 4) | (c & bits << 8) | (d & bits << 12)));
#endif
}

// Each instruction set gives its register type, a broadcast of 128 bits, and a mask of the
// lanes in which a line's registers equal a pattern.
#if defined(__AVX512F__)
using Vector = __m512i;
KOHASH_FAST_PATH Vector broadcast_128(Vector128 vector) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF,
                                      __m128i(vector));  // GCC 12 warns about the unmasked form
}
KOHASH_FAST_PATH U32 get_equal_lanes(Vector const* line, Vector pattern) {
  // GCC would work on 16 bits, and have to widen them again.
  return optimization_barrier<U32>(_mm512_cmpeq_epi32_mask(line[0], pattern));
}
#elif defined(__AVX2__)
using Vector = __m256i;
KOHASH_FAST_PATH Vector broadcast_128(Vector128 vector) {
  return _mm256_broadcastsi128_si256(__m128i(vector));
}
KOHASH_FAST_PATH U32 get_equal_lanes(Vector const* line, Vector pattern) {
  return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(line[0], pattern))) |
         _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(line[1], pattern))) << 8;
}
#else
using Vector = Vector128;
KOHASH_FAST_PATH Vector broadcast_128(Vector128 vector) { return vector; }
KOHASH_FAST_PATH U32 get_equal_lanes(Vector const* line, Vector pattern) {
  return get_true_lanes(Vector128(line[0] == pattern), Vector128(line[1] == pattern),
                        Vector128(line[2] == pattern), Vector128(line[3] == pattern));
}
#endif
// NOLINTEND(portability-simd-intrinsics)

class CacheLineVector {
 public:
  // Volatile, so that every comparison uses the same load, whatever other threads then write.
  KOHASH_FAST_PATH explicit CacheLineVector(Byte const* line) {
    KOHASH_UNROLL
    for (U32 i = 0; i < vector_count; ++i)
      lanes_[i] = reinterpret_cast<Vector const volatile*>(line)[i];
  }

  /// Loads memory that only this thread uses.
  KOHASH_FAST_PATH static CacheLineVector of(U32 const (&lanes)[16]) {
    return load_unaligned<CacheLineVector>(lanes);
  }

  /// The lanes that equal `word` repeated along the line.
  template <class W>
  KOHASH_FAST_PATH U32 equal(W word) const {
    return get_equal_lanes(lanes_, broadcast(word));
  }

  KOHASH_FAST_PATH U32 lane(U32 i) const {
    return load_unaligned<U32>(reinterpret_cast<Byte const*>(lanes_) + std::size_t{4} * i);
  }

 private:
  static constexpr U32 vector_count = cache_line_bytes / sizeof(Vector);

  KOHASH_FAST_PATH static Vector broadcast(Vector128 vector) { return broadcast_128(vector); }
  template <class W>
  KOHASH_FAST_PATH static Vector broadcast(W word) {
    typedef W Words __attribute__((vector_size(sizeof(Vector))));  // NOLINT(modernize-use-using)
    Words const words = Words{} + word;
    Vector vector;
    memcpy(&vector, &words, sizeof vector);
    return vector;
  }

  Vector lanes_[vector_count];
};

#endif

}  // namespace Kohash::Impl

#endif
