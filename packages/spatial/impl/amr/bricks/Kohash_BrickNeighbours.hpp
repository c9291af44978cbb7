// The neighbour search on a CPU. It proceeds brick by brick, whatever the order of the cells.
#ifndef KOHASH_BRICKNEIGHBOURS_HPP
#define KOHASH_BRICKNEIGHBOURS_HPP

#include "Kohash_BrickTraversal.hpp"

namespace Kohash::Impl::Spatial {

template <class Mesh, class Reader, class Neighbours>
struct BrickSearch {
  static constexpr int dim = Mesh::dim;
  using Layout = BrickLayout<dim>;
  using Position = AmrCell<dim>;
  Mesh mesh;
  Reader reader;
  Neighbours neighbours;
  BrickOrder order;

  /// The bricks one level coarser and finer than a brick, looked up on first use.
  struct AdjacentLevels {
    Position origin;
    int const* coarser = nullptr;  ///< points to the slot of the origin's parent
    int const* finer[1 << dim] = {};
  };

  /// Returns the number of cells in the bricks, and their summary.
  std::pair<std::int64_t, MeshSummary> operator()(WorkerRange const& range) const {
    MeshSummary summary;
    std::int64_t const cell_count = for_each_brick<dim>(
        reader.bricks, order, range,
        [&](Position const& origin) { reader.ids.prefetch(reader.layout.get_key(origin)); },
        [&](int cell) {
          prefetch(&neighbours(cell, 0));
          prefetch(&neighbours(cell, 2 * dim - 1));
        },
        [&](Brick<dim> const& brick) {
          search(brick, std::make_integer_sequence<int, 2 * dim>());
          summary.add_volume(__builtin_popcountll(brick.occupied) *
                             mesh.get_cell_volume(brick.origin.level));
        });
    return {cell_count, summary};
  }

  /// The offset from a slot to its neighbour on `side`.
  static constexpr int get_slot_step(int side) {
    return (side % 2 * 2 - 1) * (1 << side / 2 * Layout::bits_per_axis);
  }
  template <int step>
  static SlotMask shift_mask(SlotMask slots) {
    return step > 0 ? slots << (step & 63) : slots >> (-step & 63);
  }

  /// Most sides face a cell in the same brick. All are first written as if they did, and the others
  /// are then corrected.
  template <int... sides>
  __attribute__((flatten)) void search(Brick<dim> const& brick,
                                       std::integer_sequence<int, sides...> /*all*/) const {
    for_each_slot(brick.occupied, [&](int slot) {
      int const cell = brick.cells[slot];
      ((neighbours(cell, sides) = brick.cells[slot + get_slot_step(sides)]), ...);
    });
    AdjacentLevels adjacent{brick.origin};
    (correct_side<sides>(brick, adjacent), ...);
  }

  template <int side>
  void correct_side(Brick<dim> const& brick, AdjacentLevels& adjacent) const {
    constexpr int axis = side / 2;
    constexpr bool upward = side % 2 != 0;
    constexpr int step = get_slot_step(side);
    constexpr int stride = upward ? step : -step;
    constexpr int last_coordinate = Layout::width - 1;
    constexpr SlotMask lowest_plane = Layout::make_mask_without(last_coordinate * stride);
    constexpr SlotMask boundary_plane =
        upward ? lowest_plane << last_coordinate * stride : lowest_plane;

    SlotMask cells = brick.occupied;
    std::int64_t const edge_distance =
        upward ? mesh.grid.extent(axis, brick.origin.level) - 1 - brick.origin.coordinates[axis]
               : brick.origin.coordinates[axis];
    if (edge_distance <= last_coordinate) {
      SlotMask const at_edge = cells & lowest_plane << edge_distance * stride;
      for_each_slot(at_edge, [&](int slot) { resolve_grid_edge(brick.cells[slot], side); });
      cells &= ~at_edge;
    }
    resolve_other_levels<side>(
        brick.cells - step, shift_mask<step>(cells & ~boundary_plane) & ~brick.occupied, adjacent);
    if ((cells & boundary_plane) == 0) return;

    AdjacentLevels next{brick.origin};
    next.origin.coordinates[axis] += upward ? Layout::width : -Layout::width;
    int const* const same_level = reader.find_brick(next.origin);
    int const* const query_cells = brick.cells + last_coordinate * step;
    resolve_other_levels<side>(
        query_cells,
        write_neighbours<side>(query_cells,
                               shift_mask<-last_coordinate * step>(cells & boundary_plane),
                               [&](int slot) { return same_level[slot]; }),
        next);
  }

  /// Sets the neighbour of query_cells[slot] on `side` to read(slot). Returns the slots for which
  /// that is not a cell.
  template <int side, class Read>
  SlotMask write_neighbours(int const* query_cells, SlotMask slots, Read const& read) const {
    SlotMask unresolved = 0;
    for_each_slot(slots, [&](int slot) {
      int const neighbour = read(slot);
      neighbours(query_cells[slot], side) = neighbour;
      unresolved |= SlotMask{neighbour < 0} << slot;
    });
    return unresolved;
  }

  /// `slots` are empty in the brick at adjacent.origin. Uses the coarser cell that contains each,
  /// or else a finer one inside it.
  template <int side>
  void resolve_other_levels(int const* query_cells, SlotMask slots,
                            AdjacentLevels& adjacent) const {
    if (slots == 0) return;
    if (adjacent.origin.level > 0) {
      Position const parent = get_parent(adjacent.origin);
      if (adjacent.coarser == nullptr)
        adjacent.coarser = reader.find_brick(parent) + Layout::get_slot(parent);
      slots = write_neighbours<side>(query_cells, slots, [&](int slot) {
        return adjacent.coarser[Layout::get_ancestor_offset(slot, 1)];
      });
    }
    if (adjacent.origin.level == mesh.grid.max_level()) return;
    // The children of each quadrant, or octant, of the brick fill one finer brick.
    constexpr int orthant_bits = Layout::get_diagonal_slot(Layout::width / 2 - 1);
    constexpr SlotMask first_orthant = Layout::make_mask_without(~orthant_bits);
    constexpr int facing_child_offset = side % 2 == 0 ? -get_slot_step(side) : 0;
    while (slots != 0) {
      int const start = find_lowest_slot(slots) & ~orthant_bits;
      int child_index = 0;
      for (int axis = 0; axis < dim; ++axis)
        child_index |= (start >> ((axis + 1) * Layout::bits_per_axis - 1) & 1) << axis;
      int const*& finer = adjacent.finer[child_index];
      if (finer == nullptr)
        finer = reader.find_brick(get_child(Layout::get_slot_position(adjacent.origin, start), 0));
      write_neighbours<side>(query_cells, slots & first_orthant << start, [&](int slot) {
        return finer[2 * (slot - start) + facing_child_offset];
      });
      slots &= ~(first_orthant << start);
    }
  }

  /// For a side on the boundary of the grid.
  __attribute__((noinline)) void resolve_grid_edge(int cell, int side) const {
    Position neighbour_position = mesh.get_position(cell);
    int neighbour = mesh.grid.move_to_neighbour(neighbour_position, side / 2, side % 2 * 2 - 1)
                        ? reader(neighbour_position)
                        : cell;
    if (neighbour == no_such_cell && neighbour_position.level > 0)
      neighbour = reader(get_parent(neighbour_position));
    if (neighbour == no_such_cell && neighbour_position.level < mesh.grid.max_level())
      neighbour = reader(get_child(neighbour_position, (1 - side % 2) << side / 2));
    neighbours(cell, side) = neighbour;
  }
};

template <class Exec, class Space, class Mesh, class Neighbours>
MeshSummary search_neighbours(Exec const& exec, BrickTables<Space>& tables, Mesh const& mesh,
                              Neighbours const& neighbours) {
  auto& table = tables.main;
  auto const outside = table.store(exec, mesh, InternalNodes::None);
  if (outside != no_error) return {outside};

  BrickSearch<Mesh, decltype(table.reader(mesh.grid)), Neighbours> const search{
      mesh, table.reader(mesh.grid), neighbours, make_traversal_order(exec, table, mesh.grid)};
  Lanes const workers = share_out(exec, mesh.cell_count(), min_cells_per_thread);
  std::int64_t stored_count = 0;
  MeshSummary summary;
  for (auto const& [cell_count, part] : collect_range_results(
           exec, "Kohash::find_neighbours::search", {search.order.count, workers.count}, search)) {
    stored_count += cell_count;
    summary += part;
  }
  // The bricks hold only one of several duplicates, so the others have no result.
  if (stored_count != mesh.cell_count()) summary.volume = MeshSummary::max_volume;
  return summary;
}

}  // namespace Kohash::Impl::Spatial

#endif
