#ifndef KOHASH_REMAP_HPP
#define KOHASH_REMAP_HPP

#include "Kohash_CellTable.hpp"
#include "impl/amr/bricks/Kohash_BrickRemap.hpp"
#include "impl/amr/cells/Kohash_CellRemap.hpp"
#include "impl/amr/checks/Kohash_MeshChecks.hpp"

namespace Kohash {

/// Sets each target cell to the volume-weighted mean of the source values inside it. The values are
/// rank-1 Views, or rank-2 with a column for each field. Neither mesh need be balanced. `table` is
/// a CellTable. Fences exec. See docs/spatial.md.
template <class Exec, class Table, int dim, class SourceCoordinates, class SourceLevels,
          class SourceValues, class TargetCoordinates, class TargetLevels, class TargetValues>
void remap(Exec const& exec, Table& table, AmrGrid<dim> const& grid,
           SourceCoordinates const& source_coordinates, SourceLevels const& source_levels,
           SourceValues const& source_values, TargetCoordinates const& target_coordinates,
           TargetLevels const& target_levels, TargetValues const& target_values) {
  using namespace Impl::Spatial;
  static_assert(std::is_floating_point_v<typename SourceValues::value_type> &&
                    std::is_floating_point_v<typename TargetValues::value_type> &&
                    int(SourceValues::rank) <= 2 && int(TargetValues::rank) <= 2,
                "Kohash::remap: values are rank-1 or rank-2 Views of floating-point numbers");
  require_access<Exec, SourceValues>();
  require_access<Exec, TargetValues>();

  Support::ProfilingRegion const region("Kohash::remap");
  char const* const call = "remap";
  auto const source = make_mesh<Exec>(call, grid, source_coordinates, source_levels);
  auto const target = make_mesh<Exec>(call, grid, target_coordinates, target_levels);
  std::size_t const field_count = source_values.extent(1);
  require_shape(call, "source_values", source_values, source.cell_count(), field_count);
  require_shape(call, "target_values", target_values, target.cell_count(), field_count);
  if (target.cell_count() == 0 || field_count == 0) return;
  if (may_share_elements(source_values, target_values))
    throw Error(call, "source_values and target_values share memory; pass separate Views");

  auto& implementation = get_implementation<Exec>(table);
  std::int64_t const error =
      remap_values(exec, implementation, source, source_values, target, target_values);
  if (error == no_error) return;

  auto const cause = static_cast<RemapError>(error >> 32);
  std::int64_t const cell = error & 0x7FFFFFFF;
  if (cause == RemapError::SourceOutside) source.throw_if_outside(call, "source cell", cell);
  if (cause == RemapError::Overlap)
    check_overlaps(call, "source cell", exec, implementation, source);
  if (cause == RemapError::TargetOutside) target.throw_if_outside(call, "target cell", cell);
  KOHASH_ASSERT(cause == RemapError::Hole);
  throw Error(call, "the source has a hole under target cell " + std::to_string(cell) +
                        "; check_mesh locates it");
}

}  // namespace Kohash

#endif
