// Runs the selected strategy of a bulk call on a GPU.
#ifndef KOHASH_GPUDISPATCH_HPP
#define KOHASH_GPUDISPATCH_HPP

#include "../gpu/Kohash_SegmentedReduce.hpp"
#include "../gpu/Kohash_TeamAggregation.hpp"
#include "../gpu/Kohash_TiledUpdate.hpp"
#include "../primitives/Kohash_RadixSort.hpp"
#include "Kohash_BulkUpdate.hpp"

namespace Kohash::Impl {

/// The values of a tiled erase, which only pad each key to a Record.
template <class Value>
struct PaddingValues {
  BytesOf<Value> value{};
  KOHASH_FAST_PATH ConstantAccessor<Value> operator[](U64 /*i*/) const { return {value.get()}; }
};

template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
class GpuDispatch : public BulkUpdate<Key, Value, Hasher, Memory, Exec, Keys> {
  using Base = BulkUpdate<Key, Value, Hasher, Memory, Exec, Keys>;
  using Base::exec_;
  using Base::growth_;
  using Base::item_count_;
  using Base::keys_;
  using Base::state_;
  using Base::tuning_;
  using Skipped = SkippedTiles<Key, Value, Hasher>;
  template <class Values, class UpdateOp>
  using Aggregation = TeamAggregationKernel<Key, Value, Hasher, Keys, Values, UpdateOp>;
  template <class Values, class UpdateOp>
  using Rows = TeamRowsKernel<Key, Value, Hasher, Keys, Values, UpdateOp>;
  template <class Values, class UpdateOp>
  using Tiles = TiledUpdate<Key, Value, Hasher, Exec, Keys, Values, UpdateOp>;

 public:
  using Base::Base;

  /// How many threads speed up an insert of the batch.
  U64 get_worker_count() const { return item_count_; }

  template <class Update>
  void run_single_thread(Update const& update) {
    this->record_strategy(Strategy::SingleThread);
    run_per_key(Strategy::SingleThread, update, {0, item_count_});
  }

  /// For an Index's update, which has no team kernels.
  template <class Update>
  void run_unordered(Update const& update) {
    this->record_strategy(Strategy::Concurrent);
    run_per_key(Strategy::Concurrent, update, {0, item_count_});
  }

  template <class Values, class UpdateOp>
  void run_unordered(ValueUpdate<Values, UpdateOp> const& update) {
    if (state_.table.capacity <= tuning_.max_presized_capacity &&
        item_count_ >= tuning_.min_presized_updates)
      growth_.presize_empty_table();
    U64 const trial_end = get_trial_length();
    for (U64 first = 0; first < item_count_;)
      first += select_and_run<false>(
          update, {first, (first < trial_end ? trial_end : item_count_) - first});
  }

  /// Applies the updates of each key in batch order.
  template <class Values, class UpdateOp>
  void run_in_order(ValueUpdate<Values, UpdateOp> const& update) {
    if constexpr (std::is_same_v<Value, NoValue>)
      run_unordered(update);
    else if (item_count_ != 0)
      select_and_run<true>(update, {0, item_count_});
  }

  void erase() {
    using Kernel = LookupKernel<Key, Value, Hasher, Keys, EraseOp>;
    EraseOp const erase_op{AccessMode::Concurrent};
    UpdateProblem problem = this->describe_problem(UpdateKind::Erase, false);
    if constexpr (supports_tiling<Key, Value>) {
      if (item_count_ <= get_max_tiled_items() && item_count_ <= state_.table.capacity) {
        auto tiles = plan_tiles(PaddingValues<Value>{}, Erase{}, {0, item_count_}, problem);
        // An erase must not fence, so it uses only a workspace that an update has allocated.
        auto const& bins = state_.workspace.bins;
        if (problem.tiled_workspace_bytes > bins.bytes()) problem.available = {};
        if (select_update_strategy(problem, tuning_) == Strategy::Tiled) {
          this->record_strategy(Strategy::Tiled);
          Skipped const skipped = tiles.run(bins.data(), false, true);
          // If any tile was skipped, erase all keys again.
          Lanes const workers = share_out(exec_, item_count_, 1, max_gpu_worker_count);
          return launch(exec_, workers.count,
                        SkippedTilesKernel<Kernel>{skipped.skipped_extent,
                                                   {state_.table, workers, keys_, erase_op}});
        }
      }
    }
    Strategy const strategy = select_update_strategy(problem, tuning_);
    this->record_strategy(strategy);
    Lanes const workers = distribute_items(strategy, item_count_);
    launch(exec_, workers.count, Kernel{state_.table, workers, keys_, erase_op});
  }

 private:
  /// Applies a prefix of the items, and returns its length.
  template <bool is_in_order, class Values, class UpdateOp>
  U64 select_and_run(ValueUpdate<Values, UpdateOp> const& update, IndexRange items) {
    constexpr bool has_rows_kernel = !is_in_order && supports_team_rows<Value, UpdateOp>;
    constexpr bool has_aggregation = !is_in_order && supports_team_aggregation<Value, UpdateOp>;
    UpdateProblem problem =
        this->describe_problem(update_kind<ValueUpdate<Values, UpdateOp>>, is_in_order);
    if constexpr (is_reduction<UpdateOp>)
      problem.tolerates_contention = tolerates_contention<Element<Value>, UpdateOp>;
    if constexpr (has_rows_kernel)
      problem.available.insert(Strategy::TeamRows, can_launch<Rows<Values, UpdateOp>>(limits_));
    if constexpr (has_aggregation)
      problem.available.insert(Strategy::TeamAggregation,
                               can_aggregate<Aggregation<Values, UpdateOp>>());
    // Where there is an aggregation kernel, it applies the skipped tiles.
    if constexpr (!is_in_order && supports_tiling<Key, Value>)
      if (!has_aggregation || problem.available.contains(Strategy::TeamAggregation))
        if (U64 const count = try_run_tiled(update, items, problem); count != 0) return count;

    Strategy const strategy = select_update_strategy(problem, tuning_);
    this->record_strategy(strategy);
    if (strategy == Strategy::Sorted) {
      if constexpr (is_in_order || is_reduction<UpdateOp>) run_sorted(update, items);
    } else if (strategy == Strategy::TeamRows) {
      if constexpr (has_rows_kernel) run_team_rows(update, items);
    } else if (strategy == Strategy::TeamAggregation) {
      if constexpr (has_aggregation) run_team_aggregation(update, items, [] { return Skipped{}; });
    } else {
      run_per_key(strategy, update, items);
    }
    return items.count;
  }

  /// A range that has stopped for growth can no longer be tiled. So a long batch that may not fit
  /// begins with just enough items to take the table past its capacity.
  U64 get_trial_length() {
    if (!supports_tiling<Key, Value> || item_count_ < tuning_.min_long_batch_updates ||
        growth_.has_capacity_for(item_count_))
      return 0;
    U64 const overfull_size = (state_.table.capacity + 2 * state_.table.slots) / 3;
    return min(item_count_, max(tuning_.min_team_aggregation_updates,
                                overfull_size - min(overfull_size, state_.size_upper_bound)));
  }

  /// Null if the allocation fails.
  Byte* try_reserve(Buffer<Memory>& workspace, U64 bytes) {
    try {
      return workspace.template reuse<Byte>(exec_, state_.label, bytes);
    } catch (Error const&) {
      return nullptr;
    }
  }

  Lanes distribute_items(Strategy strategy, U64 count) const {
    KOHASH_ASSERT(strategy == Strategy::SingleThread || strategy == Strategy::Concurrent);
    return strategy == Strategy::SingleThread ? Lanes{count, 1} : share_out(exec_, count, 1);
  }

  template <class Update>
  void run_per_key(Strategy strategy, Update const& update, IndexRange items) {
    this->run_with_growth(
        {distribute_items(strategy, items.count),
         strategy == Strategy::SingleThread ? AccessMode::Exclusive : AccessMode::Concurrent,
         {nullptr, items.first}},
        [&](UpdateSchedule const& schedule) {
          launch(exec_, schedule.workers.count,
                 UpdateKernel<Key, Value, Hasher, Keys, Update>{state_.table, schedule, keys_,
                                                                update});
        });
  }

  template <class Kernel>
  U64 count_resident_teams() const {
    return limits_.multiprocessor_count * get_resident_team_count<Kernel>(limits_);
  }

  template <class Values, class UpdateOp>
  void run_team_rows(ValueUpdate<Values, UpdateOp> const& update, IndexRange items) {
    using Kernel = Rows<Values, UpdateOp>;
    KOHASH_ASSERT(items.first == 0);
    U32 const width = state_.table.width;
    TeamCacheSize const cache =
        Kernel::get_cache_size(limits_, width, tuning_.max_team_row_cache_bytes);
    U32 const workers_per_team = Kernel::get_workers_per_team(width);
    U64 const team_count =
        min(ceil_div(items.count, workers_per_team), count_resident_teams<Kernel>());
    this->run_with_growth({{items.count, team_count * workers_per_team}, AccessMode::Concurrent},
                          [&](UpdateSchedule const& schedule) {
                            launch_teams(exec_, ceil_div(schedule.workers.count, workers_per_team),
                                         Kernel{state_.table, schedule, keys_, update.values,
                                                update.update_op, cache.entry_count},
                                         cache.bytes);
                          });
  }

  template <class Kernel>
  bool can_aggregate() const {
    return can_launch<Kernel>(limits_) &&
           Kernel::get_cache_size(limits_, tuning_.max_team_cache_bytes).entry_count != 0;
  }

  /// Calls run_tiles() once, and accumulates the items of the tiles that it skips.
  template <class Values, class Op, class RunTiles>
  void run_team_aggregation(ValueUpdate<Values, Op> const& update, IndexRange items,
                            RunTiles const& run_tiles) {
    using Kernel = Aggregation<Values, Op>;
    constexpr U64 max_block_size = U64{1} << 30;  // the kernel indexes a block in 32 bits
    TeamCacheSize const cache = Kernel::get_cache_size(limits_, tuning_.max_team_cache_bytes);
    U64 const resident_count = count_resident_teams<Kernel>();
    U64 const team_block_size = round_up(
        min(max(items.count / resident_count + 1, tuning_.min_team_block_size), max_block_size),
        Kernel::team_size);
    U64 const team_count = ceil_div(items.count, team_block_size);
    U64 const worker_count = team_count * Kernel::team_size;
    auto const warm_up_count = static_cast<U32>(state_.size_upper_bound == 0 ? resident_count : 0);
    Skipped skipped;
    this->run_with_growth(
        {{items.count, worker_count}, AccessMode::Concurrent, {nullptr, items.first}},
        [&](UpdateSchedule const& schedule) {
          if (!schedule.resume) skipped = run_tiles();
          launch_teams(exec_, team_count,
                       Kernel{state_.table, schedule, team_block_size, cache.entry_count, keys_,
                              update.values, update.update_op, warm_up_count, skipped},
                       cache.bytes);
        },
        worker_count);
  }

  U64 get_max_tiled_items() const {
    auto const& table = state_.table;
    U64 const chunk_size = table.scheme == Scheme::Compact
                               ? get_tiled_chunk_bytes(table, tuning_) / sizeof(Record<Key, Value>)
                               : 0;
    return min(max(table.capacity, chunk_size), max_tiled_item_count);
  }

  /// Adds the description of a tiled update of the items to `problem`.
  template <class Values, class UpdateOp>
  Tiles<Values, UpdateOp> plan_tiles(Values const& values, UpdateOp const& update_op,
                                     IndexRange items, UpdateProblem& problem) const {
    Tiles<Values, UpdateOp> const tiles(exec_, state_.table, keys_, values, update_op, items,
                                        tuning_.max_second_scatter_bytes);
    if (!tiles.is_possible(limits_)) return tiles;
    problem.available.insert(Strategy::Tiled);
    problem.record_bytes = sizeof(Record<Key, Value>);
    problem.tiled_item_count = items.count;
    problem.tiled_workspace_bytes = tiles.get_workspace_bytes();
    return tiles;
  }

  /// Applies the first of some equal chunks of the items, and returns its length. Returns 0 if
  /// Tiled is not selected, or its workspace cannot be allocated.
  template <class Values, class UpdateOp>
  U64 try_run_tiled(ValueUpdate<Values, UpdateOp> const& update, IndexRange items,
                    UpdateProblem problem) {
    IndexRange const chunk{items.first,
                           ceil_div(items.count, ceil_div(items.count, get_max_tiled_items()))};
    auto tiles = plan_tiles(update.values, update.update_op, chunk, problem);
    // has_capacity_for may fence, so it is called only if the answer matters.
    if (select_update_strategy(problem, tuning_) != Strategy::Tiled) return 0;
    problem.fits_capacity = growth_.has_capacity_for(items.count);
    if (select_update_strategy(problem, tuning_) != Strategy::Tiled) return 0;
    bool const fences_anyway = !problem.fits_capacity || state_.table.scheme != Scheme::Compact;
    if (fences_anyway && !tuning_.overrides.forced.contains(Strategy::Tiled) &&
        tiles.template has_locality<Memory>(
            state_.workspace.sketch.template reuse<SkippedExtent>(exec_, state_.label, 1)))
      return 0;
    Byte* const bins = try_reserve(state_.workspace.bins, problem.tiled_workspace_bytes);
    if (bins == nullptr) return 0;

    auto const run_tiles = [&] {
      // Refs had overfilled the table, and it has grown since the plan.
      if (state_.table.capacity != problem.table.capacity) return Skipped{};
      this->record_strategy(Strategy::Tiled);
      return tiles.run(bins, state_.size_upper_bound == 0, problem.fits_capacity);
    };
    if constexpr (supports_team_aggregation<Value, UpdateOp>) {
      run_team_aggregation(update, chunk, run_tiles);
    } else {
      using Update = SkippedTilesUpdate<Key, Value, Hasher, ValueUpdate<Values, UpdateOp>>;
      using Kernel = SkippedTilesKernel<UpdateKernel<Key, Value, Hasher, Keys, Update>>;
      Skipped skipped;
      this->run_with_growth({share_out(exec_, chunk.count, 1, max_gpu_worker_count),
                             AccessMode::Concurrent,
                             {nullptr, chunk.first}},
                            [&](UpdateSchedule const& schedule) {
                              if (!schedule.resume) skipped = run_tiles();
                              launch(exec_, schedule.workers.count,
                                     Kernel{skipped.skipped_extent,
                                            {state_.table, schedule, keys_, {update, skipped}}});
                            });
    }
    return chunk.count;
  }

  template <class Values, class UpdateOp>
  void run_sorted(ValueUpdate<Values, UpdateOp> const& update, IndexRange items) {
    U64 chunk_size = min(items.count, U64{SortKey::max_item_count});
    if (try_reserve(state_.workspace.lists, WordSort<Exec>::bytes(exec_, chunk_size)) == nullptr)
      chunk_size = ceil_div(chunk_size, tuning_.sort_chunk_divisor);
    WordSort<Exec> sort(exec_, state_.label, state_.workspace.lists, chunk_size);
    for (U64 offset = 0; offset < items.count; offset += chunk_size)
      sort_and_reduce(sort, update, {items.first + offset, min(items.count - offset, chunk_size)});
  }

  template <class Values, class UpdateOp>
  void sort_and_reduce(WordSort<Exec>& sort, ValueUpdate<Values, UpdateOp> const& update,
                       IndexRange items) {
    using KeyKernel = SortKeyKernel<Key, Value, Hasher, Keys>;
    using Phase = typename KeyKernel::Phase;
    auto const get_sort_keys = [&] { return reinterpret_cast<SortKey*>(sort.words()); };
    auto const compute_sort_keys = [&](Phase phase) {
      launch(exec_, items.count,
             KeyKernel{state_.table, keys_, items.first, get_sort_keys(), phase});
    };
    bool const are_all_new = state_.table.scheme == Scheme::Compact &&
                             state_.size_upper_bound == 0 &&
                             !state_.has_mutable_ref.load(std::memory_order_relaxed);
    U64 const capacity = state_.table.capacity;
    if (!are_all_new) compute_sort_keys(Phase::BeforeInserts);
    // A new key gets the value of any of its items, which the reduction then replaces.
    growth_.ignore_invalid_updates([&] {
      run_per_key(Strategy::Concurrent, ValueUpdate<Values, InsertIfAbsent>{update.values, {}},
                  items);
    });
    compute_sort_keys(are_all_new                         ? Phase::AllNew
                      : state_.table.capacity == capacity ? Phase::AfterInserts
                                                          : Phase::AfterGrowth);
    for (U32 digit = 0; digit < count_digits(state_.table.slots); ++digit)
      sort.sort_by_digit(items.count, SortKey::slot_shift + 8 * digit);

    using Reduction = SegmentedReduceKernel<Key, Value, Hasher, Values, UpdateOp>;
    Reduction const reduction{state_.table, get_sort_keys(), static_cast<U32>(items.count),
                              items.first,  update.values,   update.update_op};
    if (can_launch<Reduction>(limits_))
      launch_teams(exec_, reduction.get_team_count(), reduction);
    else
      launch(exec_, items.count, SerialSegmentKernel<Reduction>{reduction});
    growth_.finish_pass();
  }

  DeviceLimits limits_ = get_device_limits(exec_);
};

}  // namespace Kohash::Impl

#endif
