// Launches GPU kernels whose threads share scratch memory. Such a kernel runs as kernel(team), and
// has a `name`, a `Scratch` struct, a `team_size`, and a `resident_team_count`: how many teams its
// registers should allow on one multiprocessor.
#ifndef KOHASH_TEAMLAUNCH_HPP
#define KOHASH_TEAMLAUNCH_HPP

#include "Kohash_DeviceLimits.hpp"
#include "Kohash_WorkPartition.hpp"

namespace Kohash::Impl {

/// The device family that kernels are compiled for. It fixes team sizes and launch bounds.
enum class GpuTarget { CudaHopper, Cuda, Hip, Sycl };

#if defined(KOHASH_GPU_TARGET)
inline constexpr GpuTarget gpu_target = GpuTarget::KOHASH_GPU_TARGET;
#elif defined(KOKKOS_ENABLE_SYCL)
inline constexpr GpuTarget gpu_target = GpuTarget::Sycl;
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr GpuTarget gpu_target = GpuTarget::Hip;
#elif defined(KOKKOS_ARCH_HOPPER) || defined(KOKKOS_ARCH_BLACKWELL)
inline constexpr GpuTarget gpu_target = GpuTarget::CudaHopper;
#else
inline constexpr GpuTarget gpu_target = GpuTarget::Cuda;
#endif

/// SYCL ignores launch bounds, so a thread may use 255 registers, and a team of 512 may not fit.
inline constexpr U32 large_team_size = gpu_target == GpuTarget::Sycl ? 256 : 512;

/// The parameters of a launch that a device can reject.
struct TeamLaunch {
  U32 team_size;
  U64 scratch_bytes;
  U32 max_team_size;       ///< the first argument of Kokkos::LaunchBounds
  U32 min_resident_teams;  ///< the second
};

/// On CUDA, the product of the two launch bounds limits a thread's registers. But Kokkos throws if
/// min_resident_teams teams and their scratch memory do not fit a multiprocessor. So the first
/// bound takes as much of the product as it can, and the second exceeds 1 only from Hopper on.
template <class Kernel>
constexpr TeamLaunch describe_launch(U64 dynamic_scratch_bytes = 0) {
  using Scratch = typename Kernel::Scratch;
  constexpr U32 max_block_threads = 1024;
  U32 thread_count = Kernel::team_size;
  if (gpu_target == GpuTarget::Cuda || gpu_target == GpuTarget::CudaHopper)
    thread_count *= Kernel::resident_team_count;
  if (gpu_target != GpuTarget::CudaHopper) thread_count = min(thread_count, max_block_threads);
  auto const team_count = static_cast<U32>(ceil_div(thread_count, max_block_threads));
  return {Kernel::team_size, sizeof(Scratch) + alignof(Scratch) + dynamic_scratch_bytes,
          thread_count / team_count, team_count};
}

/// The scratch memory that each of team_count resident teams may request. Kokkos reserves 8 bytes
/// for each thread and 24 for the team, and the CUDA driver 1 KiB.
inline U64 get_available_scratch(DeviceLimits const& limits, U32 team_size, U64 team_count) {
  U64 const reserved = 8 * U64{team_size} + 24 + 1024;
  U64 const total =
      min(limits.max_team_scratch_bytes, limits.max_multiprocessor_scratch_bytes / team_count);
  return total - min(total, reserved);
}

inline bool fits_device(TeamLaunch const& parameters, DeviceLimits const& limits) {
  U64 const team_count = parameters.min_resident_teams;
  return parameters.team_size <= limits.max_team_size &&
         parameters.team_size * team_count <= limits.max_multiprocessor_threads &&
         parameters.scratch_bytes <=
             get_available_scratch(limits, parameters.team_size, team_count);
}

template <class... Kernels>
bool can_launch(DeviceLimits const& limits) {
  return (fits_device(describe_launch<Kernels>(), limits) && ...);
}

/// How many of the kernel's teams should share a multiprocessor of this device.
template <class Kernel>
U64 get_resident_team_count(DeviceLimits const& limits) {
  return min<U64>(Kernel::resident_team_count,
                  max<U64>(limits.max_multiprocessor_threads / Kernel::team_size, 1));
}

/// The scratch memory after Kernel::Scratch that costs no resident team.
template <class Kernel>
U64 get_available_dynamic_scratch(DeviceLimits const& limits) {
  U64 const available =
      get_available_scratch(limits, Kernel::team_size, get_resident_team_count<Kernel>(limits));
  return available - min(available, describe_launch<Kernel>().scratch_bytes);
}

/// The caller has checked can_launch<Kernel>. The dynamic scratch memory follows Kernel::Scratch.
template <class Exec, class Kernel>
void launch_teams(Exec const& exec, U64 team_count, Kernel const& kernel,
                  U64 dynamic_scratch_bytes = 0) {
  constexpr TeamLaunch bounds = describe_launch<Kernel>();
  using Bounds = Kokkos::LaunchBounds<bounds.max_team_size, bounds.min_resident_teams>;
  TeamLaunch const parameters = describe_launch<Kernel>(dynamic_scratch_bytes);
  KOHASH_ASSERT(fits_device(parameters, get_device_limits(exec)));
  Kokkos::parallel_for(get_kernel_label<Kernel>(),
                       Kokkos::TeamPolicy<Exec, Bounds, PassByArgument>(
                           exec, static_cast<int>(team_count), int{Kernel::team_size})
                           .set_scratch_size(0, Kokkos::PerTeam(parameters.scratch_bytes)),
                       kernel);
}

template <class Scratch, class Team>
KOHASH_FAST_PATH Scratch& get_team_scratch(Team const& team) {
  return *assume_scratch(static_cast<Scratch*>(
      team.team_scratch(0).get_shmem_aligned(sizeof(Scratch), alignof(Scratch))));
}

/// Calls functor(i) for i = rank, rank + team_size, ... below count, in a loop that unrolls.
template <U32 count, U32 team_size, class Functor>
KOHASH_FAST_PATH void for_each_strided(U32 rank, Functor const& functor) {
  KOHASH_UNROLL
  for (U32 first = 0; first < count; first += team_size)
    if (first + team_size <= count || first + rank < count) functor(first + rank);
}

}  // namespace Kohash::Impl

#endif
