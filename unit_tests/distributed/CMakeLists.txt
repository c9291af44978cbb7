add_library(kohash_mpi_test_main OBJECT main.cpp)
target_link_libraries(kohash_mpi_test_main PUBLIC Kohash::distributed GTest::gtest)
kohash_enable_warnings(kohash_mpi_test_main)

function(add_mpi_tests program labels)
  set(name distributed_${program})
  kohash_add_executable(Kohash_${name} SOURCES ${program}.cpp LIBRARIES kohash_mpi_test_main)
  set(rank_counts 1 2 3 5)
  set(thread_counts 1 3 2 1)
  foreach(ranks threads IN ZIP_LISTS rank_counts thread_counts)
    kohash_add_test(${name}_${ranks} COMMAND Kohash_${name} RANKS ${ranks} THREADS ${threads}
      LABELS ${labels} ENVIRONMENT OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader) # no network
  endforeach()
endfunction()

add_mpi_tests(map "")
add_mpi_tests(quick quick)
add_dependencies(kohash-quick-tests Kohash_distributed_quick)

file(GLOB rejected CONFIGURE_DEPENDS rejected/*.cpp)
kohash_add_rejection_tests(distributed SOURCES ${rejected} LIBRARIES Kohash::distributed)
