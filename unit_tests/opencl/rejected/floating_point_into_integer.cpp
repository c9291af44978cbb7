// error: a value cannot convert to a narrower integer, from floating point to an integer
#include <Kohash_OpenCL.hpp>

void add(Kohash::Map<int, int, Kohash::OpenCLSpace> const& map,
         Kohash::OpenCLBuffer<int> const& keys, Kohash::OpenCLBuffer<double> const& values) {
  map.accumulate(Kohash::OpenCL(), keys, values);
}
