// The base of all tables: a handle to a TableState, and the calls that take no values.
#ifndef KOHASH_TABLEBASE_HPP
#define KOHASH_TABLEBASE_HPP

#include "../batch/Kohash_EntryKernels.hpp"
#include "../dispatch/Kohash_BatchBackend.hpp"
#include "../ref/Kohash_RefBase.hpp"
#include "../storage/Kohash_TypeRules.hpp"
#include "Kohash_ArgumentChecks.hpp"

namespace Kohash::Impl {

/// An adapter specializes this for its memory space.
template <class Memory>
inline constexpr bool is_host_accessible =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

/// The Space argument of a table's host mirror: its own, if the host can access that.
template <class Space>
using MirrorSpace =
    std::conditional_t<is_host_accessible<typename Space::memory_space>, Space, Kokkos::HostSpace>;

[[noreturn]] __attribute__((cold, noinline)) inline void throw_unallocated() {
  throw_error("", {"the table is default-constructed; assign a constructed one to it first"});
}

struct Transfer;

/// Gives an adapter's functions access to a table's state.
struct Access {
  template <class AnyTable>
  static auto& get_state(AnyTable const& table) {
    return table.get_state();
  }
};

template <class Key, class Value, class Memory, class Hasher>
class Table {
  using Checked = decltype(check_table_types<Key, Element<Value>, Hasher>());

 public:
  using key_type = Key;
  using size_type = std::size_t;
  using memory_space = Memory;
  using hasher = Hasher;

  /// False for a default-constructed table, which is empty, and throws on an update or a ref().
  bool is_allocated() const { return state_.get() != nullptr; }
  std::string label() const { return is_allocated() ? get_state().label : std::string(); }
  /// The number of keys that are guaranteed to fit without growth.
  size_type capacity() const { return is_allocated() ? get_state().table.capacity : 0; }
  /// The bound of the slot index in valid_at, key_at and value_at.
  size_type slots() const { return is_allocated() ? get_state().table.slots : 0; }
  /// The bytes of all allocations of the table.
  size_type bytes() const { return is_allocated() ? get_state().bytes() : 0; }

  Kind kind() const { return is_allocated() ? kind_of(get_state().table) : Kind::Quadratic; }

  /// Fences exec.
  template <class Exec>
  size_type size(Exec const& exec) const {
    ProfilingRegion const region("Kohash::size");
    return is_allocated() ? get_state<Exec>().size(exec) : 0;
  }

  /// Reads the whole table, and fences exec.
  template <class Exec>
  Statistics statistics(Exec const& exec) const {
    ProfilingRegion const region("Kohash::statistics");
    if (!is_allocated()) return {};
    auto const& state = get_state<Exec>();
    return make_statistics(state.size(exec), slots(), bytes(),
                           TableOperations::probe_lengths(exec, state));
  }

  /// Ensures a capacity of at least key_count. Fences exec if it reallocates. The capacity then
  /// grows by at least half, so that many small increments take amortized linear time.
  template <class Exec>
  void reserve(Exec const& exec, size_type key_count) const {
    ProfilingRegion const region("Kohash::reserve");
    auto& state = get_state<Exec>();
    U64 const old_capacity = capacity();
    if (key_count <= old_capacity || old_capacity > state.table.key_span) return;
    U64 const entry_count = state.size(exec);
    U64 const min_capacity = max(old_capacity + old_capacity / 2, entry_count);
    state.reallocate(exec, max<U64>(key_count, min_capacity), entry_count);
  }

  /// Frees the temporary memory that bulk updates keep for reuse. Fences exec.
  template <class Exec>
  void release_workspace(Exec const& exec) const {
    ProfilingRegion const region("Kohash::release_workspace");
    wait_for(exec);
    if (is_allocated()) get_state<Exec>().workspace = {};
  }

  /// Removes every key, and keeps the memory.
  template <class Exec>
  void clear(Exec const& exec) const {
    ProfilingRegion const region("Kohash::clear");
    if (is_allocated()) get_state<Exec>().clear(exec);
  }

  /// Sets found(i) to whether keys(i) is stored.
  template <class Exec, class Keys, class Flags>
  void contains(Exec const& exec, Keys const& keys, Flags const& found) const {
    ProfilingRegion const region("Kohash::contains");
    if constexpr (require_views<Keys, Flags>()) {
      Table const table = get_readable_table(exec);
      auto const& state = table.get_state();
      ArgumentChecker{state.label, "contains"}.check_lookup_output<Exec>(keys, found, "found");
      Batches::contains(exec, state, keys, found);
    }
  }
  KOHASH_REJECT_SINGLE_KEY_CALL(contains, First const&)

 protected:
  using State = TableState<Key, Value, Hasher, Memory>;
  using TableOperations = TableBackend<Key, Value, Hasher, Memory>;
  using Batches = BatchBackend<Key, Value, Hasher, Memory>;

  Table() = default;

  template <class Exec>
  KOHASH_NOINLINE Table(Exec const& exec, std::string const& label, size_type capacity,
                        Options<Key, Value> const& options)
      : state_(new State(label, options, get_prefetch_thresholds())) {
    ProfilingRegion const region("Kohash::construct");
    get_state<Exec>().allocate_empty(exec, capacity);
  }

  State& get_state() const {
    if (!is_allocated()) throw_unallocated();
    return static_cast<State&>(*state_.get());
  }

  template <class Exec>
  State& get_state() const {
    TableOperations::template check_exec<Exec>();
    return get_state();
  }

  /// This table, or a new empty one in place of a default-constructed table. `row_width` applies to
  /// a new VectorMap.
  template <class Exec>
  Table get_readable_table(Exec const& exec, U64 row_width = 1) const {
    TableOperations::template check_exec<Exec>();
    return is_allocated() ? *this : Table(exec, "", 0, Options<Key, Value>("", Width{row_width}));
  }

  /// Removes the keys. Absent keys are ignored.
  template <class Exec, class Keys>
  void erase(Exec const& exec, Keys const& keys) const {
    ProfilingRegion const region("Kohash::erase");
    if constexpr (require_views<Keys>()) {
      if (!is_allocated()) return;
      get_state<Exec>().invalidate_exact_size();
      get_state<Exec>().bulk_erase_count += keys.extent(0);
      Batches::erase(exec, get_state<Exec>(), keys);
    }
  }
  KOHASH_REJECT_SINGLE_KEY_CALL(erase, First const&)

  /// Calls functor(key, value) once for each entry, in parallel. It may change the value. A Set
  /// passes only the key, and a VectorMap passes a RowSpan.
  template <class Exec, class Functor>
  void for_each(Exec const& exec, Functor const& functor) const {
    ProfilingRegion const region("Kohash::for_each");
    visit_entries(exec, ForEachOp<Functor>{functor});
  }

  /// Removes the entries for which `predicate` is true. It gets for_each's arguments, as const.
  template <class Exec, class Predicate>
  void erase_if(Exec const& exec, Predicate const& predicate) const {
    ProfilingRegion const region("Kohash::erase_if");
    if (!is_allocated()) return;
    get_state<Exec>().invalidate_exact_size();
    get_state<Exec>().bulk_erase_count += capacity();
    visit_entries(exec, EraseIfOp<Predicate>{predicate});
  }

  /// Reduces a compact table's capacity to its size, and frees the workspace. Fences exec.
  template <class Exec>
  void shrink_to_fit(Exec const& exec) const {
    ProfilingRegion const region("Kohash::shrink_to_fit");
    release_workspace(exec);
    if (kind() == Kind::Perfect) return;
    if (U64 const entry_count = size(exec); entry_count < capacity())
      get_state<Exec>().reallocate(exec, entry_count, entry_count);
  }

  /// `Order` is nothing, or InOrder.
  template <class... Order, class Exec, class Keys, class Values, class UpdateOp>
  void update(Exec const& exec, Keys const& keys, Values const& values,
              UpdateOp const& update_op) const {
    get_state<Exec>().rebuild_if_degraded(exec);
    Batches::template update<is_in_order<Order...>()>(exec, get_state<Exec>(), keys, values,
                                                      update_op);
  }

  /// The entries in compact Views: in no particular order, or with InOrder{} in one that depends on
  /// the keys alone. Fences exec.
  template <class Exec, class... Order>
  auto entries(Exec const& exec, Order... /*order*/) const {
    ProfilingRegion const region("Kohash::entries");
    Table const table = get_readable_table(exec);
    auto const& state = table.get_state();
    return TableOperations::template entries<is_in_order<Order...>()>(exec, state,
                                                                      state.size(exec));
  }

  RefHandle<Value> make_const_ref_handle() const {
    static_assert(TableOperations::has_refs,
                  "Kohash: a table that Kokkos kernels cannot access has no refs");
    if (!is_allocated()) return {};
    return {get_state().device_descriptor.template data<Storage<Value>>(),
            IntrusivePtr<true>(state_.get())};
  }

  RefHandle<Value> make_ref_handle() const {
    get_state().has_mutable_ref = true;
    return make_const_ref_handle();
  }

 private:
  friend struct Access;
  friend struct Transfer;
  template <class, class, class, class>
  friend class Table;

  template <class Exec, class EntryOp>
  void visit_entries(Exec const& exec, EntryOp const& entry_op) const {
    static_assert(TableOperations::has_refs,
                  "Kohash: for_each and erase_if need a table that Kokkos kernels can access; use "
                  "entries, and then a bulk call");
    if constexpr (TableOperations::has_refs)
      if (is_allocated()) launch_for_entries<Key, Hasher>(exec, get_state<Exec>().table, entry_op);
  }

  // For create_mirror_view and deep_copy. An Index extends both.
  template <class Exec>
  void start_empty(Exec const& /*exec*/) const {}
  template <class Exec, class From>
  void copy_from(Exec const& exec, From const& from) const {
    get_state().copy_from(exec, from.get_state());
  }

  IntrusivePtr<false> state_;
};

}  // namespace Kohash::Impl

#endif
