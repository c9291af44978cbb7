// error: for_each and erase_if need a table that Kokkos kernels can access
#include <Kohash_OpenCL.hpp>

void visit(Kohash::OpenCL const& exec, Kohash::Set<int, Kohash::OpenCL> const& set) {
  set.for_each(exec, [](int /*key*/) {});
}
