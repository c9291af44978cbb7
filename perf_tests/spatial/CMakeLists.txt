set(amr "${Kohash_SOURCE_DIR}/packages/miniapps/amr")
target_sources(kohash-bench PRIVATE Suite.cpp KohashJobs.cpp UnorderedMap.cpp "${amr}/Mesh.cpp")
target_link_libraries(kohash-bench PRIVATE Kohash::spatial)

if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP AND NOT Kokkos_ENABLE_SYCL)
  target_sources(kohash-bench PRIVATE Morton.cpp SortedFaces.cpp)
  kohash_bench_peer(nanoflann SOURCES KdTree.cpp LIBRARIES nanoflann::nanoflann)
  kohash_bench_peer(P4est SOURCES P4est.cpp LIBRARIES P4est::p4est)
endif()
