// Stores the internal nodes in the bricks, level by level from the finest, and gives each the mean
// of its children. The children of a node, a sibling group, lie in one brick.
#ifndef KOHASH_BRICKINTERNALNODES_HPP
#define KOHASH_BRICKINTERNALNODES_HPP

#include "../Kohash_RemapValues.hpp"
#include "Kohash_BrickTable.hpp"

namespace Kohash::Impl::Spatial {

/// The entry of an internal node is -1 minus the id of its children's brick, or this if there is a
/// hole below it.
inline constexpr int incomplete_node = std::numeric_limits<int>::min();

inline bool has_value(int entry) { return (entry != no_such_cell) & (entry != incomplete_node); }

/// The values of the entries of bricks: of cells and of internal nodes.
template <int dim, class SourceValues>
struct BrickValues {
  using Layout = BrickLayout<dim>;
  using Mean = MeanType<SourceValues>;
  SourceValues source_values;
  Mean* means;  ///< for each sibling group of each brick

  /// The means of the internal node at `slot`, whose children are in the brick with id `children`.
  Mean* get_means(std::size_t children, int slot) const {
    return means + (children * Layout::group_count + Layout::get_child_group(slot)) *
                       get_field_count(source_values);
  }

  /// An entry that is not a cell reads cell 0.
  Mean get_cell_value(int entry, std::size_t field) const {
    return get_field_value(source_values, get_cell_index(entry), field);
  }

  /// Reads both a cell and a mean, because a branch would be unpredictable.
  Mean get_value(int entry, int slot, std::size_t field) const {
    Mean const candidates[] = {get_cell_value(entry, field),
                               get_means(get_brick_id(entry), slot)[field]};
    return candidates[entry < 0];
  }
  void prefetch_value(int entry, int slot) const {
    void const* const candidates[] = {&get_field_value(source_values, get_cell_index(entry), 0),
                                      get_means(get_brick_id(entry), slot)};
    prefetch(candidates[entry < 0]);
  }

  /// Sets the means of a group's parent from get_child_value(child_index, field).
  template <class GetChildValue>
  void store_means(int id, int parent_slot, GetChildValue const& get_child_value) const {
    for (std::size_t field = 0; field < get_field_count(source_values); ++field)
      get_means(id, parent_slot)[field] = compute_children_mean<dim, Mean>(
          [&](int child_index) { return get_child_value(child_index, field); });
  }

  /// `children` points to slot `first_slot` of brick `id`.
  void store_means(int id, int const* children, int first_slot, int parent_slot,
                   bool are_cells) const {
    if (are_cells)
      return store_means(id, parent_slot, [&](int child_index, std::size_t field) {
        return Mean{get_field_value(source_values,
                                    children[Layout::get_sibling_offset(child_index)], field)};
      });
    store_means(id, parent_slot, [&](int child_index, std::size_t field) {
      return get_value(children[Layout::get_sibling_offset(child_index)],
                       first_slot + Layout::get_sibling_offset(child_index), field);
    });
  }

 private:
  static int get_cell_index(int entry) { return entry & ~(entry >> 31); }
  /// 0 for an entry that has no mean.
  static int get_brick_id(int entry) {
    return ~entry & entry >> 31 & -int{entry != incomplete_node};
  }
};

/// Replaces BrickValues where internal nodes need no means.
struct NoValues {
  void prefetch_value(int /*entry*/, int /*slot*/) const {}
  void store_means(int /*id*/, int const* /*children*/, int /*first_slot*/, int /*parent_slot*/,
                   bool /*are_cells*/) const {}
};

/// One thread's part of one level.
template <int dim, InternalNodes internal_nodes, class Values>
class RestrictBricks {
  using Layout = BrickLayout<dim>;

 public:
  RestrictBricks(Bricks const& bricks, Values const& values) : bricks_(bricks), values_(values) {}

  __attribute__((flatten)) std::int64_t process_bricks(int const* id, int const* end) {
    constexpr int prefetch_distance = 8;
    for (; id != end; ++id) {
      if (bricks_.exceeds_cache() && end - id > prefetch_distance)
        bricks_.prefetch_brick(id[prefetch_distance]);
      enqueue_groups(*id, std::make_integer_sequence<int, Layout::group_count>());
      if (queue_size_ >= batch_size || id + 1 == end) process_queue();
    }
    return leaf_count_;
  }

 private:
  static constexpr int batch_size = 256;

  struct SiblingGroup {
    int id;
    int parent;
    short first_slot;
    short parent_slot;
  };

  static bool needs_parent(int const* children) {
    if constexpr (internal_nodes != InternalNodes::All) return children[0] != no_such_cell;
    std::int64_t common_bits = -1;
    for (int child_index = 0; child_index < 1 << dim; child_index += 2) {
      std::int64_t two_entries = 0;
      std::memcpy(&two_entries, children + Layout::get_sibling_offset(child_index),
                  sizeof two_entries);
      common_bits &= two_entries;
    }
    return common_bits != -1;
  }

  /// Unrolled, so that the slots are constants.
  template <int... all_groups>
  void enqueue_groups(int id, std::integer_sequence<int, all_groups...> /*groups*/) {
    int const* const brick = bricks_.get_brick(id);
    BrickHeader const& header = bricks_.headers[id];
    int const parent_base_slot = Layout::get_slot(get_parent(header.template get_origin<dim>()));
    KOHASH_ASSERT(queue_size_ < batch_size);
    KOHASH_ASSERT(bricks_.headers[header.parent].level == header.level - 1);
    int count = queue_size_;
    auto const enqueue = [&](int first_slot) {
      groups_[count] = {id, header.parent, short(first_slot),
                        short(parent_base_slot + Layout::get_ancestor_offset(first_slot, 1))};
      count += needs_parent(brick + first_slot);
    };
    (enqueue(Layout::get_first_slot(all_groups)), ...);
    queue_size_ = count;
  }

  void process_queue() {
    constexpr int prefetch_distance = 12;
    int const count = std::exchange(queue_size_, 0);
    for (int i = -prefetch_distance; i < count; ++i) {
      if (bricks_.map_exceeds_cache() && i + prefetch_distance < count)
        prefetch_group(groups_[i + prefetch_distance]);
      if (i >= 0) write_parent(groups_[i]);
    }
  }

  void prefetch_group(SiblingGroup const group) const {
    prefetch(bricks_.get_brick(group.parent) + group.parent_slot);
    values_.prefetch_value(-1 - group.id, group.parent_slot);
    for (int child_index = 0; child_index < 1 << dim; ++child_index) {
      int const slot = group.first_slot + Layout::get_sibling_offset(child_index);
      values_.prefetch_value(bricks_.get_brick(group.id)[slot], slot);
    }
  }

  void write_parent(SiblingGroup const group) {
    int const* const children = bricks_.get_brick(group.id) + group.first_slot;
    int sign_bits = 0;
    for (int child_index = 0; child_index < 1 << dim; ++child_index)
      sign_bits |= children[Layout::get_sibling_offset(child_index)];
    bool is_complete = true;
    leaf_count_ += 1 << dim;
    if (sign_bits < 0)
      for (int child_index = 0; child_index < 1 << dim; ++child_index) {
        is_complete &= has_value(children[Layout::get_sibling_offset(child_index)]);
        leaf_count_ -= children[Layout::get_sibling_offset(child_index)] < 0;
      }
    values_.store_means(group.id, children, group.first_slot, group.parent_slot, sign_bits >= 0);
    int& entry = bricks_.get_brick(group.parent)[group.parent_slot];
    KOHASH_ASSERT(entry >= no_such_cell);  // no other group has this parent
    entry = is_complete ? -1 - group.id : incomplete_node;
  }

  Bricks bricks_;
  Values values_;
  std::int64_t leaf_count_ = 0;
  int queue_size_ = 0;
  SiblingGroup groups_[batch_size + Layout::group_count];
};

struct GetBrickLevel {
  KOKKOS_FUNCTION int operator()(BrickHeader const& header) const { return header.level; }
};

/// The table must contain the bricks' parents. With InternalNodes::All, returns the number of cells
/// that remain in it: an internal node replaces a cell that has a descendant.
template <int dim, InternalNodes internal_nodes, class Exec, class Space, class Values>
std::int64_t store_internal_nodes(Exec const& exec, BrickTable<Space>& table, int max_level,
                                  Values const& values) {
  Bricks const bricks = table.get_bricks();
  auto const sorted = table.sort_ids(exec, max_level + 1, GetBrickLevel{});
  std::int64_t leaf_count = 0;
  for (int level = max_level; level >= 0; --level) {
    int const* const ids = sorted.ids + sorted.starts[level];
    Lanes const workers = share_out(exec, sorted.starts[level + 1] - sorted.starts[level], 128);
    auto const process_bricks = [&](WorkerRange const& range) {
      if (level > 0)
        return RestrictBricks<dim, internal_nodes, Values>(bricks, values)
            .process_bricks(ids + range.begin, ids + range.end);
      std::int64_t count = 0;
      for (auto i = range.begin; i < range.end; ++i)
        count += std::count_if(bricks.get_brick(ids[i]), bricks.get_brick(ids[i]) + slots_per_brick,
                               [](int entry) { return entry >= 0; });
      return count;
    };
    if (workers.count == 1)  // most levels of a deep mesh are too small for a launch
      leaf_count += process_bricks({0, 0, static_cast<std::int64_t>(workers.items)});
    else
      for (auto const count : collect_range_results(exec, "Kohash::CellTable::internal_nodes",
                                                    workers, process_bricks))
        leaf_count += count;
  }
  return leaf_count;
}

template <InternalNodes internal_nodes, class Exec, class Space, class Mesh>
std::int64_t store_mesh(Exec const& exec, BrickTables<Space>& tables, Mesh const& mesh) {
  auto const outside = tables.main.store(exec, mesh, internal_nodes);
  if (internal_nodes == InternalNodes::WithFirstChild && outside == no_error)
    store_internal_nodes<Mesh::dim, InternalNodes::WithFirstChild>(
        exec, tables.main, mesh.grid.max_level(), NoValues{});
  return outside;
}

}  // namespace Kohash::Impl::Spatial

#endif
