# The names that builds written for HashFactory link. Unlike Kohash::hashfactory, they impose neither
# Kokkos's flags nor its C++ standard on the client's own sources.

get_target_property(_kohash_installed Kohash::hashfactory IMPORTED)
foreach(_kohash_old_name HashFactory HashFactory_openmp)
  if(TARGET ${_kohash_old_name})
    continue()
  elseif(_kohash_installed)
    add_library(${_kohash_old_name} INTERFACE IMPORTED)
  else()
    add_library(${_kohash_old_name} INTERFACE)
  endif()
  target_link_libraries(${_kohash_old_name} INTERFACE $<LINK_ONLY:Kohash::hashfactory>)
  target_include_directories(${_kohash_old_name} INTERFACE
    $<TARGET_PROPERTY:Kohash::hashfactory,INTERFACE_INCLUDE_DIRECTORIES>)
  # A project for CMake before 3.17 does not get these through LINK_ONLY.
  target_link_options(${_kohash_old_name} INTERFACE
    $<TARGET_PROPERTY:Kohash::hashfactory,INTERFACE_LINK_OPTIONS>)
endforeach()
