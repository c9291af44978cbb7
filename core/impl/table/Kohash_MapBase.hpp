// The operations that Map and VectorMap share.
#ifndef KOHASH_MAPBASE_HPP
#define KOHASH_MAPBASE_HPP

#include "Kohash_TableBase.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Memory, class Hasher,
          template <class, class, class, class> class Ref>
class MapBase : public Table<Key, Value, Memory, Hasher> {
  using Base = Table<Key, Value, Memory, Hasher>;
  static constexpr bool has_rows = Elements<Value>::is_row;

 public:
  template <class Op>
  using ref_type_for = Ref<Key, Element<Value>, Hasher, Op>;
  using ref_type = ref_type_for<Sum>;

  /// An existing key keeps its value. Each update takes InOrder{} as an optional last argument.
  template <class Exec, class Keys, class Values, class... Order>
  void insert(Exec const& exec, Keys const& keys, Values const& values, Order... /*order*/) const {
    ProfilingRegion const region("Kohash::insert");
    store<Order...>("insert", exec, keys, values, InsertIfAbsent{});
  }

  template <class Exec, class Keys, class Values, class... Order>
  void insert_or_assign(Exec const& exec, Keys const& keys, Values const& values,
                        Order... /*order*/) const {
    ProfilingRegion const region("Kohash::insert_or_assign");
    store<Order...>("insert_or_assign", exec, keys, values, InsertOrAssign{});
  }

  /// Combines each value into its key's, with `op`. An absent key takes the value.
  template <class Exec, class Keys, class Values, class Op = Sum, class... Order>
  void accumulate(Exec const& exec, Keys const& keys, Values const& values, Op const& op = {},
                  Order... /*order*/) const {
    if constexpr (std::is_same_v<Op, InOrder>) {
      accumulate(exec, keys, values, Sum{}, op, Order{}...);
    } else {
      ProfilingRegion const region("Kohash::accumulate");
      store<Order...>("accumulate", exec, keys, values, op);
    }
  }

  /// Sets out(i) to the value of keys(i), or to `missing`; a row is filled with `missing`.
  template <class Exec, class Keys, class Out>
  void find(Exec const& exec, Keys const& keys, Out const& out,
            Element<Value> const& missing) const {
    ProfilingRegion const region("Kohash::find");
    if constexpr (require_views<Keys, Out>()) {
      Base const table = prepare_find(exec, keys, out);
      Base::Batches::find(exec, Access::get_state(table), keys, out, missing);
    }
  }

  /// For a number of another type than the integer values, such as the literal -1.
  template <class Exec, class Keys, class Out, class Number,
            class = std::enable_if_t<is_integer<Element<Value>> && is_number<Number> &&
                                     !std::is_same_v<Number, Element<Value>>>>
  void find(Exec const& exec, Keys const& keys, Out const& out, Number const& missing) const {
    if constexpr (require_views<Keys, Out>()) {
      using Result = typename Out::non_const_value_type;
      auto const value = convert_scalar<Element<Value>>(this->label(), "find: missing", missing);
      if constexpr (is_number<Result> && is_integer<Number>)
        if (static_cast<Result>(value) != static_cast<Result>(missing))
          throw Error(this->label(), "find: missing (" + format_integer(missing) +
                                         ") would be written to out as " + format_integer(value) +
                                         "; pass a number that the table's value type represents");
      find(exec, keys, out, value);
    }
  }

  using Base::entries;
  using Base::erase;
  using Base::erase_if;
  using Base::for_each;
  using Base::shrink_to_fit;

  ref_type ref() const { return {this->make_ref_handle(), Sum{}}; }

  /// A ref that accumulates with `op`. Refs with different operations work side by side.
  template <class Exec, class Op = Sum>
  ref_type_for<Op> ref(Exec const& /*exec*/, Op const& op = {}) const {
    Base::TableOperations::template check_exec<Exec>();
    return {this->make_ref_handle(), op};
  }

  KOHASH_REJECT_SINGLE_KEY_CALL(insert, First const&, Second const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(insert_or_assign, First const&, Second const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(accumulate, First const&, Second const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(find, First const&, Second const&)
  KOHASH_REJECT_SINGLE_KEY_CALL(find, First const&)

 protected:
  using Base::Base;

  /// Checks the arguments of a find, and returns the table to read.
  template <class Exec, class Keys, class Out>
  Base prepare_find(Exec const& exec, Keys const& keys, Out const& out) const {
    Base::Batches::template check_argument<Exec, Out, has_rows ? 2 : 1>();
    check_value_conversion<Element<Value>, typename Out::value_type>();
    Base table = this->get_readable_table(exec, max<U64>(get_column_count(out), 1));
    auto const& state = Access::get_state(table);
    ArgumentChecker const checker{state.label, "find"};
    check_width(checker, out, "out", state.table.width);
    checker.check_lookup_output<Exec>(keys, out, "out");
    return table;
  }

 private:
  template <class Rows>
  static void check_width(ArgumentChecker const& checker, Rows const& rows, char const* name,
                          U64 width) {
    if (has_rows && rows.extent(0) != 0 && rows.extent(1) != width)
      checker.throw_error(
          {name, ".extent(1) is ", rows.extent(1), ", expected the table's width, ", width});
  }

  template <class... Order, class Exec, class Keys, class Values, class UpdateOp>
  void store(char const* call, Exec const& exec, Keys const& keys, Values const& values,
             UpdateOp const& update_op) const {
    if constexpr (require_views<Keys, Values>()) {
      Base::Batches::template check_argument<Exec, Values, has_rows ? 2 : 1>();
      check_value_conversion<typename Values::value_type, Element<Value>>();
      auto& state = this->get_state();
      state.call_name = call;
      ArgumentChecker const checker{state.label, call};
      checker.check_extent(keys, values, "values");
      check_width(checker, values, "values", state.table.width);
      this->template update<Order...>(exec, keys, values, update_op);
    }
  }
};

}  // namespace Kohash::Impl

#endif
