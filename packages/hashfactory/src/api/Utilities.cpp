#include <fstream>
#include <iterator>
#include <string>

#include "impl/common/Kohash_HashFactoryErrors.hpp"
#include "impl/common/Kohash_HashFactoryHandles.hpp"

namespace {

using Kohash::HashFactory::call_guarded;
using Kohash::HashFactory::require;

std::string to_string_or_unknown(char const* text) { return text != nullptr ? text : "?"; }

std::string format_location(char const* call, char const* file, int line) {
  return to_string_or_unknown(call) + " at " + to_string_or_unknown(file) + ':' +
         std::to_string(line);
}

#ifdef KOHASH_HASHFACTORY_OPENCL

std::string get_error_name(cl_int error) { return Kohash::opencl_error_name(error); }

void create_context(cl_context* context, cl_command_queue* queue) {
  require(context != nullptr && queue != nullptr,
          "context or queue is NULL; is HAVE_OPENCL defined?");
  cl_device_id device = Kohash::OpenCL().device();
  cl_int error = CL_SUCCESS;
  cl_context created = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
  if (error != CL_SUCCESS)
    throw std::runtime_error("clCreateContext returned " + get_error_name(error));
  *queue = clCreateCommandQueue(created, device, CL_QUEUE_PROFILING_ENABLE, &error);
  if (error != CL_SUCCESS) {
    clReleaseContext(created);
    throw std::runtime_error("clCreateCommandQueue returned " + get_error_name(error));
  }
  *context = created;
}

cl_program build_program(cl_context context, cl_device_id device, std::string const& source) {
  require(context != nullptr && device != nullptr, "the context or the device is NULL");
  return Kohash::opencl_build(context, device, source);
}

#else

constexpr char const* no_opencl = "Kohash was built without OpenCL";

std::string get_error_name(cl_int /*error*/) { return "an error"; }

void create_context(cl_context* /*context*/, cl_command_queue* /*queue*/) {
  throw std::runtime_error(no_opencl);
}

cl_program build_program(cl_context /*context*/, cl_device_id /*device*/,
                         std::string const& /*source*/) {
  throw std::runtime_error(no_opencl);
}

#endif

}  // namespace

void CLHash_Utilities_CreateContext_p(cl_context* context, cl_command_queue* queue,
                                      char const* file, int line) {
  if (context != nullptr) *context = {};
  if (queue != nullptr) *queue = {};
  call_guarded(format_location("CLHash_Utilities_CreateContext", file, line).c_str(), false, [&] {
    create_context(context, queue);
    return true;
  });
}

cl_program CLHash_Utilities_BuildProgramString_p(cl_context context, cl_device_id device,
                                                 char const* source, char const* file, int line) {
  return call_guarded(format_location("CLHash_Utilities_BuildProgramString", file, line).c_str(),
                      cl_program{}, [&] {
                        require(source != nullptr, "the source is NULL");
                        return build_program(context, device, source);
                      });
}

cl_program CLHash_Utilities_BuildProgramFile_p(cl_context context, cl_device_id device,
                                               char const* path, char const* file, int line) {
  return call_guarded(
      format_location("CLHash_Utilities_BuildProgramFile", file, line).c_str(), cl_program{}, [&] {
        require(path != nullptr, "the path is NULL");
        std::ifstream source(path);
        if (!source) throw std::runtime_error("cannot read " + to_string_or_unknown(path));
        return build_program(context, device, {std::istreambuf_iterator<char>(source), {}});
      });
}

void CLHash_Utilities_PrintError_p(cl_int error, char const* routine, char const* clRoutine,
                                   char const* file, int line) {
  std::string const message = to_string_or_unknown(clRoutine) + " returned " +
                              get_error_name(error) + " (" + std::to_string(error) + ')';
  Kohash::HashFactory::print_and_exit(format_location(routine, file, line).c_str(),
                                      message.c_str());
}

char const* CLHash_Utilities_HandleError_p(cl_int error, char const* routine, char const* clRoutine,
                                           char const* file, int line) {
  if (error != 0) CLHash_Utilities_PrintError_p(error, routine, clRoutine, file, line);
  return nullptr;
}
