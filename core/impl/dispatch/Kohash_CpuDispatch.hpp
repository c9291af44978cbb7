// Runs the selected strategy of a bulk call on a CPU.
#ifndef KOHASH_CPUDISPATCH_HPP
#define KOHASH_CPUDISPATCH_HPP

#include "../cpu/Kohash_PipelinedUpdate.hpp"
#include "../primitives/Kohash_CountingSort.hpp"
#include "Kohash_BulkUpdate.hpp"

namespace Kohash::Impl {

/// Maps an item to the worker that owns its key. Different workers own different cache lines.
template <class Key, class Value, class Hasher, class Keys>
struct GetOwnerWorker {
  Storage<Value> table;
  Keys keys;
  U64 first_item;
  U64 worker_count;

  KOHASH_FAST_PATH U64 operator()(U64 i) const {
    Key const key = keys[first_item + i];
    if constexpr (is_ordinal<Key>)
      if (table.scheme != Scheme::Compact)
        return multiply_high(mix_hash(offset_in_range(table, key) / 32, KOHASH_GOLDEN),
                             worker_count);
    U64 const run_hash = hash_of<Hasher>(key) & ~table.probe_parameters.offset_mask;
    return multiply_high(scatter_hash(run_hash, table.probe_parameters.seed), worker_count);
  }
};

template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
class CpuDispatch : public BulkUpdate<Key, Value, Hasher, Memory, Exec, Keys> {
  using Base = BulkUpdate<Key, Value, Hasher, Memory, Exec, Keys>;
  using Base::exec_;
  using Base::growth_;
  using Base::item_count_;
  using Base::keys_;
  using Base::state_;
  using Base::tuning_;

 public:
  using Base::Base;

  /// How many threads speed up an insert of the batch.
  U64 get_worker_count() const { return count_workers(UpdateKind::Insert, false); }

  template <class Update>
  void run_single_thread(Update const& update) {
    run_strategy(Strategy::SingleThread, update, {0, item_count_}, 1);
  }

  template <class Update>
  void run_unordered(Update const& update) {
    select_and_run(update, false);
  }

  /// Applies the updates of each key in batch order.
  template <class Update>
  void run_in_order(Update const& update) {
    select_and_run(update, true);
  }

  /// A second pass after run_in_order, for an update that inserts no key.
  template <class Update>
  void revisit_in_order(Update const& update) {
    for_each_partitioned_chunk(
        {0, item_count_}, partition_count_,
        [&](UpdateSchedule const& chunk) { launch_update(chunk, update, {}); });
    growth_.ignore_invalid_updates([&] { growth_.finish_pass(); });
  }

  void erase() {
    UpdateProblem problem = this->describe_problem(UpdateKind::Erase, false);
    problem.worker_count = count_workers(UpdateKind::Erase, false);
    Strategy const strategy = select_update_strategy(problem, tuning_);
    this->record_strategy(strategy);
    Lanes const workers{item_count_, count_workers_for(strategy, problem.worker_count)};
    launch_lookup<Key, Hasher>(
        exec_, state_.table, workers, keys_,
        EraseOp{workers.count == 1 ? AccessMode::Exclusive : AccessMode::Concurrent});
  }

 private:
  U64 count_workers(UpdateKind kind, bool is_in_order) const {
    return count_cpu_workers(this->describe_problem(kind, is_in_order), exec_.concurrency(),
                             tuning_);
  }

  /// Only an override selects a parallel strategy for one worker. It then gets all threads.
  U64 count_workers_for(Strategy strategy, U64 worker_count) const {
    if (strategy == Strategy::SingleThread) return 1;
    return worker_count > 1 ? worker_count : U64(exec_.concurrency());
  }

  template <class Update>
  void select_and_run(Update const& update, bool is_in_order) {
    U64 const worker_count = count_workers(update_kind<Update>, is_in_order);
    for (U64 first = 0; first < item_count_;) {
      UpdateProblem problem = this->describe_problem(update_kind<Update>, is_in_order);
      problem.worker_count = worker_count;
      Strategy const strategy = select_update_strategy(problem, tuning_);
      // Some strategies suit only a small table. If it may grow, select again after each doubling
      // of the applied items.
      U64 length = item_count_ - first;
      if (worker_count > 1 &&
          (strategy == Strategy::SingleThread || strategy == Strategy::ThreadAggregation) &&
          !growth_.has_capacity_for(length))
        length =
            min(length, max(first, 2 * worker_count * get_update_grain(state_.table, tuning_)));
      run_strategy(strategy, update, {first, length}, count_workers_for(strategy, worker_count));
      first += length;
    }
  }

  template <class Update>
  void run_strategy(Strategy strategy, Update const& update, IndexRange items, U64 worker_count) {
    this->record_strategy(strategy);
    auto const run_schedule = [&](UpdateSchedule const& whole) {
      this->run_with_growth(whole, [&](UpdateSchedule const& schedule) {
        launch_update(schedule, update,
                      strategy == Strategy::ThreadAggregation
                          ? allocate_caches(update_kind<Update>, schedule.workers.count)
                          : AggregationMemory{});
      });
    };
    if (strategy == Strategy::Partitioned)
      return for_each_partitioned_chunk(items, worker_count, run_schedule);
    run_schedule(
        {{items.count, worker_count},
         strategy == Strategy::SingleThread ? AccessMode::Exclusive : AccessMode::Concurrent,
         {nullptr, items.first}});
  }

  /// Calls functor(schedule) for each chunk of the items. No two of its workers share a key.
  template <class Functor>
  void for_each_partitioned_chunk(IndexRange items, U64 worker_count, Functor const& functor) {
    U64 const chunk_size = min(item_count_, worker_count * tuning_.partition_chunk_per_worker);
    U32* const order = state_.workspace.lists.template reuse<U32>(exec_, state_.label,
                                                                  chunk_size + worker_count + 1);
    U32* const starts = order + chunk_size;
    U64 const end = items.first + items.count;
    for (U64 first = items.first; first < end; first += chunk_size) {
      U64 const length = min(chunk_size, end - first);
      counting_sort(
          exec_, state_.label, state_.workspace.counts, length, worker_count, starts,
          GetOwnerWorker<Key, Value, Hasher, Keys>{state_.table, keys_, first, worker_count},
          StorePermutation<U32>{order});
      functor(
          UpdateSchedule{{length, worker_count}, AccessMode::DisjointKeys, {order, first}, starts});
    }
    partition_count_ = worker_count;
  }

  KOHASH_NOINLINE AggregationMemory allocate_caches(UpdateKind kind, U64 worker_count) {
    UpdateProblem const problem = this->describe_problem(kind, false);
    AggregationMemory caches{nullptr, count_thread_cache_entries(problem, tuning_),
                             problem.value_bytes};
    caches.memory = state_.workspace.thread_caches.template reuse<Byte>(
        exec_, state_.label, worker_count * caches.get_worker_bytes());
    return caches;
  }

  template <class Update>
  void launch_update(UpdateSchedule const& schedule, Update const& update,
                     AggregationMemory const& caches) {
    auto const& table = state_.table;
    if (table.should_prefetch) this->record_strategy(Strategy::Prefetch);
    if (table.scheme == Scheme::Compact) {
      bool const uses_slot_cache =
          SlotCache::supports(table) &&
          should_cache_slots(table, schedule.workers.items / schedule.workers.count, tuning_);
      if (uses_slot_cache) this->record_strategy(Strategy::SlotCache);
      launch(exec_, schedule.workers.count,
             PipelinedUpdateKernel<Key, Value, Hasher, Keys, Update>{table, schedule, keys_, update,
                                                                     caches, uses_slot_cache});
    } else if constexpr (is_ordinal<Key>) {
      launch(exec_, schedule.workers.count,
             UpdateKernel<Key, Value, Hasher, Keys, Update>{table, schedule, keys_, update});
    }
  }

  U64 partition_count_ = 1;  ///< of the last Partitioned pass, whose workspace the next can reuse
};

}  // namespace Kohash::Impl

#endif
