kohash_switch(MINIAPPS "the mini-apps" DEFAULT AUTO SUBPROJECT_DEFAULT OFF
              SWITCHES SPATIAL PACKAGES CLI11)
if(NOT Kohash_ENABLE_MINIAPPS)
  return()
endif()

kohash_add_executable(kohash-amr INSTALL
  SOURCES amr/main.cpp amr/Mesh.cpp amr/Study.cpp
  LIBRARIES Kohash::spatial CLI11::CLI11)
kohash_add_executable(kohash-factors INSTALL
  SOURCES factors/main.cpp factors/Comparison.cpp factors/Ratings.cpp
  LIBRARIES Kohash::core CLI11::CLI11)
kohash_add_executable(kohash-particles INSTALL
  SOURCES particles/main.cpp particles/Study.cpp
  LIBRARIES Kohash::core CLI11::CLI11)
if(TARGET Kohash::sparse)
  add_subdirectory(poisson)
endif()
