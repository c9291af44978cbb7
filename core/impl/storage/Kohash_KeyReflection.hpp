// Compile-time queries of a key type's fields, so that a key which would compare wrongly does not
// compile.
#ifndef KOHASH_KEYREFLECTION_HPP
#define KOHASH_KEYREFLECTION_HPP

#include <utility>

#include "../../Kohash_Fields.hpp"
#include "../platform/Kohash_BitOps.hpp"

namespace Kohash::Impl {

/// Converts to each type for which Predicate is true. Only used in unevaluated operands.
template <template <class> class Predicate>
struct FieldInitializer {
  template <class T, class = std::enable_if_t<Predicate<T>::value>>
  KOKKOS_FUNCTION operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T>
struct IsAnyType : std::true_type {};

template <class T, class Initializer, class Indices, class = void>
struct AcceptsInitializers : std::false_type {};
template <class T, class Initializer, std::size_t... i>
struct AcceptsInitializers<T, Initializer, std::index_sequence<i...>,
                           std::void_t<decltype(T{(static_cast<void>(i), Initializer{})...})>>
    : std::true_type {};

/// The number of leading fields of the aggregate T that satisfy Predicate, up to max_count. Each
/// element of a C array counts, and each field of a nested aggregate that does not satisfy it.
template <class T, template <class> class Predicate = IsAnyType, std::size_t max_count = sizeof(T),
          std::size_t count = 0>
constexpr std::size_t count_fields() {
  using OneMore = std::make_index_sequence<count + 1>;
  if constexpr (count < max_count &&
                AcceptsInitializers<T, FieldInitializer<Predicate>, OneMore>::value)
    return count_fields<T, Predicate, max_count, count + 1>();
  return count;
}

/// True for std::basic_string and std::basic_string_view.
template <class T, class = void>
inline constexpr bool is_string = false;
template <class T>
inline constexpr bool is_string<T, std::void_t<typename T::traits_type, decltype(T::npos)>> = true;

template <class T>
struct IsLeaf : std::bool_constant<!std::is_aggregate_v<T>> {};
template <class T>
struct IsLeafButNoString : std::bool_constant<IsLeaf<T>::value && !is_string<T>> {};

/// Whether T is a string, or an aggregate with one among its first 64 scalar fields.
template <class T>
constexpr bool contains_string() {
  if constexpr (std::is_aggregate_v<T> && alignof(T) >= alignof(char*))
    return count_fields<T, IsLeafButNoString, 64>() != count_fields<T, IsLeaf, 64>();
  else
    return is_string<T>;
}

template <class T, auto member>
using FieldType = std::remove_reference_t<decltype(std::declval<T&>().*member)>;

template <class T>
inline constexpr std::size_t array_element_count = 1;
template <class T, std::size_t n>
inline constexpr std::size_t array_element_count<T[n]> = n* array_element_count<T>;

template <auto member, auto... members>
inline constexpr int occurrence_count = (std::is_same_v<Fields<member>, Fields<members>> + ...);

template <std::size_t n>
struct ByteArray {
  Byte bytes[n];
};

template <std::size_t n>
constexpr ByteArray<n> make_ones() {
  ByteArray<n> ones{};
  for (Byte& byte : ones.bytes) byte = 1;
  return ones;
}

/// Whether byte i of T is not padding. After a bit cast to T and back, padding is not a constant
/// (GCC, Clang) or is 0 (nvcc). False for every byte if the compiler cannot evaluate the casts, as
/// for a type that is not literal.
template <class T, std::size_t i, class = void>
inline constexpr bool is_value_byte = false;
#if defined(__has_builtin) && !(defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 12)
#if __has_builtin(__builtin_bit_cast)
template <class T, std::size_t i>
inline constexpr bool
    is_value_byte<T, i,
                  std::enable_if_t<__builtin_bit_cast(ByteArray<sizeof(T)>,
                                                      __builtin_bit_cast(T, make_ones<sizeof(T)>()))
                                       .bytes[i] == 1>> = true;
#endif
#endif

template <class T, std::size_t... i>
constexpr std::size_t count_value_bytes(std::index_sequence<i...> /*indices*/) {
  return (std::size_t{is_value_byte<T, i>} + ...);
}

/// Compiles only if `key` has field_count fields, all public. Checks nothing above 8 fields.
template <std::size_t field_count, class T>
auto check_that_KeyFields_names_every_field([[maybe_unused]] T const& key) {
#define KOHASH_BIND_FIELDS(count, ...)                \
  if constexpr (field_count == (count)) {             \
    [[maybe_unused]] auto const& [__VA_ARGS__] = key; \
  }
  KOHASH_BIND_FIELDS(1, a)
  KOHASH_BIND_FIELDS(2, a, b)
  KOHASH_BIND_FIELDS(3, a, b, c)
  KOHASH_BIND_FIELDS(4, a, b, c, d)
  KOHASH_BIND_FIELDS(5, a, b, c, d, e)
  KOHASH_BIND_FIELDS(6, a, b, c, d, e, f)
  KOHASH_BIND_FIELDS(7, a, b, c, d, e, f, g)
  KOHASH_BIND_FIELDS(8, a, b, c, d, e, f, g, h)
#undef KOHASH_BIND_FIELDS
  return std::true_type{};
}

/// Whether `members`, whose bytes without padding add up to named_bytes, are all the fields of T.
/// No one test covers every class, so this takes the first that applies.
template <class T, std::size_t named_bytes, auto... members>
constexpr bool names_every_field() {
  // NOLINTBEGIN(bugprone-branch-clone): branches with equal results differ in precedence
  if constexpr (((occurrence_count<members, members...> != 1) || ...)) {
    return false;
  } else if constexpr ((sizeof(FieldType<T, members>) + ...) == sizeof(T)) {
    return true;
  } else if constexpr (std::is_aggregate_v<T>) {
    return count_fields<T>() <= (array_element_count<FieldType<T, members>> + ...);
  } else if constexpr (std::has_unique_object_representations_v<T> ||
                       (round_up(sizeof(FieldType<T, members>), alignof(T)) + ...) < sizeof(T)) {
    return false;  // padding cannot account for the other bytes
  } else if constexpr (constexpr std::size_t value_bytes =
                           count_value_bytes<T>(std::make_index_sequence<sizeof(T)>{});
                       value_bytes != 0) {
    return value_bytes <= named_bytes;
  } else if constexpr (std::is_standard_layout_v<T>) {
    using Result = decltype(check_that_KeyFields_names_every_field<sizeof...(members)>(
        std::declval<T const&>()));
    return Result::value;
  } else {
    return true;
  }
  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace Kohash::Impl

#endif
