cmake_minimum_required(VERSION 3.22)

file(STRINGS core/Kohash_Version.hpp version REGEX "^#define KOHASH_VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)
project(Kohash VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Parallel hash tables for Kokkos programs")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  option(CMAKE_CXX_EXTENSIONS "Kokkos does not support compiler extensions" OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
endif()

if(COMMAND tribits_package AND PACKAGE_NAME STREQUAL "Kohash")
  set(Kohash_IN_TRIBITS TRUE)
  include(cmake/tribits/Enter.cmake)
endif()

list(PREPEND CMAKE_MODULE_PATH "${Kohash_SOURCE_DIR}/cmake/find")
include(GNUInstallDirs)
include(cmake/KohashFind.cmake)
include(cmake/KohashOptions.cmake)
include(cmake/KohashTargets.cmake)

set(missing "")
kohash_find(missing Kokkos)
if(missing)
  message(FATAL_ERROR "Kohash needs Kokkos. Pass -DKokkos_ROOT=<its prefix>, or let "
                      "cmake/quickstart.sh set one up.")
endif()

add_subdirectory(core)
add_subdirectory(opencl_backend)
add_subdirectory(packages)

kohash_switch(BENCHMARKS "the benchmarks" DEFAULT OFF PACKAGES benchmark)
if(Kohash_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()

kohash_switch(TESTS "the tests" DEFAULT AUTO SUBPROJECT_DEFAULT OFF PACKAGES GTest)
if(Kohash_ENABLE_TESTS)
  enable_testing()
  include(cmake/KohashTesting.cmake)
  add_subdirectory(unit_tests)
endif()

include(cmake/KohashPackaging.cmake)
if(Kohash_IN_TRIBITS)
  include(cmake/tribits/Leave.cmake)
endif()
kohash_print_summary()
