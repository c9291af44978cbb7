#ifndef KOHASH_CHECKMESH_HPP
#define KOHASH_CHECKMESH_HPP

#include "Kohash_CellTable.hpp"
#include "impl/amr/checks/Kohash_MeshChecks.hpp"

namespace Kohash {

/// The allowed difference between the levels of two cells that share a face.
enum class Balance { TwoToOne, Any };

/// Throws an Error that names a cell, unless the cells tile the grid and satisfy `balance`. `table`
/// is a CellTable. Fences exec. See docs/spatial.md.
template <class Exec, class Table, int dim, class Coordinates, class Levels>
void check_mesh(Exec const& exec, Table& table, AmrGrid<dim> const& grid,
                Coordinates const& coordinates, Levels const& levels,
                Balance balance = Balance::TwoToOne) {
  using namespace Impl::Spatial;
  Support::ProfilingRegion const region("Kohash::check_mesh");
  char const* const call = "check_mesh";
  auto const mesh = make_mesh<Exec>(call, grid, coordinates, levels);
  if (mesh.cell_count() == 0) throw Error(call, "the mesh has no cells; they must fill the grid");
  auto& implementation = get_implementation<Exec>(table);

  check_overlaps(call, "cell", exec, implementation, mesh);
  if (balance == Balance::TwoToOne)
    check_cell_pairs<FindLevelJumps>(call, "cell", exec, mesh, make_reader(implementation, grid),
                                     " is more than one level finer than its neighbour, ",
                                     "; refine that one to restore the 2:1 balance");

  // Internal nodes are stored only now. They would have raced with overlapping cells, and made the
  // error nondeterministic.
  store_mesh<InternalNodes::WithFirstChild>(exec, implementation, mesh);
  check_holes(exec, mesh, make_reader(implementation, grid));
}

}  // namespace Kohash

#endif
