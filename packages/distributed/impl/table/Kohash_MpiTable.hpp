// The calls that DistributedMap and DistributedVectorMap share.
#ifndef KOHASH_MPITABLE_HPP
#define KOHASH_MPITABLE_HPP

#include "Kohash_MpiOptions.hpp"
#include "Kohash_MpiShard.hpp"

namespace Kohash::Impl::Distributed {

/// Identifies a built-in operation, so that ranks can compare theirs. 0 for any other.
template <class Op>
inline constexpr int reduction_code = std::is_same_v<Op, Sum>     ? 1
                                      : std::is_same_v<Op, Min>   ? 2
                                      : std::is_same_v<Op, Max>   ? 3
                                      : std::is_same_v<Op, BitOr> ? 4
                                                                  : 0;

/// A `batch` is a View of keys, or a plan. Calls that take `exec` are collective, and fence it.
template <class Key, class T, class Memory, class Hasher, class Width>
class Table {
  using State = Shard<Key, T, Memory, Hasher, Width>;

 public:
  using key_type = Key;
  using size_type = std::size_t;
  using memory_space = Memory;
  using local_type = typename State::Local;
  using plan_type = ExchangePlan<Key, Memory>;

  bool is_allocated() const { return shard_ != nullptr; }
  std::string label() const { return is_allocated() ? local().label() : std::string(); }
  /// The memory that the table holds on this rank.
  size_type bytes() const { return is_allocated() ? shard_->bytes() : 0; }
  /// The core table with the keys that this rank owns.
  local_type const& local() const { return get_shard().local; }
  /// The owner rank of a key.
  int home_of(Key const& key) const { return compute_owner_rank(key, get_communicator().size()); }

  /// An existing key keeps its value. Every update takes InOrder{} as a last argument.
  template <class Exec, class Batch, class Values, class... Order>
  void insert(Exec const& exec, Batch const& batch, Values const& values, Order... order) const {
    Support::ProfilingRegion const region("Kohash::distributed::insert");
    update<Order...>(
        exec, CollectiveOp::Insert, batch, values,
        [&](auto const& keys, auto const& rows) { local().insert(exec, keys, rows, order...); });
  }

  template <class Exec, class Batch, class Values, class... Order>
  void insert_or_assign(Exec const& exec, Batch const& batch, Values const& values,
                        Order... order) const {
    Support::ProfilingRegion const region("Kohash::distributed::insert_or_assign");
    update<Order...>(exec, CollectiveOp::InsertOrAssign, batch, values,
                     [&](auto const& keys, auto const& rows) {
                       local().insert_or_assign(exec, keys, rows, order...);
                     });
  }

  /// Combines each value into its key's, with `op`. An absent key takes the value.
  template <class Exec, class Batch, class Values, class Op = Sum, class... Order>
  void accumulate(Exec const& exec, Batch const& batch, Values const& values, Op const& op = {},
                  Order... order) const {
    if constexpr (std::is_same_v<Op, InOrder>) {
      accumulate(exec, batch, values, Sum{}, op, order...);
    } else {
      Support::ProfilingRegion const region("Kohash::distributed::accumulate");
      auto const update_local = [&](auto const& keys, auto const& rows) {
        local().accumulate(exec, keys, rows, op, order...);
      };
      update<Order...>(exec, CollectiveOp::Accumulate, batch, values, update_local, op);
    }
  }

  /// Sets item i of `out` to the value of key i, or to `missing`.
  template <class Exec, class Batch, class Out>
  void find(Exec const& exec, Batch const& batch, Out const& out, T const& missing) const {
    Support::ProfilingRegion const region("Kohash::distributed::find");
    auto const look_up_local = [&](auto const& keys, auto const& rows) {
      local().find(exec, keys, rows, missing);
    };
    if (!run_if_single_rank(exec, look_up_local, batch, out))
      get_shard().find(exec, batch, out, missing);
  }

  template <class Exec, class Batch, class Flags>
  void contains(Exec const& exec, Batch const& batch, Flags const& found) const {
    Support::ProfilingRegion const region("Kohash::distributed::contains");
    auto const look_up_local = [&](auto const& keys, auto const& flags) {
      local().contains(exec, keys, flags);
    };
    if (!run_if_single_rank(exec, look_up_local, batch, found))
      get_shard().contains(exec, batch, found);
  }

  template <class Exec, class Batch>
  void erase(Exec const& exec, Batch const& batch) const {
    Support::ProfilingRegion const region("Kohash::distributed::erase");
    auto const erase_local = [&](auto const& keys) { local().erase(exec, keys); };
    if (run_if_single_rank(exec, erase_local, batch)) return;
    get_shard().distributor.run_exchange(
        exec, {CollectiveOp::Erase}, batch, [](SendPlan<Memory> const& /*plan*/) {},
        [&](CollectiveGuard& /*guard*/, Round const& round, Key* keys) {
          erase_local(make_unmanaged_view<Memory>(keys, round.receive_count));
        });
  }

  /// Sends the keys to their owner ranks once, for any number of later calls.
  template <class Exec, class Keys>
  plan_type plan(Exec const& exec, Keys const& keys) const {
    Support::ProfilingRegion const region("Kohash::distributed::plan");
    return get_shard().distributor.build_plan(exec, keys);
  }

  /// The number of keys on all ranks together.
  template <class Exec>
  size_type size(Exec const& exec) const {
    Support::ProfilingRegion const region("Kohash::distributed::size");
    return is_allocated() ? make_guard(CollectiveOp::Size).check_all_ranks(local().size(exec)).sum
                          : 0;
  }

  /// Reserves capacity for key_count keys on this rank.
  template <class Exec>
  void reserve(Exec const& exec, size_type key_count) const {
    Support::ProfilingRegion const region("Kohash::distributed::reserve");
    make_guard(CollectiveOp::Reserve).run_checked([&] { local().reserve(exec, key_count); });
    wait_for(exec);
  }

  template <class Exec>
  void clear(Exec const& exec) const {
    Support::ProfilingRegion const region("Kohash::distributed::clear");
    make_guard(CollectiveOp::Clear).check_all_ranks();
    local().clear(exec);
    wait_for(exec);
  }

  /// Frees the temporary memory that this rank keeps for the next call. Not collective.
  template <class Exec>
  void release_workspace(Exec const& exec) const {
    get_shard().release_workspace(exec);
  }

 protected:
  Table() = default;

  template <class Exec, class... Options>
  Table(Exec const& exec, MPI_Comm parent, std::string const& table_label, size_type capacity,
        Width width, Options const&... options) {
    constexpr bool is_host = std::is_same_v<Memory, Kokkos::HostSpace>;
    shard_ = std::make_shared<State>(
        exec, parent, table_label, capacity, width,
        get_option_or(is_host ? Transport::Direct : Transport::Staged, options...),
        get_option_or(RoundBytes{}, options...), std::tuple_cat(select_core_option(options)...));
  }

  Communicator const& get_communicator() const {
    return get_shard().distributor.get_communicator();
  }
  CollectiveGuard make_guard(CollectiveOp collective_op) const {
    return {get_communicator(), collective_op};
  }

 private:
  State& get_shard() const {
    if (!is_allocated())
      throw Error("", "the table is default-constructed; assign a constructed table to it first");
    return *shard_;
  }

  /// With one rank and no plan, passes the Views to the core table and returns true. Instantiating
  /// that call also checks the Views' types for every other case.
  template <class Exec, class Work, class Batch, class... Views>
  bool run_if_single_rank(Exec const& exec, Work const& work, [[maybe_unused]] Batch const& batch,
                          Views const&... views) const {
    if constexpr (std::is_same_v<Batch, plan_type>) {
      // NOLINTNEXTLINE(readability-simplify-boolean-expr): the call is only to be instantiated
      if (false) work(make_unmanaged_view<Memory, Key>(nullptr, 0), views...);
      return false;
    } else {
      if (get_communicator().size() != 1) return false;
      work(batch, views...);
      wait_for(exec);
      return true;
    }
  }

  template <class... Order, class Exec, class Batch, class Values, class UpdateLocal, class... Op>
  void update(Exec const& exec, CollectiveOp collective_op, Batch const& batch,
              Values const& values, UpdateLocal const& update_local,
              [[maybe_unused]] Op const&... op) const {
    if (run_if_single_rank(exec, update_local, batch, values)) return;
    constexpr bool is_in_order = sizeof...(Order) != 0;
    CollectiveSignature const signature{collective_op, 0, is_in_order,
                                        (0 + ... + reduction_code<Op>)};
    if constexpr (is_in_order && std::is_same_v<Batch, plan_type>)
      get_shard().distributor.prepare_in_order(exec, batch);
    if constexpr (is_in_order)
      get_shard().update(exec, signature, batch, values, update_local);
    else
      get_shard().update(exec, signature, batch, values, update_local, op...);
  }

  std::shared_ptr<State> shard_;
};

}  // namespace Kohash::Impl::Distributed

#endif
