tribits_repository_define_packages(Downstream . ST)
