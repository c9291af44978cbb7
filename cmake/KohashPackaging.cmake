# The files behind find_package(Kohash) and `module load kohash`, and the CPack archive.

include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Kohash)
get_property(Kohash_COMPONENTS GLOBAL PROPERTY KOHASH_COMPONENTS)

# Imported, so that a dependent's export keeps the name. The package configuration has its own.
add_library(Kohash::all_libs INTERFACE IMPORTED GLOBAL)

set(Kohash_COMPONENT_NEEDS "")
set(all_requests "")
foreach(component IN LISTS Kohash_COMPONENTS)
  target_link_libraries(Kohash::all_libs INTERFACE Kohash::${component})
  install(EXPORT Kohash_${component} NAMESPACE Kohash:: DESTINATION ${config_dir})
  get_target_property(needed_components kohash_${component} KOHASH_COMPONENTS)
  get_target_property(requests kohash_${component} KOHASH_PACKAGES)
  list(APPEND all_requests ${requests})
  string(APPEND Kohash_COMPONENT_NEEDS
         "set(_kohash_${component}_components \"${needed_components}\")\n"
         "set(_kohash_${component}_packages \"${requests}\")\n")
endforeach()

list(TRANSFORM all_requests REPLACE " .*" "" OUTPUT_VARIABLE used_packages)
set(Kohash_UPSTREAM "")
foreach(package Kokkos KokkosKernels MPI OpenCL)
  set(used OFF)
  if(package IN_LIST used_packages)
    set(used ON)
  endif()
  string(APPEND Kohash_UPSTREAM "set(Kohash_ENABLE_${package} ${used})\n")
endforeach()

set(Kohash_SIBLINGS "")
if(Kohash_IN_TRIBITS)
  set(Kohash_SIBLINGS "Kokkos KokkosKernels")
endif()

configure_file(cmake/KohashConfig.cmake.in package/KohashConfig.cmake @ONLY)
# Before 1.0, a new minor version may change the interface.
write_basic_package_version_file(package/KohashConfigVersion.cmake COMPATIBILITY SameMinorVersion)
set(config_files "${Kohash_BINARY_DIR}/package/KohashConfig.cmake"
                 "${Kohash_BINARY_DIR}/package/KohashConfigVersion.cmake" cmake/KohashFind.cmake)
install(FILES ${config_files} DESTINATION ${config_dir})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Kohash)

set(Kohash_MODULE_DEPENDENCIES "" CACHE STRING
    "The modules that `module load kohash` needs, such as that of this build's Kokkos")
set(module share/modulefiles/kohash/${Kohash_VERSION})
string(REPLACE "/" ";" module_steps ${module})
list(LENGTH module_steps module_depth)
foreach(directory BINDIR LIBDIR) # which may have been given as absolute paths
  set(module_${directory} "${CMAKE_INSTALL_${directory}}")
  if(IS_ABSOLUTE "${module_${directory}}")
    cmake_path(RELATIVE_PATH module_${directory} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  endif()
endforeach()
configure_file(cmake/modulefiles/kohash.lua.in ${module}.lua @ONLY)
configure_file(cmake/modulefiles/kohash.tcl.in ${module} @ONLY)
install(FILES "${Kohash_BINARY_DIR}/${module}.lua" "${Kohash_BINARY_DIR}/${module}"
        DESTINATION share/modulefiles/kohash)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${Kohash_SOURCE_DIR}/build(-[^/]*)?/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
