// The remap on a CPU. The targets are stored in bricks too, so that the cells of a brick share
// their look-ups, whatever their order.
#ifndef KOHASH_BRICKREMAP_HPP
#define KOHASH_BRICKREMAP_HPP

#include "Kohash_BrickInternalNodes.hpp"
#include "Kohash_BrickTraversal.hpp"

namespace Kohash::Impl::Spatial {

/// Fills one thread's target bricks.
template <int dim, class Reader, class Values, class TargetValues>
class BrickRemap {
  using Layout = BrickLayout<dim>;
  using Position = AmrCell<dim>;

 public:
  BrickRemap(Reader const& reader, Values const& values, TargetValues const& target_values)
      : reader_(reader), values_(values), target_values_(target_values) {}

  std::int64_t get_error() const { return error_; }

  __attribute__((flatten)) void fill_brick(Brick<dim> const& targets) {
    SlotMask unresolved = targets.occupied;
    if (!is_in_cached_cell(targets.origin)) {
      int const level = targets.origin.level;
      for (int levels_up = 0;
           levels_up < Layout::bits_per_axis && levels_up <= level && unresolved != 0; ++levels_up)
        unresolved = copy_from_level(targets, unresolved, levels_up);
      if (unresolved == 0) return;
      // On all coarser levels, the whole brick has one ancestor.
      if (level < Layout::bits_per_axis || !find_enclosing_cell(targets.origin))
        return report_holes(targets, unresolved);
    }
    for (std::size_t field = 0; field < get_field_count(target_values_); ++field) {
      auto const value =
          static_cast<Value>(get_field_value(values_.source_values, cached_cell_index_, field));
      for_each_slot(unresolved, [&](int slot) {
        get_field_value(target_values_, targets.cells[slot], field) = value;
      });
    }
  }

 private:
  using Value = typename TargetValues::value_type;

  /// Fills the targets whose ancestor, levels_up levels up, is in the source. Returns the other
  /// slots.
  SlotMask copy_from_level(Brick<dim> const& targets, SlotMask slots, int levels_up) {
    Position const ancestor = get_ancestor(targets.origin, targets.origin.level - levels_up);
    int const* const brick = reader_.find_brick(ancestor);
    if (brick == reader_.bricks.get_brick(0)) return slots;
    int const base_slot = Layout::get_slot(ancestor);
    SlotMask unresolved = 0;
    int min_entry = 0;
    auto const copy = [&](auto const& read) {
      for_each_slot(slots, [&](int slot) {
        int const source_slot = base_slot + Layout::get_ancestor_offset(slot, levels_up);
        unresolved |= SlotMask{brick[source_slot] == no_such_cell} << slot;
        min_entry = std::min(min_entry, brick[source_slot]);
        for (std::size_t field = 0; field < get_field_count(target_values_); ++field)
          get_field_value(target_values_, targets.cells[slot], field) =
              static_cast<Value>(read(source_slot, field));
      });
    };
    if (levels_up == 0)
      copy(
          [&](int slot, std::size_t field) { return values_.get_value(brick[slot], slot, field); });
    else
      copy([&](int slot, std::size_t field) { return values_.get_cell_value(brick[slot], field); });

    // An internal node that is a target's nearest stored ancestor means a hole at the target.
    int const min_valid_entry = levels_up == 0 ? incomplete_node + 1 : int{no_such_cell};
    if (min_entry < min_valid_entry)
      for_each_slot(slots, [&](int slot) {
        if (brick[base_slot + Layout::get_ancestor_offset(slot, levels_up)] < min_valid_entry)
          report_holes(targets, SlotMask{1} << slot);
      });
    return unresolved;
  }

  __attribute__((noinline)) void report_holes(Brick<dim> const& targets, SlotMask slots) {
    for_each_slot(slots, [&](int slot) {
      update_min(error_, pack_error(RemapError::Hole, targets.cells[slot]));
    });
  }

  /// Consecutive bricks often lie in one source cell.
  bool is_in_cached_cell(Position const& origin) const {
    if (cached_cell_index_ == no_such_cell ||
        origin.level < cached_cell_.level + Layout::bits_per_axis)
      return false;
    Position const ancestor = get_ancestor(origin, cached_cell_.level);
    return std::equal(ancestor.coordinates, ancestor.coordinates + dim, cached_cell_.coordinates);
  }

  /// Finds and caches the source cell that contains a whole brick. Its ancestors are internal nodes
  /// and its descendants are absent, so a binary search finds its level.
  bool find_enclosing_cell(Position const& origin) {
    int const max_level = origin.level - Layout::bits_per_axis;
    EnclosingCell enclosing{no_such_cell, std::min(cached_cell_.level, max_level)};
    for (int low = 0, high = max_level, step = 1; low <= high; step *= 2) {
      enclosing.index = reader_(get_ancestor(origin, enclosing.level));
      if (enclosing.index >= 0) break;
      if (enclosing.index == no_such_cell) {
        high = enclosing.level - 1;
        enclosing.level = std::max(enclosing.level - step, (low + high) / 2);
      } else {
        low = enclosing.level + 1;
        enclosing.level = std::min(enclosing.level + step, (low + high) / 2);
      }
    }
    if (enclosing.index < 0) return false;
    cached_cell_index_ = enclosing.index;
    cached_cell_ = get_ancestor(origin, enclosing.level);
    return true;
  }

  Reader reader_;
  Values values_;
  TargetValues target_values_;
  std::int64_t error_ = no_error;
  int cached_cell_index_ = no_such_cell;  ///< the result of find_enclosing_cell
  Position cached_cell_ = {};
};

/// Returns the minimum packed RemapError, or no_error.
template <class Exec, class Space, class Source, class SourceValues, class Target,
          class TargetValues>
std::int64_t remap_values(Exec const& exec, BrickTables<Space>& tables, Source const& source,
                          SourceValues const& source_values, Target const& target,
                          TargetValues const& target_values) {
  constexpr int dim = Source::dim;
  if (auto const outside = tables.main.store(exec, source, InternalNodes::All); outside != no_error)
    return pack_error(RemapError::SourceOutside, outside);
  std::size_t const means_per_brick =
      BrickLayout<dim>::group_count * get_field_count(source_values);
  BrickValues<dim, SourceValues> const values{
      source_values, tables.means.template reuse<MeanType<SourceValues>>(
                         exec, "remap::means", tables.main.capacity() * means_per_brick)};
  std::fill_n(values.means, means_per_brick, 0);
  if (store_internal_nodes<dim, InternalNodes::All>(exec, tables.main, source.grid.max_level(),
                                                    values) != source.cell_count())
    return pack_error(RemapError::Overlap, 0);

  if (auto const outside = tables.targets.store(exec, target, InternalNodes::None);
      outside != no_error)
    return pack_error(RemapError::TargetOutside, outside);
  auto const sources = tables.main.reader(source.grid);
  auto const targets = tables.targets.reader(target.grid);
  BrickOrder const order = make_traversal_order(exec, tables.targets, target.grid);
  auto const fill_range = [&](WorkerRange const& range) {
    BrickRemap<dim, decltype(sources), decltype(values), TargetValues> part(sources, values,
                                                                            target_values);
    std::int64_t const cell_count = for_each_brick<dim>(
        targets.bricks, order, range, [](AmrCell<dim> const& /*origin*/) {},
        [&](int cell) { prefetch(&get_field_value(target_values, cell, 0)); },
        [&](auto const& brick) { part.fill_brick(brick); });
    return std::pair(cell_count, part.get_error());
  };
  Lanes const workers = share_out(exec, target.cell_count(), min_cells_per_thread);
  std::int64_t error = no_error;
  std::int64_t stored_count = 0;
  for (auto const& [cell_count, part_error] : collect_range_results(
           exec, "Kohash::remap::read", {order.count, workers.count}, fill_range)) {
    stored_count += cell_count;
    update_min(error, part_error);
  }
  KOHASH_ASSERT(stored_count <= target.cell_count());
  // The bricks hold only one of several duplicate targets.
  if (stored_count != target.cell_count())
    for_each_range(exec, "Kohash::remap::duplicates", workers, [&](WorkerRange const& range) {
      for (std::int64_t cell = range.begin; cell < range.end; ++cell)
        if (int const stored_index = targets(target.get_position(cell)); stored_index != cell)
          for (std::size_t field = 0; field < get_field_count(target_values); ++field)
            get_field_value(target_values, cell, field) =
                get_field_value(target_values, stored_index, field);
    });
  return error;
}

}  // namespace Kohash::Impl::Spatial

#endif
