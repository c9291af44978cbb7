include("${CMAKE_CURRENT_LIST_DIR}/TrilinosPackage.cmake")
find_trilinos_package(Zoltan zoltan_dd.h zoltan)
