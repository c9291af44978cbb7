// Compiler and hardware hints, and other operations that differ between back ends.
#ifndef KOHASH_INTRINSICS_HPP
#define KOHASH_INTRINSICS_HPP

#include "Kohash_BitOps.hpp"

namespace Kohash::Impl {

/// `condition ? a : b`, for a condition that a branch would often mispredict.
template <class T>
KOHASH_FAST_PATH T select(bool condition, T a, T b) {
#ifdef __CUDACC__
  return condition ? a : b;
#else
  return __builtin_expect_with_probability(condition, true, 0.5) ? a : b;
#endif
}

/// Hides the origin of `word` from the optimizer.
template <class T>
KOHASH_FAST_PATH T optimization_barrier(T word) {
#if !KOHASH_ON_DEVICE
  asm("" : "+r"(word));
#elif defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) == 4) asm volatile("" : "+r"(word));
#endif
  return word;
}

/// CPU cache levels. The second sustains many more outstanding prefetches than the first.
enum class Cache { First = 3, Second = 2 };

template <Cache level = Cache::Second>
KOHASH_FAST_PATH void prefetch([[maybe_unused]] void const* address) {
#if !KOHASH_ON_DEVICE
  __builtin_prefetch(address, 0, static_cast<int>(level));
  asm volatile("");  // GCC deletes a loop that only prefetches
#endif
}

/// Prefetches `bytes` bytes at `base + offset`, which may be out of bounds. The last cache line may
/// be skipped, unless `includes_last_line`.
KOHASH_FAST_PATH void prefetch_range(void const* base, U64 offset, U64 bytes,
                                     bool includes_last_line = false) {
  std::uintptr_t const first = reinterpret_cast<std::uintptr_t>(base) + offset;
  for (U64 at = 0; at < bytes; at += cache_line_bytes)
    prefetch(reinterpret_cast<void const*>(first + at));
  if (includes_last_line) prefetch(reinterpret_cast<void const*>(first + bytes - 1));
}

/// Tells the compiler that this is a team's scratch memory, for which it has faster instructions.
template <class T>
KOHASH_FAST_PATH T* assume_scratch(T* pointer) {
#ifdef __CUDA_ARCH__
  return static_cast<T*>(__cvta_shared_to_generic(__cvta_generic_to_shared(pointer)));
#else
  return pointer;
#endif
}

/// Reconverges the threads of a warp that were active at construction. They diverge in a loop with
/// atomics, and an NVIDIA GPU would then run them one after another.
class WarpConvergence {
 public:
  /// As the condition of a loop, which no thread may leave in another way.
  KOHASH_FAST_PATH bool continue_loop(bool condition) {
#ifdef __CUDA_ARCH__
    threads_ &= __ballot_sync(threads_, condition);
#endif
    return condition;
  }
  KOHASH_FAST_PATH void reconverge() { continue_loop(true); }

#ifdef __CUDA_ARCH__
 private:
  /// The thread's own bit is set already. Without it, CUDA 12's compiler assumes that all threads
  /// that later converge have one mask, and a kernel can hang.
  U32 threads_ = __activemask() | get_lane_mask();

  __device__ static U32 get_lane_mask() {
    U32 bit;
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(bit));
    return bit;
  }
#endif
};

struct Worker {
  U32 number;            ///< rarely shared by concurrent threads
  void const* identity;  ///< unique among concurrent threads; null on a GPU
};

/// `random` replaces the worker number on a device that has no thread index.
KOHASH_FAST_PATH Worker get_current_worker([[maybe_unused]] U32 random) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return {blockIdx.x, nullptr};
#elif KOHASH_ON_DEVICE
  return {random, nullptr};
#else
  static U32 workers = 0;
  static thread_local U32 number = 0;
  if (KOHASH_UNLIKELY(number == 0)) number = __atomic_add_fetch(&workers, 1, __ATOMIC_RELAXED);
  return {number, &number};
#endif
}

/// Aborts from host or device code. Some devices stop only after the kernel, so the
/// caller must make no invalid access if this returns.
KOHASH_FAST_PATH void abort_kernel(char const* message) {
#if defined(__SYCL_DEVICE_ONLY__) && defined(NDEBUG)
  __assert_fail(message, " ", 0, " ");  // Kokkos::abort would only print
#else
  Kokkos::abort(message);
#endif
}

}  // namespace Kohash::Impl

#endif
