#include "../CommandLine.hpp"
#include "Study.hpp"

int main(int argc, char** argv) {
  particles::StudyConfig config;
  CLI::App app(
      "Moves clusters of particles through an unbounded domain, and counts each particle's\n"
      "neighbours at every step with a Kohash::MultiMap. Checks the counts by brute force.",
      "kohash-particles");
  app.option_defaults()->always_capture_default();
  app.add_option("-n,--particles", config.particle_count, "Number of particles")
      ->check(CLI::Range(1, 2'000'000'000));
  app.add_option("-c,--clusters", config.cluster_count, "Number of clusters")
      ->check(CLI::Range(1, 2'000'000'000));
  app.add_option("-r,--cutoff", config.cutoff,
                 "Largest distance of neighbours; a cluster starts with a particle per unit volume")
      ->check(command_line::make_range_validator(0.1, 100));
  app.add_option("-s,--steps", config.step_count, "Number of time steps")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--check", config.checked_count,
                 "Particles to check against all others, in the first and the last step")
      ->check(CLI::Range(1, 2'000'000'000));
  app.add_option("--seed", config.seed, "Seed of the random particles");
  app.add_option("--vtk", config.vtk_path, "Write the last step's particles to this .vtk file");

  return miniapps::run_app(app, argc, argv,
                           [&](double max_bytes) { particles::run_study(config, max_bytes); });
}
