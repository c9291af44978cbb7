// The test program intercepts calls to the OpenCL driver, to count them and to mock other devices.
#ifndef KOHASH_TEST_DRIVER_HPP
#define KOHASH_TEST_DRIVER_HPP

#include <Kohash_OpenCLError.hpp>
#include <atomic>

namespace KohashTest {

struct MockDriver {
  /// The device is a GPU with memory of its own. KOHASH_TEST_AS_GPU sets it from the start.
  bool as_gpu = false;
  /// If not null, the device's list of extensions.
  char const* extensions = nullptr;
  /// Larger allocations fail with CL_MEM_OBJECT_ALLOCATION_FAILURE.
  std::size_t free_bytes = ~std::size_t{0};

  std::atomic<int> build_count{0};
  std::atomic<int> fence_count{0};
  std::atomic<int> host_pointer_buffer_count{0};
};

MockDriver& get_driver();

/// A context and a queue of the test's own, on the default device. Kohash queries the device
/// and builds its programs again.
struct TestQueue {
  explicit TestQueue(cl_command_queue_properties properties = 0);
  TestQueue(TestQueue const&) = delete;
  TestQueue& operator=(TestQueue const&) = delete;
  /// Expects that no other reference to the context remains.
  ~TestQueue();

  cl_context context;
  cl_command_queue queue;
};

}  // namespace KohashTest

#endif
