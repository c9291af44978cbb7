# Read by TriBITS, which knows MPI itself but not OpenCL.
tribits_repository_define_tpls(OpenCL cmake/tribits/ ST)
