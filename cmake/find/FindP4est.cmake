# Defines P4est::p4est. Its headers include MPI's, as distributions build it.
find_path(P4est_INCLUDE_DIR p8est_mesh.h)
find_library(P4est_LIBRARY p4est)
find_library(P4est_SC_LIBRARY sc)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(P4est
  REQUIRED_VARS P4est_LIBRARY P4est_SC_LIBRARY P4est_INCLUDE_DIR MPI_CXX_FOUND)

if(P4est_FOUND AND NOT TARGET P4est::p4est)
  add_library(P4est::p4est INTERFACE IMPORTED)
  target_include_directories(P4est::p4est INTERFACE "${P4est_INCLUDE_DIR}")
  target_link_libraries(P4est::p4est INTERFACE "${P4est_LIBRARY}" "${P4est_SC_LIBRARY}" MPI::MPI_CXX)
endif()
