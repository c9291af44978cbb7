add_library(kohash_test_main STATIC main.cpp)
target_link_libraries(kohash_test_main PUBLIC Kokkos::kokkos GTest::gtest PRIVATE Kohash::core)
target_compile_features(kohash_test_main PUBLIC cxx_std_17)
target_include_directories(kohash_test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
kohash_enable_warnings(kohash_test_main)
# Device compilers cannot precompile headers.
if(NOT (Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL))
  target_precompile_headers(kohash_test_main PRIVATE <Kokkos_Core.hpp> <gtest/gtest.h>)
  # A precompiled header is valid only for programs compiled with the same kind of relocation.
  set_target_properties(kohash_test_main PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
endif()

add_custom_target(kohash-quick-tests)
add_custom_target(kohash-thorough-tests)

get_property(components GLOBAL PROPERTY KOHASH_COMPONENTS)

foreach(component IN LISTS components)
  add_subdirectory(${component})
endforeach()
if(TARGET kohash-factors)
  add_subdirectory(miniapps)
endif()
if(TARGET kohash-info)
  add_subdirectory(info)
endif()
add_subdirectory(docs)
add_subdirectory(install)
