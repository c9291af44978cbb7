// The loop over a worker's keys on a GPU, and on a CPU's perfect table.
#ifndef KOHASH_KEYLOOP_HPP
#define KOHASH_KEYLOOP_HPP

#include "../probing/Kohash_DirectAddressing.hpp"

namespace Kohash::Impl {

/// Whether a CPU should prefetch: the table is large and perfect, and sampled keys have no
/// locality.
template <class Slots, class GetKey>
KOHASH_FAST_PATH bool is_scattered([[maybe_unused]] Slots const& slots,
                                   [[maybe_unused]] StridedRange const range,
                                   [[maybe_unused]] GetKey const& get_key) {
  constexpr U64 sample_count = 8;
  [[maybe_unused]] constexpr U64 min_sample_stride =
      16;  // a shorter range does not repay the samples
  [[maybe_unused]] constexpr U64 nearby_slots =
      1024;  // the hardware prefetches within such a block
  U64 jump_count = 0;
  if constexpr (Slots::scheme != Scheme::Compact) {
    U64 const sample_stride = (range.end - range.begin) / sample_count;
    if (!slots.table.should_prefetch || sample_stride < min_sample_stride) return false;
    for (U64 i = range.begin; i + sample_stride <= range.end; i += sample_stride)
      jump_count += (slots.compute_position(get_key(i)) ^ slots.compute_position(get_key(i + 1))) >=
                    nearby_slots;
  }
  return 2 * jump_count > sample_count;
}

/// Calls step(position) along `range` until that returns false, and returns where it stopped.
template <class Slots, class GetKey, class Step>
KOHASH_FAST_PATH U64 for_each_key_position([[maybe_unused]] Slots const& slots,
                                           StridedRange const range,
                                           [[maybe_unused]] GetKey const& get_key,
                                           Step const& step) {
  U64 position = range.begin;
#if KOHASH_ON_DEVICE
  bool const is_one_step = range.stride >= range.end;
  bool is_running = position < range.end;
  for (WarpConvergence convergence;
       is_one_step ? is_running : convergence.continue_loop(is_running);) {
    is_running = step(position);
    if (is_running) position += range.stride;
    is_running &= position < range.end;
  }
#else
  [[maybe_unused]] constexpr U64 chunk_size = 32;
  [[maybe_unused]] bool const prefetches = is_scattered(slots, range, get_key);
  while (position < range.end) {
    U64 end = range.end;
    if constexpr (Slots::scheme != Scheme::Compact) {
      if (prefetches && position + 3 * chunk_size <= range.end) {
        end = position + chunk_size;
        for (U64 next = end + chunk_size; next < end + 2 * chunk_size; ++next)
          slots.prefetch_slot(slots.compute_position(get_key(next)));
      }
    }
    for (; position < end; ++position)
      if (KOHASH_UNLIKELY(!step(position))) return position;
  }
#endif
  return position;
}

/// with_slots for a kernel that uses for_each_key_position. A CPU's compact tables have other
/// kernels.
template <class Key, class Hasher, class Value, class Functor>
KOHASH_FAST_PATH void with_key_loop_slots([[maybe_unused]] Storage<Value> const& table,
                                          [[maybe_unused]] Functor const& functor) {
  KOHASH_ASSERT(KOHASH_ON_DEVICE || table.scheme != Scheme::Compact);
  if constexpr (KOHASH_ON_DEVICE)
    with_slots<Key, Hasher>(table, functor);
  else if constexpr (is_ordinal<Key>)
    with_perfect_slots<Key>(table, functor);
}

}  // namespace Kohash::Impl

#endif
