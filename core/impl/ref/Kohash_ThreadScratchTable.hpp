// The ScratchMap of one thread.
//
//   | values | keys | each entry's position in the index | size | index |
//
// Entries are dense, from 1 on, and a sparse index points to them. Buckets would be slower here: in
// so small a table, a vector load often waits for the last store to its cache line. A sum takes no
// branch on whether its key is new, which is unpredictable.
#ifndef KOHASH_THREADSCRATCHTABLE_HPP
#define KOHASH_THREADSCRATCHTABLE_HPP

#include "../probing/Kohash_KeyOperations.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher>
class ThreadScratchTable {
  using Packed = PackedKey<Key>;
  static constexpr U64 key_bytes = 4 * Packed::word_count;

 public:
  KOHASH_FAST_PATH static U64 bytes(U64 capacity) {
    return get_keys_offset(capacity) + (capacity + 1) * (key_bytes + 4) +
           4 * (get_index_size(capacity) + 1);
  }

  ThreadScratchTable() = default;
  KOHASH_FAST_PATH ThreadScratchTable(Byte* memory, U32 capacity, BytesOf<Value> const& identity)
      : values_(reinterpret_cast<Value*>(memory)),
        keys_(reinterpret_cast<U32*>(memory + get_keys_offset(capacity))),
        positions_(keys_ + (U64{capacity} + 1) * Packed::word_count),
        index_(positions_ + capacity + 2),
        capacity_(capacity),
        position_mask_(get_index_size(capacity) - 1),
        identity_(identity) {
    for (U32 entry = 0; entry < capacity + 1; ++entry)
      ::new (values_ + entry) Value(identity.get());
    for (U32 position = 0; position <= position_mask_; ++position) index_[position] = 0;
    size() = 0;
    for (U32 i = 0; i < Packed::word_count; ++i) keys_[i] = 0;
  }

  KOHASH_FAST_PATH U32& size() const { return index_[-1]; }
  KOHASH_FAST_PATH Key key_at(U64 i) const {
    return unpack_key<Key>(reinterpret_cast<Byte const*>(keys_ + (i + 1) * Packed::word_count));
  }
  KOHASH_FAST_PATH Value* value_at(U64 i) const { return values_ + i + 1; }

  KOHASH_FAST_PATH Value* find(Key const& key) const {
    U32 const entry = index_[find_position(key)];
    return entry == 0 ? nullptr : values_ + entry;
  }

  /// Finds the key, or adds it with the identity as its value, and sets `i` to its entry.
  KOHASH_FAST_PATH Status find_or_insert(Key const& key, U64& i) const {
    Packed const packed(key);
    if (KOHASH_UNLIKELY(!packed.is_valid)) return Status::Invalid;
    U32 const position = find_position(key);
    U32 const found = index_[position];
    U32 const is_new = found == 0;
    U32 const entries = size() + is_new;
    if (KOHASH_UNLIKELY(entries > capacity_)) return Status::Full;
    U32 const entry = found | (entries & (U32{0} - is_new));
    size() = entries;
    index_[position] = entry;
    positions_[entry] = position;
    for (U32 word_index = 0; word_index < Packed::word_count; ++word_index)
      keys_[U64{entry} * Packed::word_count + word_index] = packed.word(word_index);
    i = U64{entry} - 1;
    return is_new != 0 ? Status::Inserted : Status::Existing;
  }

  template <class UpdateOp>
  KOHASH_FAST_PATH Status update(Key const& key, Value const& value,
                                 [[maybe_unused]] UpdateOp const& update_op) const {
    U64 i = 0;
    Status const status = find_or_insert(key, i);
    if (KOHASH_UNLIKELY(status >= Status::Full)) return status;
    // Only Sum's identity is exact for every operand: Min's would replace a NaN.
    if (std::is_same_v<UpdateOp, InsertOrAssign> ||
        (status == Status::Inserted && !std::is_same_v<UpdateOp, Sum>))
      ::new (value_at(i)) Value(value);
    else if constexpr (is_reduction<UpdateOp>)
      ::new (value_at(i)) Value(combine(update_op, *value_at(i), value));
    return status;
  }

  KOHASH_FAST_PATH void clear_entry(U64 i) const {
    index_[positions_[i + 1]] = 0;
    ::new (value_at(i)) Value(identity_.get());
  }

 private:
  KOHASH_FAST_PATH static U64 get_keys_offset(U64 capacity) {
    return round_up((capacity + 1) * sizeof(Value), 4);
  }
  KOHASH_FAST_PATH static U64 get_index_size(U64 capacity) {
    U64 index_size = 1;
    while (index_size < 5 * capacity) index_size *= 2;
    return index_size;
  }

  /// The position of the key's entry in the index, or the free position at which it belongs.
  KOHASH_FAST_PATH U32 find_position(Key const& key) const {
    Packed const packed(key);
    // Each update waits for its hash. One multiplication spreads every stride of 32 bits.
    U64 const hash = hash_of<Hasher>(key);
    U32 position = Packed::word_count == 1
                       ? hash * KOHASH_GOLDEN ^ multiply_high(hash, KOHASH_GOLDEN)
                       : mix_hash(hash, KOHASH_GOLDEN) >> 32;
    position &= position_mask_;
    while (true) {
      U32 const entry = index_[position];
      U32 difference = 0;
      for (U32 i = 0; i < Packed::word_count; ++i)
        difference |= keys_[U64{entry} * Packed::word_count + i] ^ packed.word(i);
      if (KOHASH_LIKELY(min(entry, difference) == 0))
        return position;  // one test, for free or equal
      position = (position + 1) & position_mask_;
    }
  }

  Value* values_ = nullptr;
  U32* keys_ = nullptr;
  U32* positions_ = nullptr;
  U32* index_ = nullptr;
  U32 capacity_ = 0;
  U32 position_mask_ = 0;
  BytesOf<Value> identity_{};
};

}  // namespace Kohash::Impl

#endif
