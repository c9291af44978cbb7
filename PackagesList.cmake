# Read by TriBITS when this checkout is an extra repository, of Trilinos for one.
tribits_repository_define_packages(Kohash . ST)
