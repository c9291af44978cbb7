// The state changes of one slot of a compact table. The state is in the head of the slot's key.
//
//   empty or erased --compare-and-swap--> reserved --release store--> key --erase--> erased
//
// An inserter writes the key's tail and the value while the slot is reserved, so a key is never
// visible before its value. A slot that fits one compare-and-swap needs no reservation. Every other
// key word of a free slot holds the bucket's sentinel.
#ifndef KOHASH_SLOTPROTOCOL_HPP
#define KOHASH_SLOTPROTOCOL_HPP

#include "../../Kohash_Error.hpp"
#include "Kohash_ValueOperations.hpp"

namespace Kohash::Impl {

struct SlotResult {
  U64 slot_id;
  Status status;
};

/// Whether an insert stores the key's value. If no other thread reads a row, its caller does, since
/// it can prefetch the row or share it among threads.
template <class Value>
KOHASH_FAST_PATH constexpr bool insert_stores_value(AccessMode mode) {
  return !Elements<Value>::is_row || mode == AccessMode::Concurrent;
}

template <class Key, class Value>
class Slot {
  using L = BucketLayout<Key, Value>;
  using Head = typename L::KeyHead;
  using Packed = PackedKey<Key>;

 public:
  Byte* key_address;
  Byte* value_address;
  U32 empty_sentinel;

  /// Whether one compare-and-swap inserts a key with a value from this accessor.
  template <class Accessor>
  KOHASH_FAST_PATH static constexpr bool is_inserted_atomically() {
    return (!has_value<Value> && !L::has_key_tail) ||
           (L::interleaved && !Elements<Value>::is_row && !has_side_effect<Accessor> &&
            (L::slot_bytes == 8 || (L::slot_bytes == 16 && KOHASH_HAS_CAS_128)));
  }

  /// Stores a key and its value, unless the slot is no longer in the free `state`.
  template <class Accessor>
  KOHASH_FAST_PATH bool try_insert(Storage<Value> const& table, U32 state, Packed const& key,
                                   Accessor const& value, AccessMode mode) const {
    if (mode == AccessMode::Exclusive) {
      store(key_address, get_head(key));
    } else if constexpr (is_inserted_atomically<Accessor>()) {
      return try_swap_whole_slot(state, key, value);
    } else if (mode == AccessMode::Concurrent) {
      if (!try_reserve(state)) return false;
      publish(table, key, value);
      return true;
    } else if (!try_swap_head(state, get_head(key))) {
      return false;
    }
    // No thread reads the value. Until the tail is written, its sentinels mark the slot as pending.
    write_tail(key, mode);
    if (insert_stores_value<Value>(mode)) write_value(table, value_address, value, mode);
    return true;
  }

  KOHASH_FAST_PATH bool try_reserve(U32 state) const {
    return try_swap_head(state, make_head(KOHASH_SLOT_RESERVED));
  }

  /// Completes an insert into a slot that this thread has reserved.
  template <class Accessor>
  KOHASH_FAST_PATH void publish(Storage<Value> const& table, Packed const& key,
                                Accessor const& value) const {
    write_tail(key, AccessMode::Concurrent);
    write_value(table, value_address, value, AccessMode::Concurrent);
    store_release(key_address, get_head(key));
  }

  /// Makes an empty slot unavailable to inserters that saw it empty.
  KOHASH_FAST_PATH void mark_erased() const {
    static_cast<void>(try_swap_head(KOHASH_SLOT_EMPTY, make_head(KOHASH_SLOT_ERASED)));
  }

  /// Replaces the head of `key` by `state`, and resets the tail. False if another erase came first.
  KOHASH_FAST_PATH bool try_remove(Packed const& key, U32 state, AccessMode mode) const {
    Head expected = get_head(key);
    if (mode != AccessMode::Exclusive) {
      if (!compare_exchange<true>(key_address, expected, make_head(state))) return false;
    } else {
      if (load<Head>(key_address) != expected) return false;  // a batch may repeat the key
      store(key_address, make_head(state));
    }
    reset_tail(mode);
    return true;
  }

  /// Removes a key with a tail while other threads may read the slot and reuse it. The caller
  /// excludes other erases of this key. Incrementing `version` lets readers detect the reuse.
  KOHASH_FAST_PATH void remove_versioned(U32* version) const {
    store(key_address, make_head(KOHASH_SLOT_RESERVED));
    release_fence(key_address);
    fetch_add(version, U32{1});
    release_fence(key_address);
    reset_tail(AccessMode::Concurrent);
    store_release(key_address, make_head(KOHASH_SLOT_ERASED));
  }

  /// Whether the slot holds `key`, read as in a sequence lock: words of two successive keys cannot
  /// pass for a third.
  KOHASH_FAST_PATH bool holds_versioned(Packed const& key, U32 const* version) const {
    while (true) {
      U32 const first_version = load<U32>(version);
      acquire_fence(key_address);
      if (load<Head>(key_address) != get_head(key)) return false;
      acquire_fence(key_address);
      for (U32 i = L::head_word_count; i < L::key_word_count; ++i)
        if (load<U32>(key_address + 4 * i) != key.word(i)) return false;
      acquire_fence(key_address);
      if (load<U32>(version) == first_version) return true;
    }
  }

 private:
  KOHASH_FAST_PATH static Head get_head(Packed const& key) {
    return static_cast<Head>(key.pair(0));
  }
  KOHASH_FAST_PATH Head make_head(U32 state) const {
    return static_cast<Head>(U64{empty_sentinel} << 32 | empty_sentinel | state);
  }

  KOHASH_FAST_PATH bool try_swap_head(U32 state, Head desired) const {
    Head expected = make_head(state);
    return compare_exchange<true>(key_address, expected, desired);
  }

  template <class Accessor>
  KOHASH_FAST_PATH bool try_swap_whole_slot(U32 state, Packed const& key,
                                            [[maybe_unused]] Accessor const& value) const {
    if constexpr (!has_value<Value> && !L::has_key_tail) {
      return try_swap_head(state, get_head(key));
    } else {
      constexpr U32 count = L::slot_bytes / 8;
      U32 words[2 * count] = {};
      if constexpr (has_value<Value>) store_unaligned<Value>(words + L::key_word_count, value(0));
      U64 expected[count] = {};
      U64 desired[count] = {};
      for (U32 i = 0; i < 2 * count; ++i) {
        bool const is_key = i < L::key_word_count;
        U32 const free_word = is_key ? empty_sentinel | (i == 0 ? state : 0) : ~U32{0};
        expected[i / 2] |= U64{free_word} << i % 2 * 32;
        desired[i / 2] |= U64{is_key ? key.word(i) : words[i]} << i % 2 * 32;
      }
      // An erased key leaves its value, which the first attempt then loads.
      while (!compare_exchange_words(key_address, expected, desired))
        if (U32(expected[0]) != (empty_sentinel | state)) return false;
      return true;
    }
  }

  template <class GetWord>
  KOHASH_FAST_PATH void store_tail(GetWord const& get_word, AccessMode mode) const {
    KOHASH_UNROLL
    for (U32 i = L::head_word_count; i < L::key_word_count; ++i)
      if (KOHASH_ON_DEVICE && mode != AccessMode::Exclusive)
        store_shared(key_address + 4 * i, get_word(i));
      else
        store(key_address + 4 * i, get_word(i));
  }
  KOHASH_FAST_PATH void write_tail(Packed const& key, AccessMode mode) const {
    store_tail([&](U32 i) KOHASH_FAST_LAMBDA { return key.word(i); }, mode);
  }
  KOHASH_FAST_PATH void reset_tail(AccessMode mode) const {
    store_tail([&](U32 /*i*/) KOHASH_FAST_LAMBDA { return empty_sentinel; }, mode);
  }
};

}  // namespace Kohash::Impl

#endif
