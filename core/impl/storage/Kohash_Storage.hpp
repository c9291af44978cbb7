// A table's one allocation, and the description of it that kernels hold.
//
//   compact   | header | buckets | overflow counts | lock bits | versions | rows | EmptyValue |
//   perfect   | header | values  | presence bits   | lock bits |            rows | EmptyValue |
//
// There is a lock bit for each slot, and all are zero between kernels. Only keys with a tail have
// versions. The allocation holds no pointers, so a byte copy moves it to another memory space.
#ifndef KOHASH_STORAGE_HPP
#define KOHASH_STORAGE_HPP

#include "../../Kohash_Hash.hpp"
#include "../platform/Kohash_Synchronization.hpp"
#include "Kohash_BucketLayout.hpp"

namespace Kohash::Impl {

/// The Value parameter of a table whose values are rows, of a width set at run time.
template <class Scalar>
struct Row {};

template <class Scalar>
inline constexpr std::size_t size_of_value<Row<Scalar>> = 0;  // rows are stored outside the buckets

/// Every value is handled as a row of elements: none in a set, one in a map.
template <class Value>
struct Elements {
  using type = Value;
  static constexpr bool is_row = false;
};
template <class Scalar>
struct Elements<Row<Scalar>> {
  using type = Scalar;
  static constexpr bool is_row = true;
};
template <class Value>
using Element = typename Elements<Value>::type;

/// Whether a value is too wide for one atomic store, so that concurrent writers need a lock.
template <class Value>
inline constexpr bool needs_value_lock = Elements<Value>::is_row || !fits_word<Value>;

template <class Value>
inline constexpr bool has_value = !std::is_same_v<Value, NoValue>;

/// A slot id identifies a slot in the encoding that is cheapest for its scheme.
inline constexpr U64 invalid_slot_id = ~U64{0};

/// The number of adjacent buckets that share a version counter.
inline constexpr U64 buckets_per_version = 64;

/// Flags that kernels set for each other and for the host.
struct alignas(cache_line_bytes) StatusFlags {
  U64 invalid;           ///< the number of updates that the running bulk call skipped
  U32 needs_growth;      ///< the running bulk call has stopped at a full table
  U32 is_over_capacity;  ///< the size exceeds the capacity, so a key that overflows is rejected
};

/// A shard of a compact table's size. Inserts and erases are counted apart, so that a reader can
/// get a lower bound of the size while both run.
struct alignas(cache_line_bytes) Shard {
  struct Counter {
    U64 by_owner;  ///< incremented without an atomic operation
    U64 by_others;
  };
  U64 owner;  ///< the first host thread that used this shard
  Counter inserted;
  Counter erased;
};

enum class Scheme : U32 {
  Compact,  ///< open addressing
  Bitmap,   ///< direct addressing with presence bits
  Sentinel  ///< direct addressing; the EmptyValue marks an absent key
};

/// The parameters that are fixed for the lifetime of one allocation.
struct TableLayout {
  ProbeParameters probe_parameters;
  Scheme scheme;
  U32 width;      ///< elements in a value
  U64 first_key;  ///< the KeyRange, as ordinals
  U64 key_span;   ///< last - first
  U64 capacity;
  U64 slots;
  U64 metadata_offset;  ///< offsets from the first slot
  U64 locks_offset;
  U64 versions_offset;
  U64 rows_offset;
  U64 end_offset;
};

/// All that a kernel must know if it is given nothing but the allocation. Only a back end with such
/// kernels fills it in, along with the EmptyValue at the allocation's end.
struct alignas(cache_line_bytes) Descriptor {
  U32 kind_id;
  U32 has_empty_value;
  TableLayout layout;
};

struct Header {
  static constexpr U32 shard_count = 64;
  Descriptor descriptor;
  StatusFlags flags;
  Shard shards[shard_count];
  /// Counted by kernels that can neither abort nor return a status.
  U64 failed_insert_counts[2];
};

/// The bytes of a T, which needs no default constructor.
template <class T>
struct BytesOf {
  alignas(T) Byte bytes[sizeof(T)];
  KOHASH_FAST_PATH T get() const {
    void const* const object = bytes;
    // nvcc would not see the alignment, and copy a byte at a time.
    if constexpr (KOHASH_ON_DEVICE) return *static_cast<T const*>(object);
    return load_unaligned<T>(object);
  }
};

template <class Value>
struct Storage : TableLayout {
  Byte* slot_data;  ///< the first slot
  Byte* metadata;   ///< overflow counts, or presence bits
  Header* header;   ///< null in a ScratchMap, which keeps its own size
  BytesOf<Element<Value>> empty_value;
  bool has_empty_value;
  bool should_prefetch;  ///< on a CPU: the table does not fit the nearest caches
  bool has_long_probes;  ///< at its capacity, so that a CPU prefetches further ahead

  U64 allocation_bytes() const { return sizeof(Header) + end_offset + sizeof empty_value; }
  KOHASH_FAST_PATH U32* get_lock_bits() const {
    return reinterpret_cast<U32*>(slot_data + locks_offset);
  }
  KOHASH_FAST_PATH U32* get_version(U64 bucket) const {
    return reinterpret_cast<U32*>(slot_data + versions_offset) + bucket / buckets_per_version;
  }
  KOHASH_FAST_PATH Byte* row(U64 slot) const {
    return slot_data + rows_offset + slot * width * sizeof(Element<Value>);
  }
  KOHASH_FAST_PATH U32 elements() const {
    return Elements<Value>::is_row ? width : U32{size_of_value<Value> != 0};
  }
};

/// The number of keys that were inserted, or erased, since a compact table was cleared or rehashed.
KOHASH_FAST_PATH U64 sum_shards(Header const& header, bool of_erased) {
  U64 total = 0;
  KOHASH_KEEP_ROLLED
  for (Shard const& shard : header.shards) {
    Shard::Counter const& counter = of_erased ? shard.erased : shard.inserted;
    total += load<U64>(&counter.by_owner) + load<U64>(&counter.by_others);
  }
  return total;
}

/// The size of a compact table. While kernels update the table, this is a lower bound.
KOHASH_FAST_PATH U64 size_of(Header const& header) {
  U64 const inserted = sum_shards(header, false);
  acquire_fence(&header);
  return inserted - min(inserted, sum_shards(header, true));
}

/// `random` selects the shard on a device that has no thread index.
template <bool is_erase>
KOHASH_FAST_PATH void count_keys(Header& header, U64 key_count, U32 random) {
  Worker const worker = get_current_worker(random);
  Shard& shard = header.shards[worker.number % Header::shard_count];
  Shard::Counter& counter = is_erase ? shard.erased : shard.inserted;
#if !KOHASH_ON_DEVICE
  auto const identity = reinterpret_cast<U64>(worker.identity);
  U64 owner = load_cached<U64>(&shard.owner);
  if (KOHASH_LIKELY(owner == identity) ||
      (owner == 0 && compare_exchange(&shard.owner, owner, identity)))
    return store(&counter.by_owner, load_cached<U64>(&counter.by_owner) + key_count);
#endif
  fetch_add(&counter.by_others, key_count);
}

KOHASH_FAST_PATH void count_inserted(Header& header, U64 key_count, U32 random) {
  count_keys<false>(header, key_count, random);
}

KOHASH_FAST_PATH void count_erased(Header& header, U64 key_count, U32 random) {
  count_keys<true>(header, key_count, random);
  if (load_cached<U32>(&header.flags.is_over_capacity) != 0)
    store(&header.flags.is_over_capacity, U32{0});
}

template <class Key>
inline constexpr bool is_ordinal = (std::is_integral_v<Key> || std::is_enum_v<Key>)&&fits_word<Key>;

/// Whether a perfect table can mark absent keys with an EmptyValue.
template <class Key, class Value>
inline constexpr bool can_be_sentinel =
    is_ordinal<Key>&& size_of_value<Value> != 0 && fits_word<Value>;

/// A key's offset in the KeyRange; greater than `key_span` if it is outside.
template <class Key>
KOHASH_FAST_PATH U64 offset_in_range(TableLayout const& layout, Key const& key) {
  return static_cast<U64>(key) - layout.first_key;
}

}  // namespace Kohash::Impl

#endif
