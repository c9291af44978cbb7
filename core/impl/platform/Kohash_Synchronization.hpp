// Memory ordering, retry loops and lock bits. A fence takes an address in the memory that it
// orders, because a team's scratch memory needs a cheaper one than global memory.
#ifndef KOHASH_SYNCHRONIZATION_HPP
#define KOHASH_SYNCHRONIZATION_HPP

#include <sched.h>

#include "Kohash_Atomics.hpp"

namespace Kohash::Impl {

// From sm_90 and CUDA 12.8, an acquire only invalidates the L1 cache, and a release does not.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define KOHASH_PTX_FENCE(order, scope) asm volatile("fence." order "." scope ";" ::: "memory")
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define KOHASH_PTX_FENCE(order, scope) asm volatile("fence.acq_rel." scope ";" ::: "memory")
#endif

/// Orders this thread's earlier accesses before its later stores.
KOHASH_FAST_PATH void release_fence([[maybe_unused]] void const* address) {
#ifdef KOHASH_PTX_FENCE
  if (__isShared(address))
    KOHASH_PTX_FENCE("release", "cta");
  else
    KOHASH_PTX_FENCE("release", "gpu");
#elif KOHASH_ON_DEVICE
  Kokkos::memory_fence();
#elif !KOHASH_CHECKS_RACES
  __atomic_thread_fence(__ATOMIC_RELEASE);
#endif
}

/// Orders this thread's earlier loads before its later accesses. A GPU drops its stale cache lines.
KOHASH_FAST_PATH void acquire_fence([[maybe_unused]] void const* address) {
#ifdef KOHASH_PTX_FENCE
  if (__isShared(address))
    KOHASH_PTX_FENCE("acquire", "cta");
  else
    KOHASH_PTX_FENCE("acquire", "gpu");
#elif KOHASH_ON_DEVICE
  Kokkos::memory_fence();
#elif !KOHASH_CHECKS_RACES
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

template <class W>
KOHASH_FAST_PATH void store_release(void* address, W word) {
#if KOHASH_ON_DEVICE
  release_fence(address);
  store_shared(address, word);
#else
  __atomic_store_n(static_cast<W*>(address), word, __ATOMIC_RELEASE);
#endif
}

/// Orders the load that found a key before later atomic or volatile accesses that depend on it.
/// x86 keeps loads in order, and a GPU does not speculate, so only other CPUs need a fence.
KOHASH_FAST_PATH void order_dependent_accesses([[maybe_unused]] void const* address) {
#if !KOHASH_ON_DEVICE && !defined(__x86_64__)
  acquire_fence(address);
#endif
}

/// Loads a word that its writer stored before the key that this thread has just found.
template <class W>
KOHASH_FAST_PATH W load_published(void const* address) {
  order_dependent_accesses(address);
  return KOHASH_ON_DEVICE ? load<W>(address) : load_cached<W>(address);
}

/// Calls `attempt` until it returns true. An attempt never waits, and ends holding no lock or
/// reservation, so threads that run in lock step cannot block each other.
template <class Attempt>
KOHASH_FAST_PATH void retry_until(Attempt const& attempt) {
#ifdef __CUDA_ARCH__
  bool is_done = false;
  for (WarpConvergence convergence; convergence.continue_loop(!is_done);) is_done = attempt();
#elif KOHASH_ON_DEVICE
  // Volatile, so that the compiler cannot move a successful attempt's stores after the loop.
  for (bool volatile is_done = false; !is_done;) is_done = attempt();
#else
  constexpr U32 max_spin_count = 64;  // after that, the other thread is probably descheduled
  for (U32 attempt_count = 0; !attempt(); ++attempt_count)
    if (attempt_count >= max_spin_count) sched_yield();
#endif
}

/// Whether a lock covers all 32 indices of its word. A CPU then unlocks with a plain store. A GPU
/// locks one bit, because the threads of a warp often have adjacent indices.
KOHASH_FAST_PATH constexpr bool locks_whole_words() { return KOHASH_ON_DEVICE == 0; }

KOHASH_FAST_PATH bool try_lock(U32* lock_bits, U64 index) {
  if constexpr (locks_whole_words()) {
    U32 unlocked = 0;
    return compare_exchange<true>(lock_bits + index / 32, unlocked, ~U32{0});
  }
  U32 const bit = U32{1} << index % 32;
  if ((fetch_or(lock_bits + index / 32, bit) & bit) != 0) return false;
  acquire_fence(lock_bits);
  return true;
}

KOHASH_FAST_PATH void unlock(U32* lock_bits, U64 index) {
  if constexpr (locks_whole_words()) return store_release(lock_bits + index / 32, U32{0});
  release_fence(lock_bits);
  fetch_and(lock_bits + index / 32, ~(U32{1} << index % 32));
}

/// Runs `critical_section` under lock `index`, unless that is held. Returns whether it ran.
template <class CriticalSection>
KOHASH_FAST_PATH bool try_with_lock(U32* lock_bits, U64 index,
                                    CriticalSection const& critical_section) {
  if (!try_lock(lock_bits, index)) return false;
  critical_section();
  unlock(lock_bits, index);
  return true;
}

template <class CriticalSection>
KOHASH_FAST_PATH void with_lock(U32* lock_bits, U64 index,
                                CriticalSection const& critical_section) {
  retry_until([&]()
                  KOHASH_FAST_LAMBDA { return try_with_lock(lock_bits, index, critical_section); });
}

}  // namespace Kohash::Impl

#endif
