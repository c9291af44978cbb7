// Which conversions Kohash applies to the keys and values that it is passed. See docs/map.md.
#ifndef KOHASH_CONVERSIONS_HPP
#define KOHASH_CONVERSIONS_HPP

#include <utility>

#include "../../Kohash_Error.hpp"
#include "../../Kohash_ViewElement.hpp"

namespace Kohash::Impl {

/// For a static_assert that fails only when its template is instantiated.
template <class...>
inline constexpr bool always_false = false;

/// std::is_integral, and also true for 128-bit integers, which it excludes under -std=c++17.
template <class T>
inline constexpr bool is_integer = std::is_integral_v<T>;
template <class T>
inline constexpr bool is_signed_integer = std::is_integral_v<T>&& std::is_signed_v<T>;
#ifdef __SIZEOF_INT128__
template <>
inline constexpr bool is_integer<__int128_t> = true;
template <>
inline constexpr bool is_integer<__uint128_t> = true;
template <>
inline constexpr bool is_signed_integer<__int128_t> = true;
#endif

template <class T>
inline constexpr bool is_number = is_integer<T> || std::is_floating_point_v<T>;

/// The underlying type of an enum, and any other type itself.
template <class T>
using Underlying = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                               std::remove_cv<T>>::type;

template <class T>
inline constexpr std::size_t integer_bits = std::is_same_v<T, bool> ? 1 : 8 * sizeof(T);

template <class From, class To, class = void>
inline constexpr bool is_list_initializable = false;
template <class From, class To>
inline constexpr bool
    is_list_initializable<From, To, std::void_t<decltype(To{std::declval<From>()})>> = true;

/// Whether To represents every From exactly. Keys must convert like this.
template <class From, class To>
constexpr bool is_lossless_conversion() {
  if constexpr (std::is_same_v<From, To> || std::is_same_v<From, ViewElement<To>>)
    return true;
  else if constexpr (is_number<From> && is_number<To>)
    return is_list_initializable<From, To>;
  else if constexpr (std::is_base_of_v<To, From>)
    return sizeof(To) == sizeof(From);
  else
    return false;
}

/// Whether a conversion can drop more than a rounding does: the high bits of an integer, a
/// fraction, or the fields of a derived class. A class's own conversions are taken as intended.
template <class From, class To>
struct IsTruncating {
  static constexpr bool compute() {
    if constexpr (is_integer<Underlying<To>> && is_integer<Underlying<From>>)
      return integer_bits<Underlying<To>> < integer_bits<Underlying<From>>;
    else if constexpr (is_integer<Underlying<To>>)
      return !std::is_class_v<From>;
    else
      return std::is_base_of_v<To, From> && sizeof(To) != sizeof(From);
  }
  static constexpr bool value = compute();
};
template <class From, class To>
struct IsTruncating<Kokkos::complex<From>, Kokkos::complex<To>> : IsTruncating<From, To> {};
template <class From1, class From2, class To1, class To2>
struct IsTruncating<Kokkos::pair<From1, From2>, Kokkos::pair<To1, To2>>
    : std::disjunction<IsTruncating<From1, To1>, IsTruncating<From2, To2>> {};
template <class From1, class From2, class To1, class To2>
struct IsTruncating<std::pair<From1, From2>, std::pair<To1, To2>>
    : std::disjunction<IsTruncating<From1, To1>, IsTruncating<From2, To2>> {};

/// Fails to compile unless a From may be passed as a key of type Key.
template <class From, class Key>
constexpr void check_key_conversion() {
  static_assert(is_lossless_conversion<std::remove_cv_t<From>, Key>(),
                "Kohash: the keys must have the table's key type, or convert to it without loss");
}

/// Fails to compile unless a value of type From may be stored as a To.
template <class From, class To>
KOHASH_FAST_PATH constexpr void check_value_conversion() {
  static_assert(!IsTruncating<std::remove_cv_t<From>, std::remove_cv_t<To>>::value,
                "Kohash: a value cannot convert to a narrower integer, from floating point to an "
                "integer, or to its base class; use a wider type, or convert it explicitly");
}

/// Whether To represents the integer `value`. A negative value may also wrap into an unsigned type
/// of its width, as in the idiom of -1 for the greatest value. A conversion to a type that is at
/// least as wide loses no bits, and always fits.
template <class To, class From>
KOHASH_FAST_PATH constexpr bool fits_integer([[maybe_unused]] From value) {
  if constexpr (integer_bits < From >> integer_bits<To>) {
    constexpr From half_range = From{1} << (integer_bits<To> - 1);
    if constexpr (is_signed_integer<From>)
      if (value < 0) return !std::is_same_v<To, bool> && value >= -half_range;
    return (is_signed_integer<To> ? value : value / 2) < half_range;
  }
  return true;
}

template <class Integer>
std::string format_integer(Integer value) {
  if constexpr (sizeof(Integer) > 8)
    return std::to_string(static_cast<double>(value));
  else
    return std::to_string(+value);
}

/// Converts one value that the user passes, such as `missing`. It is often a literal, so an integer
/// of a wider type is accepted, and throws only if it does not fit.
template <class To, class From>
To convert_scalar(std::string const& label, char const* name, From const& value) {
  if constexpr (is_integer<From> && is_integer<Underlying<To>>) {
    if (!fits_integer<Underlying<To>>(value))
      throw Error(label, name + (" (" + format_integer(value)) +
                             ") does not fit the value type of " +
                             std::to_string(integer_bits<Underlying<To>>) + " bits");
  } else {
    check_value_conversion<From, To>();
  }
  return static_cast<To>(value);
}

}  // namespace Kohash::Impl

#endif
