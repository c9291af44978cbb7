// The hardware properties from which dispatch/ derives its thresholds and team launches.
#ifndef KOHASH_DEVICELIMITS_HPP
#define KOHASH_DEVICELIMITS_HPP

#include "Kohash_Config.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

// Whether some execution space is not a CPU. If not, the GPU strategies are not even included.
#ifndef KOHASH_HAS_GPU
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL) || \
    defined(KOKKOS_ENABLE_OPENACC) || defined(KOKKOS_ENABLE_OPENMPTARGET)
#define KOHASH_HAS_GPU 1
#else
#define KOHASH_HAS_GPU 0
#endif
#endif

namespace Kohash::Impl {

/// A field is 0 if it is unknown. No team kernel runs on a device whose team limits are unknown.
struct DeviceLimits {
  U64 l2_cache_bytes = 0;  ///< of one CPU core, or of a whole GPU
  U64 multiprocessor_count = 0;
  U64 max_team_size = 0;
  U64 max_multiprocessor_threads = 0;
  U64 max_team_scratch_bytes = 0;  ///< including the part that Kokkos reserves
  U64 max_multiprocessor_scratch_bytes = 0;
};

/// For tests: unless null, replaces the limits of every GPU.
inline DeviceLimits const* forced_gpu_limits = nullptr;

inline DeviceLimits get_cpu_limits() {
  DeviceLimits limits;
#ifdef _SC_LEVEL2_CACHE_SIZE
  static long const l2_cache_bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (l2_cache_bytes > 0) limits.l2_cache_bytes = l2_cache_bytes;
#endif
  return limits;
}

/// Kokkos queries the properties of CUDA and HIP devices once, and stores them.
template <class Exec>
DeviceLimits query_gpu_limits([[maybe_unused]] Exec const& exec) {
#if defined(KOKKOS_ENABLE_CUDA)
  auto const& device = exec.cuda_device_prop();
  return {U64(device.l2CacheSize),        U64(device.multiProcessorCount),
          U64(device.maxThreadsPerBlock), U64(device.maxThreadsPerMultiProcessor),
          device.sharedMemPerBlock,       device.sharedMemPerMultiprocessor};
#elif defined(KOKKOS_ENABLE_HIP)
  auto const& device = exec.hip_device_prop();
  return {U64(device.l2CacheSize),        U64(device.multiProcessorCount),
          U64(device.maxThreadsPerBlock), U64(device.maxThreadsPerMultiProcessor),
          device.sharedMemPerBlock,       device.maxSharedMemoryPerMultiProcessor};
#elif defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 30700
  namespace info = sycl::info::device;
  sycl::device const device = exec.sycl_queue().get_device();
  static thread_local std::size_t cached_device_hash = 0;
  static thread_local DeviceLimits limits;
  std::size_t const device_hash = std::hash<sycl::device>{}(device);
  if (limits.max_team_size == 0 || device_hash != cached_device_hash) {
    // SYCL has no portable query for a multiprocessor. Kokkos also assumes two maximal teams.
    U64 const team_size = device.get_info<info::max_work_group_size>();
    U64 const scratch_bytes = device.get_info<info::local_mem_size>();
    limits = {device.get_info<info::global_mem_cache_size>(),
              device.get_info<info::max_compute_units>(),
              team_size,
              2 * team_size,
              scratch_bytes,
              scratch_bytes};
    cached_device_hash = device_hash;
  }
  return limits;
#else
  return {};
#endif
}

template <class Exec>
DeviceLimits get_device_limits([[maybe_unused]] Exec const& exec) {
  if constexpr (is_cpu<Exec>)
    return get_cpu_limits();
  else
    return forced_gpu_limits != nullptr ? *forced_gpu_limits : query_gpu_limits(exec);
}

}  // namespace Kohash::Impl

#endif
