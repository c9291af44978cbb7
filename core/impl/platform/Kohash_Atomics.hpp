// Atomic operations on unsigned words of 1, 2, 4 or 8 bytes. They are relaxed unless stated.
//
// The host uses the compiler's atomics: Kokkos's are not atomic in a Serial-only build, where the
// caller's own threads may still share a table, and before 5.2 its loads are compare-and-swap
// loops.
#ifndef KOHASH_ATOMICS_HPP
#define KOHASH_ATOMICS_HPP

#include <sched.h>

#include "Kohash_Intrinsics.hpp"

// Kokkos's CUDA atomics hide the address from the compiler, which then cannot use the faster
// instructions for scratch memory.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
#define KOHASH_GPU_ATOMIC(cuda, portable) cuda
#else
#define KOHASH_GPU_ATOMIC(cuda, portable) Kokkos::portable
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1203
#define KOHASH_HAS_CAS_128 1
#else
#define KOHASH_HAS_CAS_128 0
#endif

namespace Kohash::Impl {

/// What other threads may do to a table while this thread updates it. Each mode includes those
/// before it.
enum class AccessMode {
  Exclusive,     ///< nothing
  DisjointKeys,  ///< update other keys
  SharedKeys,    ///< update the same keys, without reading their values
  Concurrent     ///< update the same keys, and read their values
};

template <std::size_t bytes>
using Word = std::conditional_t<
    bytes == 1, std::uint8_t,
    std::conditional_t<bytes == 2, std::uint16_t, std::conditional_t<bytes == 4, U32, U64>>>;

/// The type that a GPU's atomic functions take for a T.
template <class T>
using GpuWord = std::conditional_t<std::is_same_v<T, U64>, unsigned long long, T>;

template <class T>
inline constexpr bool fits_word = sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0;

template <class T>
KOHASH_FAST_PATH Word<sizeof(T)> to_word(T const& value) {
  static_assert(fits_word<T>);
  return load_unaligned<Word<sizeof(T)>>(static_cast<void const*>(&value));
}

/// Sees other threads' stores. Acquires on the host, where the thread sanitizer ignores fences.
template <class W>
KOHASH_FAST_PATH W load(void const* address) {
#if KOHASH_ON_DEVICE
  return *static_cast<W const volatile*>(address);
#else
  return __atomic_load_n(static_cast<W const*>(address),
                         KOHASH_CHECKS_RACES ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED);
#endif
}

/// A load that a GPU may serve from a cache that has not seen other threads' stores. On a CPU it is
/// the same instruction as `load`, but the compiler may keep other data in registers across it.
template <class W>
KOHASH_FAST_PATH W load_cached(void const* address) {
#if KOHASH_ON_DEVICE
  return *static_cast<W const*>(address);
#elif KOHASH_CHECKS_RACES
  return load<W>(address);
#else
  typedef W __attribute__((may_alias)) Aliasing;  // NOLINT(modernize-use-using)
  return *static_cast<Aliasing const volatile*>(address);
#endif
}

template <class W>
KOHASH_FAST_PATH void store(void* address, W word) {
#if KOHASH_ON_DEVICE
  *static_cast<W volatile*>(address) = word;
#else
  __atomic_store_n(static_cast<W*>(address), word, __ATOMIC_RELAXED);
#endif
}

#if KOHASH_HAS_THREAD_SANITIZER
/// The thread sanitizer takes a failed compare-and-swap for a write, which races with plain reads
/// of a published key or value. Under this lock, a swap is tried only if it will succeed. The lock
/// is relaxed, so that it hides no race.
class SanitizerLock {
 public:
  explicit SanitizerLock(void const* address)
      : is_locked_(flags[reinterpret_cast<std::uintptr_t>(address) / 8 % sizeof flags]) {
    while (__atomic_exchange_n(&is_locked_, true, __ATOMIC_RELAXED)) sched_yield();
  }
  ~SanitizerLock() { __atomic_store_n(&is_locked_, false, __ATOMIC_RELAXED); }

 private:
  static inline bool flags[4093] = {};
  bool& is_locked_;
};
#endif

/// Replaces `expected` by `desired`, or else loads the stored word into `expected`. On the host,
/// `is_ordered` makes it acquire and release.
template <bool is_ordered = false, class W>
KOHASH_FAST_PATH bool compare_exchange(void* address, W& expected, W desired) {
#if KOHASH_ON_DEVICE
  W const original = expected;
  if constexpr (sizeof(W) >= 4) {
    expected = KOHASH_GPU_ATOMIC(atomicCAS, atomic_compare_exchange)(
        static_cast<GpuWord<W>*>(address), GpuWord<W>{original}, GpuWord<W>{desired});
    return expected == original;
  } else {  // Kokkos would take a lock, so this swaps the enclosing 4 bytes
    U32 const shift = reinterpret_cast<std::uintptr_t>(address) % 4 * 8;
    Byte* const aligned = static_cast<Byte*>(address) - shift / 8;
    U32 enclosing = load_cached<U32>(aligned);  // stale neighbouring bytes only cost a retry
    enclosing ^= U32(static_cast<W>(enclosing >> shift) ^ original) << shift;
    do {
      if (compare_exchange(aligned, enclosing, enclosing ^ (U32(original ^ desired) << shift)))
        return true;
      expected = static_cast<W>(enclosing >> shift);
    } while (expected == original);
    return false;
  }
#else
#if KOHASH_HAS_THREAD_SANITIZER
  SanitizerLock const lock(address);
  if (W const stored = __atomic_load_n(static_cast<W*>(address), __ATOMIC_RELAXED);
      stored != expected)
    return expected = stored, false;
#endif
  return __atomic_compare_exchange_n(static_cast<W*>(address), &expected, desired, false,
                                     is_ordered ? __ATOMIC_ACQ_REL : __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
#endif
}

/// A compare_exchange if `is_contended`, and otherwise a store.
template <class W>
KOHASH_FAST_PATH bool compare_exchange(void* address, W& expected, W desired, bool is_contended) {
  if (is_contended) return compare_exchange(address, expected, desired);
  store(address, desired);
  return true;
}

/// Compare-and-swap of `count` adjacent 8-byte words. A count of 2 needs KOHASH_HAS_CAS_128.
template <U32 count>
KOHASH_FAST_PATH bool compare_exchange_words(void* address, U64 (&expected)[count],
                                             U64 const (&desired)[count]) {
#if KOHASH_HAS_CAS_128
  if constexpr (count == 2) {
    U64 const low = expected[0];
    U64 const high = expected[1];
    asm volatile(
        "{.reg .b128 old, new; mov.b128 old, {%0, %1}; mov.b128 new, {%3, %4};"
        " atom.relaxed.gpu.cas.b128 old, [%2], old, new; mov.b128 {%0, %1}, old;}"
        : "+l"(expected[0]), "+l"(expected[1])
        : "l"(address), "l"(desired[0]), "l"(desired[1])
        : "memory");
    return expected[0] == low && expected[1] == high;
  } else
#endif
  {
    static_assert(count == 1);
    return compare_exchange<true>(address, expected[0], desired[0]);
  }
}

/// A store to a word that other threads may access. In a CUDA team's scratch memory it is an
/// atomic exchange, because race checkers report every plain store there.
template <class W>
KOHASH_FAST_PATH void store_shared(void* address, W word) {
#ifdef __CUDA_ARCH__
  if (__isShared(address)) {
    if constexpr (sizeof(W) >= 4) {
      atomicExch(static_cast<GpuWord<W>*>(address), word);
    } else {
      W expected = load<W>(address);
      compare_exchange(address, expected, word);  // on failure, another store came just after
    }
    return;
  }
#endif
  store(address, word);
}

template <class W>
KOHASH_FAST_PATH W fetch_add(W* address, W operand) {
#if KOHASH_ON_DEVICE
  return KOHASH_GPU_ATOMIC(atomicAdd, atomic_fetch_add)(reinterpret_cast<GpuWord<W>*>(address),
                                                        GpuWord<W>{operand});
#else
  return __atomic_fetch_add(address, operand, __ATOMIC_RELAXED);
#endif
}

/// A fetch_add without a result, for which a GPU does not wait. A GPU also takes floating point.
template <class T>
KOHASH_FAST_PATH void add(T* address, T operand) {
#ifdef __CUDA_ARCH__
  if (!__isShared(address)) return Kokkos::atomic_add(address, operand);
#endif
  fetch_add(address, operand);
}

KOHASH_FAST_PATH U32 fetch_or(U32* address, U32 bits) {
#if KOHASH_ON_DEVICE
  return KOHASH_GPU_ATOMIC(atomicOr, atomic_fetch_or)(address, bits);
#else
  return __atomic_fetch_or(address, bits, __ATOMIC_RELAXED);
#endif
}

KOHASH_FAST_PATH U32 fetch_and(U32* address, U32 bits) {
#if KOHASH_ON_DEVICE
  return KOHASH_GPU_ATOMIC(atomicAnd, atomic_fetch_and)(address, bits);
#else
  return __atomic_fetch_and(address, bits, __ATOMIC_RELAXED);
#endif
}

/// Sets or clears bit `index` of an array. Returns whether this call changed it.
KOHASH_FAST_PATH bool change_bit(U32* bits, U64 index, bool value, bool is_contended) {
  U32* const word = bits + index / 32;
  U32 const bit = U32{1} << index % 32;
  U32 const original = load<U32>(word);
  if (((original & bit) != 0) == value) return false;
  if (is_contended)
    return value ? (fetch_or(word, bit) & bit) == 0 : (fetch_and(word, ~bit) & bit) != 0;
  store(word, original ^ bit);
  return true;
}

}  // namespace Kohash::Impl

#endif
