# Building this target prints the compile time of each program, relative to Baseline.cpp.
add_library(kohash-compile-time OBJECT EXCLUDE_FROM_ALL Baseline.cpp)
target_link_libraries(kohash-compile-time PRIVATE Kohash::core)
set_target_properties(kohash-compile-time PROPERTIES
                      CXX_COMPILER_LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/measure.sh")

# A dependency that is never created, so that each build measures again.
set(phony_output "${CMAKE_CURRENT_BINARY_DIR}/phony")
add_custom_command(OUTPUT "${phony_output}" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "")
set_source_files_properties("${phony_output}" PROPERTIES SYMBOLIC ON)
set_source_files_properties(Baseline.cpp PROPERTIES OBJECT_DEPENDS "${phony_output}")

# Adds the programs to the compilation database, for clang-tidy.
add_library(kohash-compile-time-programs OBJECT EXCLUDE_FROM_ALL MapRef.cpp MapBulk.cpp
            IndexInOrder.cpp)
target_link_libraries(kohash-compile-time-programs PRIVATE Kohash::core)
