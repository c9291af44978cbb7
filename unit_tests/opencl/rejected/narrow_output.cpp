// error: a value cannot convert to a narrower integer
#include <Kohash_OpenCL.hpp>

void find(Kohash::Map<int, std::int64_t, Kohash::OpenCLSpace> const& map,
          Kohash::OpenCLBuffer<int> const& keys, Kohash::OpenCLBuffer<int> const& out) {
  map.find(Kohash::OpenCL(), keys, out, -1);
}
