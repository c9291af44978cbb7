// Open addressing over buckets: find, insert and erase of one key.
//
// A key is stored in the first bucket of its probe sequence that had a free slot. Each bucket
// counts the keys that overflowed it, and a search ends at a count of zero.
//
// Concurrent inserts of a key agree on one slot:
// - An insert takes a bucket's lowest empty slot, and an erased slot only if none is empty. It
//   retries while a slot is pending (reserved, or partly written), since that may be its own key.
// - In a bulk call slots only fill, so all threads with one key try the same slots in one order.
// - In a mixed kernel (a user's, in which erases may run too), an erase leaves its slot erased and
//   never empty. So empty slots still only fill, and an insert into an open home bucket needs no
//   more. Any other insert holds a lock that its key selects.
//
// Finds are lock-free.
#ifndef KOHASH_OPENADDRESSING_HPP
#define KOHASH_OPENADDRESSING_HPP

#include "Kohash_BucketArray.hpp"
#include "Kohash_SlotProtocol.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, bool is_mixed_kernel = false>
class CompactSlots : public BucketArray<Key, Value, Hasher> {
  using Base = BucketArray<Key, Value, Hasher>;
  using Base::must_continue_probe;
  using Base::overflow_count;
  using typename Base::Packed;

 public:
  using Base::Base;
  using Base::collides_with_sentinel;
  using Base::is_open;
  using Base::read_for;
  using Base::slot_ids_per_group;
  using Base::table;
  using typename Base::L;
  using typename Base::Snapshot;

  static constexpr Scheme scheme = Scheme::Compact;
  static constexpr bool is_mixed = is_mixed_kernel;
  /// Whether a GPU loads a key and its value from one 16-byte word, so that it sees both or
  /// neither.
  static constexpr bool loads_value_with_key = Snapshot::has_values && !Elements<Value>::is_row;

  KOHASH_FAST_PATH U64 find(Key const& key, U64 hash_position) const {
    Packed const packed(key);
    U64 const bucket = get_home_bucket(hash_position);
    Snapshot const snapshot = read_for(packed, bucket);
    U32 const matches = get_matches(snapshot, bucket, packed);
    if (matches != 0 && KOHASH_LIKELY(!may_be_torn(bucket))) return to_match_id(bucket, matches);
    return continue_find(snapshot, matches, key, hash_position);
  }

  /// As find, but returns the value, or `missing`.
  KOHASH_FAST_PATH Element<Value> find_value(Key const& key, U64 hash_position,
                                             Element<Value> const& missing) const {
    Packed const packed(key);
    U64 const bucket = get_home_bucket(hash_position);
    Snapshot const snapshot = read_for(packed, bucket);
    U32 const matches = get_matches(snapshot, bucket, packed);
    if (matches != 0 && KOHASH_LIKELY(!may_be_torn(bucket))) {
      if constexpr (loads_value_with_key && fits_word<Value>) {
        U64 const word = snapshot.get_value_word(matches);
        return load_unaligned<Value>(&word);
      }
      return read_value(this->value_address(bucket, countr_zero(matches)));
    }
    U64 const slot_id = continue_find(snapshot, matches, key, hash_position);
    return slot_id == invalid_slot_id ? missing : read_value(this->value_at(slot_id));
  }

  KOHASH_FAST_PATH U64 find_in_home_bucket(Key const& key, U64 hash_position) const {
    U64 const bucket = get_home_bucket(hash_position);
    U32 const matches = get_matches(this->read(bucket), bucket, Packed(key));
    return matches == 0 ? invalid_slot_id : to_match_id(bucket, matches);
  }

  /// Finds the key's slot, or inserts the key with `value`.
  template <class Accessor>
  KOHASH_FAST_PATH SlotResult find_or_insert(Key const& key, U64 hash_position,
                                             Accessor const& value, AccessMode mode) const {
#if !KOHASH_ON_DEVICE  // a warp would run the fast path and the slow path one after the other
    Packed const packed(key);
    U64 const bucket = get_home_bucket(hash_position);
    U32 const empty_sentinel = get_empty_sentinel(bucket);
    Snapshot const snapshot = this->read(bucket);
    if (U32 const matches = get_matches(snapshot, bucket, packed); matches != 0) {
      if (KOHASH_LIKELY(!may_be_torn(bucket)))
        return {bucket * slot_ids_per_group + select_lowest(matches), Status::Existing};
    } else if (KOHASH_LIKELY(is_open(bucket) && !collides_with_sentinel(empty_sentinel, packed) &&
                             this->is_valid(key))) {
      // If a pending slot comes before the lowest empty one, the compare-and-swap fails on it.
      U64 const bit = select_lowest(snapshot.get_sentinel_mask(empty_sentinel) | L::last_slot |
                                    get_short_reservations<Accessor>(snapshot, empty_sentinel));
      Slot<Key, Value> const slot{this->key_address(bucket, bit), this->value_address(bucket, bit),
                                  empty_sentinel};
      if (KOHASH_LIKELY(slot.try_insert(table, KOHASH_SLOT_EMPTY, packed, value, mode)))
        return {bucket * slot_ids_per_group + bit, Status::Inserted};
    }
#endif
    return CompactSlots(get_slow_path_argument()).probe_and_insert(key, hash_position, value, mode);
  }

  /// The reserved slots that get_sentinel_mask can miss, because their head is one 32-bit word.
  template <class Accessor>
  KOHASH_FAST_PATH static U32 get_short_reservations(Snapshot const& snapshot, U32 empty_sentinel) {
    if constexpr (L::head_word_count == 1 &&
                  !Slot<Key, Value>::template is_inserted_atomically<Accessor>())
      return snapshot.get_state_mask(empty_sentinel + KOHASH_SLOT_RESERVED);
    return 0;
  }

  /// find_or_insert without its fast path.
  template <class Accessor>
  KOHASH_SLOW_PATH SlotResult probe_and_insert(Key key, U64 hash_position, Accessor value,
                                               AccessMode mode) const {
    if (!this->is_valid(key)) return {invalid_slot_id, Status::Invalid};
    Probe probe{key, hash_position, get_home_bucket(hash_position)};
    retry_until([&]() KOHASH_FAST_LAMBDA {
      bool const is_done = attempt_insert(probe, value, mode);
      if (is_mixed && probe.is_locked) unlock(table.get_lock_bits(), get_lock_index(Packed(key)));
      probe.is_locked = false;
      probe.is_coherent |= !is_done;
      return is_done;
    });
    // This thread's later finds must not miss a key that its cache has not seen.
    if (is_mixed && probe.is_coherent && probe.result.status == Status::Existing)
      acquire_fence(table.slot_data);
    return probe.result;
  }

  /// Frees the slot in which `key` was found. False if another erase did.
  KOHASH_FAST_PATH bool erase_slot(Key const& key, U64 hash_position, U64 slot_id,
                                   AccessMode mode) const {
    U64 const bucket = slot_id / slot_ids_per_group;
    if (!remove_key(Packed(key), slot_id, mode)) return false;
    if (KOHASH_UNLIKELY(bucket != get_home_bucket(hash_position)))
      CompactSlots(get_slow_path_argument())
          .change_overflow_counts(hash_position, bucket, -1, mode);
    return true;
  }

  KOHASH_FAST_PATH Slot<Key, Value> get_slot(U64 slot_id, U32 empty_sentinel) const {
    return {this->key_address(slot_id), this->value_at(slot_id), empty_sentinel};
  }
  KOHASH_FAST_PATH Slot<Key, Value> get_slot(U64 slot_id) const {
    return get_slot(slot_id, get_empty_sentinel(slot_id / slot_ids_per_group));
  }

  /// Adds `change` to the count of each bucket of a probe sequence before `last_bucket`. A count
  /// saturates at 255, which only lengthens unsuccessful look-ups.
  KOHASH_SLOW_PATH void change_overflow_counts(U64 hash_position, U64 last_bucket, int change,
                                               AccessMode mode) const {
    constexpr Byte saturated_count = KOHASH_SATURATED_COUNT;
    for (U64 bucket = get_home_bucket(hash_position), steps = 0; bucket != last_bucket; ++steps) {
      Byte* const address = overflow_count(bucket, hash_position);
      Byte count = load_cached<Byte>(address);
      KOHASH_ASSERT(change > 0 || count > 0);
      if (KOHASH_ON_DEVICE && !is_mixed && change < 0) {
        // No insert can saturate the count meanwhile, so a GPU need not wait for a result.
        if (count != saturated_count)
          add(reinterpret_cast<U32*>(overflow_count(bucket, 0)), ~U32{0} << hash_position % 4 * 8);
      } else {
        while (count != saturated_count && !compare_exchange(address, count, Byte(count + change),
                                                             mode != AccessMode::Exclusive)) {
        }
      }
      bucket = get_next_bucket(&table.probe_parameters, hash_position, bucket, steps);
    }
  }

 private:
  /// The state of one insert, which its attempts share.
  struct Probe {
    Key const& key;
    U64 hash_position;
    U64 bucket;
    U64 steps = 0;
    bool is_coherent = false;  ///< whether a GPU must bypass its L1 cache
    bool is_locked = false;
    SlotResult result{invalid_slot_id, Status::Full};
  };

  /// Probes until the key is found, inserted or rejected. Returns false if the caller must retry.
  template <class Accessor>
  KOHASH_FAST_PATH bool attempt_insert(Probe& probe, Accessor const& value, AccessMode mode) const {
    Packed const key(probe.key);
    while (true) {
      U64 const bucket = probe.bucket;
      U32 const empty_sentinel = get_empty_sentinel(bucket);
      Snapshot const snapshot = read_for(key, bucket, probe.is_coherent);
      if (U32 const matches = get_matches(snapshot, bucket, key); matches != 0) {
        probe.result = {to_match_id(bucket, matches), Status::Existing};
        if (!may_be_torn(bucket) || holds_versioned(key, probe.result.slot_id)) return true;
        continue;
      }
      // Computed here, so that a GPU thread does not hold the snapshot during continue_probe.
      FreeSlots const free = get_free_slots(snapshot, empty_sentinel);
      bool const collides = collides_with_sentinel(empty_sentinel, key);
      bool const is_home = probe.steps == 0;
      // A lock holder's key can be pending only in its home bucket, where it may be inserted
      // unlocked.
      if (free.has_pending && (is_home || !is_mixed)) return false;
      // An erase may have freed a slot that comes before the key's.
      if (is_home && must_continue_probe(snapshot, bucket, probe.hash_position)) {
        probe.result = {
            continue_probe(get_slow_path_argument(), probe.key, probe.hash_position, false),
            Status::Existing};
        if (probe.result.slot_id != invalid_slot_id) return true;
      }
      if (is_mixed && !probe.is_locked && (collides || !free.is_open)) {
        probe.is_locked = try_lock(table.get_lock_bits(), get_lock_index(key));
        if (!probe.is_locked) return false;
        continue;
      }
      if (free.mask != 0 && (!collides || free.state == KOHASH_SLOT_EMPTY)) {
        probe.result = {bucket * slot_ids_per_group + countr_zero(free.mask), Status::Inserted};
        if (collides)  // closes the bucket, so that the key may overflow it
          get_slot(probe.result.slot_id).mark_erased();
        else if (try_insert(probe, free.state, value, mode))
          return true;
        probe.is_coherent = true;
      } else if (is_over_capacity(probe.steps)) {
        probe.result = {invalid_slot_id, Status::Full};
        return true;
      } else {
        probe.bucket =
            get_next_bucket(&table.probe_parameters, probe.hash_position, bucket, probe.steps++);
      }
    }
  }

  struct FreeSlots {
    U32 mask;  ///< the empty slots, or the erased ones if none is empty
    U32 state;
    bool has_pending;
    bool is_open;
  };
  KOHASH_FAST_PATH static FreeSlots get_free_slots(Snapshot const& snapshot, U32 empty_sentinel) {
    U32 const empty = snapshot.get_state_mask(empty_sentinel);
    U32 const erased = snapshot.get_state_mask(empty_sentinel + KOHASH_SLOT_ERASED);
    U32 pending = snapshot.get_state_mask(empty_sentinel + KOHASH_SLOT_RESERVED);
    if constexpr (L::has_key_tail)
      pending |= snapshot.get_sentinel_mask(empty_sentinel) & ~empty & ~erased;
    return {optimization_barrier(empty != 0 ? empty : erased),
            empty != 0 ? KOHASH_SLOT_EMPTY : KOHASH_SLOT_ERASED, pending != 0,
            (empty & L::last_slot) != 0};
  }

  /// Inserts into the slot of `probe.result`, and counts the buckets that the key overflowed.
  template <class Accessor>
  KOHASH_FAST_PATH bool try_insert(Probe const& probe, U32 state, Accessor const& value,
                                   AccessMode mode) const {
    Slot<Key, Value> const slot = get_slot(probe.result.slot_id);
    // In a mixed kernel the counts come before the key, so that whoever sees the key can find it.
    bool const counts_first = is_mixed && probe.steps != 0;
    if (!(counts_first ? slot.try_reserve(state)
                       : slot.try_insert(table, state, Packed(probe.key), value, mode)))
      return false;
    if (probe.steps != 0) change_overflow_counts(probe.hash_position, probe.bucket, 1, mode);
    if (counts_first) slot.publish(table, Packed(probe.key), value);
    return true;
  }

  KOHASH_FAST_PATH bool remove_key(Packed const& key, U64 slot_id, AccessMode mode) const {
    U64 const bucket = slot_id / slot_ids_per_group;
    Slot<Key, Value> const slot = get_slot(slot_id);
    if constexpr (is_mixed && L::has_key_tail) {
      bool is_removed = false;
      with_lock(table.get_lock_bits(), get_lock_index(key), [&] {
        is_removed = holds_versioned(key, slot_id);
        if (is_removed) slot.remove_versioned(table.get_version(bucket));
      });
      return is_removed;
    } else if constexpr (is_mixed) {
      // This thread's updates of the value must end before another thread reuses the slot.
      if (has_value<Value> && !loads_value_with_key) release_fence(slot.key_address);
      return slot.try_remove(key, KOHASH_SLOT_ERASED, mode);
    } else {
      bool const must_stay_closed =
          KOHASH_UNLIKELY(slot_id % slot_ids_per_group == (L::slots - 1) * L::bit_stride) &&
          load_cached<U32>(overflow_count(bucket, 0)) != 0;
      return slot.try_remove(key, must_stay_closed ? KOHASH_SLOT_ERASED : KOHASH_SLOT_EMPTY, mode);
    }
  }

  /// From the default hash, so that a poor Hasher does not serialize different keys.
  KOHASH_FAST_PATH U64 get_lock_index(Packed const& key) const {
    return multiply_high(mix_hash(fold_key(key), KOHASH_GOLDEN), table.slots);
  }

  /// Whether a match in a snapshot of the bucket may consist of words of two keys.
  KOHASH_FAST_PATH bool may_be_torn([[maybe_unused]] U64 bucket) const {
    if constexpr (is_mixed && L::has_key_tail)
      return load_published<U32>(table.get_version(bucket)) != 0;
    return false;
  }
  KOHASH_FAST_PATH bool holds_versioned(Packed const& key, U64 slot_id) const {
    return get_slot(slot_id).holds_versioned(key, table.get_version(slot_id / slot_ids_per_group));
  }

  KOHASH_FAST_PATH static Element<Value> read_value(Byte const* address) {
    if constexpr (is_mixed) return read_published<Element<Value>>(address);
    return read_element<Element<Value>>(address);
  }

  /// The lowest bit of a mask. A store whose address waits for a cache miss stalls the next keys'
  /// loads; behind a branch, even a mispredicted one, they go ahead.
  KOHASH_FAST_PATH U64 select_lowest(U32 mask) const {
    if (!table.should_prefetch) return countr_zero(mask);
    U64 bit = 0;
    while ((mask >> bit & 1) == 0) bit = optimization_barrier(bit + L::bit_stride);
    return bit;
  }

  KOHASH_FAST_PATH static U32 get_matches(Snapshot const& snapshot, U64 bucket, Packed const& key) {
    U32 const matches = snapshot.matches(key);
    if (matches == 0) return 0;
    // A key without a tail is read whole, so its first word tells a stored key from a free slot.
    U32 const empty_sentinel = get_empty_sentinel(bucket);
    return KOHASH_UNLIKELY(L::has_key_tail ? collides_with_sentinel(empty_sentinel, key)
                                           : is_sentinel(key.word(0), empty_sentinel))
               ? 0
               : matches;
  }

  KOHASH_FAST_PATH static U64 to_match_id(U64 bucket, U32 matches) {
    U64 const slot_id = bucket * slot_ids_per_group + countr_zero(matches);
    if (slot_id == invalid_slot_id) __builtin_unreachable();
    return slot_id;
  }

  /// Continues from a home bucket that has no `matches`, or whose matches may be torn.
  KOHASH_FAST_PATH U64 continue_find(Snapshot const& home, U32 matches, Key const& key,
                                     U64 hash_position) const {
    bool const rereads_home = is_mixed && L::has_key_tail && matches != 0;
    if (KOHASH_LIKELY(!rereads_home &&
                      !must_continue_probe(home, get_home_bucket(hash_position), hash_position)))
      return invalid_slot_id;
    return continue_probe(get_slow_path_argument(), key, hash_position, rereads_home);
  }

  /// A CPU's slow paths make their own object, so that the caller's can stay in registers.
  using SlowPathArgument = std::conditional_t<KOHASH_ON_DEVICE != 0, CompactSlots, Storage<Value>>;
  KOHASH_FAST_PATH SlowPathArgument const& get_slow_path_argument() const {
    if constexpr (KOHASH_ON_DEVICE)
      return *this;
    else
      return table;
  }

  /// Searches the probe sequence after the home bucket, or from it if `rereads_home`.
  KOHASH_SLOW_PATH KOHASH_ONLY_READS static U64 continue_probe(SlowPathArgument const& argument,
                                                               Key unpacked_key, U64 hash_position,
                                                               bool rereads_home) {
    CompactSlots const slots(argument);
    Packed const key(unpacked_key);
    ProbeParameters const& parameters = slots.table.probe_parameters;
    U64 bucket = get_home_bucket(hash_position);
    U64 steps = 0;
    if (!rereads_home) bucket = get_next_bucket(&parameters, hash_position, bucket, steps++);
    while (true) {
      Snapshot const snapshot = slots.read_for(key, bucket);
      if (U32 const matches = get_matches(snapshot, bucket, key); matches != 0) {
        U64 const slot_id = to_match_id(bucket, matches);
        if (!slots.may_be_torn(bucket) || slots.holds_versioned(key, slot_id)) return slot_id;
      } else if (steps < parameters.last_step &&
                 slots.must_continue_probe(snapshot, bucket, hash_position)) {
        bucket = get_next_bucket(&parameters, hash_position, bucket, steps++);
      } else {
        return invalid_slot_id;
      }
    }
  }

  /// Whether to reject a key that overflows the bucket `steps` steps into its probe. A long probe
  /// checks the size, so that an overfull table rejects keys before it gets slow.
  KOHASH_FAST_PATH bool is_over_capacity(U64 steps) const {
    constexpr U64 min_checked_steps = KOHASH_MIN_CHECKED_STEPS;
    bool const is_last_bucket = steps >= table.probe_parameters.last_step;
    if (table.header == nullptr) return is_last_bucket;
    U32* const flag = &table.header->flags.is_over_capacity;
    bool const is_flagged = load_cached<U32>(flag) != 0;
    if (is_flagged && !is_mixed) return true;  // in a mixed kernel, an erase may have outdated it
    if (!is_flagged && !is_last_bucket && (steps < min_checked_steps || (steps & (steps - 1)) != 0))
      return false;
    bool const is_over = is_last_bucket || size_of(*table.header) > table.capacity;
    if (is_over != is_flagged) store(flag, U32{is_over});
    return is_over;
  }
};

}  // namespace Kohash::Impl

#endif
