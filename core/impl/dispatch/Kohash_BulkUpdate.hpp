// What CpuDispatch and GpuDispatch share: the state of one bulk update or erase.
#ifndef KOHASH_BULKUPDATE_HPP
#define KOHASH_BULKUPDATE_HPP

#include "../batch/Kohash_UpdateKernel.hpp"
#include "../cpu/Kohash_PipelinedLookup.hpp"
#include "../state/Kohash_Growth.hpp"
#include "Kohash_SelectStrategy.hpp"

namespace Kohash::Impl {

/// A CPU searches a compact table in blocks of keys. All other look-ups take one key at a time.
template <class Key, class Hasher, class Exec, class Value, class Keys, class LookupOp>
void launch_lookup(Exec const& exec, Storage<Value> const& table, Lanes workers, Keys const& keys,
                   LookupOp const& lookup_op) {
  if constexpr (is_cpu<Exec>)
    if (table.scheme == Scheme::Compact)
      return launch(exec, workers.count,
                    PipelinedLookupKernel<Key, Value, Hasher, Keys, LookupOp>{table, workers, keys,
                                                                              lookup_op});
  if constexpr (!is_cpu<Exec> || is_ordinal<Key>)
    launch(exec, workers.count,
           LookupKernel<Key, Value, Hasher, Keys, LookupOp>{table, workers, keys, lookup_op});
}

/// An Index's update counts as an insert.
template <class Update>
inline constexpr UpdateKind update_kind = UpdateKind::Insert;
template <class Values, class UpdateOp>
inline constexpr UpdateKind update_kind<ValueUpdate<Values, UpdateOp>> =
    is_reduction<UpdateOp>                     ? UpdateKind::Accumulate
    : std::is_same_v<UpdateOp, InsertOrAssign> ? UpdateKind::Assign
                                               : UpdateKind::Insert;

template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
class BulkUpdate {
 public:
  BulkUpdate(TableState<Key, Value, Hasher, Memory>& state, Exec const& exec, Keys const& keys,
             U64 item_count)
      : state_(state),
        exec_(exec),
        keys_(keys),
        item_count_(item_count),
        tuning_(get_tuning(exec)),
        growth_(state, exec, keys, item_count) {
    state.last_strategy_mask = 0;
  }

  void throw_if_invalid() const { growth_.throw_if_invalid(); }

 protected:
  /// Describes the call on the table as it is now. Growth changes the result.
  UpdateProblem describe_problem(UpdateKind kind, bool is_in_order) const {
    UpdateProblem problem;
    problem.table = state_.table;
    problem.kind = kind;
    problem.item_count = item_count_;
    problem.value_bytes = state_.table.elements() * sizeof(Element<Value>);
    problem.has_rows = Elements<Value>::is_row;
    problem.has_empty_value = state_.table.has_empty_value;
    problem.is_in_order = is_in_order;
    problem.is_gpu = !is_cpu<Exec>;
    return problem;
  }

  void record_strategy(Strategy strategy) { state_.last_strategy_mask |= U32{1} << U32(strategy); }

  /// Calls launch_schedule(schedule) until all its items are applied, growing the table in between.
  template <class LaunchSchedule>
  __attribute__((noinline)) void run_with_growth(UpdateSchedule schedule,
                                                 LaunchSchedule const& launch_schedule,
                                                 U64 max_resumable_workers = max_gpu_worker_count) {
    growth_.run(schedule.workers, max_resumable_workers,
                [&](Lanes workers, U64* resume_indices, U64 remaining_capacity, bool is_resumed) {
                  schedule.workers = workers;
                  schedule.resume_indices = resume_indices;
                  schedule.remaining_capacity = remaining_capacity;
                  schedule.resume = is_resumed;
                  launch_schedule(schedule);
                });
  }

  TableState<Key, Value, Hasher, Memory>& state_;
  Exec const& exec_;
  Keys keys_;
  U64 item_count_;
  Tuning tuning_;
  Growth<Key, Value, Hasher, Memory, Exec, Keys> growth_;
};

}  // namespace Kohash::Impl

#endif
