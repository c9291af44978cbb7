#ifndef KOHASH_MINIAPPS_POISSON_STUDY_HPP
#define KOHASH_MINIAPPS_POISSON_STUDY_HPP

#include <cstdint>

namespace poisson {

struct Config {
  int size = 16;
  int mesh_count = 5;
  int max_iterations = 100'000;
  std::uint64_t seed = 1;
};

/// Solves on each mesh and prints a table. Throws if that needs more than `memory_bytes`, or if the
/// error does not fall at second order.
void run_study(Config const& config, double memory_bytes);

}  // namespace poisson

#endif
