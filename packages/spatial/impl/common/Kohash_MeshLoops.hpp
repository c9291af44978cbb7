// The loops and argument checks that the mesh algorithms share.
#ifndef KOHASH_MESHLOOPS_HPP
#define KOHASH_MESHLOOPS_HPP

#include <Kohash.hpp>
#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace Kohash::Impl::Spatial {

using Support::allocate;
using Support::is_cpu;
using Support::Lanes;
using Support::prefetch;
using Support::Range;
using Support::share_out;
using Support::wait_for;

/// The result of a search for the first error that finds none.
inline constexpr std::int64_t no_error = std::numeric_limits<std::int64_t>::max();

KOKKOS_INLINE_FUNCTION void update_min(std::int64_t& minimum, std::int64_t value) {
  if (value < minimum) minimum = value;
}

/// Calls kernel(cell, minimum) for each cell, and returns the minimum, which starts at no_error.
/// Fences exec.
template <class Exec, class Kernel>
std::int64_t reduce_min(Exec const& exec, char const* label, std::int64_t cell_count,
                        Kernel const& kernel) {
  std::int64_t minimum = no_error;
  Kokkos::parallel_reduce(label, Range<Exec>(exec, 0, cell_count), kernel,
                          Kokkos::Min<std::int64_t>(minimum));
  return minimum;
}

/// The items begin ... end-1, which one CPU thread processes.
struct WorkerRange {
  int worker_index;
  std::int64_t begin;
  std::int64_t end;
};

/// Calls work(range) for each worker, on a CPU. Fences exec.
template <class Exec, class Work>
void for_each_range(Exec const& exec, char const* label, Lanes const workers, Work const& work) {
  Kokkos::parallel_for(label, Range<Exec>(exec, 0, workers.count).set_chunk_size(1),
                       [&](std::int64_t worker_index) {
                         auto const block = workers.block(worker_index);
                         work(WorkerRange{static_cast<int>(worker_index), std::int64_t(block.begin),
                                          std::int64_t(block.end)});
                       });
  wait_for(exec);
}

/// As for_each_range, and returns the result of each call.
template <class Exec, class Work>
auto collect_range_results(Exec const& exec, char const* label, Lanes const workers,
                           Work const& work) {
  std::vector<decltype(work(WorkerRange{}))> results(workers.count);
  for_each_range(exec, label, workers,
                 [&](WorkerRange const& range) { results[range.worker_index] = work(range); });
  return results;
}

template <class Exec, class View>
constexpr void require_access() {
  static_assert(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible,
                "Kohash::spatial: exec cannot access a View's memory");
}

template <class Exec, int rank, class View>
constexpr void require_integers() {
  static_assert(int(View::rank) == rank && std::is_integral_v<typename View::value_type>,
                "Kohash::spatial: levels are a rank-1 View of integers; coordinates, neighbours "
                "and cell nodes are rank-2 Views of integers");
  require_access<Exec, View>();
}

template <class View>
void require_shape(char const* call, char const* name, View const& view, std::size_t row_count,
                   std::size_t column_count) {
  if (view.extent(0) == row_count && view.extent(1) == column_count) return;
  auto const format = [](std::size_t first, std::size_t second) {
    return std::to_string(first) + " by " + std::to_string(second);
  };
  throw Error(call, std::string(name) + " is " + format(view.extent(0), view.extent(1)) +
                        ", expected " + format(row_count, column_count));
}

}  // namespace Kohash::Impl::Spatial

#endif
