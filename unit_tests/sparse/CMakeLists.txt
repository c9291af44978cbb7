kohash_add_space_tests(sparse SOURCES sparse.cpp QUICK every_call.cpp LIBRARIES Kohash::sparse)

file(GLOB rejected CONFIGURE_DEPENDS rejected/*.cpp)
kohash_add_rejection_tests(sparse SOURCES ${rejected} LIBRARIES Kohash::sparse)

if(NOT TARGET kohash-poisson)
  return()
endif()

function(add_poisson_test name arguments outcome pattern)
  kohash_add_test(poisson_${name} LABELS miniapps
    COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:kohash-poisson> "-DARGUMENTS=${arguments}"
            -DOUTCOME=${outcome} "-DPATTERN=${pattern}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/../miniapps/ExpectOutput.cmake")
endfunction()

add_poisson_test(converges "-n 16 -l 3" succeeds "64 +4225 +29057 .*e-04 +(1\\.99|2\\.00).*second order")
add_poisson_test(coarsest "-n 8 -l 2 --seed 99" succeeds "falls at second order")
add_poisson_test(help "--help" succeeds "--size.*--meshes.*--iterations.*--seed.*--memory")
add_poisson_test(out_of_range "--meshes 1" fails "--meshes.*not in range")
add_poisson_test(zero_iterations "--iterations 0" fails "--iterations.*not in range 1 to")
add_poisson_test(too_few_iterations "--iterations 3" fails "did not converge.*--iterations")
add_poisson_test(too_fine "-n 4096 -l 10" fails "more than 8192 squares")
add_poisson_test(too_little_memory "--memory 0.001" fails "--memory allows")
