# Tests of Kohash's headers, installation and packaging.

# Every public header compiles alone, with only its own library linked, and survives a second
# inclusion.
foreach(component IN LISTS components)
  get_target_property(directory kohash_${component} SOURCE_DIR)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${directory}"
       "${directory}/*.hpp" "${directory}/*.h")
  set(target Kohash_${component}_headers)
  add_library(${target} OBJECT)
  target_link_libraries(${target} PRIVATE Kohash::${component})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  kohash_enable_warnings(${target})
  foreach(header IN LISTS headers)
    set(source ${header}.cpp)
    if(header MATCHES "\\.h$")
      set(source ${header}.c)
    endif()
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n#include <${header}>\n")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${source}")
  endforeach()
endforeach()

# The consumer is built elsewhere; this target only shows it to clang-tidy and editors.
add_library(Kohash_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(Kohash_consumer PRIVATE Kohash::core)

if(NOT Kohash_IS_TOP_LEVEL)
  return()
endif()

# Of each package, the manual's first example is built against the install.
set(examples "")
set(header_only "")
foreach(component IN LISTS components)
  if(TARGET Kohash_docs_${component}_1)
    get_target_property(source Kohash_docs_${component}_1 SOURCES)
    list(APPEND examples "${component}=${source}")
  endif()
  get_target_property(type kohash_${component} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    list(APPEND header_only ${component})
  endif()
endforeach()

# Consumers get this build's compiler and Kokkos.
file(CONFIGURE OUTPUT toolchain.cmake @ONLY CONTENT [=[
set(CMAKE_C_COMPILER [[@CMAKE_C_COMPILER@]] CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER [[@CMAKE_CXX_COMPILER@]] CACHE FILEPATH "")
set(CMAKE_CXX_FLAGS [[@CMAKE_CXX_FLAGS@]] CACHE STRING "")
set(CMAKE_CXX_EXTENSIONS OFF CACHE BOOL "")
set(Kokkos_DIR [[@Kokkos_DIR@]] CACHE PATH "")
set(KokkosKernels_DIR [[@KokkosKernels_DIR@]] CACHE PATH "")
set(COMPONENTS [[@components@]] CACHE STRING "")
set(VERSION @Kohash_VERSION@ CACHE STRING "")
]=])
file(CONFIGURE OUTPUT build.sh @ONLY CONTENT [=[
version=@Kohash_VERSION@ components='@components@' header_only='@header_only@'
examples='@examples@' module_dependencies='@Kohash_MODULE_DEPENDENCIES@'
]=])

function(add_install_test name case)
  kohash_add_test(install_${name} THREADS 1 LABELS install
    ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${case}
            "${CMAKE_COMMAND}" "${Kohash_SOURCE_DIR}" "${Kohash_BINARY_DIR}" ${ARGN})
  if(case MATCHES "moved_install|archive|invalid_requests|missing_packages|modulefile")
    # These cases write to the build directory.
    set_tests_properties(Kohash_install_${name} PROPERTIES RESOURCE_LOCK kohash_build_directory)
  endif()
endfunction()

foreach(case moved_install archive subdirectory fetch_content parent_kokkos invalid_requests
             missing_packages switches directories)
  add_install_test(${case} ${case})
endforeach()

# These environment variables are set if the module system is initialized in this shell.
set(Kohash_TEST_LMOD "$ENV{LMOD_CMD}" CACHE FILEPATH "Lmod's program, to test the modulefile")
set(Kohash_TEST_MODULECMD "$ENV{MODULES_CMD}" CACHE FILEPATH
    "Environment Modules' program, for the same test")
if(Kohash_TEST_LMOD AND TARGET kohash-info)
  add_install_test(lmod modulefile "${Kohash_TEST_LMOD}")
endif()
if(Kohash_TEST_MODULECMD AND TARGET kohash-info)
  add_install_test(environment_modules modulefile "${Kohash_TEST_MODULECMD}")
endif()

set(Kohash_TEST_SPACK "" CACHE FILEPATH "Spack's program, to concretise the recipe")
if(Kohash_TEST_SPACK)
  add_install_test(spack spack "${Kohash_TEST_SPACK}")
endif()
