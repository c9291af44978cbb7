// The remap on a table of cells. Each source cell writes its value to its parent. The last child to
// arrive continues with their mean to the next ancestor, so no thread blocks, and each follows at
// most one path to the root.
#ifndef KOHASH_CELLREMAP_HPP
#define KOHASH_CELLREMAP_HPP

#include "../Kohash_RemapValues.hpp"
#include "Kohash_CellEntries.hpp"

namespace Kohash::Impl::Spatial {

/// The values of the children of each internal node. Internal nodes are indexed from 0 here.
template <int dim, class Mean>
struct SiblingValues {
  static constexpr unsigned all_children = (1U << (1 << dim)) - 1;
  /// For each internal node, a bit for each child. One more word follows, which equals all_children
  /// until report_anomaly.
  unsigned* arrival_masks;
  std::int64_t node_count;
  Mean volatile* values;
  std::size_t field_count;

  KOKKOS_FUNCTION Mean volatile& get_value(std::int64_t node, int child_index,
                                           std::size_t field) const {
    KOHASH_ASSERT(node >= 0 && node < node_count && field < field_count);
    return values[((node * field_count + field) << dim) + child_index];
  }
  KOKKOS_FUNCTION Mean get_mean(std::int64_t node, std::size_t field) const {
    return compute_children_mean<dim, Mean>(
        [&](int child_index) { return get_value(node, child_index, field); });
  }

  /// Records that the source has a hole or an overlap.
  KOKKOS_FUNCTION void report_anomaly() const {
    Kokkos::atomic_fetch_and(arrival_masks + node_count, 0U);
  }

  /// Returns true for the last child to arrive, which may then read the values of its siblings.
  KOKKOS_FUNCTION bool mark_arrival(int node, int child_index) const {
    Kokkos::memory_fence();
    unsigned const old_mask = Kokkos::atomic_fetch_or(arrival_masks + node, 1U << child_index);
    if ((old_mask >> child_index & 1) != 0) report_anomaly();
    if (old_mask == all_children || (old_mask | 1U << child_index) != all_children) return false;
    Kokkos::memory_fence();
    return true;
  }
};

template <class Mesh>
struct NumberInternalNodes {
  using value_type = int;
  Mesh mesh;
  int* first_node_indices;
  unsigned* arrival_masks;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, int& offset, bool is_final) const {
    if (cell == mesh.cell_count()) {
      if (is_final) arrival_masks[offset] = SiblingValues<Mesh::dim, double>::all_children;
      return;
    }
    int const count = count_owned_nodes(mesh.get_position(cell));
    if (is_final) first_node_indices[cell] = offset;
    for (int i = 0; is_final && i < count; ++i) arrival_masks[offset + i] = 0;
    offset += count;
  }
};

template <class Mesh, class Reader, class SourceValues>
struct RestrictToParents {
  Mesh source;
  Reader reader;
  SourceValues source_values;
  SiblingValues<Mesh::dim, MeanType<SourceValues>> siblings;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    auto position = source.get_position(cell);
    if (position.level == 0 && reader(position) != cell) siblings.report_anomaly();
    for (int child_node = -1; position.level > 0;) {
      int const child_index = get_child_index(position);
      position = get_parent(position);
      int const node = reader(position) - source.cell_count();
      if (node < 0) return siblings.report_anomaly();
      for (std::size_t field = 0; field < get_field_count(source_values); ++field)
        siblings.get_value(node, child_index, field) =
            child_node < 0 ? get_field_value(source_values, cell, field)
                           : siblings.get_mean(child_node, field);
      if (!siblings.mark_arrival(node, child_index)) return;
      child_node = node;
    }
  }
};

template <class Mesh, class Reader, class SourceValues, class TargetValues>
struct FillTargets {
  using Siblings = SiblingValues<Mesh::dim, MeanType<SourceValues>>;
  Mesh target;
  Reader reader;
  SourceValues source_values;
  TargetValues target_values;
  Siblings siblings;

  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    if (cell <= siblings.node_count && siblings.arrival_masks[cell] != Siblings::all_children)
      update_min(first_error, pack_error(RemapError::IncompleteSource, 0));
    if (cell >= target.cell_count()) return;
    if (!target.is_inside(cell))
      return update_min(first_error, pack_error(RemapError::TargetOutside, cell));
    auto const position = target.get_position(cell);
    EnclosingCell const enclosing = find_enclosing_entry(reader, position);
    int const node = enclosing.index - static_cast<int>(source_values.extent(0));
    if (enclosing.index == no_such_cell ||
        (node >= 0 && (enclosing.level != position.level ||
                       siblings.arrival_masks[node] != Siblings::all_children)))
      return update_min(first_error, pack_error(RemapError::Hole, cell));
    for (std::size_t field = 0; field < get_field_count(source_values); ++field)
      get_field_value(target_values, cell, field) = static_cast<typename TargetValues::value_type>(
          node < 0 ? get_field_value(source_values, enclosing.index, field)
                   : siblings.get_mean(node, field));
  }
};

/// Finds a cell that overlaps another, in a table with internal nodes. A cell checks the entries
/// that it wrote, then its ancestors up to an internal node of another cell, which checks the rest.
template <class Mesh, class Reader>
struct FindAnyOverlap {
  Mesh mesh;
  Reader reader;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, std::int64_t& first_error) const {
    auto position = mesh.get_position(cell);
    if (reader(position) != cell) return update_min(first_error, cell);
    while (position.level > 0) {
      bool const wrote_parent = is_first_child(position);
      position = get_parent(position);
      int const entry = reader(position);
      if (entry == no_such_cell) continue;
      if (entry < mesh.cell_count()) return update_min(first_error, cell);
      if (!wrote_parent) return;
    }
  }
};

/// Returns the minimum packed RemapError, or no_error.
template <class Exec, class Table, class Source, class SourceValues, class Target,
          class TargetValues>
std::int64_t remap_values(Exec const& exec, Table& table, Source const& source,
                          SourceValues const& source_values, Target const& target,
                          TargetValues const& target_values) {
  using Mean = MeanType<SourceValues>;
  if (auto const outside = find_first_outside(exec, source); outside != no_error)
    return pack_error(RemapError::SourceOutside, outside);
  int const cell_count = source.cell_count();
  std::int64_t const node_count = count_internal_nodes(exec, source);
  if (cell_count + node_count > std::numeric_limits<int>::max())
    throw Error("remap", "the source has " + std::to_string(cell_count + node_count) +
                             " cells and ancestors, expected at most 2^31 - 1");

  std::size_t const value_count = (node_count << Source::dim) * get_field_count(source_values);
  std::size_t const integer_storage_size =
      (node_count + 1 + cell_count) * sizeof(int) / sizeof(Mean) + 1;
  Mean* const values = table.workspace().template reuse<Mean>(exec, "remap::means",
                                                              value_count + integer_storage_size);
  SiblingValues<Source::dim, Mean> const siblings{reinterpret_cast<unsigned*>(values + value_count),
                                                  node_count, values,
                                                  get_field_count(source_values)};
  int* const first_node_indices = reinterpret_cast<int*>(siblings.arrival_masks + node_count + 1);
  Kokkos::parallel_scan(
      "Kohash::remap::number", Range<Exec>(exec, 0, std::int64_t{cell_count} + 1),
      NumberInternalNodes<Source>{source, first_node_indices, siblings.arrival_masks});
  table.store(exec, source.grid.key_count(), cell_count + node_count, cell_count + node_count,
              cell_count,
              MeshEntries<Source, InternalNodes::WithFirstChild>{source, first_node_indices});

  auto const reader = make_reader(table, source.grid);
  using Reader = std::decay_t<decltype(reader)>;
  Kokkos::parallel_for(
      "Kohash::remap::means", Range<Exec>(exec, 0, cell_count),
      RestrictToParents<Source, Reader, SourceValues>{source, reader, source_values, siblings});
  auto const error = reduce_min(exec, "Kohash::remap::read",
                                std::max<std::int64_t>(target.cell_count(), node_count + 1),
                                FillTargets<Target, Reader, SourceValues, TargetValues>{
                                    target, reader, source_values, target_values, siblings});
  // Without an anomaly or a missing child, every entry has a distinct key and an internal node as
  // its parent, so no cells overlap.
  if (error == no_error) return no_error;
  if (reduce_min(exec, "Kohash::remap::overlaps", cell_count,
                 FindAnyOverlap<Source, Reader>{source, reader}) != no_error)
    return pack_error(RemapError::Overlap, 0);
  return error == pack_error(RemapError::IncompleteSource, 0) ? no_error : error;
}

}  // namespace Kohash::Impl::Spatial

#endif
