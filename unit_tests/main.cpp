#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <iostream>

#include "gpu_devices.hpp"

int main(int argc, char** argv) {
  // A forked child has none of Kokkos's threads, so a death test must start the program afresh.
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  testing::InitGoogleTest(&argc, argv);
  if (char const* const name = std::getenv("KOHASH_TEST_GPU")) {
    KohashTest::force_gpu_device(KohashTest::find_gpu_device(name));
    if (KohashTest::forced_gpu_device == nullptr) {
      std::cerr << "KOHASH_TEST_GPU is \"" << name << "\", expected one of:";
      for (auto const& device : KohashTest::gpu_devices) std::cerr << ' ' << device.name;
      std::cerr << '\n';
      return EXIT_FAILURE;
    }
  }
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
