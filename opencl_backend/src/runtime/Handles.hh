// The owners of OpenCL handles.
#ifndef KOHASH_OPENCL_HANDLES_HH
#define KOHASH_OPENCL_HANDLES_HH

// A program may configure the C++ bindings to throw, and the linker may then pick its definitions.
// So the bindings only own handles here; calls that can fail use the C API and `check`.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <map>
#include <mutex>
#include <unordered_map>

#include "Kohash_OpenCLDevice.hpp"

namespace Kohash::Impl {

/// Throws unless the code is CL_SUCCESS.
void check(cl_int code, std::string const& label, char const* call);

struct BuiltKernel {
  cl::Kernel handle;
  std::size_t max_group_size;
  cl_uint arguments;
};

struct BuiltProgram {
  cl::Program handle;
  std::map<std::string, BuiltKernel, std::less<>> kernels;
};

/// A device in a context, and its program cache.
struct OpenCLContext {
  cl::Context handle;
  OpenCLDevice device;
  /// Guards the programs, and a kernel from its first argument to its launch.
  std::mutex mutex;
  std::unordered_map<std::string, BuiltProgram> programs;
};

struct OpenCLQueue {
  std::shared_ptr<OpenCLContext> context;
  cl::CommandQueue handle;

  /// A driver may crash if the program ends while it still has work.
  ~OpenCLQueue() {
    if (handle() != nullptr) clFinish(handle());
  }
};

}  // namespace Kohash::Impl

#endif
