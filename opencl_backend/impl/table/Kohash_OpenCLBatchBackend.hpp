// The core's BatchBackend on OpenCL: the launches of bulk calls.
#ifndef KOHASH_OPENCLBATCHBACKEND_HPP
#define KOHASH_OPENCLBATCHBACKEND_HPP

#include "Kohash_OpenCLTableBackend.hpp"

namespace Kohash::Impl {

/// Schedules the workers of one bulk update. The core's Growth resumes it after each rehash.
template <class Key, class Value, class Hasher>
class OpenCLUpdate {
 public:
  using State = TableState<Key, Value, Hasher, OpenCLSpace>;

  OpenCLUpdate(OpenCL const& exec, State& state, DeviceUpdateOp update_op, DeviceKeys const& keys,
               DeviceColumn values, U64 n)
      : exec_(exec),
        state_(state),
        update_op_(update_op),
        keys_(keys),
        values_(std::move(values)),
        workers_(share_out(exec, n, get_update_grain(state.table))),
        growth_(state, exec, keys, n) {}

  bool has_one_worker() const { return workers_.count <= 1; }

  void run_unordered() {
    // Only these updates access a value that another work item may be inserting.
    bool const needs_order =
        update_op_ == DeviceUpdateOp::Accumulate ||
        (update_op_ == DeviceUpdateOp::InsertOrAssign && needs_value_lock<Value>);
    run({workers_, has_one_worker() ? AccessMode::Exclusive
                   : needs_order    ? AccessMode::Concurrent
                                    : AccessMode::SharedKeys});
  }

  /// Applies the updates of each key in the order of the batch, and from one work item.
  void run_in_order() {
    U64 const n = workers_.items;
    bool const in_runs = exec_.mapping() == OpenCLMapping::Runs;
    U64 const partition_count = in_runs ? workers_.count : min(1 + n / 16, U64{1} << 18);
    if (partition_count <= 1) return run({{n, 1}, AccessMode::Exclusive});
    U64 const chunk = in_runs ? partition_count << 16 : U64{1} << 22;
    auto& workspace = state_.workspace;
    for (U64 first = 0; first < n; first += chunk)
      run(partition_by_key(table(), keys_.column, first, min(chunk, n - first), partition_count,
                           workspace.counts, workspace.lists, workspace.thread_caches,
                           workspace.bins));
  }

  void throw_if_invalid() const { growth_.throw_if_invalid(); }

 private:
  DeviceTable table() const {
    return State::Backend::get_device_table(exec_, state_, *keys_.definitions);
  }

  void run(DeviceSchedule schedule) {
    growth_.run(
        schedule.workers, max_gpu_worker_count,
        [&](Lanes workers, auto const& resume_indices, U64 remaining_capacity, bool resume) {
          schedule.workers = workers;
          schedule.resume_indices = resume_indices;
          schedule.remaining_capacity = remaining_capacity;
          schedule.resume = resume;
          launch_update(table(), update_op_, schedule, keys_.column, values_);
        });
  }

  OpenCL const& exec_;
  State& state_;
  DeviceUpdateOp update_op_;
  DeviceKeys keys_;
  DeviceColumn values_;
  Lanes workers_;
  Growth<Key, Value, Hasher, OpenCLSpace, OpenCL, DeviceKeys> growth_;
};

template <class Key, class Value, class Hasher>
struct BatchBackend<Key, Value, Hasher, OpenCLSpace> {
  using State = TableState<Key, Value, Hasher, OpenCLSpace>;
  using T = Element<Value>;
  template <class Argument>
  using TypeIn = typename Argument::non_const_value_type;

  template <class Exec, class Argument, unsigned rank>
  static constexpr void check_argument() {
    check_opencl_argument<Argument, rank>();
  }

  template <class Keys, class Out>
  static void find(OpenCL const& exec, State const& state, Keys const& keys, Out const& out,
                   T const& missing) {
    check_value_conversion<T, TypeIn<Out>>();
    look_up<ArgumentAccess::WriteDiscard, TypeIn<Out>>(exec, state, DeviceLookupOp::Find, keys, out,
                                                       &missing);
  }

  template <class Keys, class Out>
  static void find_stored(OpenCL const& exec, State const& state, Keys const& keys,
                          Out const& out) {
    check_value_conversion<T, TypeIn<Out>>();
    look_up<ArgumentAccess::WritePartial, TypeIn<Out>>(exec, state, DeviceLookupOp::FindIfPresent,
                                                       keys, out);
  }

  template <class Keys, class Flags>
  static void contains(OpenCL const& exec, State const& state, Keys const& keys,
                       Flags const& found) {
    check_opencl_argument<Flags>();
    look_up<ArgumentAccess::WriteDiscard, T, TypeIn<Flags>>(exec, state, DeviceLookupOp::Contains,
                                                            keys, found);
  }

  template <class Keys>
  static void erase(OpenCL const& exec, State const& state, Keys const& keys) {
    look_up<ArgumentAccess::Read, T>(exec, state, DeviceLookupOp::Erase, keys, OpenCLBuffer<Byte>(),
                                     nullptr, get_update_grain(state.table));
  }

  /// A set's `values` are NoValues.
  template <bool in_order, class Keys, class Values, class UpdateOp>
  static void update(OpenCL const& exec, State& state, Keys const& keys, Values const& values,
                     UpdateOp const& update_op) {
    Staging staging(exec, state.label, keys, values, ArgumentAccess::Read);
    std::string const types = make_update_definitions<TypeIn<Keys>>(values, update_op);
    DeviceKeys const device_keys{staging.stage_keys<Key>(keys), &types};
    DeviceColumn device_values;
    if constexpr (!std::is_same_v<Values, NoValues>) {
      check_value_conversion<TypeIn<Values>, T>();
      device_values = staging.stage_column<ArgumentAccess::Read>(values);
    }
    DeviceUpdateOp const device_op =
        std::is_same_v<UpdateOp, InsertIfAbsent>   ? DeviceUpdateOp::InsertIfAbsent
        : std::is_same_v<UpdateOp, InsertOrAssign> ? DeviceUpdateOp::InsertOrAssign
                                                   : DeviceUpdateOp::Accumulate;
    U64 const n = keys.extent(0);
    OpenCLUpdate<Key, Value, Hasher> batch(exec, state, device_op, device_keys, device_values, n);
    if (in_order || batch.has_one_worker() || !should_share_keys<UpdateOp>(exec, state.table))
      batch.run_in_order();
    else
      batch.run_unordered();
    staging.finish();
    batch.throw_if_invalid();
  }

 private:
  template <ArgumentAccess access, class... BatchElement, class Keys, class Out>
  static void look_up(OpenCL const& exec, State const& state, DeviceLookupOp lookup_op,
                      Keys const& keys, Out const& out, T const* missing = nullptr,
                      U64 grain = 4096) {
    BytesOf<T> const unused{};
    Staging staging(exec, state.label, keys, out, access);
    DeviceColumn const device_keys = staging.stage_keys<Key>(keys);
    launch_look_up(
        State::Backend::get_device_table(
            exec, state, get_definitions<Key, Value, Hasher, TypeIn<Keys>, BatchElement...>()),
        lookup_op, share_out(exec, keys.extent(0), grain), device_keys,
        staging.stage_column<access>(out),
        missing != nullptr ? static_cast<void const*>(missing) : &unused, sizeof(T));
    staging.finish();
  }

  template <class BatchKey, class Values, class UpdateOp>
  static std::string make_update_definitions(Values const& /*values*/,
                                             [[maybe_unused]] UpdateOp const& update_op) {
    if constexpr (std::is_same_v<Values, NoValues>) {
      return get_definitions<Key, Value, Hasher, BatchKey>();
    } else if constexpr (is_reduction<UpdateOp>) {
      check_operation<T, UpdateOp>();
      return get_table_definitions<Key, Value, Hasher>() +
             get_argument_definitions<Key, Value, BatchKey, TypeIn<Values>>() +
             make_operation_definitions<T>(update_op);
    } else {
      return get_definitions<Key, Value, Hasher, BatchKey, TypeIn<Values>>();
    }
  }

  /// Whether work items may update the same key. If each update would need the slot's lock, it is
  /// faster to partition the batch by key.
  template <class UpdateOp>
  static bool should_share_keys([[maybe_unused]] OpenCL const& exec,
                                [[maybe_unused]] Storage<Value> const& table) {
    if constexpr (is_reduction<UpdateOp>) {
      return !needs_value_lock<Value> || (fits_word<UnitOf<T, UpdateOp>> && !table.has_empty_value);
    } else {
      // An assignment never waits for the lock. On a GPU, that beats serializing a frequent key.
      return std::is_same_v<UpdateOp, InsertIfAbsent> || !needs_value_lock<Value> ||
             exec.mapping() == OpenCLMapping::ItemPerKey;
    }
  }
};

}  // namespace Kohash::Impl

#endif
