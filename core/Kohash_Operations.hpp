// What accumulate can do with two values. An operation is associative and commutative, and has an
// identity: `KOKKOS_FUNCTION T identity() const`, or a template of it.
#ifndef KOHASH_OPERATIONS_HPP
#define KOHASH_OPERATIONS_HPP

#include <limits>

#include "impl/platform/Kohash_BitOps.hpp"

namespace Kohash {
namespace Impl {

/// Values that the built-in operations treat part by part.
template <class T>
struct Parts {
  using type = T;
  static constexpr std::size_t count = 1;
};
template <class T, std::size_t n>
struct Parts<Kokkos::Array<T, n>> {
  using type = typename Parts<T>::type;
  static constexpr std::size_t count = n * Parts<T>::count;
};
template <class T>
struct Parts<Kokkos::complex<T>> : Parts<Kokkos::Array<T, 2>> {};

template <class T>
struct Bounds {
  using Limits = std::numeric_limits<T>;
  static_assert(Limits::is_specialized,
                "Kohash::Min and Max need std::numeric_limits of the value");
  static constexpr T maximum = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T minimum = Limits::has_infinity ? T(-Limits::infinity()) : Limits::lowest();
};

struct BuiltInOperation {};

}  // namespace Impl

struct Sum : Impl::BuiltInOperation {
  template <class T>
  KOHASH_FAST_PATH T operator()(T const& a, T const& b) const {
    return static_cast<T>(a + b);
  }
  template <class T>
  KOKKOS_FUNCTION T identity() const {
    if constexpr (std::is_floating_point_v<T>) return -T{};  // 0.0 would turn -0.0 into 0.0
    return T{};
  }
};

struct Min : Impl::BuiltInOperation {
  template <class T>
  KOHASH_FAST_PATH T operator()(T const& a, T const& b) const {
    return Impl::min(a, b);
  }
  template <class T>
  KOKKOS_FUNCTION T identity() const {
    return Impl::Bounds<T>::maximum;
  }
};

struct Max : Impl::BuiltInOperation {
  template <class T>
  KOHASH_FAST_PATH T operator()(T const& a, T const& b) const {
    return Impl::max(a, b);
  }
  template <class T>
  KOKKOS_FUNCTION T identity() const {
    return Impl::Bounds<T>::minimum;
  }
};

struct BitOr : Impl::BuiltInOperation {
  template <class T>
  KOHASH_FAST_PATH T operator()(T const& a, T const& b) const {
    return static_cast<T>(a | b);
  }
  template <class T>
  KOKKOS_FUNCTION T identity() const {
    return T{};
  }
};

}  // namespace Kohash

#endif
