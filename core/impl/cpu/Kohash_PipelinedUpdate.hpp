// A CPU's bulk update of a compact table: a BlockInserter finds or inserts each block of keys, and
// a BlockUpdate then updates their values.
#ifndef KOHASH_PIPELINEDUPDATE_HPP
#define KOHASH_PIPELINEDUPDATE_HPP

#include "Kohash_BlockUpdate.hpp"
#include "Kohash_PrefetchPipeline.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class Keys, class Update>
struct PipelinedUpdateKernel {
  using Slots = CompactSlots<Key, Value, Hasher>;
  static constexpr char const* name = Update::name;
  Storage<Value> table;
  UpdateSchedule schedule;
  Keys keys;
  Update update;
  AggregationMemory aggregation_memory{};
  bool uses_slot_cache = false;

  void operator()(U64 worker_index) const {
    StridedRange const range = schedule.span(worker_index);
    U64 const stop = uses_slot_cache ? run_with_slot_cache(range, worker_index)
                                     : run_pipeline(range, worker_index);
    schedule.save_resume_index(*table.header, worker_index, stop, range.end);
  }

  /// run_pipeline and run_with_slot_cache return the position at which they stopped.
  U64 run_pipeline(StridedRange const& range, U64 worker_index) const {
    Slots const slots(table);
    PrefetchPipeline<Key, Value, Hasher, Keys> pipeline(table, keys, schedule.positions, range);
    // In a large table, the search runs a block ahead, so that probes have time to prefetch.
    U64 const lookahead = table.should_prefetch ? 1 : 0;
    U64 next = 0;
    return for_each_block(
        slots, range, worker_index,
        [&](BlockInserter& inserter, IndexRange block, auto const& get_value, AccessMode mode)
            KOHASH_FAST_LAMBDA {
              U64 const b = (block.first - range.begin) / block_size;
              for (; next <= b + lookahead && next < pipeline.get_block_count(); ++next) {
                KeyBlock<Key>& next_block = pipeline.advance_to(next);
                BlockInserter::prepare(slots, next_block, pipeline.get_prefetch_ids(next));
              }
              inserter.insert(slots, pipeline[b], get_value, mode);
            });
  }

  __attribute__((noinline)) U64 run_with_slot_cache(StridedRange const& range,
                                                    U64 worker_index) const {
    Slots const slots(table);
    SlotCache cache;
    U64 slot_ids[block_size];
    return for_each_block(slots, range, worker_index,
                          [&](BlockInserter& inserter, IndexRange block, auto const& get_value,
                              AccessMode mode) KOHASH_FAST_LAMBDA {
                            inserter.insert(slots, cache, keys, schedule.positions, block, slot_ids,
                                            get_value, mode);
                          });
  }

 private:
  template <class InsertBlock>
  KOHASH_FAST_PATH U64 for_each_block(Slots const& slots, StridedRange const& range,
                                      U64 worker_index, InsertBlock const& insert_block) const {
    BlockUpdate<Update, Slots> block_update(update, slots, schedule, aggregation_memory,
                                            worker_index);
    BlockInserter inserter;
    U64 stop = range.begin;
    for (U64 inserted_count = 0;
         stop < range.end && inserted_count <= schedule.remaining_capacity;) {
      IndexRange const block{stop, min(block_size, range.end - stop)};
      if (block_update.begin(block)) {
        insert_block(inserter, block, block_update.get_values(block), block_update.access_mode);
        if (inserter.inserted != 0) count_inserted(*table.header, popcount(inserter.inserted), 0);
        inserted_count += popcount(inserter.inserted);
        U32 const invalid_results = block_update.finish({block.first, inserter.count}, inserter);
        if (KOHASH_UNLIKELY(inserter.invalid != 0 || invalid_results != 0))
          count_invalid(*table.header, popcount(inserter.invalid) + invalid_results);
        stop = block.first + inserter.count;
      } else {
        stop = run_key_loop(block);
      }
      if (stop != block.first + block.count) break;
    }
    return stop;
  }

  __attribute__((noinline)) U64 run_key_loop(IndexRange block) const {
    return update_each_key(Slots(table), schedule, {block.first, block.first + block.count},
                           schedule.positions, keys, update, schedule.access_mode);
  }
};

}  // namespace Kohash::Impl

#endif
