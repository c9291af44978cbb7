// Counts allocations through Kokkos Tools.
#ifndef KOHASH_BENCH_HARNESS_ALLOCATIONS_HPP
#define KOHASH_BENCH_HARNESS_ALLOCATIONS_HPP

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <functional>

namespace bench {

struct Allocations {
  int count = 0;
  std::int64_t live_bytes = 0;
  std::int64_t peak_bytes = 0;
};

/// Returns the allocations that `work` makes through Kokkos, in any memory space.
inline Allocations track_allocations(std::function<void()> const& work) {
  namespace tools = Kokkos::Tools::Experimental;
  using Space = Kokkos::Tools::SpaceHandle;
  static Allocations allocations;  // the callbacks carry no state
  allocations = {};

  auto const callbacks = tools::get_callbacks();
  tools::set_allocate_data_callback([](Space, char const*, void const*, std::uint64_t bytes) {
    allocations.count += bytes != 0;  // Kokkos allocates 0 bytes in team launches
    allocations.live_bytes += static_cast<std::int64_t>(bytes);
    allocations.peak_bytes = std::max(allocations.peak_bytes, allocations.live_bytes);
  });
  tools::set_deallocate_data_callback([](Space, char const*, void const*, std::uint64_t bytes) {
    allocations.live_bytes -= static_cast<std::int64_t>(bytes);
  });
  work();
  tools::set_callbacks(callbacks);
  return allocations;
}

}  // namespace bench

#endif
