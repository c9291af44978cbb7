// A shared cl_mem, and the core's Buffer in terms of it.
#ifndef KOHASH_OPENCLMEMORY_HPP
#define KOHASH_OPENCLMEMORY_HPP

#include <impl/platform/Kohash_Buffer.hpp>

#include "../../Kohash_OpenCLDevice.hpp"

namespace Kohash::Impl {

/// A range of bytes in a buffer, or of host addresses if `buffer` is null.
struct MemoryRange {
  cl_mem buffer = nullptr;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  bool overlaps(MemoryRange const& other) const {
    return buffer == other.buffer && max(begin, other.begin) < min(end, other.end);
  }
};

/// The handle is null if the size is zero. `label` is the name that error messages give.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  /// `host` is what CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR refers to. `keep_alive` is held
  /// until the last copy is destroyed and its kernels have finished. A large copy fences the queue.
  DeviceMemory(OpenCL const& exec, std::string const& label, std::size_t bytes,
               cl_mem_flags flags = CL_MEM_READ_WRITE, void const* host = nullptr,
               std::shared_ptr<void const> keep_alive = nullptr);
  /// Retains it.
  explicit DeviceMemory(cl_mem memory);

  cl_mem handle() const;
  std::size_t bytes() const;
  cl_mem_flags flags() const;
  /// The range in the underlying storage: a sub-buffer's parent, or host memory.
  MemoryRange get_range(std::size_t offset, std::size_t count) const;

  /// Throws unless exec's context owns the memory.
  void check_context(OpenCL const& exec, std::string const& label) const;

  // `read` and `write` fence the queue; `copy` is asynchronous.
  void read(OpenCL const& exec, std::string const& label, std::size_t offset, std::size_t count,
            void* to) const;
  void write(OpenCL const& exec, std::string const& label, std::size_t offset, std::size_t count,
             void const* from) const;
  void copy(OpenCL const& exec, std::string const& label, std::size_t offset, std::size_t count,
            DeviceMemory const& from, std::size_t source_offset) const;

 private:
  struct State;
  std::shared_ptr<State const> state_;
};

template <>
class Buffer<OpenCLSpace> : public DeviceMemory {
 public:
  using DeviceMemory::DeviceMemory;

  /// Uninitialized memory for `count` objects. Allocates only if the buffer is too small.
  template <class T>
  DeviceMemory const& reuse(OpenCL const& exec, std::string const& label, std::size_t count) {
    if (bytes() < count * sizeof(T)) {
      *this = Buffer();
      *this = Buffer(exec, label, count * sizeof(T));
    }
    return *this;
  }
};

// The byte copies of deep_copy. Memory that the host cannot access is staged through a mirror.

inline void copy_bytes(OpenCL const& exec, Buffer<OpenCLSpace> const& to,
                       Buffer<OpenCLSpace> const& from) {
  to.copy(exec, "deep_copy", 0, from.bytes(), from, 0);
}

template <class Memory>
void copy_bytes(OpenCL const& exec, Buffer<OpenCLSpace> const& to, Buffer<Memory> const& from) {
  auto const on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), from.view());
  to.write(exec, "deep_copy", 0, from.bytes(), on_host.data());
}

template <class Memory>
void copy_bytes(OpenCL const& exec, Buffer<Memory> const& to, Buffer<OpenCLSpace> const& from) {
  auto const on_host = Kokkos::create_mirror_view(to.view());
  from.read(exec, "deep_copy", 0, from.bytes(), on_host.data());
  if (on_host.data() != to.data()) Kokkos::deep_copy(to.view(), on_host);
}

}  // namespace Kohash::Impl

#endif
