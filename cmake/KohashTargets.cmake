# How Kohash's libraries and programs are declared.

# Turns on warnings for a target's own sources. Nothing reaches the targets that link it.
function(kohash_enable_warnings target)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    return()
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  if(NOT Kokkos_ENABLE_CUDA) # the host code that nvcc generates is not pedantic
    target_compile_options(${target} PRIVATE -Wpedantic)
  endif()
  if(Kohash_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# kohash_add_library(<name> [SHARED] [SOURCES <file>...] [LIBRARIES <target>...]
#                    [PRIVATE_LIBRARIES <target>...] [PACKAGES <request>...])
#
# Defines kohash_<name>, known to users as Kohash::<name> and as the component <name> of
# find_package(Kohash), which finds the PACKAGES for it (see kohash_find). It is header-only unless
# it has SOURCES. The calling directory is its include directory, and every header under it is
# installed, except src/, kernels/ and fixtures/. Further targets of the component join the
# export set Kohash_<name>.
function(kohash_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED" "" "SOURCES;LIBRARIES;PRIVATE_LIBRARIES;PACKAGES")
  set(target kohash_${name})
  if(arg_SOURCES)
    if(arg_SHARED)
      list(PREPEND arg_SOURCES SHARED)
    endif()
    add_library(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE ${arg_PRIVATE_LIBRARIES})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
      VERSION ${Kohash_VERSION} SOVERSION ${Kohash_VERSION_MAJOR}.${Kohash_VERSION_MINOR})
    kohash_enable_warnings(${target})
    kohash_set_install_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(Kohash::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(${target} ${scope} ${arg_LIBRARIES})
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")

  # The components that its users need. Only a shared library hides its private dependencies.
  set(components ${arg_LIBRARIES})
  if(NOT arg_SHARED)
    list(APPEND components ${arg_PRIVATE_LIBRARIES})
  endif()
  list(FILTER components INCLUDE REGEX "^Kohash::")
  list(TRANSFORM components REPLACE "^Kohash::" "")
  foreach(component IN LISTS components)
    get_target_property(indirect kohash_${component} KOHASH_COMPONENTS)
    list(APPEND components ${indirect})
  endforeach()
  list(REMOVE_DUPLICATES components)
  set_target_properties(${target} PROPERTIES KOHASH_COMPONENTS "${components}"
                                             KOHASH_PACKAGES "${arg_PACKAGES}")
  set_property(GLOBAL APPEND PROPERTY KOHASH_COMPONENTS ${name})

  install(TARGETS ${target} EXPORT Kohash_${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
          FILES_MATCHING PATTERN "*.hpp" PATTERN "*.h"
          PATTERN src EXCLUDE PATTERN kernels EXCLUDE PATTERN fixtures EXCLUDE)
endfunction()

# Lets a target that is installed in that directory find Kohash's shared libraries, wherever the
# install is moved.
function(kohash_set_install_rpath target directory)
  file(RELATIVE_PATH libraries "${directory}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${libraries}")
endfunction()

# kohash_add_executable(<name> SOURCES <file>... [LIBRARIES <target>...] [INSTALL])
#
# Defines a program, written to bin/ in Kohash's build directory.
function(kohash_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INSTALL" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${Kohash_BINARY_DIR}/bin")
  kohash_enable_warnings(${name})
  if(arg_INSTALL)
    kohash_set_install_rpath(${name} "${CMAKE_INSTALL_FULL_BINDIR}")
    install(TARGETS ${name})
  endif()
endfunction()
