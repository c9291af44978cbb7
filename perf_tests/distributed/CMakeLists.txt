# Each implementation is an MPI program of its own, which the suite starts. So kohash-bench needs no MPI,
# and Tpetra may come with another Kokkos.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}")
find_package(MPI REQUIRED COMPONENTS CXX)
kohash_bench_peer(Zoltan)
kohash_bench_peer(Tpetra)

function(add_directory_program name)
  set(target kohash-bench-directory-${name})
  kohash_add_executable(${target} SOURCES ${name}Directory.cpp LIBRARIES ${ARGN} MPI::MPI_CXX)
  target_include_directories(${target} PRIVATE ..)
  add_dependencies(kohash-bench ${target})
  set(programs "${programs}{\"${name}\", \"$<TARGET_FILE:${target}>\"}," PARENT_SCOPE)
endfunction()

add_directory_program(Kohash Kohash::distributed)
if(TARGET Zoltan::zoltan)
  add_directory_program(Zoltan Zoltan::zoltan Kokkos::kokkos)
endif()
if(TARGET Tpetra::tpetra)
  add_directory_program(Tpetra Tpetra::tpetra)
  target_compile_features(kohash-bench-directory-Tpetra PRIVATE cxx_std_17)
endif()

file(GENERATE OUTPUT DirectoryPrograms.hpp CONTENT "\
#define KOHASH_DIRECTORY_PROGRAMS {${programs}}
#define KOHASH_MPIEXEC \"'${MPIEXEC_EXECUTABLE}' ${MPIEXEC_NUMPROC_FLAG}\"
")
target_sources(kohash-bench PRIVATE Suite.cpp)
target_include_directories(kohash-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
