# What a TriBITS project and its later packages expect of a package, besides Kohash::all_libs.

add_custom_target(Kohash_libs)
set(build_config_dir "${CMAKE_BINARY_DIR}/cmake_packages/Kohash")
foreach(component IN LISTS Kohash_COMPONENTS)
  add_dependencies(Kohash_libs kohash_${component})
  export(EXPORT Kohash_${component} NAMESPACE Kohash::
         FILE "${build_config_dir}/Kohash_${component}.cmake")
endforeach()
file(COPY ${config_files} DESTINATION "${build_config_dir}")

set(Kohash_LIBRARIES Kohash::all_libs CACHE INTERNAL "")

# Trilinos 13.2 also requires these.
set(Kohash_INCLUDE_DIRS "" CACHE INTERNAL "")
set(Kohash_LIBRARY_DIRS "" CACHE INTERNAL "")
set(Kohash_TRIBITS_PACKAGE_POSTPROCESS TRUE PARENT_SCOPE)
file(WRITE "${Kohash_BINARY_DIR}/KohashConfig.cmake"
     "include([[${build_config_dir}/KohashConfig.cmake]])\n")
