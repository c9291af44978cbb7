// A mesh as the Views that Kohash takes.
#ifndef KOHASH_AMR_MESHVIEWS_HPP
#define KOHASH_AMR_MESHVIEWS_HPP

#include <Kohash_AmrGrid.hpp>

#include "Mesh.hpp"

namespace amr {

template <int dim>
Kohash::AmrGrid<dim> make_grid(int size, int depth) {
  std::array<int, dim> base{};
  base.fill(size);
  return {base, depth};
}

template <int dim, class Space = Kokkos::DefaultExecutionSpace>
struct MeshViews {
  Kohash::AmrGrid<dim> grid;
  Kokkos::View<int* [dim], Space> coordinates;
  Kokkos::View<int*, Space> levels;

  explicit MeshViews(Mesh<dim> const& mesh)
      : grid(make_grid<dim>(mesh.size, mesh.depth)),
        coordinates("Kohash::amr::coordinates", mesh.cells.size()),
        levels("Kohash::amr::levels", mesh.cells.size()) {
    auto const host_coordinates = Kokkos::create_mirror_view(coordinates);
    auto const host_levels = Kokkos::create_mirror_view(levels);
    for (std::size_t c = 0; c < mesh.cells.size(); ++c) {
      for (int axis = 0; axis < dim; ++axis)
        host_coordinates(c, axis) = mesh.cells[c].coordinates[axis];
      host_levels(c) = mesh.cells[c].level;
    }
    Kokkos::deep_copy(coordinates, host_coordinates);
    Kokkos::deep_copy(levels, host_levels);
  }
};

}  // namespace amr

#endif
