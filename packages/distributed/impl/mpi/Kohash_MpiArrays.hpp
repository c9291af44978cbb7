// Workspace buffers, and Views reduced to pointers and strides so that one kernel serves every
// layout.
#ifndef KOHASH_MPIARRAYS_HPP
#define KOHASH_MPIARRAYS_HPP

#include <Kohash_Support.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace Kohash::Impl::Distributed {

using Support::count_less;
using Support::Input;
using Support::input;
using Support::Lanes;
using Support::Output;
using Support::output;
using Support::Range;
using Support::wait_for;

/// The row widths of a DistributedMap, which needs no inner loop, and of a DistributedVectorMap.
struct StaticWidth {
  static constexpr std::int64_t value = 1;
};
struct DynamicWidth {
  std::int64_t value;
};

/// A View of rank 2, or one of rank 1 as rows of width 1.
template <class T>
struct StridedRows {
  Output<T> first_column;
  std::uint64_t column_stride;
  KOKKOS_FUNCTION Output<T> operator[](std::int64_t i) const {
    return {&first_column[i], column_stride};
  }
};

/// The cast is for Kokkos before 4.4, where a View of Arrays points to their elements.
template <class View>
StridedRows<typename View::value_type> make_strided_rows(View const& view) {
  return {{reinterpret_cast<typename View::value_type*>(view.data()), view.stride(0)},
          view.stride(unsigned{View::rank} - 1)};
}

/// Before Kokkos 4.4, an unmanaged View can wrap a pointer to this type, but not one to an Array.
template <class Array>
struct ArrayWrapper : Array {
  ArrayWrapper() = default;
  KOKKOS_FUNCTION ArrayWrapper(Array const& array) : Array(array) {}
};

template <class Memory, class T>
auto make_unmanaged_view(T* data, std::size_t length, StaticWidth /*width*/ = {}) {
  using Element =
      std::conditional_t<std::is_same_v<typename Kokkos::View<T*, Memory>::pointer_type, T*>, T,
                         ArrayWrapper<T>>;
  return Kokkos::View<Element*, Kokkos::LayoutRight, Memory>(static_cast<Element*>(data), length);
}

template <class Memory, class T>
auto make_unmanaged_view(T* data, std::size_t length, DynamicWidth width) {
  return Kokkos::View<T**, Kokkos::LayoutRight, Memory>(data, length, width.value);
}

/// Fences exec.
template <class ToMemory, class FromMemory, class Exec>
void copy_bytes(Exec const& exec, void* to, void const* from, std::size_t bytes) {
  if (bytes != 0)
    Kokkos::deep_copy(exec, make_unmanaged_view<ToMemory>(static_cast<char*>(to), bytes),
                      make_unmanaged_view<FromMemory>(static_cast<char const*>(from), bytes));
  wait_for(exec);
}

template <class T, class Memory>
struct TypedBuffer : Support::Buffer<Memory> {
  /// Discards the contents if it has to allocate.
  template <class Exec>
  T* reserve(Exec const& exec, std::size_t count) {
    static std::string const label = "distributed::buffer";
    return this->template reuse<T>(exec, label, count);
  }
  T* data() const { return Support::Buffer<Memory>::template data<T>(); }
};

template <class Exec, class T>
void scan_inclusive(Exec const& exec, T* data, std::int64_t count) {
  Kokkos::parallel_scan(
      "Kohash::distributed::scan", Range<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(std::int64_t i, T & sum, bool is_final) {
        sum += data[i];
        if (is_final) data[i] = sum;
      });
}

template <class Exec, class To, class From>
void copy_items(Exec const& exec, To* to, From const* from, std::int64_t count) {
  Kokkos::parallel_for(
      "Kohash::distributed::copy", Range<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(std::int64_t i) { ::new (to + i) To(from[i]); });
}

template <class Exec, class T>
void fill_array(Exec const& exec, T* data, std::int64_t count, T value) {
  Kokkos::parallel_for(
      "Kohash::distributed::fill", Range<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(std::int64_t i) { data[i] = value; });
}

}  // namespace Kohash::Impl::Distributed

#endif
