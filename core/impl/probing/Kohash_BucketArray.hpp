// The memory of a compact table: a key's home bucket, and the address of each slot and count.
#ifndef KOHASH_BUCKETARRAY_HPP
#define KOHASH_BUCKETARRAY_HPP

#include "../platform/Kohash_WorkPartition.hpp"
#include "Kohash_BucketSnapshot.hpp"
#include "Kohash_ValueOperations.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher>
class BucketArray {
 public:
  using value_type = Value;
  using L = BucketLayout<Key, Value>;
  using Packed = PackedKey<Key>;
  using Snapshot = BucketSnapshot<Key, L>;

  /// A slot id is 16 times the bucket, plus the slot's bit in that bucket's masks.
  static constexpr U64 slot_ids_per_group = 16;

  Storage<Value> const& table;

  /// A GPU's copy of one tile starts at `first_bucket`.
  KOHASH_FAST_PATH explicit BucketArray(Storage<Value> const& storage, U64 first_bucket = 0)
      : table(storage),
        slot_data_(storage.slot_data),
        counts_(storage.metadata),
        first_bucket_(first_bucket) {}

  KOHASH_FAST_PATH static U64 get_key_hash(Key const& key) { return hash_of<Hasher>(key); }
  KOHASH_FAST_PATH U64 hash(Key const& key) const {
    return mix_hash(get_key_hash(key), table.probe_parameters.seed);
  }

  KOHASH_FAST_PATH U64 compute_position(Key const& key) const {
    return reduce_to_position(&table.probe_parameters, get_key_hash(key));
  }

  KOHASH_FAST_PATH bool is_valid(Key const& key) const {
    if constexpr (is_ordinal<Key>) return offset_in_range(table, key) <= table.key_span;
    return Packed(key).is_valid;
  }

  /// A key that contains a bucket's sentinel cannot be stored there, and may match its free slots.
  KOHASH_FAST_PATH static bool collides_with_sentinel(U32 empty_sentinel, Packed const& key) {
    return get_sentinel_distance(empty_sentinel,
                                 [&](U32 i) KOHASH_FAST_LAMBDA { return key.word(i); }) == 0;
  }
  /// 0 if the key with the words get_word(i) collides with the sentinel. This form vectorizes.
  template <class GetWord>
  KOHASH_FAST_PATH static U32 get_sentinel_distance(U32 empty_sentinel, GetWord const& get_word) {
    U32 distance = get_word(0) ^ empty_sentinel;
    KOHASH_UNROLL
    for (U32 i = 1; i < L::key_word_count; ++i)
      distance = min(distance, get_word(i) ^ empty_sentinel);
    return distance / 4;
  }

  KOHASH_FAST_PATH Byte const* group_at(U64 first_slot_id) const {
    return L::one_line ? key_address(first_slot_id) : bucket_at(first_slot_id / slot_ids_per_group);
  }

  /// Whether a value may be in another cache line than its bucket's keys.
  static constexpr bool has_distant_values = !L::one_line && L::value_bytes != 0;

  KOHASH_FAST_PATH void prefetch_bucket(U64 first_slot_id) const {
    prefetch_bytes<L::slots * L::key_stride, L::bucket_bytes>(group_at(first_slot_id));
  }
  KOHASH_FAST_PATH void prefetch_value([[maybe_unused]] U64 slot_id) const {
    if constexpr (has_distant_values)
      prefetch_bytes<L::value_bytes, L::value_bytes | L::first_value>(value_at(slot_id));
  }

  /// Prefetches the home bucket with its values.
  KOHASH_FAST_PATH void prefetch_slot(U64 hash_position) const {
    prefetch_bytes<L::bucket_bytes, L::bucket_bytes>(bucket_at(get_home_bucket(hash_position)));
  }

  /// Prefetches what a probe reads in `steps` steps after its home bucket.
  KOHASH_FAST_PATH void prefetch_overflow(U64 hash_position, U64 steps) const {
    U64 bucket = get_home_bucket(hash_position);
    prefetch_counts(bucket);
    for (U64 step = 0; step < steps; ++step) {
      bucket = get_next_bucket(&table.probe_parameters, hash_position, bucket, step);
      prefetch_bucket(bucket * slot_ids_per_group);
    }
    prefetch_counts(bucket);
  }
  KOHASH_FAST_PATH void prefetch_counts(U64 bucket) const { prefetch(overflow_count(bucket, 0)); }

  KOHASH_FAST_PATH Snapshot read(U64 bucket) const { return Snapshot(bucket_at(bucket)); }
  /// May leave out the slots after the first that holds `key`.
  KOHASH_FAST_PATH Snapshot read_for(Packed const& key, U64 bucket,
                                     bool is_coherent = false) const {
    return Snapshot(bucket_at(bucket), key, collides_with_sentinel(get_empty_sentinel(bucket), key),
                    is_coherent);
  }
  KOHASH_FAST_PATH static U32 load_last_slot_word(Byte const* bucket) {
    return load_cached<U32>(bucket + (L::slots - 1) * L::key_stride);
  }

  /// A bucket is open while its last slot is empty. No stored key has overflowed an open bucket.
  KOHASH_FAST_PATH bool is_open(U64 bucket) const {
    return load_last_slot_word(bucket_at(bucket)) == get_empty_sentinel(bucket);
  }

  /// Whether a key with this hash position may have overflowed the bucket.
  KOHASH_FAST_PATH bool is_overflowed(U64 bucket, U64 hash_position) const {
    return load_cached<Byte>(overflow_count(bucket, hash_position)) != 0;
  }

  KOHASH_FAST_PATH bool is_empty(U64 slot_id, U32 empty_sentinel) const {
    return load_cached<U32>(key_address(slot_id)) == empty_sentinel;
  }

  /// Whether an occupied slot holds `key`.
  KOHASH_FAST_PATH bool holds(U64 slot_id, Key const& key) const {
    Packed const packed(key);
    U64 difference = 0;
    KOHASH_UNROLL
    for (U32 i = 0; i < L::key_word_count; i += L::paired ? 2 : 1)
      difference |= L::paired && i + 1 < L::key_word_count
                        ? load_cached<U64>(key_address(slot_id) + 4 * i) ^ packed.pair(i)
                        : load_cached<U32>(key_address(slot_id) + 4 * i) ^ packed.word(i);
    return difference == 0;
  }

  KOHASH_FAST_PATH Byte* key_address(U64 slot_id) const {
    if constexpr (L::one_line)
      return slot_data_ + 4 * (slot_id - get_first_bucket() * slot_ids_per_group);
    return key_address(slot_id / slot_ids_per_group, slot_id % slot_ids_per_group);
  }
  KOHASH_FAST_PATH Byte* value_at(U64 slot_id) const {
    if constexpr (Elements<Value>::is_row) return table.row(to_slot_index(slot_id));
    if constexpr (L::interleaved) return key_address(slot_id) + L::first_value;
    return value_address(slot_id / slot_ids_per_group, slot_id % slot_ids_per_group);
  }
  KOHASH_FAST_PATH Key key_at(U64 slot_id) const { return unpack_key<Key>(key_address(slot_id)); }

  KOHASH_FAST_PATH static U64 to_slot_index(U64 slot_id) {
    return L::interleaved ? slot_id / L::bit_stride
                          : slot_id / slot_ids_per_group * L::slots +
                                U32(slot_id % slot_ids_per_group) / L::bit_stride;
  }
  KOHASH_FAST_PATH static U64 to_slot_id(U64 slot_index) {
    if constexpr (L::interleaved) return slot_index * L::bit_stride;
    return slot_index / L::slots * slot_ids_per_group + slot_index % L::slots * L::bit_stride;
  }
  KOHASH_FAST_PATH bool is_occupied(U64 slot_id) const {
    return !is_sentinel(load_cached<U32>(key_address(slot_id)),
                        get_empty_sentinel(slot_id / slot_ids_per_group));
  }

  /// The occupied slots of a bucket that no thread is updating.
  KOHASH_FAST_PATH U32 occupied(U64 bucket) const {
    Snapshot const snapshot = read(bucket);
    U32 const empty_sentinel = get_empty_sentinel(bucket);
    return L::all_slots & ~snapshot.get_state_mask(empty_sentinel) &
           ~snapshot.get_state_mask(empty_sentinel + KOHASH_SLOT_ERASED);
  }

  /// The number of GPU threads that clear a bucket together, so that their stores are adjacent.
  static constexpr U32 clear_parts = L::bucket_bytes / sizeof(Vector128);

  /// Empties every slot of `buckets`, or does one of `part_count` parts of that. Values become all
  /// ones, which a compare-and-swap of a whole slot expects.
  KOHASH_FAST_PATH void clear_groups(StridedRange const buckets, U32 part = 0,
                                     U32 part_count = 1) const {
    Vector128 key_masks[clear_parts] = {};
    for (U32 i = 0; i < (part_count == 1 ? clear_parts : 1); ++i)
      for (U32 lane = 0; lane < 4; ++lane) {
        U32 const offset = (L::interleaved ? 0 : 16 * (part + i)) + 4 * lane;
        bool const is_key =
            offset < L::slots * L::key_stride && offset % L::key_stride < L::key_bytes;
        key_masks[i][lane] = is_key ? ~U32{0} : 0;
      }
    for (U64 bucket = buckets.begin; bucket < buckets.end; bucket += buckets.step()) {
      auto* const to = reinterpret_cast<Vector128*>(bucket_at(bucket)) + part;
      KOHASH_UNROLL
      for (U32 i = 0; i < clear_parts; ++i)
        if (i == 0 || part_count == 1)
          to[i] = blend_with_ones(key_masks[i], get_empty_sentinel(bucket));
      if (part == 0) ::new (overflow_count(bucket, 0)) U32(0);
    }
  }

  /// Empties one slot of a table whose keys are all being removed.
  KOHASH_FAST_PATH void reset_slot(U64 slot_id) const {
    U64 const bucket = slot_id / slot_ids_per_group;
    for (U32 i = 0; i < L::key_word_count; ++i)
      store(key_address(slot_id) + 4 * i, get_empty_sentinel(bucket));
    store(overflow_count(bucket, 0), U32{0});
  }

  /// The number of buckets that a search for a stored key reads.
  KOHASH_FAST_PATH U64 probe_length(U64 slot_id) const {
    U64 steps = 0;
    U64 const hash_position = compute_position(key_at(slot_id));
    for (U64 bucket = get_home_bucket(hash_position); bucket != slot_id / slot_ids_per_group;
         ++steps)
      bucket = get_next_bucket(&table.probe_parameters, hash_position, bucket, steps);
    return steps + 1;
  }

 protected:
  KOHASH_FAST_PATH Byte* overflow_count(U64 bucket, U64 hash_position) const {
    return counts_ + get_overflow_index(bucket - get_first_bucket(), hash_position);
  }

  /// is_overflowed, which an open bucket answers without a cache miss.
  KOHASH_FAST_PATH bool must_continue_probe(Snapshot const& snapshot, U64 bucket,
                                            U64 hash_position) const {
    bool const is_closed = KOHASH_ON_DEVICE
                               ? snapshot.get_last_slot_word() != get_empty_sentinel(bucket)
                               : !is_open(bucket);
    return KOHASH_UNLIKELY(is_closed) && is_overflowed(bucket, hash_position);
  }

  // These take a bucket and a bit of its masks, so that few instructions wait for the bucket's
  // load.
  KOHASH_FAST_PATH Byte* key_address(U64 bucket, U64 bit) const {
    return optimization_barrier(bucket_at(bucket)) + (L::one_line ? 4 : L::key_stride) * bit;
  }
  KOHASH_FAST_PATH Byte* value_address(U64 bucket, U64 bit) const {
    if constexpr (Elements<Value>::is_row)
      return table.row(to_slot_index(bucket * slot_ids_per_group + bit));
    if constexpr (L::interleaved) return key_address(bucket, bit) + L::first_value;
    return bucket_at(bucket) + L::first_value + bit / L::bit_stride * L::value_stride;
  }

 private:
  /// Prefetches up to 256 of `bytes` bytes. `first` is a multiple of every power of two that
  /// divides `offsets`.
  template <U32 bytes, U32 offsets>
  KOHASH_FAST_PATH static void prefetch_bytes(Byte const* first) {
    constexpr U32 last = min(bytes, 256U) - 1;
    prefetch_range(first, 0, last + 1, last % cache_line_bytes >= (offsets & (0 - offsets)));
  }

  KOHASH_FAST_PATH U64 get_first_bucket() const { return KOHASH_ON_DEVICE ? first_bucket_ : 0; }
  KOHASH_FAST_PATH Byte* bucket_at(U64 bucket) const {
    return slot_data_ + (bucket - get_first_bucket()) * L::bucket_bytes;
  }

  // Copies, which the compiler can keep in registers across stores into the table.
  Byte* slot_data_;
  Byte* counts_;
  U64 first_bucket_;
};

}  // namespace Kohash::Impl

#endif
