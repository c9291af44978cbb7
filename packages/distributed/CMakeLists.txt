kohash_switch(DISTRIBUTED "Kohash::distributed" DEFAULT AUTO PACKAGES "MPI COMPONENTS CXX")
if(Kohash_ENABLE_DISTRIBUTED)
  kohash_add_library(distributed LIBRARIES Kohash::core MPI::MPI_CXX PACKAGES "MPI COMPONENTS CXX")
endif()
