// The ScratchMap of a team: a compact table, and a list of the slots in use.
//
//   | buckets | overflow counts | lock bits | versions | size | slot ids in insertion order |
#ifndef KOHASH_TEAMSCRATCHTABLE_HPP
#define KOHASH_TEAMSCRATCHTABLE_HPP

#include "../probing/Kohash_KeyOperations.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher>
class TeamScratchTable {
  using Slots = CompactSlots<Key, Value, Hasher, true>;
  using L = BucketLayout<Key, Value>;

 public:
  KOHASH_FAST_PATH static U64 bytes(U64 capacity) {
    return compute_scratch_layout(capacity).end_offset;
  }

  TeamScratchTable() = default;
  KOHASH_FAST_PATH TeamScratchTable(Byte* memory, U32 capacity) {
    static_cast<TableLayout&>(table_) = compute_scratch_layout(capacity);
    table_.slot_data = memory;
    table_.metadata = memory + table_.metadata_offset;
  }

  /// One worker's part of clearing the table.
  KOHASH_FAST_PATH void initialize(U64 worker_index, U64 worker_count) const {
    Slots(table_).clear_groups(
        Lanes{table_.probe_parameters.buckets, worker_count}.span(worker_index));
    if (worker_index != 0) return;
    // With the first slot id, so that entry 0 is always safe to access.
    for (U32* word = table_.get_lock_bits(); word <= slot_ids(); ++word) *word = 0;
  }

  KOHASH_FAST_PATH U32& size() const {
    return *reinterpret_cast<U32*>(table_.slot_data + table_.rows_offset);
  }
  KOHASH_FAST_PATH Key key_at(U64 i) const { return Slots(table_).key_at(slot_ids()[i]); }
  KOHASH_FAST_PATH Value* value_at(U64 i) const { return get_value(slot_ids()[i]); }

  KOHASH_FAST_PATH Value* find(Key const& key) const {
    Slots const slots(table_);
    U64 const slot_id = slots.find(key, slots.compute_position(key));
    if (slot_id == invalid_slot_id) return nullptr;
    if (!Slots::loads_value_with_key) acquire_value<Value>(slots.value_at(slot_id));
    return get_value(slot_id);
  }

  template <class UpdateOp>
  KOHASH_FAST_PATH Status update(Key const& key, Value const& operand,
                                 UpdateOp const& update_op) const {
    Slots const slots(table_);
    ConstantAccessor<Value> const value{operand};
    U64 const hash_position = slots.compute_position(key);
    SlotResult result{invalid_slot_id, Status::Existing};
    // A size equal to the capacity may count this key, which another thread has just inserted.
    if (KOHASH_LIKELY(load<U32>(&size()) <= table_.capacity)) {
      result = slots.find_or_insert(key, hash_position, value, AccessMode::Concurrent);
    } else {
      result.slot_id = slots.find(key, hash_position);
      if (result.slot_id == invalid_slot_id)
        return slots.is_valid(key) ? Status::Full : Status::Invalid;
    }
    if (KOHASH_UNLIKELY(result.status >= Status::Full)) return result.status;
    if (result.status == Status::Inserted)
      slot_ids()[fetch_add(&size(), U32{1})] = static_cast<U32>(result.slot_id);
    update_value(slots, result, value, update_op, AccessMode::Concurrent);
    return result.status;
  }

  KOHASH_FAST_PATH void clear_entry(U64 i) const { Slots(table_).reset_slot(slot_ids()[i]); }

 private:
  KOHASH_FAST_PATH static TableLayout compute_scratch_layout(U64 capacity) {
    // Half full, with a spare bucket for each sentinel that a key can collide with.
    U64 const buckets = ceil_div(2 * capacity, L::slots) + L::key_word_count;
    TableLayout layout{};
    layout.probe_parameters = {buckets, 4 * buckets, compute_seed(buckets), 0, buckets - 1, 0, 0,
                               0};
    layout.key_span = ~U64{0};
    layout.capacity = capacity;
    layout.slots = buckets * L::slots;
    layout.metadata_offset = buckets * L::bucket_bytes;
    layout.locks_offset = layout.metadata_offset + 4 * buckets;
    layout.versions_offset = layout.locks_offset + 4 * ceil_div(layout.slots, 32);
    layout.rows_offset =
        layout.versions_offset + (L::has_key_tail ? 4 * ceil_div(buckets, buckets_per_version) : 0);
    layout.end_offset = layout.rows_offset + 4 * (1 + layout.slots);
    return layout;
  }

  KOHASH_FAST_PATH U32* slot_ids() const { return &size() + 1; }
  KOHASH_FAST_PATH Value* get_value(U64 slot_id) const {
    return reinterpret_cast<Value*>(Slots(table_).value_at(slot_id));
  }

  Storage<Value> table_{};
};

}  // namespace Kohash::Impl

#endif
