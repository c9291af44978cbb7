// error: a hash of your own needs a member function opencl_source()
#include <Kohash_OpenCL.hpp>

struct Identity {
  KOKKOS_FUNCTION std::uint64_t operator()(int key) const { return key; }
};

void make() { Kohash::Set<int, Kohash::OpenCLSpace, Identity>(Kohash::OpenCL(), "set"); }
