kohash_add_library(core LIBRARIES Kokkos::kokkos PACKAGES Kokkos)
target_compile_features(kohash_core INTERFACE cxx_std_17)
