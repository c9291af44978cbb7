// The element type of a View of keys or values.
#ifndef KOHASH_VIEWELEMENT_HPP
#define KOHASH_VIEWELEMENT_HPP

#include "impl/platform/Kohash_BitOps.hpp"

namespace Kohash {
namespace Impl {

/// A T whose bytes are all 0. T needs no default constructor.
template <class T>
KOHASH_FAST_PATH T make_zeroed() {
  Byte const zeros[sizeof(T)] = {};
  return load_unaligned<T>(zeros);
}

/// A T with a default constructor.
template <class T>
struct DefaultConstructible : T {
  KOKKOS_FUNCTION DefaultConstructible() : T(make_zeroed<T>()) {}
  KOKKOS_FUNCTION DefaultConstructible(T const& object) : T(object) {}
};

/// Adds a default constructor to a T that cannot be a base class.
template <class T>
struct Boxed {
  T value;
  KOKKOS_FUNCTION Boxed() : value(make_zeroed<T>()) {}
  KOKKOS_FUNCTION Boxed(T const& object) : value(object) {}
  KOKKOS_FUNCTION operator T const&() const { return value; }
  KOKKOS_FUNCTION T operator->() const { return value; }
};

/// The inverse of ViewElement.
template <class T>
struct Unwrap {
  using type = T;
};
template <class T>
struct Unwrap<DefaultConstructible<T>> : Unwrap<T> {};
template <class T>
struct Unwrap<Boxed<T>> : Unwrap<T> {};

}  // namespace Impl

/// T itself, unless a View cannot hold it: Kokkos takes `View<int**>` for a rank-2 View of int, and
/// needs a default constructor. Then it is a wrapper of the same size that converts to and from T.
template <class T>
using ViewElement =
    std::conditional_t<std::is_default_constructible_v<T> && !std::is_pointer_v<T>, T,
                       std::conditional_t<std::is_class_v<T> && !std::is_final_v<T>,
                                          Impl::DefaultConstructible<T>, Impl::Boxed<T>>>;

}  // namespace Kohash

#endif
