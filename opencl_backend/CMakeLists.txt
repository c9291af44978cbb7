kohash_switch(OPENCL "Kohash::opencl" DEFAULT AUTO PACKAGES OpenCL OpenCLHeadersCpp)
if(NOT Kohash_ENABLE_OPENCL)
  return()
endif()

# Embeds each kernel file as a string. An OpenCL compiler cannot read the source tree, so the one
# #include in common.cl is expanded here.
set(probe_file "${Kohash_SOURCE_DIR}/core/impl/storage/Kohash_ProbeSequence.h")
file(READ "${probe_file}" probe)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${probe_file}" ${kernel_files})
set(embedded "")
foreach(file IN LISTS kernel_files)
  cmake_path(GET file STEM name)
  file(READ "${file}" text)
  string(REPLACE "#include \"Kohash_ProbeSequence.h\"\n" "${probe}" text "${text}")
  string(APPEND embedded "constexpr char const* ${name}_cl = R\"kohash(${text})kohash\";\n")
endforeach()
file(CONFIGURE OUTPUT Kernels.inc CONTENT "@embedded@" @ONLY)

kohash_add_library(opencl
  SOURCES src/runtime/Devices.cpp src/runtime/Errors.cpp src/runtime/Memory.cpp
          src/runtime/Staging.cpp src/codegen/Programs.cpp src/codegen/Sources.cpp
          src/table/Launches.cpp src/table/UserKernel.cpp
  LIBRARIES Kohash::core OpenCL::OpenCL
  PRIVATE_LIBRARIES $<BUILD_INTERFACE:OpenCL::HeadersCpp>
  PACKAGES OpenCL)
target_include_directories(kohash_opencl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
