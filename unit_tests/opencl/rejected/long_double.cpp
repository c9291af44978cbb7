// error: OpenCL has no long double
#include <Kohash_OpenCL.hpp>

void make() { Kohash::Map<int, long double, Kohash::OpenCLSpace>(Kohash::OpenCL(), "map"); }
