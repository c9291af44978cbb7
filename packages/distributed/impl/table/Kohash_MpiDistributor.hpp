// The protocol of a collective call: sends keys to their owner ranks, in rounds.
#ifndef KOHASH_MPIDISTRIBUTOR_HPP
#define KOHASH_MPIDISTRIBUTOR_HPP

#include <atomic>

#include "../../Kohash_DistributedOptions.hpp"
#include "../../Kohash_ExchangePlan.hpp"
#include "../mpi/Kohash_MpiCollectiveGuard.hpp"
#include "../mpi/Kohash_MpiExchangeBuffers.hpp"
#include "../plan/Kohash_MpiSendPlanBuilder.hpp"

namespace Kohash::Impl::Distributed {

/// The parameters of an exchange that must be equal on all ranks.
struct CollectiveSignature {
  CollectiveOp op;
  std::size_t value_bytes = 0;  ///< of the value or the reply for one key
  bool is_in_order = false;
  int reduction_code = 0;
};

/// The maximum serial number of the plans that this process has taken part in.
inline std::atomic<std::uint64_t> max_plan_serial_number{0};

template <class Key, class Memory, class Hasher>
class Distributor {
 public:
  using Plan = ExchangePlan<Key, Memory>;

  Distributor(MPI_Comm parent, std::string const& label, Transport transport, RoundBytes round)
      : comm_(std::make_shared<Communicator const>(parent, label)),
        round_bytes_(static_cast<std::int64_t>(round.bytes)),
        is_staged_(transport == Transport::Staged) {}

  Communicator const& get_communicator() const { return *comm_; }
  ExchangeBuffers<Memory> const& get_value_buffers() const { return values_; }

  /// Calls pack_values(send_plan), which may throw. In each round it then calls
  /// process_received(guard, round, keys) with the keys that this rank has received; that function
  /// transfers the values or the replies.
  template <class Exec, class Keys, class Pack, class Process>
  SendPlan<Memory> const& run_exchange(Exec const& exec, CollectiveSignature const& signature,
                                       Keys const& keys, Pack const& pack_values,
                                       Process const& process_received) {
    exchange_keys(exec, signature, keys, send_plan_, pack_values, process_received);
    return send_plan_;
  }

  template <class Exec, class Pack, class Process>
  SendPlan<Memory> const& run_exchange(Exec const& exec, CollectiveSignature const& signature,
                                       Plan const& plan, Pack const& pack_values,
                                       Process const& process_received) {
    auto* const state = plan.state_.get();
    bool const is_valid = state != nullptr && state->comm->has_same_ranks(*comm_);
    SendPlan<Memory>& send_plan = !is_valid               ? send_plan_
                                  : signature.is_in_order ? state->ordered
                                                          : state->combined;
    auto const prepare_keys = [&] {
      if (!is_valid)
        throw std::runtime_error(
            get_name(signature.op) +
            ": the plan is empty or was built on other ranks; build one with plan()");
      keys_.reserve_batch(exec, signature.is_in_order ? sizeof(Key) : 0, 0);
    };
    auto const receive_keys = [&](Round const& round) {
      if (!signature.is_in_order)
        return state->received_keys.data() + (round.receive_count != 0 ? round.stream_offset : 0);
      decode_keys(exec, state->received_keys.data(), state->run_ends.data(),
                  state->combined.schedule->get_stream_length(), round,
                  keys_.template get_window<Key>());
      return keys_.template get_window<Key>();
    };
    run_rounds(exec, signature, is_valid ? state->serial_number : 0, send_plan, prepare_keys,
               receive_keys, pack_values, process_received);
    return send_plan;
  }

  template <class Exec, class Keys>
  Plan build_plan(Exec const& exec, Keys const& keys) {
    Plan plan;
    auto& state = *(plan.state_ = std::make_shared<PersistentPlan<Key, Memory>>());
    state.comm = comm_;
    state.serial_number =
        CollectiveGuard(*comm_, CollectiveOp::Plan).check_all_ranks(++max_plan_serial_number).max;
    max_plan_serial_number = std::max(max_plan_serial_number.load(), state.serial_number);
    exchange_keys(
        exec, {CollectiveOp::Plan}, keys, state.combined,
        [](SendPlan<Memory> const& /*send_plan*/) {},
        [&](CollectiveGuard& guard, Round const& round, Key const* received) {
          store_window(exec, guard, round, received, state.combined, state.received_keys);
        });
    if (!state.combined.is_combined()) state.combined.send_item_of_item = {};
    return plan;
  }

  /// Extends a plan for InOrder, on first use. run_exchange reports an empty plan.
  template <class Exec>
  void prepare_in_order(Exec const& exec, Plan const& plan) {
    if (!plan.is_allocated() || plan.state_->has_ordered_plan) return;
    auto& state = *plan.state_;
    run_exchange(
        exec, {CollectiveOp::OrderPlan, sizeof(int)}, plan,
        [&](SendPlan<Memory> const& combined) {
          state.ordered = make_ordered_plan(exec, combined, values_.template get_batch<int>());
        },
        [&](CollectiveGuard& guard, Round const& round, Key const* /*keys*/) {
          values_.send_to_owners(exec, *comm_, round);
          store_window(exec, guard, round, values_.template get_window<int>(), state.combined,
                       state.run_ends);
        });
    scan_inclusive(exec, state.run_ends.data(), state.combined.schedule->get_stream_length());
    state.has_ordered_plan = true;
  }

  std::size_t bytes() const {
    return builder_.bytes() + send_plan_.bytes() + keys_.bytes() + values_.bytes();
  }

  void release_workspace() {
    builder_ = {};
    send_plan_ = {};
    keys_ = values_ = ExchangeBuffers<Memory>(is_staged_);
  }

 private:
  /// Builds send_plan from `keys`, and sends the keys in each round.
  template <class Exec, class Keys, class Pack, class Process>
  void exchange_keys(Exec const& exec, CollectiveSignature const& signature, Keys const& keys,
                     SendPlan<Memory>& send_plan, Pack const& pack_values,
                     Process const& process_received) {
    auto const prepare_keys = [&] {
      if (keys.extent(0) > INT_MAX)
        throw std::runtime_error(get_name(signature.op) + ": keys.extent(0) is " +
                                 std::to_string(keys.extent(0)) +
                                 ", expected less than 2^31; split the batch");
      builder_.select_send_items(exec, keys, !signature.is_in_order, send_plan);
      keys_.reserve_batch(exec, sizeof(Key), send_plan.send_count);
      builder_.pack_keys(exec, keys, comm_->size(), send_plan, keys_.template get_batch<Key>());
    };
    auto const receive_keys = [&](Round const& round) {
      keys_.send_to_owners(exec, *comm_, round);
      return keys_.template get_window<Key>();
    };
    run_rounds(exec, signature, 0, send_plan, prepare_keys, receive_keys, pack_values,
               process_received);
  }

  template <class Exec, class Prepare, class Receive, class Pack, class Process>
  void run_rounds(Exec const& exec, CollectiveSignature const& signature,
                  std::uint64_t plan_serial_number, SendPlan<Memory>& send_plan,
                  Prepare const& prepare_keys, Receive const& receive_keys, Pack const& pack_values,
                  Process const& process_received) {
    CollectiveOp const op = signature.op;
    CollectiveGuard guard(*comm_, op, signature.value_bytes, signature.is_in_order,
                          signature.reduction_code, plan_serial_number);
    std::int64_t window_size = 0;
    auto const reserve_windows = [&](Schedule const& schedule) {
      window_size = schedule.compute_window_size(sizeof(Key) + signature.value_bytes, round_bytes_);
      keys_.reserve_window(exec, std::min(window_size, schedule.get_stream_length()));
      values_.reserve_window(exec, std::min(window_size, schedule.get_stream_length()));
    };
    guard.try_local([&] {
      prepare_keys();
      values_.reserve_batch(exec, signature.value_bytes, send_plan.send_count);
      pack_values(send_plan);
      if (send_plan.schedule) reserve_windows(*send_plan.schedule);
    });
    wait_for(exec);
    std::int64_t const global_count = guard.check_all_ranks(send_plan.send_count).sum;
    if (!send_plan.schedule) {
      auto schedule = std::make_shared<Schedule>(*comm_, send_plan.send_offsets, global_count);
      guard.try_local([&] { reserve_windows(*schedule); });
      schedule->set_max_stream_length(guard.check_all_ranks(schedule->get_stream_length()).max);
      send_plan.schedule = schedule;
    }
    send_plan.schedule->for_each_round(*comm_, window_size, [&](Round const& round) {
      process_received(guard, round, receive_keys(round));
    });
    wait_for(exec);
    // These three cannot fail on an owner rank: they allocate nothing, and accept any key.
    if (op != CollectiveOp::Find && op != CollectiveOp::Contains && op != CollectiveOp::Erase)
      guard.check_all_ranks();
  }

  /// Copies a window to its offset in `stream`.
  template <class Exec, class From, class T>
  static void store_window(Exec const& exec, CollectiveGuard& guard, Round const& round,
                           From const* window, SendPlan<Memory> const& send_plan,
                           TypedBuffer<T, Memory>& stream) {
    guard.try_local([&] {
      T* const data = stream.reserve(exec, send_plan.schedule->get_stream_length());
      if (round.receive_count != 0)
        copy_items(exec, data + round.stream_offset, window, round.receive_count);
    });
  }

  std::shared_ptr<Communicator const> comm_;
  std::int64_t round_bytes_;
  bool is_staged_;
  SendPlanBuilder<Key, Memory, Hasher> builder_;
  SendPlan<Memory> send_plan_;
  ExchangeBuffers<Memory> keys_{is_staged_};
  ExchangeBuffers<Memory> values_{is_staged_};
};

}  // namespace Kohash::Impl::Distributed

#endif
