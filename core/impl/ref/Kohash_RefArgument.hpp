// The parameter type of a key or a value in a kernel, which lets no conversion lose data silently.
#ifndef KOHASH_REFARGUMENT_HPP
#define KOHASH_REFARGUMENT_HPP

#include "../platform/Kohash_Conversions.hpp"
#include "../platform/Kohash_Intrinsics.hpp"

namespace Kohash::Impl {

/// Literals and loop indices often have a wider type than the table's, so an integer is checked by
/// its value. The check costs nothing for a constant, or for a type that is no wider than To.
KOHASH_ANY_CALLEE
template <class To, class From>
KOHASH_FAST_PATH To convert_argument(From const& value) {
  if constexpr (is_integer<From> && is_integer<To>) {
    if (KOHASH_UNLIKELY(!fits_integer<To>(value)))
      abort_kernel(
          "Kohash: an integer argument does not fit the table's key or value type. Use a wider "
          "type, or convert it explicitly.\n");
  } else if constexpr (!std::is_enum_v<From>) {
    check_value_conversion<From, To>();
  }
  return static_cast<To>(value);
}

template <class T>
struct IntegerArgument {
  IntegerArgument() = default;
  template <class From, class = std::enable_if_t<std::is_convertible_v<From, T>>>
  KOHASH_FAST_PATH IntegerArgument(From argument) : value(convert_argument<T>(argument)) {}
  KOHASH_FAST_PATH operator T const&() const { return value; }

  T value{};
};

template <class T>
using Argument = std::conditional_t<is_integer<T>, IntegerArgument<T>, T const&>;

}  // namespace Kohash::Impl

#endif
