# Read by TriBITS, which requires this file's name and location.
tribits_package_define_dependencies(
  LIB_REQUIRED_PACKAGES Kokkos
  LIB_OPTIONAL_PACKAGES KokkosKernels
  LIB_OPTIONAL_TPLS MPI OpenCL)
tribits_allow_missing_external_packages(KokkosKernels) # for projects other than Trilinos
