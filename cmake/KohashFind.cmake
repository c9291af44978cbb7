# Finds Kohash's dependencies. Shared by the build and the installed package configuration.

# kohash_find(<missing> <request>...)
#
# Finds packages, and appends the cause to the list <missing> for each that is absent. A request is
# one string of arguments for find_package, such as "MPI COMPONENTS CXX". In every version, Kokkos
# gives the target Kokkos::kokkos, and KokkosKernels gives KokkosKernels::all_libs. A macro, so that
# the packages' results reach the caller.
macro(kohash_find missing)
  foreach(_kohash_request ${ARGN})
    string(REPLACE " " ";" _kohash_arguments "${_kohash_request}")
    list(POP_FRONT _kohash_arguments _kohash_package)
    kohash_builds_kokkos(_kohash_builds_kokkos)
    if(_kohash_package IN_LIST Kohash_FORBIDDEN_PACKAGES)
      list(APPEND ${missing} "Kohash_ENABLE_${_kohash_package} is off")
    elseif(_kohash_package STREQUAL "Kokkos" AND TARGET Kokkos::kokkos)
      kohash_repair_kokkos()
    elseif(_kohash_package STREQUAL "KokkosKernels" AND
           (TARGET KokkosKernels::all_libs OR TARGET kokkoskernels))
      kohash_define_kokkos_kernels_target()
    elseif(_kohash_package STREQUAL "KokkosKernels" AND _kohash_builds_kokkos)
      # An installed one would load a second Kokkos.
      list(APPEND ${missing} "this project builds its own Kokkos but no KokkosKernels")
    else()
      kohash_find_installed(${missing})
    endif()
  endforeach()
endmacro()

function(kohash_builds_kokkos result)
  set(${result} FALSE PARENT_SCOPE)
  if(TARGET Kokkos::kokkos)
    get_target_property(imported Kokkos::kokkos IMPORTED)
    if(NOT imported)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

macro(kohash_find_installed missing)
  if(NOT CMAKE_CXX_COMPILER_LOADED) # a C project needs it to load Kokkos, and to link
    enable_language(CXX)
  endif()
  # CMake's modules come first: a project's own FindOpenCL or FindMPI may define no targets.
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_ROOT}/Modules")
  find_package(${_kohash_package} ${_kohash_arguments} QUIET)
  list(POP_FRONT CMAKE_MODULE_PATH)
  if(NOT ${_kohash_package}_FOUND)
    list(APPEND ${missing} "${_kohash_package} was not found")
  elseif(_kohash_package STREQUAL "Kokkos")
    kohash_repair_kokkos()
  elseif(_kohash_package STREQUAL "KokkosKernels")
    kohash_define_kokkos_kernels_target()
  endif()
endmacro()

# Debian 12's Kokkos::kokkos names an include directory that does not exist, which stops CMake's
# generate step. Points it at the headers, which the same package names in Kokkos_INCLUDE_DIRS.
function(kohash_repair_kokkos)
  get_target_property(includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
  if(TARGET trilinos_kokkoscore AND Kokkos_INCLUDE_DIRS AND NOT EXISTS "${includes}")
    set_property(TARGET Kokkos::kokkos PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
  endif()
endfunction()

# Kokkos Kernels has all_libs from 4.2 on its own, and from Trilinos 14.
function(kohash_define_kokkos_kernels_target)
  if(TARGET KokkosKernels::all_libs)
    return()
  endif()
  add_library(KokkosKernels::all_libs INTERFACE IMPORTED)
  if(TARGET Kokkos::kokkoskernels)
    target_link_libraries(KokkosKernels::all_libs INTERFACE Kokkos::kokkoskernels)
  else()
    target_link_libraries(KokkosKernels::all_libs INTERFACE ${KokkosKernels_LIBRARIES})
    target_include_directories(KokkosKernels::all_libs INTERFACE ${KokkosKernels_INCLUDE_DIRS})
  endif()
endfunction()
