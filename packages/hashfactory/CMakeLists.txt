kohash_switch(HASHFACTORY "Kohash::hashfactory" DEFAULT AUTO PACKAGES Threads)
if(NOT Kohash_ENABLE_HASHFACTORY)
  return()
endif()

set(libraries Kohash::core Threads::Threads)
if(TARGET Kohash::opencl)
  list(PREPEND libraries Kohash::opencl)
endif()
kohash_add_library(hashfactory
  SOURCES src/common/Errors.cpp src/common/Runtime.cpp src/common/Selection.cpp src/tables/Table.cpp
          src/api/Int64Double.cpp src/api/IntInt.cpp src/api/ProthPrimes.cpp src/api/Utilities.cpp
  LIBRARIES ${libraries}
  PACKAGES Threads)
if(TARGET Kohash::opencl)
  target_compile_definitions(kohash_hashfactory PUBLIC KOHASH_HASHFACTORY_OPENCL)
endif()

include(Kohash_hashfactory_extras.cmake)
install(FILES Kohash_hashfactory_extras.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kohash)

include(PkgConfig.cmake)
