// Macros that hide the differences between compilers and back ends, and the basic types.
#ifndef KOHASH_CONFIG_HPP
#define KOHASH_CONFIG_HPP

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define KOHASH_ON_DEVICE 1
// A call would cost a GPU thread more registers than the inlined code does.
#define KOHASH_SLOW_PATH KOKKOS_FORCEINLINE_FUNCTION
#define KOHASH_ONLY_READS
#else
#define KOHASH_ON_DEVICE 0
#define KOHASH_SLOW_PATH KOKKOS_FUNCTION __attribute__((noinline))
#define KOHASH_ONLY_READS __attribute__((pure))
#endif

#if defined(__has_feature)
#define KOHASH_HAS_THREAD_SANITIZER __has_feature(thread_sanitizer)
#elif defined(__SANITIZE_THREAD__)
#define KOHASH_HAS_THREAD_SANITIZER 1
#else
#define KOHASH_HAS_THREAD_SANITIZER 0
#endif
// Makes every shared access an atomic builtin. The search of interleavings sets it too.
#define KOHASH_CHECKS_RACES KOHASH_HAS_THREAD_SANITIZER

// Kokkos's own macro leaves it to the host compiler whether to inline.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define KOHASH_FAST_PATH KOKKOS_FORCEINLINE_FUNCTION
#else
#define KOHASH_FAST_PATH inline __attribute__((always_inline))
#endif
#define KOHASH_FAST_LAMBDA __attribute__((always_inline))

// For a host function that runs at most a few times for each bulk call. Inlined into every caller,
// it would only add compile time.
#define KOHASH_NOINLINE __attribute__((noinline))

#if defined(__CUDACC__) && !KOHASH_ON_DEVICE
#define KOHASH_UNROLL  // nvcc passes no such pragma on to the host compiler
#elif defined(__CUDACC__)
#define KOHASH_UNROLL _Pragma("unroll")
#else
#define KOHASH_UNROLL _Pragma("GCC unroll 4")
#endif

// For a loop that seldom runs, which unrolled would cost every GPU thread registers.
#ifdef __CUDA_ARCH__
#define KOHASH_KEEP_ROLLED _Pragma("unroll 1")
#else
#define KOHASH_KEEP_ROLLED
#endif

// Before a function template that calls host-only code when only the host uses it.
#ifdef __NVCC__
#define KOHASH_ANY_CALLEE _Pragma("nv_exec_check_disable")
#else
#define KOHASH_ANY_CALLEE
#endif

// For a short loop whose iterations are independent, so that GCC vectorizes it without alias
// checks, and does not unroll it first.
#if defined(__CUDACC__) || defined(__clang__)
#define KOHASH_VECTORIZE
#else
#define KOHASH_VECTORIZE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

// Checks an internal invariant in host and device code, unless NDEBUG is defined.
#ifdef NDEBUG
#define KOHASH_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#else
#define KOHASH_ASSERT(condition) \
  ((condition) ? void() : Kokkos::abort("Kohash: assertion failed: " #condition "\n"))
#endif

#define KOHASH_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define KOHASH_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)

namespace Kohash::Impl {

using Byte = unsigned char;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

inline constexpr std::size_t cache_line_bytes = 64;

/// Whether Exec runs a few fast threads with caches (a CPU), or very many slow ones (a GPU).
template <class Exec>
inline constexpr bool is_cpu = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

}  // namespace Kohash::Impl

#endif
