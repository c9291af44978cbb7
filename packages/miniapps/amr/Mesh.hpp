// AMR meshes on the host, and a random one whose face neighbours differ by at most one level.
#ifndef KOHASH_AMR_MESH_HPP
#define KOHASH_AMR_MESH_HPP

#include <array>
#include <cstdint>
#include <vector>

namespace amr {

struct MeshConfig {
  int size = 256;  ///< base cells along each side
  int depth = 5;
  double threshold = 1.13;  ///< the percentage of base cells on the deepest level
  bool shuffle = false;
  std::uint32_t seed = 1;
};

template <int dim>
struct Cell {
  std::array<int, dim> coordinates;
  int level;
};

/// A square or a cube.
template <int dim>
struct Mesh {
  int size;
  int depth;
  std::vector<Cell<dim>> cells;
};

/// Throws before allocating the cells if there would be more than max_cell_count. The finest grid
/// must be at most 2^31 - 1 cells wide.
template <int dim>
Mesh<dim> generate_mesh(MeshConfig const& mesh_config, int max_cell_count);

}  // namespace amr

#endif
