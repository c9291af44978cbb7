// One rank's part of a distributed table, and its side of each collective call.
#ifndef KOHASH_MPISHARD_HPP
#define KOHASH_MPISHARD_HPP

#include <Kohash_Map.hpp>
#include <Kohash_VectorMap.hpp>
#include <cmath>
#include <string_view>
#include <tuple>

#include "Kohash_MpiDistributor.hpp"

namespace Kohash::Impl::Distributed {

template <class Key, class T, class Memory, class Hasher, class Width>
class Shard {
  static constexpr bool has_rows = std::is_same_v<Width, DynamicWidth>;
  template <class K, class H>
  using CoreTable = std::conditional_t<has_rows, VectorMap<K, T, Memory, H>, Map<K, T, Memory, H>>;

 public:
  using Local = CoreTable<Key, Hasher>;

  Local local;
  Distributor<Key, Memory, Hasher> distributor;

  template <class Exec, class... Options>
  Shard(Exec const& exec, MPI_Comm parent, std::string const& label, std::size_t capacity,
        Width width, Transport transport, RoundBytes round, std::tuple<Options...> const& options)
      : distributor(parent, label, transport, round), width_(width) {
    CollectiveGuard guard(distributor.get_communicator(), CollectiveOp::Construct, sizeof(Key),
                          sizeof(T), width.value, round.bytes);
    guard.run_checked([&] {
      if (round.bytes == 0 || round.bytes > INT_MAX)
        throw Error(label,
                    "RoundBytes is " + std::to_string(round.bytes) + ", expected 1 to 2^31 - 1");
      if (auto const row_width = static_cast<std::size_t>(width.value);
          row_width > INT_MAX / sizeof(T))
        throw Error(label, "width is " + std::to_string(row_width) + ", expected at most " +
                               std::to_string(INT_MAX / sizeof(T)) +
                               " so that a row has less than 2^31 bytes");
      // Four standard deviations of a rank's key count, so that random imbalance causes no growth.
      auto const margin = static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(capacity)));
      local = make_table<Local>(exec, label, std::max(capacity, capacity + margin),
                                std::get<Options>(options)...);
    });
    wait_for(exec);
  }

  /// update_local(keys, values) updates the core table. `op`, if any, combines duplicate keys.
  template <class Exec, class Batch, class Values, class UpdateLocal, class... Op>
  void update(Exec const& exec, CollectiveSignature signature, Batch const& batch,
              Values const& values, UpdateLocal const& update_local, Op const&... op) {
    signature.value_bytes = width_.value * sizeof(T);
    auto const& buffers = distributor.get_value_buffers();
    distributor.run_exchange(
        exec, signature, batch,
        [&](SendPlan<Memory> const& plan) {
          check_extents(signature.op, "values", values, plan.item_count, width_.value);
          if constexpr (sizeof...(Op) != 0)
            if (plan.is_combined()) return reduce_and_pack(exec, plan, values, op...);
          pack_representatives(exec, plan.get_send_items(), make_strided_rows(values),
                               buffers.template get_batch<T>(), width_);
        },
        [&](CollectiveGuard& guard, Round const& round, Key* keys) {
          buffers.send_to_owners(exec, distributor.get_communicator(), round);
          guard.try_local([&] {
            update_local(make_unmanaged_view<Memory>(keys, round.receive_count),
                         make_unmanaged_view<Memory>(buffers.template get_window<T>(),
                                                     round.receive_count, width_));
          });
        });
  }

  /// An owner rank replies to an absent key with its own `missing`. If that differs between ranks,
  /// a `contains` identifies the absent keys first.
  template <class Exec, class Batch, class Out>
  void find(Exec const& exec, Batch const& batch, Out const& out, T const& missing) {
    std::string_view const missing_bytes(reinterpret_cast<char const*>(&missing), sizeof(T));
    CollectiveGuard guard(distributor.get_communicator(), CollectiveOp::Find);
    CollectiveStatus const status =
        guard.check_all_ranks(std::hash<std::string_view>{}(missing_bytes));
    TypedBuffer<bool, Memory> found;
    if (status.min != status.max) {
      guard.run_checked([&] { found.reserve(exec, out.extent(0)); });
      contains(exec, batch, make_unmanaged_view<Memory>(found.data(), out.extent(0)),
               CollectiveOp::Find);
    }
    run_lookup<T>(
        exec, CollectiveOp::Find, batch, out, width_,
        [&](auto const& keys, auto const& rows) { local.find(exec, keys, rows, missing); });
    if (found.bytes() != 0)
      fill_missing(exec, found.data(), out.extent(0), missing, make_strided_rows(out), width_);
    wait_for(exec);
  }

  /// `op` is the user's call, which errors name.
  template <class Exec, class Batch, class Flags>
  void contains(Exec const& exec, Batch const& batch, Flags const& found,
                CollectiveOp op = CollectiveOp::Contains) {
    run_lookup<bool>(
        exec, op, batch, found, StaticWidth{},
        [&](auto const& keys, auto const& flags) { local.contains(exec, keys, flags); });
    wait_for(exec);
  }

  std::size_t bytes() const { return local.bytes() + reductions_.bytes() + distributor.bytes(); }

  template <class Exec>
  void release_workspace(Exec const& exec) {
    local.release_workspace(exec);
    reductions_ = {};
    distributor.release_workspace();
  }

 private:
  /// look_up_local(keys, replies) queries the core table.
  template <class Reply, class Exec, class Batch, class Out, class ReplyWidth, class LookUpLocal>
  void run_lookup(Exec const& exec, CollectiveOp op, Batch const& batch, Out const& out,
                  ReplyWidth width, LookUpLocal const& look_up_local) {
    auto const& buffers = distributor.get_value_buffers();
    auto const& send_plan = distributor.run_exchange(
        exec, {op, width.value * sizeof(Reply)}, batch,
        [&](SendPlan<Memory> const& plan) {
          check_extents(op, op == CollectiveOp::Find ? "out" : "flags", out, plan.item_count,
                        width.value);
        },
        [&](CollectiveGuard& /*guard*/, Round const& round, Key* keys) {
          look_up_local(make_unmanaged_view<Memory>(keys, round.receive_count),
                        make_unmanaged_view<Memory>(buffers.template get_window<Reply>(),
                                                    round.receive_count, width));
          buffers.send_replies(exec, distributor.get_communicator(), round);
        });
    unpack_replies(exec, send_plan.get_send_items(), buffers.template get_batch<Reply>(),
                   make_strided_rows(out), width);
  }

  template <class Table, class Exec, class... Options>
  Table make_table(Exec const& exec, std::string const& label, std::size_t capacity,
                   Options const&... options) const {
    if constexpr (has_rows)
      return Table(exec, label, capacity, width_.value, options...);
    else
      return Table(exec, label, capacity, options...);
  }

  template <class View>
  static void check_extents(CollectiveOp op, char const* parameter, View const& view,
                            std::size_t key_count, std::size_t width) {
    auto const check_extent = [&](int dimension, char const* description, std::size_t expected) {
      if (view.extent(dimension) == expected) return;
      throw std::runtime_error(get_name(op) + ": " + parameter + ".extent(" +
                               std::to_string(dimension) + ") is " +
                               std::to_string(view.extent(dimension)) + ", expected " +
                               description + std::to_string(expected));
    };
    check_extent(0, "the key count ", key_count);
    if (key_count != 0) check_extent(1, "the table's width ", width);
  }

  /// Reduces the items of each send item in a perfect table that is keyed by send item.
  template <class Exec, class Values, class Op>
  void reduce_and_pack(Exec const& exec, SendPlan<Memory> const& plan, Values const& values,
                       Op const& op) {
    std::size_t const count = plan.send_count;
    if (reductions_.is_allocated() && count <= reduction_key_count_ &&
        reduction_key_count_ <= 16 * count) {
      reductions_.clear(exec);
    } else {
      reductions_ = {};
      reductions_ = make_table<decltype(reductions_)>(exec, "distributed::reductions", count,
                                                      Perfect{}, KeyRange{0, count - 1});
      reduction_key_count_ = count;
    }
    reductions_.accumulate(
        exec, make_unmanaged_view<Memory>(plan.send_item_of_item.data(), plan.item_count), values,
        op);
    pack_reductions(exec, plan.get_send_items(), reductions_.const_ref(),
                    distributor.get_value_buffers().template get_batch<T>(), width_);
  }

  Width width_;
  CoreTable<int, Hash<int>> reductions_;
  std::size_t reduction_key_count_ = 0;  ///< the size of the KeyRange of reductions_
};

}  // namespace Kohash::Impl::Distributed

#endif
