// What tables of all types share: the differences between devices, the core's hash, and the header.
//
// Names in the per-type files start with T_, which stands for the prefix of one table type. The
// host defines that type's macros, and the KOHASH_AT_ offsets, from the core's own C++ types.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// PoCL prints the number of warnings on the program's stderr.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"  // a type's macros are constants
#pragma clang diagnostic ignored "-Wpsabi"  // for a uint16 without AVX-512, within one program
#endif

#define KOHASH_FAST_PATH static inline __attribute__((always_inline))

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(KOHASH_PORTABLE)
#define KOHASH_ON_CPU 1
#define KOHASH_SLOW_PATH static __attribute__((noinline))
#define KOHASH_UNLIKELY(condition) __builtin_expect((condition) != 0, 0)
#define kohash_prefetch(address) __builtin_prefetch(address, 0, 2)
#define kohash_countr_zero(mask) ((uint)__builtin_ctz(mask))
#define kohash_swap_bytes(word) __builtin_bswap64(word)
#define kohash_multiply_high(a, b) ((ulong)((unsigned __int128)(a) * (b) >> 64))
#else
#define KOHASH_ON_CPU 0
#define KOHASH_SLOW_PATH KOHASH_FAST_PATH
#define KOHASH_UNLIKELY(condition) (condition)
#define kohash_prefetch(address) prefetch((__global uchar const*)(address), 1)
#define kohash_countr_zero(mask) (31 - clz((uint)((mask) & (0 - (mask)))))
#define kohash_swap_bytes(word) as_ulong(as_uchar8(word).s76543210)
#define kohash_multiply_high(a, b) mul_hi((ulong)(a), (ulong)(b))
#endif
#define KOHASH_UNROLL _Pragma("unroll")
#define KOHASH_UNROLL_BY_4 _Pragma("unroll 4")
#define KOHASH_KEEP_ROLLED _Pragma("unroll 1")

// The mask of the lanes that equal a word.
KOHASH_FAST_PATH uint kohash_compare_lanes(uint16 lanes, uint word) {
#if KOHASH_ON_CPU && defined(__AVX512F__)
  return __builtin_ia32_cmpd512_mask(as_int16(lanes), (int16)((int)word), 0, 0xFFFF);
#elif KOHASH_ON_CPU && defined(__SSE2__)
  return __builtin_ia32_pmovmskb128(__builtin_convertvector(lanes == (uint16)(word), char16));
#else
  uint16 const bits = as_uint16(lanes == (uint16)(word)) &
                      (uint16)(1) << (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  uint4 const merged = bits.lo.lo | bits.lo.hi | bits.hi.lo | bits.hi.hi;
  return merged.x | merged.y | merged.z | merged.w;
#endif
}

// The core's hash and probe order, renamed so that they cannot clash with a user's names.
#define U32 uint
#define U64 ulong
#define ProbeParameters kohash_probe_parameters
#define multiply_high kohash_multiply_high
#define swap_bytes kohash_swap_bytes
#define mix_hash kohash_mix_hash
#define fold_hash kohash_fold_hash
#define hash_key_words kohash_hash_key_words
#define scatter_hash kohash_scatter_hash
#define sketch_hash kohash_sketch_hash
#define compute_seed kohash_compute_seed
#define reduce_to_position kohash_reduce_to_position
#define get_home_bucket kohash_get_home_bucket
#define get_overflow_index kohash_get_overflow_index
#define get_next_bucket kohash_get_next_bucket
#define get_empty_sentinel kohash_get_empty_sentinel
#define is_sentinel kohash_is_sentinel
#include "Kohash_ProbeSequence.h"
#undef U32
#undef U64
#undef ProbeParameters
#undef multiply_high
#undef swap_bytes
#undef mix_hash
#undef fold_hash
#undef hash_key_words
#undef scatter_hash
#undef sketch_hash
#undef compute_seed
#undef reduce_to_position
#undef get_home_bucket
#undef get_overflow_index
#undef get_next_bucket
#undef get_empty_sentinel
#undef is_sentinel

// Spreads the bits of a number, independently of any table's hash.
KOHASH_FAST_PATH ulong kohash_scramble(ulong number) {
  return kohash_fold_hash(number, 0) * KOHASH_GOLDEN;
}

typedef __global uchar* kohash_address;

#define KOHASH_INVALID_SLOT_ID (~0UL)

typedef struct {
  ulong slot_id;
  int status;
} kohash_insert_result;

#define KOHASH_FIELD(type, buffer, name) \
  (*(__global type*)((kohash_address)(buffer) + KOHASH_AT_##name))

// The size of a compact table. While the kernel also erases, this is a lower bound.
KOHASH_FAST_PATH ulong kohash_get_size(kohash_address buffer) {
  ulong counts[2] = {0, 0};  // inserted and erased
  KOHASH_UNROLL
  for (uint i = 0; i < 2; ++i) {
    KOHASH_KEEP_ROLLED  // unrolled, it takes half of a GPU work item's registers
        for (uint shard = 0; shard < KOHASH_SHARD_COUNT; ++shard) {
      volatile __global ulong const* const counter =
          (volatile __global ulong*)(buffer + shard * KOHASH_SHARD_BYTES +
                                     (i == 0 ? KOHASH_AT_INSERTED_COUNTER
                                             : KOHASH_AT_ERASED_COUNTER));
      counts[i] += counter[0] + counter[1];
    }
  }
  return sub_sat(counts[0], counts[1]);
}

// With KOHASH_RUNS a worker counts rarely, and PoCL would compile a function that queries its
// work-group three times.
#if defined(KOHASH_RUNS) && KOHASH_RUNS
#define KOHASH_SHARD 0
#else
#define KOHASH_SHARD (get_group_id(0) % KOHASH_SHARD_COUNT)
#endif

// Adds to the second word of one of the size's counters; the first belongs to a host thread.
KOHASH_FAST_PATH void kohash_count_keys(kohash_address counter, ulong key_count) {
  atom_add((volatile __global ulong*)(counter + KOHASH_SHARD * KOHASH_SHARD_BYTES) + 1, key_count);
}
