file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB quick CONFIGURE_DEPENDS *basics.cpp *growth.cpp *races.cpp)
kohash_add_space_tests(core SOURCES ${sources} QUICK ${quick} LIBRARIES Kohash::core)
file(GLOB unordered_map_sources CONFIGURE_DEPENDS unordered_map/*.cpp)
kohash_add_space_tests(unordered_map SOURCES ${unordered_map_sources} LIBRARIES Kohash::core)

# A test program in which Kohash treats Kokkos::Serial as a GPU of this Impl::GpuTarget.
function(kohash_add_simulated_gpu program gpu_target)
  kohash_add_executable(${program} LIBRARIES kohash_test_main Kohash::core SOURCES ${ARGN})
  target_compile_definitions(${program} PRIVATE
    KOHASH_TEST_SPACE=Kokkos::Serial KOHASH_TEST_SIMULATED_GPU KOHASH_GPU_TARGET=${gpu_target})
  # Device code accesses the same memory through several types.
  target_compile_options(${program} PRIVATE -fno-strict-aliasing)
  kohash_reuse_test_headers(${program})
endfunction()

# Clang has the builtins that switch between simulated threads only on x86.
if(Kokkos_ENABLE_SERIAL AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND
   (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64") AND
   NOT (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL))
  kohash_add_simulated_gpu(Kohash_core_simulated_gpu CudaHopper
    algorithms.cpp cleared_tables.cpp large_batches.cpp strategies.cpp vector_map.cpp)
  # The excluded tests would take minutes.
  set(excluded *OnAHotKey:*OfManyKeys*:*ShuffledKeys*:*OfADenseTable:*/4:Shapes/*/3)
  kohash_add_test(core_simulated_gpu THREADS 1 LABELS simulated
    COMMAND Kohash_core_simulated_gpu --gtest_filter=-${excluded})
  foreach(device smallest no-teams)
    kohash_add_test(core_simulated_gpu_${device} THREADS 1 LABELS simulated
      COMMAND Kohash_core_simulated_gpu --gtest_filter=-${excluded}:DeviceLimits.*
      ENVIRONMENT KOHASH_TEST_GPU=${device})
  endforeach()
  foreach(gpu_target Cuda Hip Sycl)
    kohash_add_simulated_gpu(Kohash_core_simulated_${gpu_target} ${gpu_target} strategies.cpp)
    set_target_properties(Kohash_core_simulated_${gpu_target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    kohash_add_test(core_simulated_${gpu_target} THREADS 1 LABELS simulated
      COMMAND Kohash_core_simulated_${gpu_target})
  endforeach()
endif()

# No CPU space of Kokkos has instances that Kokkos Tools can tell apart, so the tests bring one.
if(Kokkos_ENABLE_SERIAL AND Kokkos_VERSION VERSION_LESS 3.5)
  kohash_add_executable(Kohash_core_instances SOURCES tools.cpp LIBRARIES kohash_test_main Kohash::core)
  target_compile_definitions(Kohash_core_instances PRIVATE KOHASH_TEST_SERIAL_WITH_INSTANCES
                             KOHASH_TEST_SPACE=KohashTest::SerialWithInstances)
  kohash_reuse_test_headers(Kohash_core_instances)
  add_dependencies(kohash-thorough-tests Kohash_core_instances)
  kohash_add_test(core_instances COMMAND Kohash_core_instances LABELS thorough)
  set_tests_properties(Kohash_core_instances PROPERTIES FAIL_REGULAR_EXPRESSION SKIPPED)
endif()

# An exhaustive search of thread interleavings. It replaces the host's atomics, and is too slow
# without optimization.
if(NOT (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL))
  kohash_add_executable(Kohash_core_interleavings SOURCES interleavings/slot_protocol.cpp
                        LIBRARIES kohash_test_main Kohash::core)
  target_compile_options(Kohash_core_interleavings PRIVATE -O2)
  kohash_add_test(core_interleavings COMMAND Kohash_core_interleavings THREADS 1 LABELS simulated)
endif()

# Its abort returns, as on some SYCL devices. That changes inline functions, so it is built apart.
if(NOT (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL))
  kohash_add_executable(Kohash_core_returning_abort SOURCES returning_abort/failed_calls.cpp
                        LIBRARIES kohash_test_main Kohash::core)
  kohash_reuse_test_headers(Kohash_core_returning_abort)
  add_dependencies(kohash-quick-tests Kohash_core_returning_abort)
  kohash_add_test(core_returning_abort COMMAND Kohash_core_returning_abort THREADS 1 LABELS quick)
endif()

file(GLOB rejected CONFIGURE_DEPENDS rejected/*.cpp)
kohash_add_rejection_tests(core SOURCES ${rejected} LIBRARIES Kohash::core)
