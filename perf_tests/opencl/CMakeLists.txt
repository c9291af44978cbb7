target_sources(kohash-bench PRIVATE Suite.cpp)
target_link_libraries(kohash-bench PRIVATE Kohash::opencl)
