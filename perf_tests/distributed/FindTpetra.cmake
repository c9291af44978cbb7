include("${CMAKE_CURRENT_LIST_DIR}/TrilinosPackage.cmake")
find_trilinos_package(Tpetra Tpetra_Directory.hpp
                      tpetra tpetraclassicnodeapi teuchoscomm teuchoscore kokkoscore)
