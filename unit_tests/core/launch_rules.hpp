// The conditions under which Kokkos 3.4 to 5.3 throws for a TeamPolicy's parallel_for. Where the
// versions differ, this takes the strictest. It shares no code with Kohash's own check.
#ifndef KOHASH_TEST_LAUNCH_RULES_HPP
#define KOHASH_TEST_LAUNCH_RULES_HPP

#include <algorithm>
#include <impl/platform/Kohash_TeamLaunch.hpp>

#include "../gpu_devices.hpp"

namespace KohashTest {

/// Kokkos adds two doubles, a double for each thread, and a static 64-bit index.
inline std::uint64_t get_block_scratch(Kohash::Impl::TeamLaunch const& launch,
                                       std::uint64_t block_size) {
  return launch.scratch_bytes + 2 * sizeof(double) + block_size * sizeof(double) + 8;
}

/// Kokkos steps down from the first launch bound, to a block size of which a multiprocessor holds
/// as many blocks as the second launch bound says.
inline std::uint64_t get_cuda_team_size_max(Kohash::Impl::DeviceLimits const& limits,
                                            Kohash::Impl::TeamLaunch const& launch) {
  constexpr std::uint64_t register_count = 65536;
  // The compiler may use all registers that the bounds allow.
  std::uint64_t const thread_registers = std::min<std::uint64_t>(
      register_count / launch.max_team_size / launch.min_resident_teams / 8 * 8, 256);
  for (std::uint64_t size = std::min<std::uint64_t>(launch.max_team_size, limits.max_team_size);
       size >= 32; size -= 32) {
    std::uint64_t const scratch = get_block_scratch(launch, size);
    std::uint64_t const block_count = std::min({register_count / (thread_registers * size),
                                                limits.max_multiprocessor_scratch_bytes / scratch,
                                                limits.max_multiprocessor_threads / size});
    if (scratch <= limits.max_team_scratch_bytes && block_count >= launch.min_resident_teams)
      return size;
  }
  return 0;
}

/// Kokkos halves the first launch bound until one block fits. The second bound counts waves for
/// each execution unit, and concerns only the compiler.
inline std::uint64_t get_hip_team_size_max(Kohash::Impl::DeviceLimits const& limits,
                                           Kohash::Impl::TeamLaunch const& launch) {
  std::uint64_t size = launch.max_team_size;
  while (size != 0 && get_block_scratch(launch, size) > limits.max_multiprocessor_scratch_bytes)
    size /= 2;
  return size;
}

inline bool is_accepted_by_kokkos(GpuDevice const& device, Kohash::Impl::TeamLaunch const& launch) {
  auto const& limits = device.limits;
  if (launch.team_size > limits.max_team_size ||
      get_block_scratch(launch, launch.team_size) > limits.max_team_scratch_bytes)
    return false;
  if (device.backend == GpuBackend::Sycl) return true;  // it ignores launch bounds
  return launch.team_size <= (device.backend == GpuBackend::Cuda
                                  ? get_cuda_team_size_max(limits, launch)
                                  : get_hip_team_size_max(limits, launch));
}

}  // namespace KohashTest

#endif
