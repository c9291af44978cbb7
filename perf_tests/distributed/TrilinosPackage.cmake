include(FindPackageHandleStandardArgs)

# find_trilinos_package(<package> <header> <library>...)
#
# Defines <package>::<first library>. Debian's own package files work only for a system-wide
# install, which would bring its Kokkos to every other program.
macro(find_trilinos_package package header first_library)
  find_path(${package}_INCLUDE_DIR ${header} PATH_SUFFIXES trilinos)
  set(library_variables "")
  set(libraries "")
  foreach(library ${first_library} ${ARGN})
    find_library(${package}_${library}_LIBRARY NAMES trilinos_${library} ${library})
    list(APPEND library_variables ${package}_${library}_LIBRARY)
    list(APPEND libraries "${${package}_${library}_LIBRARY}")
  endforeach()
  if(EXISTS "${${package}_INCLUDE_DIR}/Trilinos_version.h")
    file(STRINGS "${${package}_INCLUDE_DIR}/Trilinos_version.h" ${package}_VERSION
         REGEX "^#define TRILINOS_VERSION_STRING")
    string(REGEX MATCH "[0-9.]+" ${package}_VERSION "${${package}_VERSION}")
  endif()
  find_package_handle_standard_args(${package}
    REQUIRED_VARS ${package}_INCLUDE_DIR ${library_variables})

  if(${package}_FOUND)
    add_library(${package}::${first_library} INTERFACE IMPORTED)
    set_target_properties(${package}::${first_library} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${${package}_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES "${libraries}"
      # An old-style run path also serves the libraries that these need in turn.
      INTERFACE_LINK_OPTIONS "$<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>")
  endif()
endmacro()
