// Packs a key into 32-bit words that are equal exactly when the keys are (no padding, no -0), and
// unpacks it. Tables store, compare and hash only these words.
#ifndef KOHASH_KEYCODEC_HPP
#define KOHASH_KEYCODEC_HPP

#include <complex>
#include <utility>

#include "../../Kohash_Fields.hpp"
#include "../platform/Kohash_BitOps.hpp"
#include "../platform/Kohash_Conversions.hpp"
#include "Kohash_KeyReflection.hpp"

namespace Kohash::Impl {

/// A codec has `bytes`, the packed size; `has_float`; pack(key, out), which returns false for a key
/// that holds a NaN; and unpack(in, key).
template <class T, class = void>
struct Codec;

template <class T>
struct RawCodec {
  static constexpr std::size_t bytes = sizeof(T);
  static constexpr bool has_float = false;
  KOHASH_FAST_PATH static bool pack(T const& key, Byte* out) {
    if constexpr (bytes > 8 && bytes <= 32 && bytes % 4 == 0) {
      // GCC keeps 4-byte copies in registers, but makes a longer copy on the stack.
      KOHASH_UNROLL
      for (std::size_t offset = 0; offset < bytes; offset += 4)
        store_unaligned(out + offset,
                        load_unaligned<U32>(reinterpret_cast<Byte const*>(&key) + offset));
    } else {
      store_unaligned(out, key);
    }
    return true;
  }
  KOHASH_FAST_PATH static void unpack(Byte const* in, T& key) {
    memcpy(static_cast<void*>(&key), in, bytes);
  }
};

// Works on the bits, so that fast-math flags change nothing.
template <class T>
struct FloatCodec : RawCodec<T> {
  static_assert(sizeof(T) <= 8, "Kohash: long double has padding and cannot be a key; use double");
  static constexpr bool has_float = true;
  KOHASH_FAST_PATH static bool pack(T const& key, Byte* out) {
    using Bits = std::conditional_t<sizeof(T) == 4, U32, U64>;
    constexpr auto infinity = static_cast<Bits>(sizeof(T) == 4 ? 0x7F800000 : U64{0x7FF} << 52);
    auto const bits = load_unaligned<Bits>(&key);
    Bits const magnitude = bits << 1 >> 1;
    store_unaligned(out, magnitude == 0 ? Bits{0} : bits);
    return magnitude <= infinity;
  }
};

template <class Array, class T, std::size_t n>
struct ArrayCodec {
  static constexpr std::size_t bytes = n * Codec<T>::bytes;
  static constexpr bool has_float = Codec<T>::has_float;
  KOHASH_FAST_PATH static bool pack(Array const& key, Byte* out) {
    bool is_valid = true;
    for (std::size_t i = 0; i < n; ++i)
      is_valid &= Codec<T>::pack(key[i], out + i * Codec<T>::bytes);
    return is_valid;
  }
  KOHASH_FAST_PATH static void unpack(Byte const* in, Array& key) {
    for (std::size_t i = 0; i < n; ++i) Codec<T>::unpack(in + i * Codec<T>::bytes, key[i]);
  }
};

/// std::complex and Kokkos::complex have the layout of two floating-point numbers.
template <class Complex, class Real>
struct ComplexCodec : RawCodec<Complex> {
  static constexpr bool has_float = Codec<Real>::has_float;
  KOHASH_FAST_PATH static bool pack(Complex const& key, Byte* out) {
    using Pair = Kokkos::Array<Real, 2>;
    static_assert(sizeof(Complex) == sizeof(Pair));
    return ArrayCodec<Pair, Real, 2>::pack(load_unaligned<Pair>(&key), out);
  }
};

/// In a function, because Clang follows a failed assertion in a class with many more errors.
template <class T, std::size_t named_bytes, auto... members>
auto check_fields() {
  static_assert(names_every_field<T, named_bytes, members...>(),
                "Kohash::KeyFields must name every field of the key exactly once");
}

template <class T, class List>
struct FieldsCodec;
template <class T, auto... members>
struct FieldsCodec<T, Fields<members...>> {
  template <auto member>
  using Of = Codec<FieldType<T, member>>;
  static constexpr std::size_t bytes = (Of<members>::bytes + ...);
  static constexpr bool has_float = (Of<members>::has_float || ...);
  using Checked = decltype(check_fields<T, bytes, members...>());

  KOHASH_FAST_PATH static bool pack(T const& key, Byte* out) {
    bool is_valid = true;
    ((is_valid &= Of<members>::pack(key.*members, out), out += Of<members>::bytes), ...);
    return is_valid;
  }
  KOHASH_FAST_PATH static void unpack(Byte const* in, T& key) {
    ((Of<members>::unpack(in, key.*members), in += Of<members>::bytes), ...);
  }
};

template <class Pair>
using PairCodec = FieldsCodec<Pair, Fields<&Pair::first, &Pair::second>>;

struct FieldTotals {
  std::size_t bytes;
  bool has_float;
};

/// An aggregate without KeyFields that has floating-point fields. Initializing it from objects that
/// convert to any type reveals each field's type. Without padding, the fields are contiguous.
template <class T, class Indices = std::make_index_sequence<count_fields<T>()>>
struct AggregateCodec;
template <class T, std::size_t... i>
struct AggregateCodec<T, std::index_sequence<i...>> : RawCodec<T> {
  struct AddToTotals {
    FieldTotals& total;
    template <class F>
    constexpr operator F() const {  // NOLINT(google-explicit-constructor)
      total = {total.bytes + Codec<F>::bytes, total.has_float || Codec<F>::has_float};
      return F{};
    }
  };
  struct Repack {
    Byte*& next;
    bool& is_valid;
    template <class F>
    KOHASH_FAST_PATH operator F() const {  // NOLINT(google-explicit-constructor)
      auto const field = load_unaligned<F>(next);
      is_valid &= Codec<F>::pack(field, next);
      next += sizeof(F);
      return field;
    }
  };
  static constexpr FieldTotals sum_fields() {
    FieldTotals total{};
    static_cast<void>(T{(static_cast<void>(i), AddToTotals{total})...});
    return total;
  }

  static constexpr bool has_float = true;
  KOHASH_FAST_PATH static bool pack(T const& key, Byte* out) {
    bool is_valid = RawCodec<T>::pack(key, out);
    static_cast<void>(T{(static_cast<void>(i), Repack{out, is_valid})...});
    return is_valid;
  }
};

template <class T>
constexpr auto select_default_codec() {
  if constexpr (contains_string<T>()) {
    static_assert(always_false<T>,
                  "Kohash: a key cannot be or contain a std::string or a std::string_view, whose "
                  "characters lie outside it; use a struct with a zero-filled char[N]");
    return RawCodec<T>{};
  } else if constexpr (std::is_floating_point_v<T>) {
    return FloatCodec<T>{};
  } else if constexpr (std::has_unique_object_representations_v<T>) {
    return RawCodec<T>{};
  } else if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T>) {
    // Without a floating-point field, its representation is not unique because of bit-fields.
    constexpr FieldTotals fields = AggregateCodec<T>::sum_fields();
    constexpr bool has_padding = fields.bytes != sizeof(T) || !fields.has_float;
    static_assert(!has_padding,
                  "Kohash: a key with padding must name its fields in Kohash::KeyFields");
    return AggregateCodec<T>{};
  } else {
    static_assert(always_false<T>, "Kohash: this key must name its fields in Kohash::KeyFields");
    return RawCodec<T>{};
  }
}

/// The codec of a type that has no KeyFields.
template <class T>
struct DefaultCodec : decltype(select_default_codec<T>()) {};
template <class T, std::size_t n>
struct DefaultCodec<T[n]> : ArrayCodec<T[n], T, n> {};
template <class T, std::size_t n>
struct DefaultCodec<Kokkos::Array<T, n>> : ArrayCodec<Kokkos::Array<T, n>, T, n> {};
template <class First, class Second>
struct DefaultCodec<Kokkos::pair<First, Second>> : PairCodec<Kokkos::pair<First, Second>> {};
template <class First, class Second>
struct DefaultCodec<std::pair<First, Second>> : PairCodec<std::pair<First, Second>> {};
template <class Real>
struct DefaultCodec<Kokkos::complex<Real>> : ComplexCodec<Kokkos::complex<Real>, Real> {};
template <class Real>
struct DefaultCodec<std::complex<Real>> : ComplexCodec<std::complex<Real>, Real> {};

template <class T, class>
struct Codec : DefaultCodec<T> {};
template <class T>
struct Codec<T, std::void_t<typename KeyFields<T>::fields>>
    : FieldsCodec<T, typename KeyFields<T>::fields> {};

template <class Key>
struct PackedKey {
  static constexpr U32 word_count = (Codec<Key>::bytes + 3) / 4;

  Byte bytes[4 * word_count] = {};
  bool is_valid;  ///< false if the key holds a NaN

  KOHASH_FAST_PATH explicit PackedKey(Key const& key) : is_valid(Codec<Key>::pack(key, bytes)) {}

  KOHASH_FAST_PATH U32 word(U32 i) const { return load_unaligned<U32>(bytes + std::size_t{4} * i); }

  /// Words i and i + 1 as one 64-bit number; word i alone if it is the last.
  KOHASH_FAST_PATH U64 pair(U32 i) const {
    if constexpr (word_count == 2) return i == 0 ? load_unaligned<U64>(bytes) : word(i);
    return word(i) | (i + 1 < word_count ? U64{word(i + 1)} << 32 : 0);
  }
};

template <class Key>
KOHASH_FAST_PATH Key unpack_key(Byte const* packed) {
  auto key = make_zeroed<Key>();
  Codec<Key>::unpack(packed, key);
  return key;
}

}  // namespace Kohash::Impl

#endif
