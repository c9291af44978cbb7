# An old project whose only language is C.
cmake_minimum_required(VERSION 3.10)
project(Client C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/modules")

find_package(Kohash REQUIRED COMPONENTS hashfactory)
foreach(library Kohash::hashfactory HashFactory HashFactory_openmp)
  string(REPLACE "::" "_" program with_${library})
  add_executable(${program} client.c)
  target_link_libraries(${program} ${library})
endforeach()
