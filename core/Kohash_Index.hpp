#ifndef KOHASH_INDEX_HPP
#define KOHASH_INDEX_HPP

#include "Kohash_IndexRef.hpp"
#include "impl/index/Kohash_IndexBase.hpp"
#include "impl/index/Kohash_IndexKernels.hpp"
#include "impl/index/Kohash_RangeState.hpp"

namespace Kohash {

/// Gives keys the dense ids 0 ... size-1. An id lasts until `clear`. See docs/index.md.
template <class Key, class Id = std::int64_t, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class Index : public Impl::IndexBase<Key, Id, typename Space::memory_space, Hasher> {
  using Memory = typename Space::memory_space;
  using Base = Impl::Table<Key, Id, Memory, Hasher>;
  using IdAllocator = Impl::IdAllocator<Key, Id>;
  using U64 = Impl::U64;

 public:
  using size_type = std::size_t;
  using host_mirror_type = Index<Key, Id, Impl::MirrorSpace<Space>, Hasher>;
  using ref_type = IndexRef<Key, Id, Hasher>;
  using const_ref_type = ConstIndexRef<Key, Id, Hasher>;

  Index() = default;

  /// `capacity_hint` keys are guaranteed to fit. The options are Map's, except EmptyValue.
  template <class Exec, class... Options>
  Index(Exec const& exec, std::string const& name, std::size_t capacity_hint = 16,
        Options const&... options)
      : Impl::IndexBase<Key, Id, Memory, Hasher>(exec, name, capacity_hint, options...) {
    Impl::ProfilingRegion const region("Kohash::construct");
    start_empty(exec);
  }

  /// The capacity of the table of single keys, plus the number of keys in ranges.
  size_type capacity() const {
    return this->is_allocated() ? Base::capacity() + count_keys_in_ranges() : 0;
  }

  size_type bytes() const {
    return this->is_allocated() ? Base::bytes() + get_ranges().memory.bytes() + sizeof(IdAllocator)
                                : 0;
  }

  /// Fences exec.
  template <class Exec>
  size_type size(Exec const& exec) const {
    Impl::ProfilingRegion const region("Kohash::size");
    return this->is_allocated() ? Impl::read_back<Memory>(exec, &id_allocator()->size) : 0;
  }

  /// A key in a range counts as one slot and one probe. Fences exec.
  template <class Exec>
  Statistics statistics(Exec const& exec) const {
    Impl::ProfilingRegion const region("Kohash::statistics");
    if (!this->is_allocated()) return {};
    auto lengths = Base::TableOperations::probe_lengths(exec, this->template get_state<Exec>());
    lengths.total += count_keys_in_ranges();
    lengths.longest = Impl::max<U64>(lengths.longest, has_ranges());
    return Impl::make_statistics(size(exec), this->slots() + count_keys_in_ranges(), bytes(),
                                 lengths);
  }

  template <class Exec>
  KOHASH_NOINLINE void clear(Exec const& exec) const {
    Impl::ProfilingRegion const region("Kohash::clear");
    if (!this->is_allocated()) return;
    this->template get_state<Exec>().clear(exec);
    get_ranges().clear();
    reset_id_allocator(exec);
  }

  /// Assigns ids to the new keys, and sets ids(i) to the id of keys(i). With InOrder{} last, new
  /// ids ascend in the order of the keys' first occurrences.
  template <class Exec, class Keys, class Ids, class... Order>
  void insert(Exec const& exec, Keys const& keys, Ids const& ids, Order... /*order*/) const {
    Impl::ProfilingRegion const region("Kohash::insert");
    if constexpr (Impl::require_views<Keys, Ids>()) {
      this->check_insert_arguments(keys, ids);
      insert_checked(exec, Impl::input_keys<Key, Exec>(keys), Impl::output<Exec>(ids),
                     keys.extent(0), Impl::is_in_order<Order...>());
    }
  }

  /// Sets ids(i) to the id of keys(i), or to -1.
  template <class Exec, class Keys, class Ids>
  void find(Exec const& exec, Keys const& keys, Ids const& ids) const {
    Impl::ProfilingRegion const region("Kohash::find");
    if constexpr (Impl::require_views<Keys, Ids>()) {
      this->template check_find_arguments<Exec>(keys, ids);
      if (has_ranges())
        find_per_key(exec, Impl::input_keys<Key, Exec>(keys), Impl::output<Exec>(ids),
                     keys.extent(0), false);
      else
        this->find_single_keys(exec, keys, ids);
    }
  }

  template <class Exec, class Keys, class Flags>
  void contains(Exec const& exec, Keys const& keys, Flags const& found) const {
    if (!has_ranges()) return Base::contains(exec, keys, found);
    Impl::ProfilingRegion const region("Kohash::contains");
    if constexpr (Impl::require_views<Keys, Flags>()) {
      static_assert(std::is_same_v<typename Flags::value_type, bool>, "Kohash: flags are bool");
      Impl::ArgumentChecker{this->label(), "contains"}.check_lookup_output<Exec>(keys, found,
                                                                                 "found");
      find_per_key(exec, Impl::input_keys<Key, Exec>(keys), Impl::output<Exec>(found),
                   keys.extent(0), false);
    }
  }

  KOHASH_REJECT_SINGLE_KEY_CALL(insert, First const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(find, First const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(contains, First const&)

  /// A new View with the key of each id. Fences exec.
  template <class Exec>
  auto keys(Exec const& exec) const {
    Impl::ProfilingRegion const region("Kohash::keys");
    using Emit = Impl::EmitKeyById<Key, Id>;
    auto all =
        Impl::allocate<Impl::ResultView<Key, Memory>>(exec, this->label() + "::keys", size(exec));
    if (!this->is_allocated()) return all;
    Key* const data = Impl::get_data_as<Key>(all);
    Impl::for_each_entry<Key, Hasher>(exec, this->template get_state<Exec>().table, Emit{data});
    if constexpr (Impl::supports_ranges<Key>)
      if (Impl::RangeTable const& table = get_ranges().table; has_ranges())
        Impl::launch(exec, table.slot_count + table.main_range.count_segments(),
                     Impl::EmitRangeKeysKernel<Key>{table, data});
    return all;
  }

  ref_type ref() const { return {this->make_ref_handle(), id_allocator()}; }
  const_ref_type const_ref() const { return {this->make_const_ref_handle(), id_allocator()}; }

 private:
  friend struct Impl::Transfer;

  static constexpr bool may_have_ranges = true;
  using Ranges = Impl::RangeState<Memory>;
  Ranges& get_ranges() const { return static_cast<Ranges&>(*this->get_state().index_state); }
  U64 count_keys_in_ranges() const { return get_ranges().key_count; }
  bool has_ranges() const { return this->is_allocated() && count_keys_in_ranges() != 0; }
  IdAllocator* id_allocator() const {
    return this->is_allocated() ? this->get_state().index_memory.template data<IdAllocator>()
                                : nullptr;
  }

  template <class Exec>
  void prepare(Exec const& exec) const {
    auto& state = this->get_state();
    state.index_state = std::make_unique<Ranges>();
    state.index_memory.template reuse<IdAllocator>(exec, state.label, 1);
  }

  template <class Exec>
  KOHASH_NOINLINE void reset_id_allocator(Exec const& exec) const {
    Impl::launch(exec, 1, Impl::StoreKernel<IdAllocator>{{{}, 0}, id_allocator()});
  }

  template <class Exec, class Keys, class Out>
  void insert_checked(Exec const& exec, Keys const& keys, Out const& out, U64 n,
                      bool is_in_order) const {
    if (n == 0) return;
    if (sizeof(Id) < 8 && this->slots() + count_keys_in_ranges() + n > Impl::max_id_count<Id>)
      this->check_id_count(size(exec) + n);
    if constexpr (Impl::supports_ranges<Key>)
      if (try_insert_ranges(exec, keys, out, n)) return;
    insert_single_keys(exec, keys, out, n, is_in_order);
  }

  template <class Exec, class Keys, class Out>
  KOHASH_NOINLINE void insert_single_keys(Exec const& exec, Keys const& keys, Out const& out, U64 n,
                                          bool is_in_order) const {
    using AssignIds = Impl::AssignIds<Key, Id, Out>;
    auto batch = Impl::begin_bulk_update(this->template get_state<Exec>(), exec, keys, n);
    AssignIds assign_ids{id_allocator(), out, AssignIds::Pass::Allocate, 0};
    U64 const worker_count = batch.get_worker_count();
    if (!is_in_order && worker_count > 1) {
      batch.run_unordered(assign_ids);
      find_per_key(exec, keys, out, n, true);
    } else if (worker_count <= Impl::get_tuning(exec).max_serial_index_workers) {
      batch.run_single_thread(assign_ids);
    } else {
      assign_ids_in_order(exec, keys, n, batch, assign_ids);
    }
    batch.throw_if_invalid();
  }

  template <class Exec, class Keys, class Out>
  KOHASH_NOINLINE void find_per_key(Exec const& exec, Keys const& keys, Out const& out, U64 n,
                                    bool only_invalid_ids) const {
    Impl::Tuning const tuning = Impl::get_tuning(exec);
    Impl::Lanes const workers = Impl::share_out(exec, n, tuning.lookup_grain);
    bool const should_prefetch =
        !only_invalid_ids && workers.items >= tuning.min_prefetched_index_finds;
    Impl::launch(exec, workers.count,
                 Impl::FindIdsKernel<const_ref_type, Keys, Out>{const_ref(), workers, keys, out,
                                                                only_invalid_ids, should_prefetch});
  }

  template <class Exec, class Keys, class Batch, class AssignIds>
  void assign_ids_in_order(Exec const& exec, Keys const& keys, U64 n, Batch& batch,
                           AssignIds assign_ids) const {
    assign_ids.size = size(exec);
    assign_ids.pass = AssignIds::Pass::Propose;
    try {
      if constexpr (Impl::is_cpu<Exec>) {
        batch.run_in_order(assign_ids);
      } else {
        batch.run_unordered(assign_ids);
        find_per_key(exec, keys, assign_ids.ids, n, true);
      }
    } catch (...) {
      Impl::launch(exec, n,
                   Impl::RollbackKernel<Key, Id, Hasher, Keys>{this->get_state().table, keys,
                                                               assign_ids.size});
      throw;
    }
    Impl::launch_scan(exec, n,
                      Impl::RankKernel<Key, Id, decltype(assign_ids.ids)>{
                          id_allocator(), assign_ids.ids, assign_ids.size, n});
    if constexpr (Impl::is_cpu<Exec>) {
      assign_ids.pass = AssignIds::Pass::Commit;
      batch.revisit_in_order(assign_ids);
    } else {
      Impl::launch(exec, n,
                   Impl::CommitIdsKernel<Key, Id, Hasher, Keys, decltype(assign_ids.ids)>{
                       this->get_state().table, keys, assign_ids.ids, assign_ids.size});
      find_per_key(exec, keys, assign_ids.ids, n, true);
    }
  }

  /// Inserts the batch in order if at least half of its keys are in ranges. Otherwise it inserts
  /// nothing, and returns false.
  template <class Exec, class Keys, class Out>
  KOHASH_NOINLINE bool try_insert_ranges(Exec const& exec, Keys const& keys, Out const& out,
                                         U64 n) const {
    auto& state = this->template get_state<Exec>();
    bool const is_first_batch = state.size_upper_bound == 0 && !has_ranges();
    if (state.options.has_range || !Impl::should_search_ranges(exec, keys, n, is_first_batch))
      return false;
    Impl::RangeSummary const summary = Impl::summarize_ranges(exec, keys, n);
    if (2 * summary.single_key_count > n) return false;
    U64 const old_size = is_first_batch && !state.has_mutable_ref ? 0 : size(exec);
    if (old_size != 0) return try_insert_absent_keys(exec, keys, out, n, old_size);

    if (Impl::append_batch(exec, state, keys, out, n, summary, 0)) return true;
    clear(exec);  // the batch has duplicates
    Impl::wait_for(exec);
    get_ranges().memory = {};
    constexpr U64 initial_capacity = 4096;  // holds few distinct keys without a pass to count them
    Index const distinct(exec, this->label(), Impl::min(n, initial_capacity));
    distinct.insert_single_keys(exec, keys, out, n, true);
    append_index<Out>(exec, distinct, 0);
    return true;
  }

  /// A temporary Index removes the duplicates among the keys that this one lacks.
  template <class Exec, class Keys, class Out>
  bool try_insert_absent_keys(Exec const& exec, Keys const& keys, Out const& out, U64 n,
                              U64 old_size) const {
    if (!has_ranges() && n < old_size / Impl::max_keys_per_range_key) return false;
    find_per_key(exec, keys, out, n, false);
    Impl::AbsentKeysKernel<Key, Id, Keys, Out> list_absent_keys{keys, out};
    U64 const absent_count = Impl::launch_sum(exec, n, list_absent_keys);
    if (absent_count == 0) return true;
    if (absent_count < Impl::min_first_range_batch) return false;

    Impl::Buffer<Memory> buffer;
    list_absent_keys.listed_keys = buffer.template reuse<Key>(exec, this->label(), absent_count);
    Impl::launch_scan(exec, n, list_absent_keys);
    Index const distinct(exec, this->label());
    distinct.insert_checked(exec, Impl::Input<Key>{list_absent_keys.listed_keys, 1}, out,
                            absent_count, true);
    append_index<Out>(exec, distinct, old_size);
    find_per_key(exec, keys, out, n, false);
    return true;
  }

  /// Adds the keys of `source`, which are all absent, in the order of their ids. Fences exec.
  template <class Out, class Exec>
  void append_index(Exec const& exec, Index const& source, U64 old_size) const {
    auto const view = source.keys(exec);
    auto const new_keys = Impl::input_keys<Key, Exec>(view);
    [[maybe_unused]] bool const is_distinct =
        Impl::append_batch(exec, this->template get_state<Exec>(), new_keys, Out{}, view.size(),
                           Impl::summarize_ranges(exec, new_keys, view.size()), old_size);
    KOHASH_ASSERT(is_distinct);
  }

  // For deep_copy and create_mirror_view: these also handle the ranges and the IdAllocator.
  template <class, class, class, class>
  friend class Index;
  template <class Exec>
  void start_empty(Exec const& exec) const {
    prepare(exec);
    reset_id_allocator(exec);
  }
  template <class Exec, class From>
  void copy_from(Exec const& exec, From const& from) const {
    // Allocates first, so that a failed allocation leaves this Index unchanged.
    auto const& copy_exec = Base::TableOperations::get_copy_instance(exec);
    auto copied_ranges = std::make_unique<Ranges>();
    if constexpr (From::may_have_ranges)
      copied_ranges->copy_from(copy_exec, this->label(), from.get_ranges());
    if (!this->get_state().index_state) prepare(copy_exec);
    this->get_state().copy_from(exec, from.get_state());
    this->get_state().index_state = std::move(copied_ranges);
    IdAllocator const value{get_ranges().table, from.size(exec)};
    Impl::copy_object<Memory, Kokkos::HostSpace>(copy_exec, id_allocator(), &value);
  }
};

}  // namespace Kohash

#endif
