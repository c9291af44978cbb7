function(add_info_test name arguments outcome pattern)
  kohash_add_test(info_${name} LABELS info quick
    COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:kohash-info> "-DARGUMENTS=${arguments}"
            -DOUTCOME=${outcome} "-DPATTERN=${pattern}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/../miniapps/ExpectOutput.cmake")
endfunction()

add_dependencies(kohash-quick-tests kohash-info)
add_info_test(report "" succeeds "Kohash: ${Kohash_VERSION}.Components: core.*Kokkos: [3-9]\\.[0-9].*\
Execution spaces: [A-Z].*Vector instructions: [A-Za-z].*OpenCL.*Self-check on .*: passed")
add_info_test(help --help succeeds "^Usage: kohash-info")
add_info_test(unknown_argument --verbose fails "unknown argument --verbose")
add_info_test(kokkos_not_a_number --kokkos-threads=abc fails "invalid option --kokkos-threads=abc")
add_info_test(kokkos_no_value --kokkos-device-id fails "expected --kokkos-device-id=N")
add_info_test(kokkos_unknown_option --kokkos-thraeds=2 fails "unknown option --kokkos-thraeds=2")

# It takes seconds, so it has no label, and only a run of all tests includes it.
kohash_add_test(benchmark_report COMMAND kohash-info --benchmark)
set_tests_properties(Kohash_benchmark_report PROPERTIES FAIL_REGULAR_EXPRESSION FAILED
  PASS_REGULAR_EXPRESSION "32768 \\| consecutive \\| find( +\\| +[0-9]+\\.[0-9]+)+ \\|\n")
