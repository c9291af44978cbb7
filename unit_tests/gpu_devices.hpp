// The limits of GPUs that the tests can impose on Kohash, on any real or simulated GPU.
#ifndef KOHASH_TEST_GPU_DEVICES_HPP
#define KOHASH_TEST_GPU_DEVICES_HPP

#include <impl/platform/Kohash_DeviceLimits.hpp>
#include <string_view>

namespace KohashTest {

enum class GpuBackend { Cuda, Hip, Sycl };

struct GpuDevice {
  std::string_view name;
  GpuBackend backend;
  Kohash::Impl::DeviceLimits limits;
};

inline constexpr GpuDevice gpu_devices[] = {
    {"t4", GpuBackend::Cuda, {4 << 20, 40, 1024, 1024, 48 << 10, 64 << 10}},
    {"v100", GpuBackend::Cuda, {6 << 20, 80, 1024, 2048, 48 << 10, 96 << 10}},
    {"a100", GpuBackend::Cuda, {40 << 20, 108, 1024, 2048, 48 << 10, 164 << 10}},
    {"sm_86", GpuBackend::Cuda, {6 << 20, 84, 1024, 1536, 48 << 10, 100 << 10}},
    {"h100", GpuBackend::Cuda, {50 << 20, 132, 1024, 2048, 48 << 10, 228 << 10}},
    {"gfx90a", GpuBackend::Hip, {8 << 20, 110, 1024, 2048, 64 << 10, 64 << 10}},
    {"intel-max", GpuBackend::Sycl, {192 << 20, 448, 1024, 2048, 128 << 10, 128 << 10}},
    // The team size is Kokkos's limit, not the hardware's.
    {"sycl-nvidia", GpuBackend::Sycl, {40 << 20, 108, 256, 2048, 48 << 10, 48 << 10}},
    // No real devices: the minimum of each limit above, and a back end with unknown team limits.
    {"smallest", GpuBackend::Cuda, {4 << 20, 40, 256, 1024, 48 << 10, 48 << 10}},
    {"no-teams", GpuBackend::Cuda, {}}};

/// Null if there is no such device.
inline GpuDevice const* find_gpu_device(std::string_view name) {
  for (GpuDevice const& device : gpu_devices)
    if (device.name == name) return &device;
  return nullptr;
}

inline GpuDevice const* forced_gpu_device = nullptr;

/// Null restores the real limits.
inline void force_gpu_device(GpuDevice const* device) {
  forced_gpu_device = device;
  Kohash::Impl::forced_gpu_limits = device == nullptr ? nullptr : &device->limits;
}

}  // namespace KohashTest

#endif
