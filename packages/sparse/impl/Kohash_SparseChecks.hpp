// Argument checks: at compile time, on the host, and in kernels.
#ifndef KOHASH_SPARSECHECKS_HPP
#define KOHASH_SPARSECHECKS_HPP

#include <tuple>

#include "Kohash_SparseUtilities.hpp"

namespace Kohash::Impl::Sparse {

template <class Exec, class View>
constexpr void check_vector() {
  static_assert(Kokkos::is_view<View>::value && int(View::rank) == 1,
                "Kohash::sparse: ids, values and aggregates must be rank-1 Views");
  static_assert(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible,
                "Kohash::sparse: exec cannot access the memory space of a View or a matrix");
}

template <class Exec, class View>
constexpr void check_integer_vector() {
  check_vector<Exec, View>();
  static_assert(std::is_integral_v<typename View::value_type>,
                "Kohash::sparse: ids and aggregates must be integers");
}

template <class Option, class... Options>
inline constexpr std::size_t option_count = (0 + ... +
                                             std::size_t{std::is_same_v<Option, Options>});

/// A tuple of the options that have the type Option.
template <class Option, class... Options>
auto select_options(Options const&... options) {
  auto const select_option = [](auto const& option) {
    if constexpr (std::is_same_v<decltype(option), Option const&>)
      return std::tuple<Option>(option);
    else
      return std::tuple<>();
  };
  return std::tuple_cat(select_option(options)...);
}

/// Returns `count` as an int.
template <class Count>
int check_count(char const* call, std::string const& parameter, Count count) {
  if (!is_in_range(count, max_item_count + 1))
    throw Error(call, parameter + " is " + std::to_string(count) + ", expected 0 to " +
                          std::to_string(max_item_count));
  return static_cast<int>(count);
}

inline void check_extent(char const* call, std::string const& parameter, std::size_t extent,
                         std::size_t triple_count) {
  if (extent != triple_count)
    throw Error(call, parameter + ".extent(0) is " + std::to_string(extent) +
                          ", expected the triple count " + std::to_string(triple_count));
}

/// Copies view(i) to the host. Fences exec.
template <class Exec, class View>
typename View::non_const_value_type read_element(Exec const& exec, View const& view, int i) {
  return Support::read_back<typename View::memory_space>(exec, view.data() + i * view.stride(0));
}

template <class Exec, class Rows, class Columns>
std::string describe_ids(Exec const& exec, Rows const& rows, Columns const& columns, int i) {
  return "row " + std::to_string(read_element(exec, rows, i)) + " and column " +
         std::to_string(read_element(exec, columns, i));
}

/// The minimum index of the items that kernels have reported as invalid.
template <class Memory>
class FirstError {
 public:
  template <class Exec>
  explicit FirstError(Exec const& exec)
      : min_index_(allocate_view<Array<int, Memory>>(exec, "first_error", 1)) {
    Kokkos::deep_copy(exec, min_index_, max_item_count);
  }

  KOKKOS_FUNCTION void report(int index) const {
    Kokkos::atomic_fetch_min(min_index_.data(), index);
  }

  /// If an item was reported, throws with the message describe_item(index). Fences exec.
  template <class Exec, class DescribeItem>
  void throw_if_any(Exec const& exec, char const* call, DescribeItem const& describe_item) const {
    int const index = read_element(exec, min_index_, 0);
    if (index != max_item_count) throw Error(call, describe_item(index));
  }

 private:
  Array<int, Memory> min_index_;
};

}  // namespace Kohash::Impl::Sparse

#endif
