kohash_add_executable(kohash-poisson INSTALL
  SOURCES main.cpp Study.cpp
  LIBRARIES Kohash::sparse CLI11::CLI11)
