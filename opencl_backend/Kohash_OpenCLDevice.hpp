#ifndef KOHASH_OPENCLDEVICE_HPP
#define KOHASH_OPENCLDEVICE_HPP

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Kohash_OpenCLError.hpp"

namespace Kohash {

namespace Impl {
struct OpenCLQueue;
}

/// The memory of an OpenCL context, for use in place of a Kokkos memory space.
struct OpenCLSpace {
  using memory_space = OpenCLSpace;
};

enum class OpenCLDeviceKind { Default, CPU, GPU, Accelerator };

/// "default", "cpu", "gpu" or "accelerator".
char const* to_string(OpenCLDeviceKind kind);

struct OpenCLDevice {
  cl_device_id id;
  OpenCLDeviceKind kind;  ///< Default for a custom device
  std::string name;
  std::string platform;
  std::uint32_t compute_units;
  std::uint64_t memory_bytes;
  std::uint64_t largest_allocation;
  bool shares_host_memory;
  bool is_little_endian;
  bool has_doubles;
  bool has_64_bit_atomics;
};

/// How a bulk call's keys are partitioned among work items.
enum class OpenCLMapping {
  Runs,       ///< for CPUs: one work item per compute unit, each with a contiguous range of keys
  ItemPerKey  ///< for GPUs
};

/// A device and an in-order queue, for use in place of a Kokkos execution space instance. A copy is
/// the same instance. Instances that select the same device share its context and queue.
class OpenCL {
 public:
  using memory_space = OpenCLSpace;

  /// The devices of every platform. Empty if there is no platform.
  static std::vector<OpenCLDevice> const& devices();

  /// The device that KOHASH_OPENCL_DEVICE names, by kind or index. Without that, the first GPU, or
  /// else accelerator, or else CPU.
  OpenCL() : OpenCL(OpenCLDeviceKind::Default) {}
  /// The first device of that kind.
  explicit OpenCL(OpenCLDeviceKind kind);
  /// devices()[index].
  explicit OpenCL(std::size_t index);
  /// Retains both, until the last copy, table, buffer and kernel made with them is destroyed.
  OpenCL(cl_context context, cl_command_queue queue);

  /// The same queue, with another work-group size for launches with one work item per key.
  [[nodiscard]] OpenCL with_local_size(std::size_t items) const;
  /// The same queue, with another mapping than the device's kind suggests.
  [[nodiscard]] OpenCL with_mapping(OpenCLMapping mapping) const;
  std::size_t local_size() const { return local_size_; }
  OpenCLMapping mapping() const { return mapping_; }

  OpenCLDevice const& info() const;
  // The handles are not retained for the caller.
  cl_context context() const;
  cl_command_queue queue() const;
  cl_device_id device() const { return info().id; }

  /// Waits for the queue.
  void fence(std::string const& name = "OpenCL") const;

  std::shared_ptr<Impl::OpenCLQueue> const& impl_queue() const { return queue_; }

 private:
  explicit OpenCL(std::shared_ptr<Impl::OpenCLQueue> queue);

  std::shared_ptr<Impl::OpenCLQueue> queue_;
  OpenCLMapping mapping_;
  std::size_t local_size_ = 128;
};

}  // namespace Kohash

#endif
