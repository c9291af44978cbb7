// Keys and values of any shape, made from a number and read back as one.
#ifndef KOHASH_TEST_NUMBERED_HPP
#define KOHASH_TEST_NUMBERED_HPP

#include "any_table.hpp"

namespace KohashTest {

template <std::size_t n>
using Words = Kokkos::Array<std::uint32_t, n>;

template <class Key>
struct NumberedKey {
  static Key make(std::int64_t const& id) { return static_cast<Key>(id); }
  static std::int64_t read(Key const& key) { return key; }
};

/// Most keys share their leading words with many others, so that comparisons read every word.
template <std::size_t n>
struct NumberedKey<Words<n>> {
  static Words<n> make(std::int64_t const& id) {
    auto const word = static_cast<std::uint32_t>(id);
    Words<n> key{};
    for (std::size_t i = 0; i < n; ++i) key[i] = i + 1 == n || word % 7 == i ? word : word >> i & 1;
    return key;
  }
  static std::int64_t read(Words<n> const& key) {
    Words<n> const expected = make(key[n - 1]);
    return std::equal(key.data(), key.data() + n, expected.data()) ? std::int64_t{key[n - 1]} : -1;
  }
};

template <class Value>
struct NumberedValue {
  static Value make(double const& number) {
    if constexpr (std::is_integral_v<Value>)
      return static_cast<Value>(static_cast<std::int64_t>(number));
    else
      return static_cast<Value>(number);
  }
  static double read(Value const& value) { return value; }
};

/// Each part is twice the one before. Sums keep that exactly, and a torn value breaks it.
template <class Part, std::size_t n>
struct NumberedValue<Kokkos::Array<Part, n>> {
  static Kokkos::Array<Part, n> make(double const& number) {
    Kokkos::Array<Part, n> value{};
    value[0] = NumberedValue<Part>::make(number);
    for (std::size_t i = 1; i < n; ++i) value[i] = static_cast<Part>(2 * value[i - 1]);
    return value;
  }
  static double read(Kokkos::Array<Part, n> const& value) {
    auto const expected = make(value[0]);
    return std::equal(value.data(), value.data() + n, expected.data()) ? value[0] : torn_value;
  }
};

template <class Part>
struct NumberedValue<Kokkos::complex<Part>> {
  static Kokkos::complex<Part> make(double const& number) { return {Part(number), -Part(number)}; }
  static double read(Kokkos::complex<Part> const& value) {
    return value.imag() == -value.real() ? value.real() : torn_value;
  }
};

}  // namespace KohashTest

#endif
