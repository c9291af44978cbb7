find_package(CLI11 REQUIRED)

kohash_add_executable(kohash-bench
  SOURCES main.cpp harness/Report.cpp harness/Session.cpp harness/Timing.cpp
          core/Suite.cpp core/KohashTables.cpp core/UnorderedMap.cpp core/PlainArray.cpp
          core/MeshCases.cpp core/IndexCases.cpp core/CsrBuckets.cpp
          keyed/Suite.cpp keyed/KohashJobs.cpp keyed/UnorderedMap.cpp keyed/KnownRows.cpp
          ports/Suite.cpp multimap/Suite.cpp
  LIBRARIES Kohash::core benchmark::benchmark CLI11::CLI11)
target_include_directories(kohash-bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")

if(POLICY CMP0167)
  cmake_policy(SET CMP0167 OLD) # a Boost of headers alone has no package configuration
endif()

# kohash_bench_peer(<package> [VERSION <minimum>] SOURCES <file>... LIBRARIES <target>...)
#
# Adds an optional peer if its package is found. Either way, the report names it.
function(kohash_bench_peer package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "VERSION" "SOURCES;LIBRARIES")
  find_package(${package} ${arg_VERSION} QUIET)
  if(${package}_FOUND)
    target_sources(kohash-bench PRIVATE ${arg_SOURCES})
    target_link_libraries(kohash-bench PRIVATE ${arg_LIBRARIES})
    string(STRIP "${package} ${${package}_VERSION}" peer)
    set_property(GLOBAL APPEND PROPERTY KOHASH_FOUND_PEERS "${peer}")
  else()
    set_property(GLOBAL APPEND PROPERTY KOHASH_MISSING_PEERS ${package})
  endif()
endfunction()

if(Kokkos_ENABLE_CUDA)
  kohash_bench_peer(cuco SOURCES core/Cuco.cpp keyed/Cuco.cpp LIBRARIES cuco::cuco)
  kohash_bench_peer(CUDAToolkit SOURCES keyed/Cub.cpp) # for CUB
elseif(NOT Kokkos_ENABLE_HIP AND NOT Kokkos_ENABLE_SYCL)
  target_sources(kohash-bench PRIVATE keyed/HostSort.cpp)
  kohash_bench_peer(Boost VERSION 1.84 SOURCES core/Boost.cpp keyed/Boost.cpp
                    LIBRARIES Boost::headers)
  kohash_bench_peer(absl SOURCES core/Abseil.cpp LIBRARIES absl::flat_hash_map)
  kohash_bench_peer(unordered_dense SOURCES core/UnorderedDense.cpp
                    LIBRARIES unordered_dense::unordered_dense)
  kohash_bench_peer(TBB VERSION 2021 SOURCES core/Tbb.cpp LIBRARIES TBB::tbb)
  kohash_bench_peer(libcuckoo SOURCES core/Cuckoo.cpp LIBRARIES libcuckoo::libcuckoo)
  kohash_bench_peer(KokkosKernels SOURCES keyed/KokkosKernels.cpp
                    LIBRARIES $<TARGET_NAME_IF_EXISTS:KokkosKernels::all_libs>
                              $<TARGET_NAME_IF_EXISTS:Kokkos::kokkoskernels>)
  add_subdirectory(core/tpetra)
endif()

foreach(suite opencl hashfactory spatial sparse distributed)
  if(TARGET Kohash::${suite})
    add_subdirectory(${suite})
  endif()
endforeach()

get_property(found_peers GLOBAL PROPERTY KOHASH_FOUND_PEERS)
get_property(missing_peers GLOBAL PROPERTY KOHASH_MISSING_PEERS)
list(PREPEND found_peers "Kokkos::UnorderedMap")
list(REMOVE_DUPLICATES found_peers)
list(REMOVE_DUPLICATES missing_peers)
if(NOT missing_peers)
  set(missing_peers none)
endif()
list(JOIN found_peers ", " found_peers)
list(JOIN missing_peers ", " missing_peers)
message(STATUS "Benchmark peers: ${found_peers}; missing: ${missing_peers}")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
configure_file(harness/Environment.cpp.in Environment.cpp @ONLY)
target_sources(kohash-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/Environment.cpp")

kohash_add_executable(kohash-crossover SOURCES crossover.cpp LIBRARIES Kohash::core)

add_subdirectory(compile_time)
