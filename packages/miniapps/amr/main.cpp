#include "../CommandLine.hpp"
#include "Study.hpp"

int main(int argc, char** argv) {
  amr::StudyConfig study;
  amr::MeshConfig& mesh_config = study.mesh_config;

  CLI::App app(
      "Finds the face neighbours of every cell of a random AMR mesh, and can remap a field to\n"
      "another. Compares Kohash's perfect and compact tables with Kokkos::UnorderedMap.",
      "kohash-amr");
  app.option_defaults()->always_capture_default();
  app.add_option("-d,--dimensions", study.dimensions, "A square or a cube")
      ->check(CLI::Range(2, 3));
  auto const* const size = app.add_option("-n,--size", mesh_config.size,
                                          "Base cells along each side; in 3-D, 32 by default")
                               ->check(CLI::Range(1, 1 << 15));
  auto const* const depth =
      app.add_option("-L,--depth", mesh_config.depth, "The deepest level; in 3-D, 3 by default")
          ->check(CLI::Range(0, 30));
  app.add_option("-t,--threshold", mesh_config.threshold,
                 "Percentage of base cells that are refined to the deepest level")
      ->check(command_line::make_range_validator(0, 100));
  app.add_flag("-s,--shuffle", mesh_config.shuffle, "List the cells in random order");
  app.add_option("--seed", mesh_config.seed, "Seed of the random mesh");
  app.add_option("-r,--repetitions", study.repetitions, "Timed calls after the first")
      ->check(CLI::Range(1, 10000));
  app.add_flag("--remap", study.remap, "Also remap a field to the mesh of the next seed");
  app.add_option("--vtk", study.vtk_path, "Write the last mesh and its field to this .vtk file");

  return miniapps::run_app(app, argc, argv, [&](double memory) {
    if (study.dimensions == 3 && size->empty()) mesh_config.size = 32;
    if (study.dimensions == 3 && depth->empty()) mesh_config.depth = 3;
    amr::run_study(study, memory);
  });
}
