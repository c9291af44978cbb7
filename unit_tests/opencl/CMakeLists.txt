function(use_opencl_space target)
  target_link_libraries(${target} PRIVATE kohash_test_main Kohash::opencl ${CMAKE_DL_LIBS})
  target_compile_definitions(${target} PRIVATE KOHASH_TEST_SPACE=Kohash::OpenCL KOHASH_TEST_OPENCL)
  kohash_reuse_test_headers(${target})
endfunction()

function(add_opencl_program name)
  kohash_add_executable(Kohash_${name} SOURCES ${ARGN})
  use_opencl_space(Kohash_${name})
endfunction()

# The core's own tests, with OpenCL as the space. clang-tidy checks them in the core's build.
set(shared table_basics table_growth table_races invalid_basics probing_basics vector_map index
           keys operations options patterns large_batches default_constructed entry_calls)
list(TRANSFORM shared REPLACE ".+" "../core/\\0.cpp")
add_library(kohash_opencl_core_tests OBJECT ${shared})
use_opencl_space(kohash_opencl_core_tests)
kohash_enable_warnings(kohash_opencl_core_tests)
set_target_properties(kohash_opencl_core_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_opencl_program(opencl_tables slots.cpp driver.cpp)
target_link_libraries(Kohash_opencl_tables PRIVATE kohash_opencl_core_tests)
add_opencl_program(opencl arguments.cpp interoperability.cpp devices.cpp hash_factory.cpp
                   mixed_kernels.cpp driver.cpp)
add_dependencies(kohash-quick-tests Kohash_opencl)

kohash_add_test(opencl COMMAND Kohash_opencl --gtest_filter=-MixedKernels* LABELS opencl quick)
kohash_add_test(opencl_mixed_kernels COMMAND Kohash_opencl --gtest_filter=MixedKernels* LABELS opencl)

# Each type costs the driver seconds to compile.
kohash_add_test(opencl_tables LABELS opencl
  COMMAND Kohash_opencl_tables
          --gtest_filter=-IndexOf/1.*:IndexOfStructs.*:*_value12_linear:*_value0_linear)

# The kernels and transfers of a GPU, on the same driver.
kohash_add_test(opencl_as_gpu LABELS opencl ENVIRONMENT KOHASH_TEST_AS_GPU=1
  COMMAND Kohash_opencl_tables
          --gtest_filter=*key8_value8_quadratic:*key8_value8_bitmap:*VectorMapBulk*/2)

set(no_drivers "${CMAKE_CURRENT_BINARY_DIR}/no_drivers")
file(MAKE_DIRECTORY "${no_drivers}")
kohash_add_test(opencl_no_platform LABELS opencl ENVIRONMENT "OCL_ICD_VENDORS=${no_drivers}"
  COMMAND Kohash_opencl --gtest_also_run_disabled_tests --gtest_filter=NoPlatform.*)

# A simulated device that checks every access. It reports to stderr, and exits with 0.
find_program(Kohash_OCLGRIND oclgrind)
if(Kohash_OCLGRIND)
  set(options --check-api --build-options -cl-std=CL1.2)
  kohash_add_test(opencl_oclgrind LABELS opencl
    COMMAND "${Kohash_OCLGRIND}" ${options} $<TARGET_FILE:Kohash_opencl>
            --gtest_filter=Arguments.*:HashFactory.*:Interoperability.*:OwnKernels.*:MixedKernels*-*Convert*)
  kohash_add_test(opencl_oclgrind_rows LABELS opencl
    COMMAND "${Kohash_OCLGRIND}" ${options} $<TARGET_FILE:Kohash_opencl_tables>
            --gtest_filter=VectorMapCalls.*)
  set_tests_properties(Kohash_opencl_oclgrind Kohash_opencl_oclgrind_rows PROPERTIES
                       FAIL_REGULAR_EXPRESSION
                       "Invalid |Oclgrind - |OCLGRIND FATAL|[Dd]ivergence")
endif()

file(GLOB rejected CONFIGURE_DEPENDS rejected/*.cpp)
kohash_add_rejection_tests(opencl SOURCES ${rejected} LIBRARIES Kohash::opencl)
