# The Kohash_ENABLE_* switches, and the summary that reports them.

option(Kohash_WARNINGS_AS_ERRORS "Treat warnings in Kohash's own code as errors" OFF)

# kohash_switch(<NAME> <description> DEFAULT <value> [SUBPROJECT_DEFAULT <value>]
#               [SWITCHES <NAME>...] [PACKAGES <request>...])
#
# Declares Kohash_ENABLE_<NAME>, which needs the other SWITCHES and the PACKAGES (see kohash_find).
# When one is missing, AUTO turns the part off and ON stops the configure step. The cache keeps the
# request; a normal variable of the same name holds the outcome. A macro, so that the packages'
# results reach the caller.
macro(kohash_switch name description)
  cmake_parse_arguments(switch "" "DEFAULT;SUBPROJECT_DEFAULT" "SWITCHES;PACKAGES" ${ARGN})
  if(NOT Kohash_IS_TOP_LEVEL AND DEFINED switch_SUBPROJECT_DEFAULT)
    set(switch_DEFAULT ${switch_SUBPROJECT_DEFAULT})
  endif()
  set(Kohash_ENABLE_${name} ${switch_DEFAULT} CACHE STRING "Build ${description}: ON, OFF or AUTO")

  set(switch_missing "")
  if(Kohash_ENABLE_${name})
    foreach(switch_needed IN LISTS switch_SWITCHES)
      if(NOT Kohash_ENABLE_${switch_needed})
        list(APPEND switch_missing "Kohash_ENABLE_${switch_needed} is off")
      endif()
    endforeach()
    kohash_find(switch_missing ${switch_PACKAGES})
  endif()
  kohash_resolve_switch(${name} "${switch_missing}")
endmacro()

function(kohash_resolve_switch name missing)
  set(switch Kohash_ENABLE_${name})
  list(JOIN missing " and " cause)
  if(NOT ${switch})
    set(outcome "OFF")
  elseif(NOT cause)
    set(outcome "ON")
  elseif(${switch} STREQUAL "AUTO")
    set(outcome "OFF (${cause})")
    set(${switch} OFF PARENT_SCOPE)
  else()
    message(FATAL_ERROR "${switch} is ${${switch}}, but ${cause}.")
  endif()
  set_property(GLOBAL APPEND PROPERTY KOHASH_SUMMARY "${switch}: ${outcome}")
endfunction()

function(kohash_print_summary)
  message(STATUS "Kohash ${Kohash_VERSION}")
  kohash_builds_kokkos(builds_kokkos)
  if(Kokkos_DIR AND NOT builds_kokkos)
    list(JOIN Kokkos_DEVICES ", " devices)
    message(STATUS "  Kokkos: ${Kokkos_VERSION} (${devices}) in ${Kokkos_DIR}")
  else()
    message(STATUS "  Kokkos: the parent project's")
  endif()
  get_property(lines GLOBAL PROPERTY KOHASH_SUMMARY)
  foreach(line IN LISTS lines)
    message(STATUS "  ${line}")
  endforeach()
endfunction()
