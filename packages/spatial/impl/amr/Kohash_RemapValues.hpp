// What the remaps on bricks and on cells share.
//
// The algorithm is hierarchical. Every internal node of the source first gets the mean of its
// children, from the finest level up. A target cell then copies the entry for its own position or
// its nearest stored ancestor.
#ifndef KOHASH_REMAPVALUES_HPP
#define KOHASH_REMAPVALUES_HPP

#include <numeric>

#include "Kohash_AmrMesh.hpp"

namespace Kohash::Impl::Spatial {

/// Why a remap failed. Packed errors sort by cause, then by cell. IncompleteSource never leaves
/// remap_values, and Overlap has no cell.
enum class RemapError : std::int64_t {
  SourceOutside,
  Overlap,
  TargetOutside,
  Hole,
  IncompleteSource
};

KOKKOS_INLINE_FUNCTION std::int64_t pack_error(RemapError cause, std::int64_t cell) {
  return static_cast<std::int64_t>(cause) << 32 | cell;
}

template <class Values>
KOKKOS_FUNCTION auto& get_field_value(Values const& values, std::int64_t cell,
                                      [[maybe_unused]] std::size_t field) {
  if constexpr (int(Values::rank) == 1)
    return values(cell);
  else
    return values(cell, field);
}

template <class Values>
KOKKOS_FUNCTION std::size_t get_field_count([[maybe_unused]] Values const& values) {
  return int(Values::rank) == 1 ? 1 : values.extent(1);
}

/// Whether two Views of values may have a byte in common. Interleaved columns of one View do not.
/// The result is exact if the Views have the same stride in bytes between cells.
template <class First, class Second>
bool may_share_elements(First const& first, Second const& second) {
  struct Column {
    std::intptr_t begin, end, stride, element_size;
  };
  auto const get_column = [](auto const& view, std::size_t field) {
    std::size_t strides[3] = {};
    view.stride(strides);
    auto const* const data = view.data() + field * strides[1];
    return Column{reinterpret_cast<std::intptr_t>(data),
                  reinterpret_cast<std::intptr_t>(data + (view.extent(0) - 1) * strides[0] + 1),
                  static_cast<std::intptr_t>(strides[0] * sizeof *data), sizeof *data};
  };
  std::size_t const field_count = get_field_count(first);
  if (first.size() == 0 || second.size() == 0 ||
      get_column(first, field_count - 1).end <= get_column(second, 0).begin ||
      get_column(second, field_count - 1).end <= get_column(first, 0).begin)
    return false;
  for (std::size_t i = 0; i < field_count; ++i)
    for (std::size_t j = 0; j < field_count; ++j) {
      Column const a = get_column(first, i);
      Column const b = get_column(second, j);
      if (a.end <= b.begin || b.end <= a.begin) continue;
      std::intptr_t const period = std::max<std::intptr_t>(std::gcd(a.stride, b.stride), 1);
      std::intptr_t const offset = ((b.begin - a.begin) % period + period) % period;
      if (offset < a.element_size || period - offset < b.element_size) return true;
    }
  return false;
}

template <class Values>
using MeanType = std::common_type_t<typename Values::non_const_value_type, double>;

/// The mean of get_value(child_index). The fixed order of the sum gives the same bits on every
/// space, and rounding errors that grow with the depth and not with the number of cells.
#ifdef __NVCC__
#pragma nv_exec_check_disable  // on a CPU, get_value is host code
#endif
template <int dim, class Mean, class GetValue>
KOKKOS_FORCEINLINE_FUNCTION Mean compute_children_mean(GetValue const& get_value) {
  Mean sum = 0;
  for (int child_index = 0; child_index < 1 << dim; ++child_index)
    sum += get_value(child_index) * (Mean{1} / (1 << dim));
  return sum;
}

}  // namespace Kohash::Impl::Spatial

#endif
