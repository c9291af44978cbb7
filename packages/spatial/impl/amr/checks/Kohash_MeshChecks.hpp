// Runs the kernels of the mesh check, and throws for what they find.
#ifndef KOHASH_MESHCHECKS_HPP
#define KOHASH_MESHCHECKS_HPP

#include "../bricks/Kohash_BrickInternalNodes.hpp"
#include "../cells/Kohash_CellEntries.hpp"
#include "Kohash_MeshCheckKernels.hpp"

namespace Kohash::Impl::Spatial {

/// Throws "cell A<relation>cell B<remedy>" for the first pair that the kernel finds.
template <template <class, class> class Kernel, class Exec, class Mesh, class Reader>
void check_cell_pairs(char const* call, std::string const& cell_name, Exec const& exec,
                      Mesh const& mesh, Reader const& reader, char const* relation,
                      char const* remedy) {
  auto const first = reduce_min(exec, "Kohash::check_mesh::pairs", mesh.cell_count(),
                                Kernel<Mesh, Reader>{mesh, reader});
  if (first == no_error) return;
  MeshError const error = MeshError::unpack(first);
  throw Error(call, cell_name + ' ' + std::to_string(error.cell) + relation + cell_name + ' ' +
                        std::to_string(error.detail) + remedy);
}

/// Stores the mesh without internal nodes, and throws if a cell lies outside the grid or two cells
/// overlap.
template <class Exec, class Table, class Mesh>
void check_overlaps(char const* call, char const* cell_name, Exec const& exec, Table& table,
                    Mesh const& mesh) {
  mesh.throw_if_outside(call, cell_name, store_mesh<InternalNodes::None>(exec, table, mesh));
  check_cell_pairs<FindDuplicates>(call, cell_name, exec, mesh, make_reader(table, mesh.grid),
                                   " overlaps its repeat, ", "; remove one");
  check_cell_pairs<FindNested>(call, cell_name, exec, mesh, make_reader(table, mesh.grid),
                               " overlaps the coarser ", "; remove a cell when it is refined");
}

template <class Exec, class Mesh, class Reader>
void check_holes(Exec const& exec, Mesh const& mesh, Reader const& reader) {
  auto const first = reduce_min(exec, "Kohash::check_mesh::holes", mesh.cell_count(),
                                FindHoles<Mesh, Reader>{mesh, reader});
  if (first == no_error) return;
  MeshError const error = MeshError::unpack(first);
  std::string coordinates;
  for (int axis = 0; axis < Mesh::dim; ++axis)
    coordinates +=
        (axis == 0 ? "(" : ", ") + std::to_string(reduce_min(exec, "Kohash::check_mesh::locate", 1,
                                                             LocateHole<Mesh>{mesh, error, axis}));
  throw Error("check_mesh", "there is a hole near cell " + std::to_string(error.cell) +
                                "; add a cell that covers the lowest corner of " + coordinates +
                                ") on level " + std::to_string(error.detail / 8));
}

}  // namespace Kohash::Impl::Spatial

#endif
