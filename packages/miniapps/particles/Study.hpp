#ifndef KOHASH_PARTICLES_STUDY_HPP
#define KOHASH_PARTICLES_STUDY_HPP

#include <cstdint>
#include <string>

namespace particles {

struct StudyConfig {
  int particle_count = 200'000;
  int cluster_count = 20;
  double cutoff = 1.5;
  int step_count = 10;
  int checked_count = 500;
  std::uint64_t seed = 1;
  std::string vtk_path;
};

/// Runs the steps and prints a report. Throws if a count is wrong, or if the run needs more than
/// max_bytes.
void run_study(StudyConfig const& config, double max_bytes);

}  // namespace particles

#endif
