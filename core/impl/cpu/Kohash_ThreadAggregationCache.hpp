// A CPU thread's private partial results for a table that other threads update too. A frequent key
// then costs no atomic operation, and its cache line does not move between cores.
//
// An entry belongs to the first slot that maps to it, until the next flush. The key is in the
// table already, so a flush cannot fail.
#ifndef KOHASH_THREADAGGREGATIONCACHE_HPP
#define KOHASH_THREADAGGREGATIONCACHE_HPP

#include "../probing/Kohash_KeyOperations.hpp"

namespace Kohash::Impl {

/// The caches of all workers, one after another.
struct AggregationMemory {
  Byte* memory = nullptr;
  U64 entries = 0;  ///< in each; a power of two
  U64 value_bytes = 0;

  KOHASH_FAST_PATH U64 get_worker_bytes() const {
    return round_up(entries * (sizeof(U64) + value_bytes), 2 * cache_line_bytes);
  }
};

template <class Value>
class ThreadAggregationCache {
 public:
  /// Long enough that flushes cost little, short enough to follow a change of the hot keys.
  static constexpr U64 updates_per_entry = 64;

  ThreadAggregationCache(AggregationMemory const& all, U64 worker_index)
      : slot_ids_(reinterpret_cast<U64*>(all.memory + worker_index * all.get_worker_bytes())),
        values_(reinterpret_cast<Byte*>(slot_ids_ + all.entries)),
        entries_(all.entries),
        row_bytes_(all.value_bytes) {
    for (U64 i = 0; i < entries_; ++i) slot_ids_[i] = invalid_slot_id;
  }

  bool is_used() const { return entries_ != 0; }
  U64 get_flush_period() const { return entries_ * updates_per_entry; }

  template <class Slots, class Accessor, class UpdateOp>
  KOHASH_FAST_PATH void update(Slots const& slots, U64 slot_id, Accessor const& value,
                               UpdateOp const& update_op) const {
    U64 const entry = slots.to_slot_index(slot_id) & (entries_ - 1);
    if (KOHASH_LIKELY(slot_ids_[entry] == slot_id)) {
      if constexpr (is_reduction<UpdateOp>)
        combine_into(slots.table, value_at(entry), value, update_op);
      else
        write_value(slots.table, value_at(entry), value);
    } else if (slot_ids_[entry] == invalid_slot_id) {
      slot_ids_[entry] = slot_id;
      write_value(slots.table, value_at(entry), value);
    } else {
      update_value(slots, {slot_id, Status::Existing}, value, update_op, AccessMode::Concurrent);
    }
  }

  template <class Slots, class UpdateOp>
  void flush(Slots const& slots, UpdateOp const& update_op) const {
    for (U64 entry = 0; entry < entries_; ++entry) {
      if (slot_ids_[entry] == invalid_slot_id) continue;
      update_value(slots, {slot_ids_[entry], Status::Existing}, StoredValue<Value>{value_at(entry)},
                   update_op, AccessMode::Concurrent);
      slot_ids_[entry] = invalid_slot_id;
    }
  }

 private:
  KOHASH_FAST_PATH Byte* value_at(U64 entry) const {
    return values_ + entry * (Elements<Value>::is_row ? row_bytes_ : sizeof(Value));
  }

  U64* slot_ids_;
  Byte* values_;
  U64 entries_;
  U64 row_bytes_;
};

}  // namespace Kohash::Impl

#endif
