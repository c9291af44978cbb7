// Allocation, kernel launches and small types for the rest of the package.
#ifndef KOHASH_SPARSEUTILITIES_HPP
#define KOHASH_SPARSEUTILITIES_HPP

#include <Kohash.hpp>
#include <algorithm>
#include <cstdint>
#include <string>

namespace Kohash::Impl::Sparse {

using Support::count_less;
using Support::is_cpu;
using Support::Lanes;
using Support::max;
using Support::min;
using Support::Range;
using Support::wait_for;

/// Indices have 32 bits, which halves the memory traffic. The margin below INT_MAX lets loops add a
/// prefetch distance without overflow.
inline constexpr int max_item_count = 2'000'000'000;

/// Random accesses are prefetched in arrays of more elements than this.
inline constexpr int prefetch_threshold = 1 << 18;

template <class T, class Memory>
using Array = Kokkos::View<T*, Memory>;

/// One input triple of an assembly, or one fine entry of a contraction. Its row is implicit.
struct alignas(8) CooEntry {
  int target;  ///< the column until the rows are merged; then the index into the matrix's values
  int input_index;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t get_sort_key() const {
    return std::uint64_t{unsigned(target)} << 32 | unsigned(input_index);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool operator<(CooEntry const& other) const {
    return get_sort_key() < other.get_sort_key();
  }
};

/// Whether 0 <= id < limit, for an integer of any type.
template <class Id>
KOKKOS_FORCEINLINE_FUNCTION bool is_in_range(Id id, int limit) {
  return static_cast<std::uint64_t>(id) < static_cast<std::uint64_t>(limit);
}

template <class Id>
KOKKOS_FORCEINLINE_FUNCTION bool is_negative([[maybe_unused]] Id id) {
  if constexpr (std::is_signed_v<Id>)
    return id < 0;
  else
    return false;
}

/// Whether `id` keeps its value as a To, which is at least as wide.
template <class To, class Id>
KOKKOS_FORCEINLINE_FUNCTION bool is_representable(Id id) {
  return is_negative(id) == is_negative(static_cast<To>(id));
}

/// Prefetching only into the L2 cache made additions a third slower.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_l1(void const* address) {
  Support::prefetch<Support::Cache::First>(address);
}

/// For a sequential loop at `address`. The hardware prefetcher stops at each page boundary.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead(void const* address) {
  prefetch_l1(reinterpret_cast<void const*>(reinterpret_cast<std::uintptr_t>(address) + 1024));
}

/// One contiguous block of the items for each CPU thread.
template <class Exec>
Lanes partition_items(Exec const& exec, int item_count) {
  return Support::share_out(exec, item_count, 4096);
}

template <class Exec, class Body>
void run_for(Exec const& exec, char const* name, int count, Body const& body) {
  Kokkos::parallel_for(std::string("Kohash::sparse::") + name, Range<Exec>(exec, 0, count), body);
}

/// Runs body(i, sum, is_final) as a parallel scan, and returns the total. Fences exec.
template <class Exec, class Body>
std::int64_t run_scan(Exec const& exec, char const* name, int count, Body const& body) {
  std::int64_t total = 0;
  if (count > 0)
    Kokkos::parallel_scan(std::string("Kohash::sparse::") + name, Range<Exec>(exec, 0, count), body,
                          total);
  return total;
}

template <class Exec, class T>
void fill_array(Exec const& exec, int count, T* data, T const value) {
  run_for(
      exec, "fill", count, KOKKOS_LAMBDA(int i) { data[i] = value; });
}

/// An uninitialized View.
template <class View, class Exec>
View allocate_view(Exec const& exec, char const* name, std::size_t length) {
  return Support::allocate<View>(exec, std::string("sparse::") + name, length);
}

/// For an array of which a CPU may write only a part. Support::allocate would prefault every page
/// of a small one.
template <class View, class Exec>
View allocate_without_prefault(Exec const& exec, char const* name, std::size_t length) {
  if (length * sizeof(typename View::value_type) >= 4 << 20)
    return allocate_view<View>(exec, name, length);
  return View(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("Kohash::sparse::") + name),
      length);
}

/// The uninitialized Views of a StaticCrsGraph.
template <class Graph>
struct GraphArrays {
  using RowMap = typename Graph::row_map_type::non_const_type;
  using Entries = typename Graph::entries_type::non_const_type;
  static_assert(sizeof(typename RowMap::value_type) >= sizeof(int) &&
                    sizeof(typename Entries::value_type) >= sizeof(int),
                "Kohash::sparse: a matrix's ordinal and offset types must have at least 32 bits");
  RowMap row_map;
  Entries entries;

  template <class Exec>
  GraphArrays(Exec const& exec, std::size_t row_count, std::size_t nonzero_count)
      : row_map(allocate_view<RowMap>(exec, "row_map", row_count + 1)),
        entries(allocate_view<Entries>(exec, "entries", nonzero_count)) {}
};

template <class Matrix, class Values>
Matrix make_matrix(typename Matrix::StaticCrsGraphType const& graph, int column_count,
                   Values const& values) {
  return Matrix("Kohash::sparse::matrix", graph.numRows(), column_count, values.extent(0), values,
                graph.row_map, graph.entries);
}

}  // namespace Kohash::Impl::Sparse

#endif
