# Kohash is a TriBITS package written in plain CMake, so both builds share every CMakeLists.txt.
# This file adopts the parent project's settings. Leave.cmake defines what the parent expects.

set(CMAKE_INSTALL_BINDIR "${${CMAKE_PROJECT_NAME}_INSTALL_RUNTIME_DIR}")
set(CMAKE_INSTALL_INCLUDEDIR "${${CMAKE_PROJECT_NAME}_INSTALL_INCLUDE_DIR}")
set(CMAKE_INSTALL_LIBDIR "${${CMAKE_PROJECT_NAME}_INSTALL_LIB_DIR}")

if(MPI_EXEC)
  set(MPIEXEC_EXECUTABLE "${MPI_EXEC}")
  set(MPIEXEC_NUMPROC_FLAG ${MPI_EXEC_NUMPROCS_FLAG})
  set(MPIEXEC_PREFLAGS ${MPI_EXEC_PRE_NUMPROCS_FLAGS})
  set(MPIEXEC_POSTFLAGS ${MPI_EXEC_POST_NUMPROCS_FLAGS})
endif()

if(Kohash_ENABLE_EXAMPLES AND NOT DEFINED Kohash_ENABLE_MINIAPPS)
  set(Kohash_ENABLE_MINIAPPS AUTO)
endif()

# The parent decides which of these Kohash may use.
foreach(package KokkosKernels MPI OpenCL)
  if(NOT Kohash_ENABLE_${package})
    list(APPEND Kohash_FORBIDDEN_PACKAGES ${package})
  endif()
endforeach()

# Trilinos 13.2 describes its packages with variables alone.
function(kohash_define_upstream_target package target)
  if(Kohash_ENABLE_${package} AND NOT TARGET ${target})
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${target} INTERFACE ${${package}_LIBRARIES})
    target_include_directories(${target} INTERFACE ${${package}_INCLUDE_DIRS})
  endif()
endfunction()
set(Kohash_ENABLE_Kokkos ON)
kohash_define_upstream_target(Kokkos Kokkos::kokkos)
kohash_define_upstream_target(KokkosKernels KokkosKernels::all_libs)
