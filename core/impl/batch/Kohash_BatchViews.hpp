// A bulk call's Views, reduced to pointers and strides: one kernel then serves every layout.
#ifndef KOHASH_BATCHVIEWS_HPP
#define KOHASH_BATCHVIEWS_HPP

#include "../platform/Kohash_Conversions.hpp"
#include "../probing/Kohash_ValueOperations.hpp"

namespace Kohash::Impl {

/// Elements of type Stored, read as As.
template <class As, class Stored = As>
struct Input {
  Stored const* data;
  U64 stride;
  KOHASH_FAST_PATH As operator[](U64 i) const { return static_cast<As>(data[i * stride]); }
  /// Cache misses in the table delay the hardware's own prefetches of the batch.
  KOHASH_FAST_PATH void prefetch_items(U64 first, U64 count) const {
    if (stride == 1)
      prefetch_range(static_cast<void const*>(data), first * sizeof(Stored),
                     count * sizeof(Stored));
  }
};

/// The items of a batch that a worker processes: position p is item first + p, or first + order[p].
struct Positions {
  U32 const* order = nullptr;
  U64 first = 0;
  KOHASH_FAST_PATH U64 operator[](U64 p) const { return first + (order != nullptr ? order[p] : p); }
};

/// A range of consecutive positions.
struct IndexRange {
  U64 first;
  U64 count;
};

/// Calls functor(j, i) with the item i at the j-th position of `range`.
template <class Functor>
KOHASH_FAST_PATH void for_each_item(Positions const positions, IndexRange const range,
                                    Functor const& functor) {
  if (positions.order == nullptr)
    for (U64 j = 0; j < range.count; ++j) functor(j, positions.first + range.first + j);
  else
    for (U64 j = 0; j < range.count; ++j)
      functor(j, positions.first + positions.order[range.first + j]);
}

/// The values of a Map's bulk update.
template <class Value, class Stored>
struct InputValues {
  Input<Value, Stored> values;
  KOHASH_FAST_PATH ConstantAccessor<Value> operator[](U64 i) const { return {values[i]}; }
  KOHASH_FAST_PATH void prefetch_items(U64 first, U64 count) const {
    values.prefetch_items(first, count);
  }
};

/// The values of a Set's bulk update: none.
struct NoValues {
  Byte unused = 0;  // GCC warns that an empty object is uninitialized
  KOHASH_FAST_PATH ConstantAccessor<NoValue> operator[](U64 /*i*/) const { return {}; }
  KOHASH_FAST_PATH void prefetch_items(U64 /*first*/, U64 /*count*/) const {}
};

template <class T>
struct Output {
  T* data;
  U64 stride;
  KOHASH_FAST_PATH T& operator[](U64 i) const { return data[i * stride]; }
  KOHASH_FAST_PATH Output from(U64 i) const { return {data + i * stride, stride}; }
};

template <class Exec, class View, unsigned rank = 1>
constexpr void check_view() {
  static_assert(Kokkos::is_view<View>::value && unsigned{View::rank} == rank,
                "Kohash: keys, values and flags are rank-1 Views, and rows rank-2 Views");
  static_assert(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible,
                "Kohash: exec cannot access the memory space of a View argument");
}

/// Before Kokkos 4.4, a View of Kokkos::Array points to their elements, and stores each Array
/// contiguously only in LayoutRight.
template <class View>
typename View::value_type* get_data(View const& view) {
  static_assert(std::is_same_v<decltype(view.data()), typename View::value_type*> ||
                    std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>,
                "Kohash: before Kokkos 4.4, a View of Kokkos::Array must have LayoutRight");
  return reinterpret_cast<typename View::value_type*>(view.data());
}

/// The rank-1 View of T that Kohash returns.
template <class T, class Memory, class Stored = ViewElement<T>>
using ResultView = std::conditional_t<
    std::is_same_v<typename Kokkos::View<Stored*, Memory>::pointer_type, Stored*>,
    Kokkos::View<Stored*, Memory>, Kokkos::View<Stored*, Kokkos::LayoutRight, Memory>>;

/// The memory of a View of ViewElement<T>, as an array of T.
template <class T, class View>
T* get_data_as(View const& view) {
  static_assert(std::is_same_v<typename View::value_type, ViewElement<T>>);
  return reinterpret_cast<T*>(get_data(view));
}

template <class As, class Exec, class View>
Input<As, typename View::non_const_value_type> input(View const& view) {
  check_view<Exec, View>();
  check_value_conversion<typename View::value_type, As>();
  return {get_data(view), view.stride(0)};
}

template <class Key, class Exec, class View>
Input<Key, typename View::non_const_value_type> input_keys(View const& keys) {
  check_view<Exec, View>();
  check_key_conversion<typename View::value_type, Key>();
  return {get_data(keys), keys.stride(0)};
}

template <class Exec, class View>
Output<typename View::value_type> output(View const& view) {
  check_view<Exec, View>();
  static_assert(!std::is_const_v<typename View::value_type>, "Kohash: an output View is const");
  return {get_data(view), view.stride(0)};
}

}  // namespace Kohash::Impl

#endif
