// The launches of bulk calls, whose arguments are already checked. An adapter specializes this
// class for its memory space.
#ifndef KOHASH_BATCHBACKEND_HPP
#define KOHASH_BATCHBACKEND_HPP

#include "Kohash_CpuDispatch.hpp"

#if KOHASH_HAS_GPU
#include "Kohash_GpuDispatch.hpp"
#endif

namespace Kohash::Impl {

template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
class GpuDispatch;

template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
auto begin_bulk_update(TableState<Key, Value, Hasher, Memory>& state, Exec const& exec,
                       Keys const& keys, U64 item_count) {
  using Dispatch =
      std::conditional_t<is_cpu<Exec>, CpuDispatch<Key, Value, Hasher, Memory, Exec, Keys>,
                         GpuDispatch<Key, Value, Hasher, Memory, Exec, Keys>>;
  return Dispatch(state, exec, keys, item_count);
}

/// For a new table in any memory space: only a CPU prefetches.
inline PrefetchThresholds get_prefetch_thresholds() {
  Tuning const tuning = get_tuning(get_cpu_limits(), false);
  return {get_max_unprefetched_bytes(tuning), tuning.max_sparse_load_percent};
}

template <class Key, class Value, class Hasher, class Memory>
struct BatchBackend {
  using State = TableState<Key, Value, Hasher, Memory>;

  template <class Exec, class View, unsigned rank>
  static constexpr void check_argument() {
    check_view<Exec, View, rank>();
  }

  template <class Exec, class Keys, class LookupOp>
  static void look_up(Exec const& exec, State const& state, Keys const& keys,
                      LookupOp const& lookup_op) {
    launch_lookup<Key, Hasher>(exec, state.table,
                               share_out(exec, keys.extent(0), get_tuning(exec).lookup_grain),
                               input_keys<Key, Exec>(keys), lookup_op);
  }

  template <class Exec, class Keys, class Out>
  static void find(Exec const& exec, State const& state, Keys const& keys, Out const& out,
                   Element<Value> const& missing) {
    if constexpr (Elements<Value>::is_row) {
      static_assert(!std::is_const_v<typename Out::value_type>, "Kohash: an output View is const");
      FindRowOp<Element<Value>, typename Out::value_type> const lookup_op{out.data(), out.stride(0),
                                                                          out.stride(1), missing};
      if constexpr (is_cpu<Exec>)
        look_up(exec, state, keys, lookup_op);
      else
        find_rows_in_parts<Key, Hasher>(exec, state.table, input_keys<Key, Exec>(keys),
                                        keys.extent(0), lookup_op);
    } else {
      auto column = output<Exec>(out);
      look_up(exec, state, keys, FindOp<decltype(column), Value>{column, missing});
    }
  }

  template <class Exec, class Keys, class Out>
  static void find_stored(Exec const& exec, State const& state, Keys const& keys, Out const& out) {
    auto column = output<Exec>(out);
    look_up(exec, state, keys, FindIfPresentOp<decltype(column), Value>{column});
  }

  template <class Exec, class Keys, class Flags>
  static void contains(Exec const& exec, State const& state, Keys const& keys, Flags const& found) {
    look_up(exec, state, keys, ContainsOp<decltype(output<Exec>(found))>{output<Exec>(found)});
  }

  template <class Exec, class Keys>
  static void erase(Exec const& exec, State& state, Keys const& keys) {
    begin_update(exec, state, keys).erase();
  }

  template <class Exec, class Keys>
  static auto begin_update(Exec const& exec, State& state, Keys const& keys) {
    return begin_bulk_update(state, exec, input_keys<Key, Exec>(keys), keys.extent(0));
  }

  /// A set's `values` are NoValues.
  template <bool in_order, class Exec, class Keys, class Values, class UpdateOp>
  static void update(Exec const& exec, State& state, Keys const& keys, Values const& values,
                     UpdateOp const& update_op) {
    auto batch = begin_update(exec, state, keys);
    auto const accessors = make_value_accessors<Exec>(values);
    ValueUpdate<std::decay_t<decltype(accessors)>, UpdateOp> const value_update{accessors,
                                                                                update_op};
    if constexpr (in_order)
      batch.run_in_order(value_update);
    else
      batch.run_unordered(value_update);
    batch.throw_if_invalid();
  }

  template <class Exec, class Values>
  static auto make_value_accessors(Values const& values) {
    if constexpr (std::is_same_v<Values, NoValues>)
      return values;
    else if constexpr (Elements<Value>::is_row)
      return InputRows<Element<Value>, typename Values::non_const_value_type>{
          values.data(), values.stride(0), values.stride(1)};
    else
      return InputValues<Value, typename Values::non_const_value_type>{input<Value, Exec>(values)};
  }
};

}  // namespace Kohash::Impl

#endif
