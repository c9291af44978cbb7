target_sources(kohash-bench PRIVATE Suite.cpp KohashJobs.cpp Spgemm.cpp UnorderedMap.cpp)
target_link_libraries(kohash-bench PRIVATE Kohash::sparse)

# Some releases of Kokkos Kernels export no version to CMake.
find_package(KokkosKernels QUIET)
if(KokkosKernels_VERSION VERSION_GREATER_EQUAL 4.1 OR Kokkos_VERSION VERSION_GREATER_EQUAL 4.1)
  target_sources(kohash-bench PRIVATE Coo2crs.cpp)
  set_property(GLOBAL APPEND PROPERTY KOHASH_FOUND_PEERS coo2crs)
else()
  set_property(GLOBAL APPEND PROPERTY KOHASH_MISSING_PEERS "coo2crs (Kokkos Kernels 4.1)")
endif()

if(Kokkos_ENABLE_CUDA)
  target_sources(kohash-bench PRIVATE Cub.cpp)
elseif(NOT Kokkos_ENABLE_HIP AND NOT Kokkos_ENABLE_SYCL)
  target_sources(kohash-bench PRIVATE HostSort.cpp)
  kohash_bench_peer(Boost VERSION 1.84 SOURCES Boost.cpp LIBRARIES Boost::headers)
  kohash_bench_peer(Eigen3 SOURCES Eigen.cpp LIBRARIES Eigen3::Eigen)
endif()
