# Tpetra may be built on another Kokkos, so its FixedHashTable is timed by a separate program.
list(APPEND CMAKE_MODULE_PATH "${Kohash_SOURCE_DIR}/perf_tests/distributed")
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  kohash_bench_peer(Tpetra)
endif()
if(NOT TARGET Tpetra::tpetra)
  return()
endif()

set(target kohash-bench-fixed-hash-table)
kohash_add_executable(${target} SOURCES FixedHashTable.cpp ../../harness/Timing.cpp
                      LIBRARIES Tpetra::tpetra MPI::MPI_CXX benchmark::benchmark)
target_compile_features(${target} PRIVATE cxx_std_17)
target_include_directories(${target} PRIVATE ../..)
add_dependencies(kohash-bench ${target})
set_property(SOURCE ../IndexCases.cpp TARGET_DIRECTORY kohash-bench PROPERTY COMPILE_DEFINITIONS
             "KOHASH_BENCH_FIXED_HASH_TABLE=\"$<TARGET_FILE:${target}>\"")
