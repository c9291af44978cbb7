// One-call algorithms on unsorted keys. Each fences exec, and returns new Views in the keys'
// memory space. With InOrder{} as the last argument, keys come out in the order of their first
// occurrences, and everything is bit for bit what a serial loop gives. See docs/algorithms.md.
#ifndef KOHASH_ALGORITHMS_HPP
#define KOHASH_ALGORITHMS_HPP

#include "Kohash_Index.hpp"
#include "Kohash_Map.hpp"
#include "Kohash_Set.hpp"
#include "Kohash_VectorMap.hpp"
#include "impl/primitives/Kohash_GroupById.hpp"

namespace Kohash {
namespace Impl {

template <class View>
using ElementOf = typename Unwrap<typename View::non_const_value_type>::type;

/// The memory space of results: the keys', unless that is AnonymousSpace.
template <class Exec, class Keys>
using ResultMemory =
    std::conditional_t<std::is_same_v<typename Keys::memory_space, Kokkos::AnonymousSpace>,
                       typename Exec::memory_space, typename Keys::memory_space>;

/// A table of this capacity holds few distinct keys without growth, and is cheap to replace.
inline U64 get_initial_capacity(U64 n) { return min<U64>(n, 4096); }

template <class Exec, class Keys, class... Order>
auto assign_ids(Exec const& exec, std::string const& label, Keys const& keys, Order... order) {
  using Memory = ResultMemory<Exec, Keys>;
  Index<ElementOf<Keys>, std::int64_t, Memory> const index(exec, label,
                                                           get_initial_capacity(keys.extent(0)));
  auto const ids = allocate<Kokkos::View<std::int64_t*, Memory>>(exec, label, keys.extent(0));
  index.insert(exec, keys, ids, order...);
  auto const distinct = index.keys(exec);
  wait_for(exec);
  return std::pair{distinct, ids};
}

/// A Map for rank-1 `values`, and a VectorMap for rank-2 `values`.
template <class Key, class Memory, class Exec, class Values, class... OptionTypes>
auto make_reduction_table(Exec const& exec, [[maybe_unused]] Values const& values, U64 capacity,
                          OptionTypes... options) {
  using Value = ElementOf<Values>;
  if constexpr (unsigned{Values::rank} == 2) {
    auto const width = max<std::size_t>(values.extent(1), 1);  // an empty View may have width 0
    return VectorMap<Key, Value, Memory>(exec, "reduce_by_key", capacity / width, width,
                                         options...);
  } else {
    return Map<Key, Value, Memory>(exec, "reduce_by_key", capacity, options...);
  }
}

}  // namespace Impl

/// The distinct keys.
template <class Exec, class Keys, class... Order>
auto unique(Exec const& exec, Keys const& keys, Order... order) {
  Impl::ProfilingRegion const region("Kohash::unique");
  if constexpr (!Impl::require_views<Keys>()) {
    return keys;
  } else if constexpr (Impl::is_in_order<Order...>()) {
    return Impl::assign_ids(exec, "unique", keys, order...).first;
  } else {
    Set<Impl::ElementOf<Keys>, Impl::ResultMemory<Exec, Keys>> const set(
        exec, "unique", Impl::get_initial_capacity(keys.extent(0)));
    set.insert(exec, keys);
    auto distinct = set.entries(exec).keys;
    Impl::wait_for(exec);
    return distinct;
  }
}

/// The distinct keys, and for each its values combined with `op`. `values` may be rank-2.
template <class Exec, class Keys, class Values, class Op = Sum, class... Order>
auto reduce_by_key(Exec const& exec, Keys const& keys, Values const& values, Op const& op = {},
                   Order... order) {
  if constexpr (!Impl::require_views<Keys, Values>()) {
    return Entries<Keys, Values>{keys, values};
  } else if constexpr (std::is_same_v<Op, InOrder>) {
    return reduce_by_key(exec, keys, values, Sum{}, op, order...);
  } else if constexpr (Impl::is_in_order<Order...>()) {
    Impl::ProfilingRegion const region("Kohash::reduce_by_key");
    auto const [distinct, ids] = Impl::assign_ids(exec, "reduce_by_key", keys, order...);
    // A perfect table lists its entries in the order of their keys.
    auto const totals_by_id =
        Impl::make_reduction_table<std::int64_t, Impl::ResultMemory<Exec, Keys>>(
            exec, values, 0, Perfect{},
            KeyRange{0, Impl::max<std::size_t>(distinct.extent(0), 1) - 1});
    totals_by_id.accumulate(exec, ids, values, op, order...);
    auto const totals = totals_by_id.entries(exec).values;
    Impl::wait_for(exec);
    return Entries<std::decay_t<decltype(distinct)>, std::decay_t<decltype(totals)>>{distinct,
                                                                                     totals};
  } else {
    Impl::ProfilingRegion const region("Kohash::reduce_by_key");
    auto const map =
        Impl::make_reduction_table<Impl::ElementOf<Keys>, Impl::ResultMemory<Exec, Keys>>(
            exec, values, Impl::get_initial_capacity(keys.extent(0)));
    map.accumulate(exec, keys, values, op);
    auto result = map.entries(exec);
    Impl::wait_for(exec);
    return result;
  }
}

/// The items of keys(g) are permutation(j), for j from offsets(g) up to offsets(g + 1).
template <class Keys, class Indices>
struct Groups {
  Keys keys;
  Indices offsets;
  Indices permutation;
};

/// Groups the items 0 ... n-1 by their keys.
template <class Exec, class Keys, class... Order>
auto group_by_key(Exec const& exec, Keys const& keys, Order... order) {
  Impl::ProfilingRegion const region("Kohash::group_by_key");
  if constexpr (Impl::require_views<Keys>()) {
    using Indices = Kokkos::View<std::int64_t*, Impl::ResultMemory<Exec, Keys>>;
    std::string const label = "group_by_key";
    auto const [distinct, ids] = Impl::assign_ids(exec, label, keys, order...);
    Groups<std::decay_t<decltype(distinct)>, Indices> groups{
        distinct, Impl::allocate<Indices>(exec, label + "::offsets", distinct.extent(0) + 1),
        Impl::allocate<Indices>(exec, label + "::permutation", keys.extent(0))};
    auto const get_unsigned_data = [](Indices const& view) {
      return reinterpret_cast<Impl::U64*>(view.data());
    };
    Impl::Buffer<typename Indices::memory_space> workspace;
    Impl::group_by_id(exec, label, workspace, get_unsigned_data(ids), ids.size(),
                      get_unsigned_data(groups.offsets), distinct.extent(0),
                      Impl::StorePermutation<Impl::U64>{get_unsigned_data(groups.permutation)});
    Impl::wait_for(exec);
    return groups;
  } else {
    return Groups<Keys, Keys>{};
  }
}

}  // namespace Kohash

#endif
