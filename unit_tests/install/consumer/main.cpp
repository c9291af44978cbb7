#include <Kohash.hpp>
#include <Kohash_Version.hpp>

#include <iostream>

static_assert(KOHASH_VERSION >= 100, "this program needs Kohash 0.1");

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::DefaultExecutionSpace const exec;
  Kohash::Map<int, int> counts(exec, "counts", 10);
  auto const ref = counts.ref();
  Kokkos::parallel_for(
      "count", 1000, KOKKOS_LAMBDA(int i) { ref.accumulate(i % 10, 1); });
  std::cout << "Kohash " << Kohash::version() << " holds " << counts.size(exec) << " keys\n";
}
