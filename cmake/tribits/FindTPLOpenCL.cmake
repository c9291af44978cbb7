# The TriBITS TPL OpenCL. It is whatever CMake's own module finds, as in Kohash's plain build.
find_package(OpenCL REQUIRED)

if(COMMAND tribits_extpkg_create_imported_all_libs_target_and_config_file)
  tribits_extpkg_create_imported_all_libs_target_and_config_file(OpenCL
    INNER_FIND_PACKAGE_NAME OpenCL IMPORTED_TARGETS_FOR_ALL_LIBS OpenCL::OpenCL)
else() # Trilinos 13.2
  global_set(TPL_OpenCL_INCLUDE_DIRS ${OpenCL_INCLUDE_DIRS})
  global_set(TPL_OpenCL_LIBRARIES ${OpenCL_LIBRARIES})
  global_set(TPL_OpenCL_LIBRARY_DIRS)
endif()
