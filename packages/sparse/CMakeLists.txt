kohash_switch(SPARSE "Kohash::sparse" DEFAULT AUTO PACKAGES KokkosKernels)
if(Kohash_ENABLE_SPARSE)
  kohash_add_library(sparse LIBRARIES Kohash::core KokkosKernels::all_libs PACKAGES KokkosKernels)
endif()
