#ifndef KOHASH_NEIGHBOURS_HPP
#define KOHASH_NEIGHBOURS_HPP

#include "Kohash_CellTable.hpp"
#include "impl/amr/bricks/Kohash_BrickNeighbours.hpp"
#include "impl/amr/cells/Kohash_CellNeighbours.hpp"
#include "impl/amr/checks/Kohash_MeshChecks.hpp"

namespace Kohash {

/// Sets neighbours(c, 2 * axis) and neighbours(c, 2 * axis + 1) to the cells below and above cell c
/// along each axis, in a mesh whose face neighbours differ by at most one level. `table` is a
/// CellTable. Fences exec to check the cells; on a GPU, the search itself is asynchronous. See
/// docs/spatial.md.
template <class Exec, class Table, int dim, class Coordinates, class Levels, class Neighbours>
void find_neighbours(Exec const& exec, Table& table, AmrGrid<dim> const& grid,
                     Coordinates const& coordinates, Levels const& levels,
                     Neighbours const& neighbours) {
  using namespace Impl::Spatial;
  require_integers<Exec, 2, Neighbours>();
  using Index = typename Neighbours::value_type;
  static_assert(std::is_signed_v<Index> && sizeof(Index) >= sizeof(int),
                "Kohash::find_neighbours: neighbours holds int, or a wider signed type");

  Support::ProfilingRegion const region("Kohash::find_neighbours");
  char const* const call = "find_neighbours";
  auto const mesh = make_mesh<Exec>(call, grid, coordinates, levels);
  require_shape(call, "neighbours", neighbours, mesh.cell_count(), 2 * dim);
  if (mesh.cell_count() == 0) return;
  auto& implementation = get_implementation<Exec>(table);
  MeshSummary const summary = search_neighbours(exec, implementation, mesh, neighbours);
  mesh.throw_if_outside(call, "cell", summary.first_outside);
  if (summary.volume > mesh.get_grid_volume())
    check_overlaps(call, "cell", exec, implementation, mesh);
}

}  // namespace Kohash

#endif
