// The checks of a bulk call's arguments.
#ifndef KOHASH_ARGUMENTCHECKS_HPP
#define KOHASH_ARGUMENTCHECKS_HPP

#include <numeric>

#include "../../Kohash_Options.hpp"
#include "../batch/Kohash_BatchViews.hpp"
#include "../platform/Kohash_ErrorMessage.hpp"
#include "../storage/Kohash_KeyReflection.hpp"

/// Declares a table's member function with the name and the arity of a ref's, which fails to
/// compile with one message. Its parameters follow `name`, in terms of First and Second.
#define KOHASH_REJECT_SINGLE_KEY_CALL(name, ...)                                                   \
  template <class First = Key, class Second = Key>                                                 \
  KOKKOS_FUNCTION ::Kohash::Impl::AnyResult name(__VA_ARGS__) const {                              \
    static_assert(::Kohash::Impl::always_false<First>,                                             \
                  "Kohash: a table's calls take an execution space instance and Views; for one "   \
                  "key, and in a kernel, capture table.ref() or table.const_ref() and call that"); \
    return {};                                                                                     \
  }

namespace Kohash::Impl {

/// Converts to any type, so that the use of a rejected call's result adds no error.
using AnyResult = FieldInitializer<IsAnyType>;

/// Whether the optional last argument of a call is present.
template <class... Order>
constexpr bool is_in_order() {
  static_assert(sizeof...(Order) <= 1 && (std::is_same_v<Order, InOrder> && ...),
                "Kohash: the only argument that may come last is Kohash::InOrder{}");
  return sizeof...(Order) != 0;
}

template <class T, class = void>
inline constexpr bool is_view_like = false;
template <class T>
inline constexpr bool is_view_like<T, std::void_t<typename T::non_const_value_type>> = true;

template <bool are_views>
void assert_views() {
  static_assert(are_views,
                "Kohash: a bulk call takes a Kokkos::View for each array; wrap a std::vector or a "
                "pointer in an unmanaged View. For one key, call table.ref()");
}

/// Fails to compile for another argument than a View. A call's body is conditional on the result,
/// so that this is the only error.
template <class... Arguments>
constexpr bool require_views() {
  constexpr bool are_views = (is_view_like<Arguments> && ...);
  if constexpr (!are_views) static_cast<void>(&assert_views<are_views>);
  return are_views;
}

/// The addresses of a rank-1 View, or of one column of a rank-2 View.
struct Footprint {
  U64 address;  ///< in bytes, as are the next two
  U64 stride;
  U64 element_bytes;
  U64 count;

  U64 get_end() const { return address + (count - 1) * stride + element_bytes; }
};

template <class View>
Footprint get_footprint(View const& view, [[maybe_unused]] U64 column = 0) {
  constexpr U64 bytes = sizeof(typename View::value_type);
  U64 address = reinterpret_cast<std::uintptr_t>(view.data());
  if constexpr (unsigned{View::rank} == 2) address += column * view.stride(1) * bytes;
  return {address, max<U64>(view.stride(0), 1) * bytes, bytes, view.extent(0)};
}

template <class View>
U64 get_column_count(View const& view) {
  return unsigned{View::rank} == 2 ? view.extent(1) : 1;
}

/// Whether two footprints share a byte. Interleaved ones, such as two columns of a matrix, do not.
/// Exact for equal strides, and conservative for others.
inline bool may_overlap(Footprint const& a, Footprint const& b) {
  if (a.count == 0 || b.count == 0) return false;
  if (a.get_end() <= b.address || b.get_end() <= a.address) return false;
  U64 const period = std::gcd(a.stride, b.stride);
  U64 const distance = (b.address % period + period - a.address % period) % period;
  return distance < a.element_bytes || distance + b.element_bytes > period;
}

/// Checks the arguments of one call, and names the table and the call in each error.
struct ArgumentChecker {
  std::string const& label;
  char const* call;

  [[noreturn]] __attribute__((cold, noinline)) void throw_error(MessageParts parts) const {
    Impl::throw_error(label, {call, ": ", format_message(parts).c_str()});
  }

  template <class Keys, class Other>
  void check_extent(Keys const& keys, Other const& other, char const* name) const {
    if (other.extent(0) != keys.extent(0))
      throw_error({name, ".extent(0) is ", other.extent(0),
                   ", expected keys.extent(0) = ", keys.extent(0)});
  }

  /// An adapter checks its own buffers.
  template <class Keys, class Out>
  void check_disjoint([[maybe_unused]] Keys const& keys, [[maybe_unused]] Out const& out,
                      [[maybe_unused]] char const* name) const {
    if constexpr (Kokkos::is_view<Keys>::value && Kokkos::is_view<Out>::value)
      for (U64 column = 0; column < get_column_count(out); ++column)
        if (may_overlap(get_footprint(keys), get_footprint(out, column)))
          throw_error({name, " overlaps keys in memory; pass a separate View"});
  }

  /// The output of a look-up may replace the keys: each key is read before its result is written.
  /// An adapter, whose Exec is not Kokkos's, copies Views that overlap.
  template <class Exec, class Keys, class Out>
  void check_lookup_output(Keys const& keys, Out const& out, char const* name) const {
    check_extent(keys, out, name);
    if constexpr (Kokkos::is_execution_space<Exec>::value) {
      Footprint const input = get_footprint(keys);
      Footprint const output = get_footprint(out);
      if (get_column_count(out) != 1 || input.address != output.address ||
          input.stride != output.stride)
        check_disjoint(keys, out, name);
    }
  }
};

}  // namespace Kohash::Impl

#endif
