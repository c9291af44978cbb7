#ifndef KOHASH_OPENCLERROR_HPP
#define KOHASH_OPENCLERROR_HPP

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <Kohash_Error.hpp>

namespace Kohash {

enum class OpenCLErrorFlag {
  Success,
  Error,
  FileNotFound,
  FunctionNotFound,
  CompileError,
  MemoryError
};

/// A failure of OpenCL, or a feature that the device lacks.
class OpenCLError : public Error {
 public:
  OpenCLError(std::string const& label, std::string const& message,
              OpenCLErrorFlag flag = OpenCLErrorFlag::Error, cl_int code = CL_SUCCESS)
      : Error(label, message), flag_(flag), code_(code) {}

  OpenCLErrorFlag flag() const { return flag_; }
  /// What the OpenCL call returned; CL_SUCCESS if Kohash detected the error itself.
  cl_int code() const { return code_; }

 private:
  OpenCLErrorFlag flag_;
  cl_int code_;
};

/// Such as "CL_INVALID_VALUE".
char const* opencl_error_name(cl_int code);

}  // namespace Kohash

#endif
