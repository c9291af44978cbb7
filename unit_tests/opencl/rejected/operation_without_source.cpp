// error: operation of your own needs a member function opencl_source()
#include <Kohash_OpenCL.hpp>

struct Product {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a * b; }
  int identity() const { return 1; }
};

auto const source = Kohash::opencl_source<Kohash::Map<int, int, Kohash::OpenCL>>("t_", Product{});
