// The operations of an UnorderedMap on one key, through the ref of its underlying table. There is
// one class for bitwise equality, and one with the same interface for a user's EqualTo.
#ifndef KOHASH_UNORDEREDMAPREFS_HPP
#define KOHASH_UNORDEREDMAPREFS_HPP

#include <Kokkos_Functional.hpp>
#include <functional>

#include "Kohash_BitwiseKey.hpp"
#include "Kohash_ExternalValueRef.hpp"
#include "Kohash_IndexedRef.hpp"

namespace Kohash::Impl {

/// What an UnorderedMap keeps beside its table, in the table's memory space.
struct UnorderedMapFlags {
  U32 has_failed_insert;
  U32 is_erasable;
  /// For a CustomEqualityRef: the highest ordinal that any key has had.
  U32 max_ordinal;
  /// For a CustomEqualityRef: ordinals below this may be unused while a higher one is in use.
  U32 gap_ordinal_bound;
};

/// T, or its bytes if a table does not accept its user-defined copy constructor.
template <class T>
using TriviallyCopied =
    std::conditional_t<std::is_trivially_copy_constructible_v<T>, T, BytesOf<T>>;

template <class T>
KOHASH_FAST_PATH TriviallyCopied<T> copy_trivially(T const& object) {
  if constexpr (std::is_trivially_copy_constructible_v<T>)
    return object;
  else
    return load_unaligned<BytesOf<T>>(&object);
}

template <class T>
KOHASH_FAST_PATH T& get_object(TriviallyCopied<T>& stored) {
  void* const address = &stored;
  return *static_cast<T*>(address);
}

/// Any hash is consistent with bitwise equality, so this uses the table's own, which has locality,
/// and ignores the user's. Value is NoValue in a set.
template <class Key, class Value>
class BitwiseEqualityRef {
 public:
  using StoredKey = std::conditional_t<has_bitwise_codec<Key>, Key, BitwiseKey<Key>>;
  using StoredValue = TriviallyCopied<Value>;
  template <class Space>
  using Table = std::conditional_t<has_value<Value>, Map<StoredKey, StoredValue, Space>,
                                   Set<StoredKey, Space>>;

  IndexedRef<StoredKey, StoredValue> table;
  UnorderedMapFlags* flags = nullptr;

  template <class Hasher, class EqualTo>
  BitwiseEqualityRef(Hasher const& /*hasher*/, EqualTo const& /*equal_to*/) {}

  KOHASH_FAST_PATH auto insert(Key const& key, [[maybe_unused]] Value const& value) const {
    if constexpr (has_value<Value>)
      return table.try_find_or_insert(static_cast<StoredKey>(key), copy_trivially(value));
    else
      return table.try_find_or_insert(static_cast<StoredKey>(key));
  }
  KOHASH_FAST_PATH U32 find(Key const& key) const {
    return table.find_slot(static_cast<StoredKey>(key));
  }
  KOHASH_FAST_PATH bool erase(Key const& key) const {
    return table.erase(static_cast<StoredKey>(key));
  }
  KOHASH_FAST_PATH Key key_at(U32 i) const { return static_cast<Key>(table.key_at(i)); }
  KOHASH_FAST_PATH Value& value_at(U32 i) const { return get_object<Value>(table.value_at(i)); }
};

template <class Key, class Value>
struct KeyValueEntry {
  TriviallyCopied<Key> key;
  TriviallyCopied<Value> value;
};
template <class Key>
struct KeyValueEntry<Key, NoValue> {
  TriviallyCopied<Key> key;
};

/// Maps (the user's hash, an ordinal among the keys with that hash) to the key and its value.
///
/// An insert takes the lowest unused ordinal. Inserts and erases never overlap, so concurrent
/// inserts of a key visit the same entries in the same order. Entries never move, so an erase may
/// leave a gap in the ordinals, and a search ends only at one of gap_ordinal_bound or more.
template <class Key, class Value, class Hasher, class EqualTo>
class CustomEqualityRef {
 public:
  using StoredKey = U64;
  using StoredValue = KeyValueEntry<Key, Value>;
  template <class Space>
  using Table = Map<StoredKey, StoredValue, Space>;

  IndexedRef<StoredKey, StoredValue> table;
  UnorderedMapFlags* flags = nullptr;

  CustomEqualityRef(Hasher const& hasher, EqualTo const& equal_to)
      : hasher_(hasher), equal_to_(equal_to) {}

  KOHASH_FAST_PATH InsertResult<StoredValue> insert(Key const& key, Value const& value) const {
    U32 const hash = compute_hash(key);
    table.prefetch(make_stored_key(hash, 0));  // the entries of a bucket span several cache lines
    if (KOHASH_UNLIKELY(flags->gap_ordinal_bound != 0))
      if (U32 const i = search(key, hash).slot_index; i != invalid_index)
        return {Status::Existing, false, i};
    StoredValue const entry = make_entry(key, value);
    for (U32 ordinal = 0;; ++ordinal) {
      auto const result = table.try_find_or_insert(make_stored_key(hash, ordinal), entry);
      if (result.inserted && ordinal != 0 && ordinal > load_cached<U32>(&flags->max_ordinal))
        Kokkos::atomic_fetch_max(&flags->max_ordinal, ordinal);
      if (result.status != Status::Existing || holds(*result.value, key)) return result;
    }
  }
  KOHASH_FAST_PATH U32 find(Key const& key) const {
    return search(key, compute_hash(key)).slot_index;
  }
  KOHASH_FAST_PATH bool erase(Key const& key) const {
    Match const match = search(key, compute_hash(key));
    return match.slot_index != invalid_index && table.erase(match.stored_key);
  }
  KOHASH_FAST_PATH Key key_at(U32 i) const { return get_object<Key>(table.value_at(i).key); }
  KOHASH_FAST_PATH Value& value_at(U32 i) const {
    return get_object<Value>(table.value_at(i).value);
  }

 private:
  struct Match {
    StoredKey stored_key;
    U32 slot_index;  ///< invalid_index if the key is absent
  };

  KOHASH_FAST_PATH Match search(Key const& key, U32 hash) const {
    for (U32 ordinal = 0;; ++ordinal) {
      StoredKey const stored_key = make_stored_key(hash, ordinal);
      U32 const i = table.find_slot(stored_key);
      if (i == invalid_index ? ordinal >= flags->gap_ordinal_bound : holds(table.value_at(i), key))
        return {stored_key, i};
    }
  }

  KOHASH_ANY_CALLEE
  KOHASH_FAST_PATH U32 compute_hash(Key const& key) const {
    auto const hash = static_cast<U64>(hasher_(key));
    return static_cast<U32>(hash ^ hash >> 32);
  }
  KOHASH_ANY_CALLEE
  KOHASH_FAST_PATH bool holds(StoredValue& entry, Key const& key) const {
    return equal_to_(static_cast<Key const&>(get_object<Key>(entry.key)), key);
  }
  KOHASH_FAST_PATH static StoredKey make_stored_key(U32 hash, U32 ordinal) {
    return U64{ordinal} << 32 | hash;
  }
  KOHASH_FAST_PATH static StoredValue make_entry(Key const& key,
                                                 [[maybe_unused]] Value const& value) {
    if constexpr (has_value<Value>)
      return {copy_trivially(key), copy_trivially(value)};
    else
      return {copy_trivially(key)};
  }

  Hasher hasher_;
  EqualTo equal_to_;
};

template <class Key, class EqualTo>
inline constexpr bool is_bitwise_equality = std::is_same_v<EqualTo, Kokkos::pod_equal_to<Key>> ||
                                            (std::is_integral_v<Key> &&
                                             (std::is_same_v<EqualTo, Kokkos::equal_to<Key>> ||
                                              std::is_same_v<EqualTo, std::equal_to<Key>>));

template <class Key, class Value, class Hasher, class EqualTo>
using InlineValueRef =
    std::conditional_t<is_bitwise_equality<Key, EqualTo>, BitwiseEqualityRef<Key, Value>,
                       CustomEqualityRef<Key, Value, Hasher, EqualTo>>;

template <class Key, class Value, class Hasher, class EqualTo>
using UnorderedMapRef =
    std::conditional_t<std::is_trivially_destructible_v<Value>,
                       InlineValueRef<Key, Value, Hasher, EqualTo>,
                       ExternalValueRef<InlineValueRef<Key, U32, Hasher, EqualTo>, Value>>;

}  // namespace Kohash::Impl

#endif
