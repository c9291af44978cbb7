// The key type that gives a table the equality of Kokkos::pod_equal_to, without its padding bytes.
// That equality is bitwise: -0.0 and +0.0 are two keys, and a NaN is a key.
#ifndef KOHASH_BITWISEKEY_HPP
#define KOHASH_BITWISEKEY_HPP

#include "../storage/Kohash_KeyCodec.hpp"

namespace Kohash::Impl {

/// Whether a table accepts T as a key, and compares exactly its bytes other than padding. A type
/// with KeyFields has opted into the table's equality.
template <class T, class = void>
inline constexpr bool has_bitwise_codec = std::has_unique_object_representations_v<T>;
template <class T>
inline constexpr bool has_bitwise_codec<T, std::void_t<typename KeyFields<T>::fields>> = true;
template <class First, class Second>
inline constexpr bool has_bitwise_codec<Kokkos::pair<First, Second>> =
    has_bitwise_codec<First>&& has_bitwise_codec<Second>;
template <class First, class Second>
inline constexpr bool has_bitwise_codec<std::pair<First, Second>> =
    has_bitwise_codec<Kokkos::pair<First, Second>>;
template <class T, std::size_t n>
inline constexpr bool has_bitwise_codec<Kokkos::Array<T, n>> = has_bitwise_codec<T>;

/// Initializes a scalar field of an aggregate, and adds the field's size to `total`.
struct ScalarSizeAdder {
  std::size_t& total;
  template <class Field, class = std::enable_if_t<std::is_scalar_v<Field>>>
  constexpr operator Field() const {  // NOLINT(google-explicit-constructor)
    total += sizeof(Field);
    return Field{};
  }
};

template <class T, std::size_t... i>
constexpr std::size_t sum_scalar_sizes(std::index_sequence<i...> /*indices*/) {
  std::size_t total = 0;
  static_cast<void>(T{(static_cast<void>(i), ScalarSizeAdder{total})...});
  return total;
}

template <class T>
struct IsScalar : std::is_scalar<T> {};

/// Whether is_value_byte is false for the padding of T, and for nothing else. It may be false for a
/// byte that a bit-field fills in part, so the value bytes must add up to the sizes of the fields.
template <class T>
constexpr bool is_padding_known() {
  if constexpr (std::is_aggregate_v<T> && std::is_trivially_copyable_v<T>) {
    constexpr std::size_t value_bytes = count_value_bytes<T>(std::make_index_sequence<sizeof(T)>{});
    constexpr std::size_t field_count = count_fields<T, IsScalar>();
    if constexpr (value_bytes != 0 && field_count == count_fields<T, IsLeaf>())
      return sum_scalar_sizes<T>(std::make_index_sequence<field_count>{}) == value_bytes;
  }
  return false;
}

#if defined(__has_builtin) && !defined(__CUDACC__) && !defined(__clang__)
#if __has_builtin(__builtin_clear_padding)
#define KOHASH_HAS_CLEAR_PADDING
#endif
#endif

template <class T>
inline constexpr bool is_pair_key = false;
template <class First, class Second>
inline constexpr bool is_pair_key<std::pair<First, Second>> = true;
template <class First, class Second>
inline constexpr bool is_pair_key<Kokkos::pair<First, Second>> = !std::is_void_v<Second>;

/// The bytes of a Key, with zeros for the padding that the compiler can identify.
template <class Key>
class BitwiseKey {
 public:
  KOHASH_FAST_PATH explicit BitwiseKey(Key const& key) {
    if constexpr (is_pair_key<Key>) {  // no aggregate, and std::pair is not trivially copyable
      for (Byte& byte : bytes_) byte = 0;
      store_member(key, key.first);
      store_member(key, key.second);
      return;
    }
    store_unaligned(bytes_, key);
#ifdef KOHASH_HAS_CLEAR_PADDING
    void* const object = bytes_;
    if constexpr (std::is_trivially_copyable_v<Key>)
      __builtin_clear_padding(static_cast<Key*>(object));
#else
    if constexpr (has_known_padding) clear_padding(std::make_index_sequence<sizeof(Key)>{});
#endif
  }

  KOHASH_FAST_PATH explicit operator Key() const { return load_unaligned<Key>(bytes_); }

 private:
  template <class Member>
  KOHASH_FAST_PATH void store_member(Key const& key, Member const& member) {
    auto const offset =
        reinterpret_cast<Byte const*>(&member) - reinterpret_cast<Byte const*>(&key);
    store_unaligned(bytes_ + offset, BitwiseKey<Member>(member));
  }

#ifndef KOHASH_HAS_CLEAR_PADDING
  static constexpr bool has_known_padding = is_padding_known<Key>();

  template <std::size_t... i>
  KOHASH_FAST_PATH void clear_padding(std::index_sequence<i...> /*indices*/) {
    ((bytes_[i] = is_value_byte<Key, i> ? bytes_[i] : Byte{0}), ...);
  }
#endif

  alignas(Key) Byte bytes_[sizeof(Key)];
};

}  // namespace Kohash::Impl

#endif
