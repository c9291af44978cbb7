#include "Handles.hh"
#include "impl/runtime/Kohash_OpenCLMemory.hpp"

namespace Kohash::Impl {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
constexpr std::size_t min_enqueued_copy_bytes = std::size_t{64} << 10;

void CL_CALLBACK free_pages(cl_mem /*memory*/, void* pages) { std::free(pages); }

/// A CPU driver's own memory has small pages, on which random access takes several times as long.
cl::Buffer allocate_on_huge_pages(OpenCL const& exec, std::string const& label, std::size_t bytes,
                                  cl_mem_flags flags) {
  std::size_t const whole = round_up(bytes, huge_page_bytes);
  std::unique_ptr<void, void (*)(void*)> pages(std::aligned_alloc(huge_page_bytes, whole),
                                               std::free);
  if (!pages) throw OpenCLError(label, format_out_of_memory(bytes), OpenCLErrorFlag::MemoryError);
  advise_huge_pages<Kokkos::HostSpace>(static_cast<Byte*>(pages.get()), bytes);
  cl_int code = CL_SUCCESS;
  cl::Buffer buffer(
      clCreateBuffer(exec.context(), flags | CL_MEM_USE_HOST_PTR, bytes, pages.get(), &code));
  check(code, label, "clCreateBuffer");
  check(clSetMemObjectDestructorCallback(buffer(), free_pages, pages.get()), label,
        "clSetMemObjectDestructorCallback");
  static_cast<void>(pages.release());  // NOLINT(bugprone-unused-return-value): the buffer has them
  return buffer;
}

}  // namespace

struct DeviceMemory::State {
  std::shared_ptr<OpenCLQueue> queue;  ///< null if the buffer is the user's
  std::shared_ptr<void const> keep_alive;
  cl::Buffer handle;
  cl_context context = nullptr;
  std::size_t bytes = 0;
  cl_mem_flags flags = 0;
  cl_mem parent = nullptr;  ///< set for a sub-buffer
  std::size_t parent_offset = 0;
  void const* host = nullptr;  ///< set with CL_MEM_USE_HOST_PTR

  ~State() {
    if (keep_alive) clFinish(queue->handle());
  }
};

DeviceMemory::DeviceMemory(OpenCL const& exec, std::string const& label, std::size_t bytes,
                           cl_mem_flags flags, void const* host,
                           std::shared_ptr<void const> keep_alive) {
  if (bytes == 0) return;
  OpenCLDevice const& device = exec.info();
  if (bytes > device.largest_allocation)
    throw OpenCLError(label,
                      "out of memory: " + std::to_string(bytes) +
                          " bytes exceed the largest allocation of " + device.name + ", " +
                          std::to_string(device.largest_allocation) +
                          "; nothing stored is lost. Use a higher Load, or fewer keys at a time",
                      OpenCLErrorFlag::MemoryError);
  auto state = std::make_shared<State>();
  state->queue = exec.impl_queue();
  state->keep_alive = std::move(keep_alive);
  state->context = exec.context();
  state->bytes = bytes;
  state->flags = flags;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) state->host = host;
  // For CL_MEM_COPY_HOST_PTR a GPU's driver first makes a copy on the host, which takes far longer.
  void const* const to_write =
      (flags & CL_MEM_COPY_HOST_PTR) != 0 && bytes >= min_enqueued_copy_bytes
          ? std::exchange(host, nullptr)
          : nullptr;
  if (to_write != nullptr) flags &= ~cl_mem_flags{CL_MEM_COPY_HOST_PTR};
  if (host == nullptr && bytes >= huge_page_bytes && device.kind == OpenCLDeviceKind::CPU) {
    state->handle = allocate_on_huge_pages(exec, label, bytes, flags);
    state->host = state->handle.getInfo<CL_MEM_HOST_PTR>();
  } else {
    cl_int code = CL_SUCCESS;
    state->handle =
        cl::Buffer(clCreateBuffer(exec.context(), flags, bytes, const_cast<void*>(host), &code));
    check(code, label, "clCreateBuffer");
  }
  state_ = std::move(state);
  if (to_write != nullptr) write(exec, label, 0, bytes, to_write);
}

DeviceMemory::DeviceMemory(cl_mem memory) {
  if (memory == nullptr) return;
  auto state = std::make_shared<State>();
  auto const query_info = [&](cl_mem_info what, auto& result) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle
    check(clGetMemObjectInfo(memory, what, sizeof result, static_cast<void*>(&result), nullptr),
          "OpenCLBuffer", "clGetMemObjectInfo");
  };
  query_info(CL_MEM_CONTEXT, state->context);
  query_info(CL_MEM_SIZE, state->bytes);
  query_info(CL_MEM_FLAGS, state->flags);
  query_info(CL_MEM_ASSOCIATED_MEMOBJECT, state->parent);
  query_info(CL_MEM_OFFSET, state->parent_offset);
  if ((state->flags & CL_MEM_USE_HOST_PTR) != 0) query_info(CL_MEM_HOST_PTR, state->host);
  state->handle = cl::Buffer(memory, true);
  state_ = std::move(state);
}

cl_mem DeviceMemory::handle() const { return state_ ? state_->handle() : nullptr; }
std::size_t DeviceMemory::bytes() const { return state_ ? state_->bytes : 0; }
cl_mem_flags DeviceMemory::flags() const { return state_ ? state_->flags : 0; }

MemoryRange DeviceMemory::get_range(std::size_t offset, std::size_t count) const {
  if (!state_) return {};
  if (state_->host != nullptr) {
    auto const begin = reinterpret_cast<std::uintptr_t>(state_->host) + offset;
    return {nullptr, begin, begin + count};
  }
  offset += state_->parent_offset;
  return {state_->parent != nullptr ? state_->parent : handle(), offset, offset + count};
}

void DeviceMemory::check_context(OpenCL const& exec, std::string const& label) const {
  if (state_ && state_->context != exec.context())
    throw OpenCLError(label,
                      "a table or buffer belongs to another OpenCL context than the instance "
                      "passed; use an instance of that context, or copy it through the host");
}

void DeviceMemory::read(OpenCL const& exec, std::string const& label, std::size_t offset,
                        std::size_t count, void* to) const {
  if (count == 0) return;
  check_context(exec, label);
  check(
      clEnqueueReadBuffer(exec.queue(), handle(), CL_TRUE, offset, count, to, 0, nullptr, nullptr),
      label, "clEnqueueReadBuffer");
}

void DeviceMemory::write(OpenCL const& exec, std::string const& label, std::size_t offset,
                         std::size_t count, void const* from) const {
  if (count == 0) return;
  check_context(exec, label);
  check(clEnqueueWriteBuffer(exec.queue(), handle(), CL_TRUE, offset, count, from, 0, nullptr,
                             nullptr),
        label, "clEnqueueWriteBuffer");
}

void DeviceMemory::copy(OpenCL const& exec, std::string const& label, std::size_t offset,
                        std::size_t count, DeviceMemory const& from,
                        std::size_t source_offset) const {
  check_context(exec, label);
  from.check_context(exec, label);
  check(clEnqueueCopyBuffer(exec.queue(), from.handle(), handle(), source_offset, offset, count, 0,
                            nullptr, nullptr),
        label, "clEnqueueCopyBuffer");
}

}  // namespace Kohash::Impl
