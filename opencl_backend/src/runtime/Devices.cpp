#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "Handles.hh"

namespace Kohash {
namespace {

using Impl::check;
using Impl::OpenCLContext;
using Impl::OpenCLQueue;
using Kind = OpenCLDeviceKind;

constexpr char const* label = "OpenCL";
constexpr char const* device_variable = "KOHASH_OPENCL_DEVICE";

OpenCLDevice describe_device(cl_device_id id) {
  cl::Device const device(id, true);
  auto const type = device.getInfo<CL_DEVICE_TYPE>();
  auto const extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  cl_platform_id platform = nullptr;
  cl_bool shares_host_memory = CL_FALSE;
  device.getInfo(CL_DEVICE_PLATFORM, &platform);
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_host_memory);
  return {id,
          (type & CL_DEVICE_TYPE_GPU) != 0           ? Kind::GPU
          : (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? Kind::Accelerator
          : (type & CL_DEVICE_TYPE_CPU) != 0         ? Kind::CPU
                                                     : Kind::Default,
          device.getInfo<CL_DEVICE_NAME>(),
          cl::Platform(platform).getInfo<CL_PLATFORM_NAME>(),
          device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          shares_host_memory != CL_FALSE,
          device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != CL_FALSE,
          extensions.find("cl_khr_fp64") != std::string::npos,
          extensions.find("cl_khr_int64_base_atomics") != std::string::npos};
}

/// The ids that list(count, ids, &count) returns. OpenCL reports an empty list as an error.
template <class Id, class List>
std::vector<Id> list_ids(List const& list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  check(list(count, ids.data(), nullptr), label, "listing platforms and devices");
  return ids;
}

[[noreturn]] void throw_no_such_device(std::string const& requested) {
  auto const& all = OpenCL::devices();
  if (all.empty())
    throw OpenCLError(label,
                      "no OpenCL platform has a device; install a driver, such as PoCL for the CPU",
                      OpenCLErrorFlag::Error, CL_PLATFORM_NOT_FOUND_KHR);
  std::string message = "there is no device " + requested + "; choose one of";
  for (std::size_t i = 0; i < all.size(); ++i)
    message += " [" + std::to_string(i) + "] " + all[i].name + " (" + to_string(all[i].kind) + ")";
  throw OpenCLError(label, message, OpenCLErrorFlag::Error, CL_DEVICE_NOT_FOUND);
}

std::size_t find_first_device(Kind kind) {
  auto const& all = OpenCL::devices();
  for (Kind const requested : {Kind::GPU, Kind::Accelerator, Kind::CPU})
    for (std::size_t i = 0; i < all.size(); ++i)
      if (all[i].kind == requested && (kind == requested || kind == Kind::Default)) return i;
  throw_no_such_device(std::string("of the kind ") + to_string(kind));
}

std::size_t select_device(Kind kind) {
  char const* const text = std::getenv(device_variable);
  if (kind != Kind::Default || text == nullptr || *text == 0) return find_first_device(kind);
  std::string_view const setting = text;
  for (Kind const named : {Kind::Default, Kind::CPU, Kind::GPU, Kind::Accelerator})
    if (setting == to_string(named)) return find_first_device(named);
  std::size_t index = 0;
  auto const [end, error] = std::from_chars(text, text + setting.size(), index);
  if (error != std::errc() || *end != 0)
    throw OpenCLError(label, std::string(device_variable) + " is \"" + text +
                                 "\"; set it to default, cpu, gpu, accelerator or an index");
  return index;
}

/// Never destroyed: by the time statics are, a driver may have shut down.
struct Registry {
  std::mutex mutex;
  /// These contexts outlive their instances, so that each program is built only once.
  std::map<cl_device_id, std::shared_ptr<OpenCLContext>> created_contexts;
  std::map<cl_device_id, std::weak_ptr<OpenCLQueue>> created_queues;
  std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<OpenCLContext>> contexts;

  static Registry& get() {
    static auto* const registry = new Registry;
    return *registry;
  }

  std::shared_ptr<OpenCLContext> get_context(cl::Context const& handle, cl_device_id device) {
    for (auto at = contexts.begin(); at != contexts.end();)
      at = at->second.expired() ? contexts.erase(at) : std::next(at);
    auto& known = contexts[{handle(), device}];
    auto context = known.lock();
    if (context) return context;
    known = context = std::make_shared<OpenCLContext>();
    context->handle = handle;
    context->device = describe_device(device);
    return context;
  }
};

std::shared_ptr<OpenCLQueue> get_shared_queue(std::size_t index) {
  if (index >= OpenCL::devices().size())
    throw_no_such_device("with the index " + std::to_string(index));
  cl_device_id device = OpenCL::devices()[index].id;
  Registry& registry = Registry::get();
  std::lock_guard const lock(registry.mutex);
  auto queue = registry.created_queues[device].lock();
  if (queue) return queue;
  cl_int code = CL_SUCCESS;
  auto& context = registry.created_contexts[device];
  if (!context) {
    cl::Context const handle(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code));
    check(code, label, "clCreateContext");
    context = registry.get_context(handle, device);
  }
  queue = std::make_shared<OpenCLQueue>();
  queue->context = context;
  queue->handle = cl::CommandQueue(clCreateCommandQueue(context->handle(), device, 0, &code));
  check(code, label, "clCreateCommandQueue");
  registry.created_queues[device] = queue;
  return queue;
}

std::shared_ptr<OpenCLQueue> adopt_queue(cl_context context, cl_command_queue handle) {
  if (context == nullptr || handle == nullptr) throw OpenCLError(label, "context or queue is null");
  auto const query_info = [&](cl_command_queue_info what, auto result) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle
    check(clGetCommandQueueInfo(handle, what, sizeof result, static_cast<void*>(&result), nullptr),
          label, "clGetCommandQueueInfo");
    return result;
  };
  if (query_info(CL_QUEUE_CONTEXT, cl_context{}) != context)
    throw OpenCLError(label, "queue belongs to another context than `context`");
  if ((query_info(CL_QUEUE_PROPERTIES, cl_command_queue_properties{}) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    throw OpenCLError(label, "queue is out-of-order, expected an in-order queue");
  Registry& registry = Registry::get();
  std::lock_guard const lock(registry.mutex);
  auto queue = std::make_shared<OpenCLQueue>();
  queue->context =
      registry.get_context(cl::Context(context, true), query_info(CL_QUEUE_DEVICE, cl_device_id{}));
  queue->handle = cl::CommandQueue(handle, true);
  return queue;
}

}  // namespace

char const* to_string(OpenCLDeviceKind kind) {
  constexpr char const* names[] = {"default", "cpu", "gpu", "accelerator"};
  return names[static_cast<int>(kind)];
}

std::vector<OpenCLDevice> const& OpenCL::devices() {
  static std::vector<OpenCLDevice> const all = [] {
    std::vector<OpenCLDevice> found;
    for (cl_platform_id platform : list_ids<cl_platform_id>(clGetPlatformIDs)) {
      auto const list = [&](cl_uint capacity, cl_device_id* ids, cl_uint* count) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, ids, count);
      };
      for (cl_device_id id : list_ids<cl_device_id>(list)) found.push_back(describe_device(id));
    }
    return found;
  }();
  return all;
}

OpenCL::OpenCL(std::shared_ptr<OpenCLQueue> queue)
    : queue_(std::move(queue)),
      mapping_(info().kind == Kind::CPU ? OpenCLMapping::Runs : OpenCLMapping::ItemPerKey) {}
OpenCL::OpenCL(OpenCLDeviceKind kind) : OpenCL(select_device(kind)) {}
OpenCL::OpenCL(std::size_t index) : OpenCL(get_shared_queue(index)) {}
OpenCL::OpenCL(cl_context context, cl_command_queue queue) : OpenCL(adopt_queue(context, queue)) {}

OpenCL OpenCL::with_local_size(std::size_t items) const {
  if (items == 0) throw OpenCLError(label, "with_local_size: items is 0, expected at least 1");
  OpenCL changed = *this;
  changed.local_size_ = items;
  return changed;
}

OpenCL OpenCL::with_mapping(OpenCLMapping mapping) const {
  OpenCL changed = *this;
  changed.mapping_ = mapping;
  return changed;
}

OpenCLDevice const& OpenCL::info() const { return queue_->context->device; }
cl_context OpenCL::context() const { return queue_->context->handle(); }
cl_command_queue OpenCL::queue() const { return queue_->handle(); }
void OpenCL::fence(std::string const& name) const { check(clFinish(queue()), name, "clFinish"); }

}  // namespace Kohash
