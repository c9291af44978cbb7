# The tests link the old names and GoogleTest's own main: most must not know of Kokkos.

kohash_add_executable(Kohash_hashfactory SOURCES errors.cpp selection.cpp tables.cpp threads.cpp
                      LIBRARIES HashFactory GTest::gtest_main)
target_compile_features(Kohash_hashfactory PRIVATE cxx_std_17)
add_dependencies(kohash-quick-tests Kohash_hashfactory)
foreach(threads 1 3)
  kohash_add_test(hashfactory_quick_OpenMP_${threads} THREADS ${threads} LABELS quick
                  COMMAND Kohash_hashfactory --gtest_filter=-*OpenCL*)
endforeach()
if(TARGET Kohash::opencl)
  find_package(OpenCL REQUIRED)
  target_sources(Kohash_hashfactory PRIVATE opencl.cpp)
  target_link_libraries(Kohash_hashfactory PRIVATE OpenCL::OpenCL)
  target_compile_definitions(Kohash_hashfactory PRIVATE HAVE_OPENCL CL_TARGET_OPENCL_VERSION=120)
  kohash_add_test(hashfactory_opencl COMMAND Kohash_hashfactory --gtest_filter=*OpenCL*)
endif()

kohash_add_executable(Kohash_hashfactory_inside_kokkos SOURCES inside_kokkos.cpp
                      LIBRARIES Kohash::hashfactory GTest::gtest_main)
kohash_add_test(hashfactory_inside_kokkos COMMAND Kohash_hashfactory_inside_kokkos)

kohash_add_executable(Kohash_hashfactory_c SOURCES consumer/client.c LIBRARIES HashFactory_openmp)
set_target_properties(Kohash_hashfactory_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_dependencies(kohash-quick-tests Kohash_hashfactory_c)
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND AND CMAKE_C_COMPILER_ID STREQUAL CMAKE_CXX_COMPILER_ID) # one OpenMP runtime
  target_link_libraries(Kohash_hashfactory_c PRIVATE OpenMP::OpenMP_C)
endif()
kohash_add_test(hashfactory_c COMMAND Kohash_hashfactory_c LABELS quick)
kohash_add_test(hashfactory_c_starting_in_a_region COMMAND Kohash_hashfactory_c region LABELS quick)
kohash_add_test(hashfactory_c_forking COMMAND Kohash_hashfactory_c fork) # a sanitizer's runtime cannot

if(Kohash_IS_TOP_LEVEL)
  set(methods cmake)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    list(APPEND methods pkg_config)
  endif()
  foreach(method IN LISTS methods)
    kohash_add_test(hashfactory_install_${method} LABELS install
      COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${method} "${CMAKE_COMMAND}"
              "${Kohash_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}" "${Kokkos_DIR}/../.."
      ENVIRONMENT "CC=${CMAKE_C_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
    set_tests_properties(Kohash_hashfactory_install_${method}
                         PROPERTIES RESOURCE_LOCK kohash_build_directory)
  endforeach()
endif()
