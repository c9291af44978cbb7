// Moves a compact table's entries into an empty table that has the capacity for them.
#ifndef KOHASH_REHASH_HPP
#define KOHASH_REHASH_HPP

#include "../cpu/Kohash_PipelinedUpdate.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher>
struct RehashKernel {
  static constexpr char const* name = "rehash";
  using Slots = CompactSlots<Key, Value, Hasher>;
  Storage<Value> from;
  Storage<Value> to;
  Lanes workers;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    Storage<Value> table = to;
    table.has_empty_value = false;  // every stored value moves
    AccessMode const mode = workers.count == 1 ? AccessMode::Exclusive : AccessMode::DisjointKeys;
#if !KOHASH_ON_DEVICE
    if (table.scheme == Scheme::Compact) return move_in_batches(table, worker_index, mode);
#endif
    with_key_loop_slots<Key, Hasher>(table, [&](auto const& slots) {
      for_each_entry(worker_index, [&](Key const& key, Byte const* value) {
        U64 const hash_position = slots.compute_position(key);
        Status const status =
            update(slots, key, hash_position, StoredValue<Value>{value}, InsertIfAbsent{}, mode)
                .status;
        count_if_inserted(slots, status, hash_position);
      });
    });
  }

  template <class Functor>
  KOHASH_FAST_PATH void for_each_entry(U64 worker_index, Functor const& functor) const {
    Slots const old(from);
    StridedRange const buckets = workers.span(worker_index);
    for (U64 bucket = buckets.begin; bucket < buckets.end; bucket += buckets.step())
      for_each_slot(old, bucket, old.occupied(bucket), [&](U64 slot_id) KOHASH_FAST_LAMBDA {
        functor(old.key_at(slot_id), old.value_at(slot_id));
      });
  }

  /// A CPU gathers the entries into small batches, whose inserts prefetch.
  void move_in_batches(Storage<Value> const& table, U64 worker_index, AccessMode mode) const {
    constexpr U64 batch_size = max<U64>(block_size, 16384 / max<U64>(8, sizeof(Key)));
    constexpr bool copies_values = !Elements<Value>::is_row && sizeof(Value) <= 16;
    using StagedValue = std::conditional_t<copies_values, Value, StoredValue<Value>>;
    using StagedValues =
        std::conditional_t<copies_values, InputValues<Value, Value>, Input<StagedValue>>;
    BytesOf<Key> keys[batch_size];
    BytesOf<StagedValue> staged_values[batch_size];
    PipelinedUpdateKernel<Key, Value, Hasher, Input<Key>,
                          ValueUpdate<StagedValues, InsertIfAbsent>> const insert{
        table,
        {workers, mode},
        {reinterpret_cast<Key*>(keys), 1},
        {StagedValues{Input<StagedValue>{reinterpret_cast<StagedValue*>(staged_values), 1}}, {}}};
    U64 count = 0;
    for_each_entry(worker_index,
                   [&](Key const& key, [[maybe_unused]] Byte const* value) KOHASH_FAST_LAMBDA {
                     ::new (keys + count) Key(key);
                     if constexpr (!copies_values)
                       ::new (staged_values + count) StagedValue{value};
                     else if constexpr (has_value<Value>)
                       ::new (staged_values + count) StagedValue(read_element<Value>(value));
                     if (++count == batch_size)
                       insert.run_pipeline({0, std::exchange(count, 0)}, worker_index);
                   });
    insert.run_pipeline({0, count}, worker_index);
  }
};

}  // namespace Kohash::Impl

#endif
