#include "opencl/driver.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <Kohash_OpenCLDevice.hpp>
#include <chrono>
#include <cstring>
#include <thread>

namespace KohashTest {

MockDriver& get_driver() {
  static MockDriver state{std::getenv("KOHASH_TEST_AS_GPU") != nullptr};
  return state;
}

TestQueue::TestQueue(cl_command_queue_properties properties) {
  cl_device_id device = Kohash::OpenCL().device();
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, properties, nullptr);
}

TestQueue::~TestQueue() {
  clReleaseCommandQueue(queue);
  // Every queue, buffer and program holds the context. The driver's threads release theirs
  // asynchronously.
  cl_uint reference_count = 0;
  for (int attempt_count = 0; attempt_count < 10'000 && reference_count != 1; ++attempt_count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof reference_count, &reference_count,
                     nullptr);
  }
  EXPECT_EQ(reference_count, 1U) << "something in the context has leaked";
  clReleaseContext(context);
}

}  // namespace KohashTest

using KohashTest::get_driver;

#define REAL(call) reinterpret_cast<decltype(&(call))>(dlsym(RTLD_NEXT, #call))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, std::size_t capacity, void* result,
                       std::size_t* bytes) {
  auto const write_result = [&](void const* mock_value, std::size_t length) {
    if (result != nullptr) std::memcpy(result, mock_value, std::min(capacity, length));
    if (bytes != nullptr) *bytes = length;
    return CL_SUCCESS;
  };
  cl_device_type const gpu = CL_DEVICE_TYPE_GPU;
  cl_bool const no = CL_FALSE;
  if (get_driver().as_gpu && what == CL_DEVICE_TYPE) return write_result(&gpu, sizeof gpu);
  if (get_driver().as_gpu && what == CL_DEVICE_HOST_UNIFIED_MEMORY)
    return write_result(&no, sizeof no);
  if (get_driver().extensions != nullptr && what == CL_DEVICE_EXTENSIONS)
    return write_result(get_driver().extensions, std::strlen(get_driver().extensions) + 1);
  return REAL(clGetDeviceInfo)(device, what, capacity, result, bytes);
}

cl_int clBuildProgram(cl_program program, cl_uint count, cl_device_id const* devices,
                      char const* options, void(CL_CALLBACK* done)(cl_program, void*), void* data) {
  ++get_driver().build_count;
  return REAL(clBuildProgram)(program, count, devices, options, done, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host,
                      cl_int* code) {
  if (bytes > get_driver().free_bytes) {
    *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) ++get_driver().host_pointer_buffer_count;
  return REAL(clCreateBuffer)(context, flags, bytes, host, code);
}

cl_int clFinish(cl_command_queue queue) {
  ++get_driver().fence_count;
  return REAL(clFinish)(queue);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, std::size_t at,
                           std::size_t bytes, void* to, cl_uint count, cl_event const* after,
                           cl_event* event) {
  ++get_driver().fence_count;
  return REAL(clEnqueueReadBuffer)(queue, memory, blocks, at, bytes, to, count, after, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
