// A bucket's keys, read once into registers. Its functions return masks of slots, numbered as in
// BucketLayout.
//
//   matches(key)                  the slots that hold `key`
//   get_state_mask(first_word)    the slots whose key starts with `first_word`
//   get_sentinel_mask(sentinel)   the slots in which any key word is `sentinel`
//   get_last_slot_word()          the first word of the last slot
//
// For a loop over many buckets, `matches` and `get_sentinel_mask` come in two phases: `compare` or
// `compare_sentinel`, and then `extract_match_mask` or `extract_sentinel_mask`, which vectorize.
// The last slot's bit of `compare_sentinel` is set only if that slot is empty.
#ifndef KOHASH_BUCKETSNAPSHOT_HPP
#define KOHASH_BUCKETSNAPSHOT_HPP

#include "../../Kohash_Hash.hpp"
#include "Kohash_ScalarBucketSnapshot.hpp"
#include "Kohash_VectorBucketSnapshot.hpp"

namespace Kohash::Impl {

/// The two-phase interface of a snapshot that does all its work in the first phase.
template <class Snapshot, class L>
struct SinglePhaseAdapter : Snapshot {
  using Snapshot::Snapshot;

  template <class Packed>
  KOHASH_FAST_PATH U32 compare(Packed const& key) const {
    return this->matches(key);
  }
  KOHASH_FAST_PATH U32 compare_sentinel(U32 empty_sentinel) const {
    return this->get_sentinel_mask(empty_sentinel) &
           ~(this->get_last_slot_word() == empty_sentinel ? 0 : L::last_slot);
  }
  KOHASH_FAST_PATH static U32 extract_match_mask(U32 compared) { return compared; }
  KOHASH_FAST_PATH static U32 extract_sentinel_mask(U32 compared) { return compared; }
};

#ifdef KOHASH_VECTORS
template <class Key, class L>
using BucketSnapshot = std::conditional_t<L::one_line, LineBucketSnapshot<Key, L>,
                                          SinglePhaseAdapter<WideBucketSnapshot<Key, L>, L>>;
#else
template <class Key, class L>
using BucketSnapshot = SinglePhaseAdapter<ScalarBucketSnapshot<Key, L>, L>;
#endif

}  // namespace Kohash::Impl

#endif
