# How Kohash's tests are declared.

set(Kohash_TEST_SPACES Serial OpenMP Threads Cuda HIP SYCL
    CACHE STRING "The execution spaces to test, where Kokkos has them")
option(Kohash_TEST_SERIAL_BRIEFLY "Build only the quick tests for Serial, if it is not the only space" OFF)

# kohash_add_test(<name> COMMAND <command>... [THREADS <n>] [RANKS <n>] [LABELS <label>...]
#                 [ENVIRONMENT <name>=<value>...])
#
# Registers the test Kohash_<name>, unless Kohash_<name>_DISABLE is set. Its threads (2 by default)
# are unbound and sleep when idle, because they may outnumber the cores. With RANKS, the command
# starts with a target, and runs under mpiexec.
function(kohash_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "THREADS;RANKS" "COMMAND;LABELS;ENVIRONMENT")
  if(NOT arg_THREADS)
    set(arg_THREADS 2)
  endif()
  set(test Kohash_${name})
  set(environment OMP_NUM_THREADS=${arg_THREADS} KOKKOS_NUM_THREADS=${arg_THREADS}
                  OMP_PROC_BIND=false OMP_WAIT_POLICY=passive ${arg_ENVIRONMENT})
  set(processors ${arg_THREADS})
  if(arg_RANKS)
    list(POP_FRONT arg_COMMAND program)
    list(PREPEND arg_COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${arg_RANKS}
                             ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${program}> ${MPIEXEC_POSTFLAGS})
    math(EXPR processors "${arg_RANKS} * ${arg_THREADS}")
    # Open MPI 4 and 5 must be told that they may run as root, and on fewer cores than ranks.
    list(APPEND environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
         OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
         OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
         OMPI_MCA_mpi_yield_when_idle=1)
  endif()
  add_test(NAME ${test} COMMAND ${arg_COMMAND})
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "${environment}"
    LABELS "Kohash;${arg_LABELS}"
    PROCESSORS ${processors}
    TIMEOUT 900
    DISABLED "${${test}_DISABLE}")
endfunction()

# kohash_add_space_tests(<name> SOURCES <file>... [QUICK <file>...] [LIBRARIES <target>...])
#
# Builds the GoogleTest program Kohash_<name>_<Space> for each execution space that Kokkos has,
# with KOHASH_TEST_SPACE defined as that space. It has the label `thorough`, and is part of the
# target kohash-thorough-tests. The QUICK sources go into Kohash_<name>_quick_<Space> instead, which
# has the label `quick` and is part of kohash-quick-tests.
function(kohash_add_space_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;QUICK;LIBRARIES")
  list(REMOVE_ITEM arg_SOURCES ${arg_QUICK} "")
  foreach(space IN LISTS Kohash_TEST_SPACES)
    string(TOUPPER ${space} device)
    string(REPLACE THREADS PTHREAD old_name ${device}) # as Kokkos 3.4 spells it
    if(NOT Kokkos_ENABLE_${device} AND NOT Kokkos_ENABLE_${old_name})
      continue()
    endif()
    if(arg_SOURCES AND NOT (space STREQUAL "Serial" AND Kohash_TEST_SERIAL_BRIEFLY AND
                            NOT Kokkos_DEVICES STREQUAL "SERIAL"))
      kohash_add_space_test(${name}_${space} ${space} "${arg_SOURCES}" "${arg_LIBRARIES}" thorough)
      add_dependencies(kohash-thorough-tests Kohash_${name}_${space})
    endif()
    if(arg_QUICK)
      kohash_add_space_test(${name}_quick_${space} ${space} "${arg_QUICK}" "${arg_LIBRARIES}" quick)
      add_dependencies(kohash-quick-tests Kohash_${name}_quick_${space})
    endif()
  endforeach()
endfunction()

function(kohash_add_space_test name space sources libraries labels)
  set(target Kohash_${name})
  kohash_add_executable(${target} SOURCES ${sources} LIBRARIES kohash_test_main ${libraries})
  target_compile_definitions(${target} PRIVATE KOHASH_TEST_SPACE=Kokkos::${space})
  kohash_reuse_test_headers(${target})
  if(space MATCHES "OpenMP|Threads")
    foreach(threads 1 2 3 8)
      kohash_add_test(${name}_${threads} COMMAND ${target} THREADS ${threads} LABELS ${labels})
    endforeach()
  else()
    kohash_add_test(${name} COMMAND ${target} THREADS 1 LABELS ${labels})
  endif()
endfunction()

# Makes a target reuse kohash_test_main's precompiled Kokkos and GoogleTest headers.
function(kohash_reuse_test_headers target)
  get_target_property(precompiled kohash_test_main PRECOMPILE_HEADERS)
  if(precompiled)
    target_precompile_headers(${target} REUSE_FROM kohash_test_main)
  endif()
endfunction()

# kohash_add_rejection_tests(<name> SOURCES <file>... [LIBRARIES <target>...])
#
# Each source starts with the line `// error: TEXT`, and must fail to compile with that text.
function(kohash_add_rejection_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(test ${name}_rejects_${stem})
    add_library(Kohash_${test} OBJECT EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(Kohash_${test} PRIVATE kohash_test_main ${arg_LIBRARIES})
    set_target_properties(Kohash_${test} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    kohash_reuse_test_headers(Kohash_${test})
    kohash_add_test(${test} THREADS 1 LABELS rejected
      COMMAND "${CMAKE_COMMAND}" "-DBUILD_DIR=${CMAKE_BINARY_DIR}" -DCONFIG=$<CONFIG>
              -DTARGET=Kohash_${test} "-DSOURCE=${source}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExpectCompileError.cmake")
    set_tests_properties(Kohash_${test} PROPERTIES RESOURCE_LOCK kohash_build_directory)
  endforeach()
endfunction()
