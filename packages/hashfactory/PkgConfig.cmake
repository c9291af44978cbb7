# Writes HashFactory.pc, with all that a C compiler needs to link the library.

# Appends to `flags` those that link the items, and what the items link in turn.
function(kohash_append_link_flags)
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(TARGET "${item}")
      get_target_property(type ${item} TYPE)
      get_target_property(imported ${item} IMPORTED)
      get_property(needed TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      set(own "")
      if(NOT type STREQUAL "INTERFACE_LIBRARY" AND imported)
        get_target_property(own ${item} LOCATION)
      elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
        get_target_property(own ${item} NAME)
        set(own -l${own})
      endif()
      kohash_append_link_flags(${own} ${needed})
    elseif(item MATCHES "^(/.*)/lib([^/]+)\\.(a|so|dylib)[0-9.]*$")
      # The quick start builds Kokkos inside the source tree, and installs it beside Kohash.
      cmake_path(IS_PREFIX Kohash_SOURCE_DIR "${CMAKE_MATCH_1}" NORMALIZE is_temporary)
      if(NOT is_temporary AND NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        string(REPLACE " " "\\ " directory "${CMAKE_MATCH_1}")
        list(APPEND flags "-L${directory}")
      endif()
      list(APPEND flags -l${CMAKE_MATCH_2})
    elseif(item MATCHES "^[-/]")
      list(APPEND flags "${item}")
    elseif(item MATCHES "^[A-Za-z0-9_+.-]+$")
      list(APPEND flags -l${item})
    endif()
  endforeach()
  set(flags "${flags}" PARENT_SCOPE)
endfunction()

function(kohash_write_pkg_config)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  if(Kokkos_ENABLE_OPENMP) # Kokkos 3 links it by a flag for C++ alone
    find_package(OpenMP QUIET COMPONENTS CXX)
    list(PREPEND runtime ${OpenMP_CXX_LIBRARIES})
  endif()
  if(TARGET Kohash::opencl) # its imported target is not visible here
    find_package(OpenCL QUIET)
  endif()

  set(flags "")
  kohash_append_link_flags(kohash_hashfactory ${runtime})
  list(REVERSE flags) # of a repeated library, the last must stay
  list(REMOVE_DUPLICATES flags)
  list(REVERSE flags)
  list(JOIN flags " " flags)

  file(RELATIVE_PATH includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(HashFactory.pc.in HashFactory.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/HashFactory.pc"
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

kohash_write_pkg_config()
