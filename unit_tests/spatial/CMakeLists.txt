# The reference meshes need no Kokkos, so they are compiled once for all spaces.
add_library(kohash_test_meshes STATIC RandomMesh.cpp)
target_compile_features(kohash_test_meshes PUBLIC cxx_std_17)
target_include_directories(kohash_test_meshes PUBLIC "${Kohash_SOURCE_DIR}/packages/spatial")
kohash_enable_warnings(kohash_test_meshes)
set(references kohash_test_meshes)

kohash_switch(P4EST_TESTS "the tests against p4est" DEFAULT AUTO PACKAGES P4est)
if(Kohash_ENABLE_P4EST_TESTS)
  add_library(kohash_test_forests STATIC P4estMesh.cpp)
  target_link_libraries(kohash_test_forests PUBLIC kohash_test_meshes PRIVATE P4est::p4est)
  target_compile_definitions(kohash_test_forests INTERFACE KOHASH_TEST_P4EST)
  kohash_enable_warnings(kohash_test_forests)
  set(references kohash_test_forests)
endif()

# These are not for the sanitizers: MPI leaks, and overlapping cells cause data races before they throw.
kohash_add_space_tests(spatial SOURCES Calls.cpp check_mesh.cpp faces.cpp neighbours.cpp remap.cpp
                       LIBRARIES Kohash::spatial ${references})
kohash_add_space_tests(spatial QUICK every_call.cpp LIBRARIES Kohash::spatial kohash_test_meshes)
