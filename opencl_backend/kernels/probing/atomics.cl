// Atomic operations, memory ordering and lock bits. A word of 1, 2, 4 or 8 bytes is passed as a
// ulong, and its size `bytes` is always a constant.
//
// OpenCL 1.2 has no fence between work-groups, and a GPU's plain load may return a stale cache
// line. So a "coherent" access is an atomic operation, and it is ordered by waiting for its result.
// On a CPU, whose caches are coherent, it is a volatile access, and a fence orders it.

KOHASH_FAST_PATH void kohash_fence(void) {
#if KOHASH_ON_CPU
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

KOHASH_FAST_PATH volatile __global uint* kohash_get_enclosing_word(kohash_address address) {
  return (volatile __global uint*)(address - (size_t)address % 4);
}

// Orders the atomic operations from which `result` was computed before all later accesses. The
// branch makes a GPU wait for the result; its body leaves the memory at `address` unchanged.
KOHASH_FAST_PATH void kohash_await_result(kohash_address address, uint result) {
  if (!KOHASH_ON_CPU && result == (uint)KOHASH_GOLDEN)
    atomic_cmpxchg(kohash_get_enclosing_word(address), 0U, 0U);
  kohash_fence();
}

KOHASH_FAST_PATH ulong kohash_load(kohash_address address, uint bytes) {
  return bytes == 1   ? *(volatile __global uchar*)address
         : bytes == 2 ? *(volatile __global ushort*)address
         : bytes == 4 ? *(volatile __global uint*)address
                      : *(volatile __global ulong*)address;
}

KOHASH_FAST_PATH void kohash_store(kohash_address address, ulong word, uint bytes) {
  if (bytes == 1) *(volatile __global uchar*)address = (uchar)word;
  if (bytes == 2) *(volatile __global ushort*)address = (ushort)word;
  if (bytes == 4) *(volatile __global uint*)address = (uint)word;
  if (bytes == 8) *(volatile __global ulong*)address = word;
}

// Replaces `expected` by `desired`, or else loads the stored word into `expected`. It is a plain
// store unless `is_contended`.
KOHASH_FAST_PATH bool kohash_compare_exchange(kohash_address address, ulong* expected,
                                              ulong desired, uint bytes, bool is_contended) {
  if (!is_contended) {
    kohash_store(address, desired, bytes);
    return true;
  }
  ulong const original = *expected;
  if (bytes >= 4) {
    *expected = bytes == 8 ? atom_cmpxchg((volatile __global ulong*)address, original, desired)
                           : atomic_cmpxchg((volatile __global uint*)address, (uint)original,
                                            (uint)desired);
    return *expected == original;
  }
  uint const shift = (uint)((size_t)address % 4) * 8;
  uint const mask = (bytes == 1 ? 0xFFU : 0xFFFFU) << shift;
  volatile __global uint* const aligned = kohash_get_enclosing_word(address);
  uint enclosing = (*aligned & ~mask) | (uint)original << shift;  // stale neighbours cost a retry
  do {
    uint const guess = enclosing;
    enclosing = atomic_cmpxchg(aligned, guess, (guess & ~mask) | (uint)desired << shift);
    if (enclosing == guess) return true;
    *expected = (enclosing & mask) >> shift;
  } while (*expected == original);
  return false;
}

// Stores a word of 4 or 8 bytes, and returns the one that it replaced.
KOHASH_FAST_PATH ulong kohash_exchange(kohash_address address, ulong word, uint bytes) {
  return bytes == 8 ? atom_xchg((volatile __global ulong*)address, word)
                    : atomic_xchg((volatile __global uint*)address, (uint)word);
}

// Returns the current word. The work item's later plain loads of it return nothing older.
KOHASH_FAST_PATH ulong kohash_load_coherent(kohash_address address, uint bytes) {
  if (KOHASH_ON_CPU) {
    kohash_fence();
    return kohash_load(address, bytes);
  }
  ulong word = 0;
  kohash_compare_exchange(address, &word, 0, bytes, true);
  return word;
}

// Returns a result for kohash_await_result.
KOHASH_FAST_PATH uint kohash_store_coherent(kohash_address address, ulong word, uint bytes) {
  if (!KOHASH_ON_CPU && bytes >= 4) return (uint)kohash_exchange(address, word, bytes);
  ulong expected = 0;
  while (!kohash_compare_exchange(address, &expected, word, bytes, !KOHASH_ON_CPU)) {
  }
  return 0;
}

// Sets or clears bit `index` of an array. Returns whether this call changed it.
KOHASH_FAST_PATH bool kohash_change_bit(kohash_address bits, ulong index, bool value,
                                        bool is_contended) {
  volatile __global uint* const word = (volatile __global uint*)bits + index / 32;
  uint const bit = 1U << index % 32;
  uint original = *word;
  if (((original & bit) != 0) == value) return false;
  if (!is_contended) {
    *word = original ^ bit;
    return true;
  }
#if KOHASH_ON_CPU && defined(__x86_64__)  // clang would emit a compare-and-swap loop
  uint const position = index % 32;
  if (value)
    __asm__ volatile("lock btsl %2, (%1)"
                     : "=@ccc"(original)
                     : "r"((size_t)word), "r"(position)
                     : "memory");
  else
    __asm__ volatile("lock btrl %2, (%1)"
                     : "=@ccc"(original)
                     : "r"((size_t)word), "r"(position)
                     : "memory");
  return (original != 0) != value;
#else
  original = value ? atomic_or(word, bit) : atomic_and(word, ~bit);
  return ((original & bit) != 0) != value;
#endif
}

// Repeats its body until that sets `is_done`. The body never waits, and ends holding no lock or
// reservation, so work items that run in lock step or in sequence cannot block each other. The flag
// is volatile, so that the compiler cannot move a successful attempt's stores after the loop.
#define KOHASH_RETRY_UNTIL(is_done) for (volatile uint is_done = false; !is_done;)

KOHASH_FAST_PATH bool kohash_try_lock(kohash_address lock_bits, ulong index) {
  uint const bit = 1U << index % 32;
  uint const original = atomic_or((volatile __global uint*)lock_bits + index / 32, bit);
  kohash_await_result(lock_bits, original);
  return (original & bit) == 0;
}

// The caller has awaited the results of its accesses under the lock.
KOHASH_FAST_PATH void kohash_unlock(kohash_address lock_bits, ulong index) {
  kohash_fence();
  atomic_and((volatile __global uint*)lock_bits + index / 32, ~(1U << index % 32));
}
