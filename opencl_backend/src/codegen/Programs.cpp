#include "Programs.hh"

namespace Kohash {
namespace {

using Impl::check;

cl::Program build(std::string const& label, cl_context context, cl_device_id device,
                  std::string const& source) {
  cl_int code = CL_SUCCESS;
  char const* text = source.c_str();
  cl::Program program(clCreateProgramWithSource(context, 1, &text, nullptr, &code));
  check(code, label, "clCreateProgramWithSource");
  code = clBuildProgram(program(), 1, &device, "", nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE)
    throw OpenCLError(label,
                      "the OpenCL source does not build:\n" +
                          program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(cl::Device(device, true)),
                      OpenCLErrorFlag::CompileError, code);
  check(code, label, "clBuildProgram");
  return program;
}

Impl::BuiltKernel make_kernel(std::string const& label, cl_program program, cl_device_id device,
                              std::string const& name) {
  cl_int code = CL_SUCCESS;
  cl::Kernel const kernel(clCreateKernel(program, name.c_str(), &code));
  if (code == CL_INVALID_KERNEL_NAME)
    throw OpenCLError(label, "the source has no kernel " + name, OpenCLErrorFlag::FunctionNotFound,
                      code);
  check(code, label, "clCreateKernel");
  return {kernel, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(cl::Device(device, true)),
          kernel.getInfo<CL_KERNEL_NUM_ARGS>()};
}

}  // namespace

void Impl::enqueue(OpenCL const& exec, std::string const& label, std::string const& key,
                   std::function<std::string()> const& source, std::string_view kernel, U64 items,
                   std::size_t group, std::vector<KernelArgument> const& arguments) {
  OpenCLContext& context = *exec.impl_queue()->context;
  std::lock_guard const lock(context.mutex);
  auto program = context.programs.find(key);
  if (program == context.programs.end()) {
    cl::Program const built = build(label, exec.context(), exec.device(), source());
    program = context.programs.emplace(key, BuiltProgram{built, {}}).first;
  }
  auto& kernels = program->second.kernels;
  auto found = kernels.find(kernel);
  if (found == kernels.end()) {
    std::string const name(kernel);
    found = kernels.emplace(name, make_kernel(label, program->second.handle(), exec.device(), name))
                .first;
  }
  if (items == 0) return;

  BuiltKernel const& built = found->second;
  if (arguments.size() != built.arguments)
    throw OpenCLError(label, "the kernel takes " + std::to_string(built.arguments) +
                                 " arguments, but " + std::to_string(arguments.size()) +
                                 " were passed");
  for (cl_uint i = 0; i < built.arguments; ++i) {
    auto [memory, value, bytes] = arguments[i];
    cl_mem handle = nullptr;
    if (memory != nullptr) {
      memory->check_context(exec, label);
      handle = memory->handle();
      value = static_cast<void const*>(&handle);
      bytes = sizeof(cl_mem);
    }
    check(clSetKernelArg(built.handle(), i, bytes, value), label, "clSetKernelArg");
  }
  std::size_t const local = min(group, built.max_group_size);
  std::size_t const global = round_up(items, local);
  check(clEnqueueNDRangeKernel(exec.queue(), built.handle(), 1, nullptr, &global, &local, 0,
                               nullptr, nullptr),
        label, "clEnqueueNDRangeKernel");
}

cl_program opencl_build(cl_context context, cl_device_id device, std::string const& source) {
  cl::Program program = build("OpenCL", context, device, source);
  return std::exchange(program(), nullptr);
}

}  // namespace Kohash
