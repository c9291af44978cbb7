#ifndef KOHASH_AMR_STUDY_HPP
#define KOHASH_AMR_STUDY_HPP

#include <string>

#include "Mesh.hpp"

namespace amr {

struct StudyConfig {
  MeshConfig mesh_config;
  int dimensions = 2;
  int repetitions = 3;
  bool remap = false;
  std::string vtk_path;  ///< empty for no file
};

/// Generates and checks a mesh, finds its neighbours, and optionally remaps and writes a field.
/// Throws if a result is wrong, or if the meshes exceed `memory_bytes`. Kokkos must be initialized.
void run_study(StudyConfig const& study, double memory_bytes);

}  // namespace amr

#endif
