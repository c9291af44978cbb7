# A user's TriBITS package, in an extra repository of its own. It names Kohash only in
# cmake/Dependencies.cmake.
tribits_package(Downstream)
file(REAL_PATH "${CMAKE_CURRENT_SOURCE_DIR}" here)
tribits_add_executable_and_test(consumer SOURCES "${here}/../consumer/main.cpp" NUM_MPI_PROCS 1
                                PASS_REGULAR_EXPRESSION "holds 10 keys")
tribits_package_postprocess()
