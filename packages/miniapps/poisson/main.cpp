#include "../CommandLine.hpp"
#include "Study.hpp"

int main(int argc, char** argv) {
  poisson::Config config;

  CLI::App app(
      "Solves Poisson's equation by linear finite elements on a series of refined meshes with "
      "scattered\n"
      "64-bit node ids, and checks that the error falls at second order.",
      "kohash-poisson");
  app.option_defaults()->always_capture_default();
  app.add_option("-n,--size", config.size, "Squares along each side of the coarsest mesh")
      ->check(CLI::Range(8, 4096));
  app.add_option("-l,--meshes", config.mesh_count, "Meshes, each twice as fine as the last")
      ->check(CLI::Range(2, 10));
  app.add_option("-i,--iterations", config.max_iterations,
                 "Maximum iterations of conjugate gradients")
      ->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--seed", config.seed, "Seed of the node ids");

  return miniapps::run_app(app, argc, argv,
                           [&](double memory_bytes) { poisson::run_study(config, memory_bytes); });
}
