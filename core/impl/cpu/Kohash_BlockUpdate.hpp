// The second half of a CPU's update of a compact table: applies an Update to a block's slots.
#ifndef KOHASH_BLOCKUPDATE_HPP
#define KOHASH_BLOCKUPDATE_HPP

#include "../batch/Kohash_UpdateKernel.hpp"
#include "Kohash_BlockInsert.hpp"
#include "Kohash_ThreadAggregationCache.hpp"

namespace Kohash::Impl {

/// One worker's state, specialized for each Update. For each block of positions:
///   begin(range)             false if the block must go one key at a time
///   get_values(range)        the get_value of BlockInserter
///   finish(range, inserter)  updates the values, and returns the number of invalid results
/// `access_mode` is the mode of its inserts.
template <class Update, class Slots>
class BlockUpdate;

/// A block's get_value. It is independent of the UpdateOp, so all share one BlockInserter::insert.
template <class Values>
struct BlockValues {
  Values values;
  Positions positions;
  KOHASH_FAST_PATH auto operator()(U64 j) const { return values[positions[j]]; }
};

template <class Values, class UpdateOp, class Slots>
class BlockUpdate<ValueUpdate<Values, UpdateOp>, Slots> {
  using Value = typename Slots::value_type;
  static constexpr bool is_row = Elements<Value>::is_row;
  static constexpr bool keeps_values = std::is_same_v<UpdateOp, InsertIfAbsent>;

 public:
  AccessMode const access_mode;

  BlockUpdate(ValueUpdate<Values, UpdateOp> const& update, Slots const& slots,
              UpdateSchedule const& schedule, AggregationMemory const& memory, U64 worker_index)
      : access_mode(relax_access_mode<Value, UpdateOp>(schedule.access_mode)),
        update_(update),
        slots_(slots),
        positions_(schedule.positions),
        cache_(memory, worker_index) {}
  BlockUpdate(BlockUpdate const&) = delete;
  BlockUpdate& operator=(BlockUpdate const&) = delete;
  ~BlockUpdate() { flush(); }

  bool begin(IndexRange range) const {
    if (!is_row && positions_.order == nullptr && range.count == block_size)
      update_.values.prefetch_items(positions_[range.first] + input_prefetch_distance, block_size);
    bool has_empty_value = false;
    if (slots_.table.has_empty_value)
      for_each_value(range, [&](U64, auto const& value) {
        has_empty_value |= is_empty_value(slots_.table, value);
      });
    return !has_empty_value;
  }

  BlockValues<Values> get_values(IndexRange range) const {
    if (positions_.order == nullptr) return {update_.values, {nullptr, positions_[range.first]}};
    return {update_.values, {positions_.order + range.first, positions_.first}};
  }

  __attribute__((noinline)) U32 finish(IndexRange range, BlockInserter const& inserter) {
    KeyMask const complete = insert_stores_value<Value>(access_mode) ? inserter.inserted : 0;
    KeyMask const remaining =
        (keeps_values ? inserter.inserted : inserter.get_valid_mask()) & ~complete;
    if (remaining == 0) return 0;
    Slots const slots = slots_;
    UpdateOp const op = update_.update_op;
    ThreadAggregationCache<Value> const cache = cache_;
    AccessMode const mode = access_mode;
    bool const prefetches = is_row && slots.table.should_prefetch;
    if constexpr (is_reduction<UpdateOp>) {
      // Most blocks of a batch with many repeated keys need no decision for any key.
      if (inserter.inserted == 0 && inserter.invalid == 0 && !slots.table.has_empty_value &&
          !prefetches) {
        if (mode < AccessMode::SharedKeys) {
          for_each_value(range, [&](U64 j, auto const& value) KOHASH_FAST_LAMBDA {
            combine_into(slots.table, slots.value_at(inserter.slot_ids[j]), value, op);
          });
          return 0;
        }
        if (cache.is_used()) {
          for_each_value(range, [&](U64 j, auto const& value) KOHASH_FAST_LAMBDA {
            cache.update(slots, inserter.slot_ids[j], value, op);
          });
          return 0;
        }
      }
    }
    U32 invalid_count = 0;
    auto const for_each_remaining = [&](auto const& functor) KOHASH_FAST_LAMBDA {
      for_each_value(range, [&](U64 j, auto const& value) KOHASH_FAST_LAMBDA {
        if constexpr (is_row)
          if (prefetches) prefetch_rows(slots, inserter.slot_ids, remaining, j);
        bool const is_new = is_row && (inserter.inserted >> j & 1) != 0;
        if ((remaining >> j & 1) != 0)
          functor(SlotResult{inserter.slot_ids[j], is_new ? Status::Inserted : Status::Existing},
                  value);
      });
    };
    if (keeps_values || mode < AccessMode::SharedKeys) {
      for_each_remaining([&](SlotResult result, auto const& value) KOHASH_FAST_LAMBDA {
        invalid_count += !update_value(slots, result, value, op, AccessMode::DisjointKeys);
      });
    } else if constexpr (!keeps_values) {
      for_each_remaining([&](SlotResult result, auto const& value) KOHASH_FAST_LAMBDA {
        if (KOHASH_LIKELY(cache.is_used()))
          cache.update(slots, result.slot_id, value, op);
        else
          invalid_count += !update_value(slots, result, value, op, mode);
      });
      unflushed_count_ += range.count;
      if (unflushed_count_ >= cache.get_flush_period()) flush();
    }
    return invalid_count;
  }

 private:
  void flush() {
    if constexpr (!keeps_values) cache_.flush(slots_, update_.update_op);
    unflushed_count_ = 0;
  }

  template <class Functor>
  KOHASH_FAST_PATH void for_each_value(IndexRange const range, Functor const& functor) const {
    Values const values = update_.values;
    for_each_item(positions_, range, [&](U64 j, U64 item) KOHASH_FAST_LAMBDA {
      if constexpr (is_row) values.prefetch_items(item + block_size, 1);
      functor(j, values[item]);
    });
  }

  ValueUpdate<Values, UpdateOp> const& update_;
  Slots slots_;
  Positions positions_;
  ThreadAggregationCache<Value> cache_;
  U64 unflushed_count_ = 0;
};

}  // namespace Kohash::Impl

#endif
