# Khronos's C++ header for OpenCL. It is looked for as a file, because Spack installs it without a
# package configuration.
find_path(OpenCLHeadersCpp_INCLUDE_DIR CL/opencl.hpp)
mark_as_advanced(OpenCLHeadersCpp_INCLUDE_DIR)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCLHeadersCpp REQUIRED_VARS OpenCLHeadersCpp_INCLUDE_DIR)

if(OpenCLHeadersCpp_FOUND AND NOT TARGET OpenCL::HeadersCpp)
  add_library(OpenCL::HeadersCpp INTERFACE IMPORTED)
  target_include_directories(OpenCL::HeadersCpp INTERFACE "${OpenCLHeadersCpp_INCLUDE_DIR}")
endif()
