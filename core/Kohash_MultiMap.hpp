#ifndef KOHASH_MULTIMAP_HPP
#define KOHASH_MULTIMAP_HPP

#include <exception>

#include "Kohash_Copy.hpp"
#include "Kohash_Index.hpp"
#include "Kohash_MultiMapRef.hpp"
#include "impl/index/Kohash_MultiMapState.hpp"
#include "impl/primitives/Kohash_GroupById.hpp"

namespace Kohash {
namespace Impl {

/// Gives create_mirror_view and deep_copy access to a MultiMap.
struct MultiMapTransfer {
  template <class Table>
  static auto make_mirror(Table const& table) {
    return table.make_mirror();
  }
  template <class Exec, class To, class From>
  static void copy(Exec const& exec, To& destination, From const& source) {
    source.copy_to(exec, destination);
  }
};

}  // namespace Impl

/// The matches of query i are values(j), for j from offsets(i) up to offsets(i + 1).
template <class Offsets, class Values>
struct Matches {
  Offsets offsets;
  Values values;
};

/// Maps each key to a contiguous range of values. It is built in bulk, and read in bulk or in
/// kernels. Copies share one table. See docs/multi-map.md.
template <class Key, class Value, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class MultiMap {
  using Checked = decltype(Impl::check_table_types<Key, Value, Hasher>());
  using Memory = typename Space::memory_space;
  using U32 = Impl::U32;
  using U64 = Impl::U64;
  using KeyIndex = Index<Key, U32, Space, Hasher>;
  using State = Impl::MultiMapState<KeyIndex, Value>;

 public:
  using key_type = Key;
  using mapped_type = Value;
  using size_type = std::size_t;
  using memory_space = Memory;
  using hasher = Hasher;
  using host_mirror_type = MultiMap<Key, Value, Impl::MirrorSpace<Space>, Hasher>;
  using const_ref_type = ConstMultiMapRef<Key, Value, Hasher>;
  using offsets_type = Kokkos::View<std::uint32_t const*, Memory>;
  using values_type = typename State::Values;
  using matches_type = Matches<Kokkos::View<std::int64_t*, Memory>, values_type>;

  MultiMap() = default;

  /// `capacity_hint` distinct keys are guaranteed to fit. The options are an Index's.
  template <class Exec, class... Options>
  MultiMap(Exec const& exec, std::string const& name, size_type capacity_hint = 16,
           Options const&... options)
      : MultiMap(KeyIndex(exec, name, capacity_hint, options...), exec) {}

  /// False for a default-constructed table, which is empty, and throws on `assign`.
  bool is_allocated() const { return state_.get() != nullptr; }
  std::string label() const { return get_index().label(); }
  Kind kind() const { return get_index().kind(); }
  size_type bytes() const { return is_allocated() ? get_state().bytes() : 0; }

  /// The number of values.
  template <class Exec>
  size_type size(Exec const& /*exec*/) const {
    return is_allocated() ? get_state().value_count : 0;
  }
  /// The number of distinct keys.
  template <class Exec>
  size_type key_count(Exec const& /*exec*/) const {
    return is_allocated() ? get_state().key_count : 0;
  }

  /// Replaces the contents by the pairs (keys(i), values(i)). With InOrder{} last, the keys are
  /// listed in the order of their first occurrences. Fences exec.
  template <class Exec, class Keys, class Values, class... Order>
  void assign(Exec const& exec, Keys const& keys, Values const& values, Order... order) const {
    Impl::ProfilingRegion const region("Kohash::assign");
    if constexpr (Impl::require_views<Keys, Values>()) {
      std::string const name = get_state().index.label();
      Impl::ArgumentChecker const checker{name, "assign"};
      checker.check_extent(keys, values, "values");
      if (keys.extent(0) > Impl::max_id_count<U32>)
        checker.throw_error(
            {"keys.extent(0) is ", keys.extent(0), ", expected at most ", Impl::max_id_count<U32>});
      std::exception_ptr invalid_keys_error;
      try {
        invalid_keys_error = assign_ids(exec, keys, order...);
        group_values(exec, values, invalid_keys_error != nullptr);
      } catch (...) {
        clear(exec);
        throw;
      }
      if (invalid_keys_error) std::rethrow_exception(invalid_keys_error);
    }
  }

  /// Removes every key, and keeps the memory. Fences exec.
  template <class Exec>
  void clear(Exec const& exec) const {
    get_index().clear(exec);
    if (is_allocated()) get_state().clear_arrays(exec);
  }

  /// Frees the temporary memory that `assign` keeps for reuse. Fences exec.
  template <class Exec>
  void release_workspace(Exec const& exec) const {
    get_index().release_workspace(exec);
    if (is_allocated()) get_state().ids = get_state().sort_workspace = {};
  }

  /// Sets found(i) to whether keys(i) has a value.
  template <class Exec, class Keys, class Flags>
  void contains(Exec const& exec, Keys const& keys, Flags const& found) const {
    get_index().contains(exec, keys, found);
  }

  /// Sets counts(i) to the number of values of keys(i).
  template <class Exec, class Keys, class Counts>
  void count(Exec const& exec, Keys const& keys, Counts const& counts) const {
    Impl::ProfilingRegion const region("Kohash::count");
    if constexpr (Impl::require_views<Keys, Counts>()) {
      static_assert(Kokkos::SpaceAccessibility<Exec, Memory>::accessible,
                    "Kohash: exec cannot access the table's memory space");
      Impl::check_value_conversion<U32, typename Counts::value_type>();
      Impl::ArgumentChecker{label(), "count"}.check_lookup_output<Exec>(keys, counts, "counts");
      auto const input = Impl::input_keys<Key, Exec>(keys);
      auto const output = Impl::output<Exec>(counts);
      Impl::Lanes const workers =
          Impl::share_out(exec, keys.extent(0), Impl::get_tuning(exec).lookup_grain);
      using Kernel =
          Impl::FindIdsKernel<Impl::CountFinder<const_ref_type>, std::decay_t<decltype(input)>,
                              std::decay_t<decltype(output)>>;
      Impl::launch(exec, workers.count, Kernel{{const_ref()}, workers, input, output, false, true});
    }
  }

  /// The values of each of the keys, in new Views: a hash join. Fences exec.
  template <class Exec, class Keys>
  matches_type retrieve(Exec const& exec, Keys const& keys) const {
    Impl::ProfilingRegion const region("Kohash::retrieve");
    matches_type matches;
    if constexpr (Impl::require_views<Keys>()) {
      U64 const query_count = keys.extent(0);
      auto const ids = Impl::allocate<Kokkos::View<U32*, Memory>>(exec, label(), query_count);
      get_index().find(exec, keys, ids);

      matches.offsets = Impl::allocate<decltype(matches.offsets)>(exec, label() + "::match_offsets",
                                                                  query_count + 1);
      auto* const match_offsets = reinterpret_cast<U64*>(matches.offsets.data());
      auto const groups = is_allocated() ? get_state().get_groups() : Impl::GroupedValues<Value>{};
      Impl::launch(
          exec, query_count + 1,
          Impl::LocateMatchesKernel<Value>{groups, ids.data(), match_offsets, query_count});
      Impl::exclusive_scan(exec, match_offsets, query_count + 1);

      U64 const match_count = Impl::read_back<Memory>(exec, match_offsets + query_count);
      matches.values = Impl::allocate<values_type>(exec, label() + "::matches", match_count);
      Impl::Lanes const workers =
          Impl::share_out(exec, match_count, Impl::get_tuning(exec).lookup_grain);
      Impl::launch(
          exec, workers.count,
          Impl::CopyMatchesKernel<Value>{workers, groups.values, ids.data(), match_offsets,
                                         query_count, State::get_value_data(matches.values)});
      Impl::wait_for(exec);
    }
    return matches;
  }

  KOHASH_REJECT_SINGLE_KEY_CALL(contains, First const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(count, First const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(equal_range, First const&)

  /// A new View of the distinct keys. Key g has values()(j), for j from offsets()(g) up to
  /// offsets()(g + 1). Fences exec.
  template <class Exec>
  auto keys(Exec const& exec) const {
    return get_index().keys(exec);
  }
  /// The table's own arrays, which the next `assign`, `clear` or `deep_copy` may overwrite.
  offsets_type offsets() const {
    if (!is_allocated()) return Kokkos::View<U32*, Memory>("Kohash::offsets", 1);
    return Kokkos::subview(get_state().offsets, std::pair<U64, U64>(0, get_state().key_count + 1));
  }
  values_type values() const {
    if (!is_allocated()) return {};
    return Kokkos::subview(get_state().values, std::pair<U64, U64>(0, get_state().value_count));
  }

  const_ref_type const_ref() const {
    if (!is_allocated()) return {};
    State& state = get_state();
    return {state.index.const_ref(),
            state.device_descriptor.template data<Impl::GroupedValues<Value>>(), &state};
  }

 private:
  template <class, class, class, class>
  friend class MultiMap;
  friend struct Impl::MultiMapTransfer;

  /// `index` is empty, or the caller fills the arrays to match it.
  template <class Exec>
  MultiMap(KeyIndex const& index, Exec const& exec) : state_(new State) {
    get_state().index = index;
    get_state().clear_arrays(exec);
  }

  State& get_state() const {
    if (!is_allocated()) Impl::throw_unallocated();
    return static_cast<State&>(*state_.get());
  }
  KeyIndex get_index() const { return is_allocated() ? get_state().index : KeyIndex(); }

  /// Returns the error for invalid keys, whose id is -1, if there are any.
  template <class Exec, class Keys, class... Order>
  std::exception_ptr assign_ids(Exec const& exec, Keys const& keys, Order... order) const {
    State& state = get_state();
    Kokkos::View<U32*, Memory> const ids(
        state.ids.template reuse<U32>(exec, label(), keys.extent(0)), keys.extent(0));
    state.index.clear(exec);
    Impl::Access::get_state(state.index).call_name = "assign";
    try {
      state.index.insert(exec, keys, ids, order...);
    } catch (InvalidUpdates const&) {
      return std::current_exception();
    } catch (TableFull const&) {
      Impl::throw_error<TableFull>(
          label(), {"assign: the batch has more distinct keys than the capacity of ",
                    Impl::Access::get_state(state.index).table.capacity,
                    ", and the table is now empty. Construct it with a larger capacity, or without "
                    "NoGrowth"});
    }
    return nullptr;
  }

  /// The values of invalid keys form a last group, which lies beyond value_count.
  template <class Exec, class Values>
  void group_values(Exec const& exec, Values const& input, bool has_invalid_keys) const {
    State& state = get_state();
    state.key_count = state.index.size(exec);
    U64 const group_count = state.key_count + (has_invalid_keys ? 1 : 0);
    auto const old_arrays = std::pair(state.offsets, state.values);  // `input` may point into them
    state.reserve_arrays(exec, group_count, input.extent(0), Impl::get_footprint(input));
    auto const items = Impl::input<Value, Exec>(input);
    Impl::group_by_id(exec, label(), state.sort_workspace, state.ids.template data<U32>(),
                      input.extent(0), state.offsets.data(), group_count,
                      Impl::StoreValue<Value, std::decay_t<decltype(items)>>{
                          items, State::get_value_data(state.values)});
    state.value_count = Impl::read_back<Memory>(exec, state.offsets.data() + state.key_count);
  }

  host_mirror_type make_mirror() const {
    if constexpr (std::is_same_v<host_mirror_type, MultiMap>) {
      return *this;
    } else {
      if (!is_allocated()) return {};
      return {Kohash::create_mirror_view(get_index()), Kokkos::DefaultHostExecutionSpace()};
    }
  }

  template <class Exec, class To>
  void copy_to(Exec const& exec, To& destination) const {
    static_assert(std::is_same_v<typename To::const_ref_type, const_ref_type>,
                  "Kohash::deep_copy: the tables may differ in their space only");
    if (destination.state_.get() == state_.get()) return Impl::wait_for(exec);
    if constexpr (!std::is_const_v<To>) {
      if (!destination.is_allocated()) {
        typename To::KeyIndex index;
        Kohash::deep_copy(exec, index, get_index());
        To const copy(index, exec);
        copy.get_state().copy_arrays_from(exec, get_state());
        destination = copy;
        return;
      }
    }
    // The keys come last, so that refs find none of them if an allocation fails.
    auto& to = destination.get_state();
    Kohash::deep_copy(exec, to.index, typename To::KeyIndex());
    to.clear_arrays(exec);
    if (!is_allocated()) return;
    try {
      to.copy_arrays_from(exec, get_state());
      Kohash::deep_copy(exec, to.index, get_index());
    } catch (...) {
      to.clear_arrays(exec);
      throw;
    }
  }

  Impl::IntrusivePtr<false> state_;
};

template <class... Parameters>
auto create_mirror_view(MultiMap<Parameters...> const& table) {
  return Impl::MultiMapTransfer::make_mirror(table);
}

/// As for other tables, but `destination` is empty after a failed allocation.
template <class Exec, class To, class... Parameters>
void deep_copy(Exec const& exec, To&& destination, MultiMap<Parameters...> const& source) {
  Impl::MultiMapTransfer::copy(exec, destination, source);
}

}  // namespace Kohash

#endif
