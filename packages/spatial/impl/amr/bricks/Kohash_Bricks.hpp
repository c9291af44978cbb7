// A CPU hashes bricks of 64 positions on one level: 8 by 8, or 4 by 4 by 4. A Map gives each
// non-empty brick an id, and an array holds the cell index in each slot of each brick. The Map
// therefore fits the caches, and one look-up serves many cells.
#ifndef KOHASH_BRICKS_HPP
#define KOHASH_BRICKS_HPP

#include <cstring>

#include "../Kohash_AmrMesh.hpp"

namespace Kohash::Impl::Spatial {

inline constexpr int slots_per_brick = 64;

/// The minimum number of cells for each thread.
inline constexpr std::int64_t min_cells_per_thread = 2048;

/// One bit for each slot of a brick.
using SlotMask = std::uint64_t;

inline int find_lowest_slot(SlotMask slots) {
  KOHASH_ASSERT(slots != 0);
  return __builtin_ctzll(slots);
}

template <class Visit>
void for_each_slot(SlotMask slots, Visit const& visit) {
  for (; slots != 0; slots &= slots - 1) visit(find_lowest_slot(slots));
}

inline SlotMask get_occupied_slots(int const* brick) {
  unsigned char flags[slots_per_brick];
  for (int slot = 0; slot < slots_per_brick; ++slot) flags[slot] = brick[slot] >= 0;
  SlotMask slots = 0;
  for (int first = 0; first < slots_per_brick; first += 8) {
    std::uint64_t eight_flags = 0;
    std::memcpy(&eight_flags, flags + first, 8);
    slots |= eight_flags * 0x0102040810204080 >> 56 << first;  // gathers a bit from each byte
  }
  return slots;
}

/// The keys of bricks ascend by level, and row by row within a level. A slot index has
/// bits_per_axis bits of each coordinate. A group is the 2^dim children of one parent.
template <int dim>
class BrickLayout {
 public:
  static constexpr int bits_per_axis = 6 / dim;
  static constexpr int width = 1 << bits_per_axis;
  static constexpr int group_count = slots_per_brick >> dim;

  explicit BrickLayout(AmrGrid<dim> const& grid) {
    for (int level = 0; level <= grid.max_level(); ++level) {
      CellKey brick_count = 1;
      for (int axis = 0; axis < dim; ++axis) {
        if (axis > 0) key_coefficients_[axis][level] = brick_count;
        brick_count *= (grid.extent(axis, level) + width - 1) / width;
      }
      key_count_ += brick_count;
      key_coefficients_[0][level + 1] = key_count_;
    }
    for (int axis = 0; axis < dim; ++axis)
      tag_function_.strides[axis] =
          (grid.max_level() + 1) * (axis == 0 ? 1 : key_coefficients_[axis][grid.max_level()]);
  }

  /// Computes a tag, which is unique to a brick as its key is. Tags are less dense, but need no
  /// table look-up by level.
  struct TagFunction {
    CellKey strides[dim];
    CellKey operator()(AmrCell<dim> const& position) const {
      CellKey tag = position.level;
      for (int axis = 0; axis < dim; ++axis)
        tag += strides[axis] * (position.coordinates[axis] >> bits_per_axis);
      return tag;
    }
  };
  TagFunction const& get_tag_function() const { return tag_function_; }

  CellKey key_count() const { return key_count_; }
  /// The exclusive upper bound of the keys of levels 0 ... level.
  KOKKOS_FUNCTION CellKey get_key_bound(int level) const { return key_coefficients_[0][level + 1]; }

  KOKKOS_FUNCTION CellKey get_key(AmrCell<dim> const& position) const {
    CellKey key = key_coefficients_[0][position.level] + (position.coordinates[0] >> bits_per_axis);
    for (int axis = 1; axis < dim; ++axis)
      key +=
          key_coefficients_[axis][position.level] * (position.coordinates[axis] >> bits_per_axis);
    KOHASH_ASSERT(key < get_key_bound(position.level));
    return key;
  }

  KOKKOS_FUNCTION static int get_slot(AmrCell<dim> const& position) {
    int slot = 0;
    for (int axis = 0; axis < dim; ++axis)
      slot |= int(position.coordinates[axis] & (width - 1)) << axis * bits_per_axis;
    return slot;
  }

  /// The position of `slot` in the brick that contains `position`.
  static AmrCell<dim> get_slot_position(AmrCell<dim> position, int slot) {
    for (int axis = 0; axis < dim; ++axis)
      position.coordinates[axis] =
          (position.coordinates[axis] & -width) | (slot >> axis * bits_per_axis & (width - 1));
    return position;
  }

  /// The slot whose coordinates all equal `coordinate`.
  static constexpr int get_diagonal_slot(int coordinate) {
    return coordinate * (slots_per_brick - 1) / (width - 1);
  }

  /// The offset of a slot's ancestor, level_count levels up, from the ancestor of slot 0.
  static int get_ancestor_offset(int slot, int level_count) {
    return slot >> level_count & get_diagonal_slot((width >> level_count) - 1);
  }

  /// The offset of a child's slot from that of the first child.
  static constexpr int get_sibling_offset(int child_index) {
    return repack_bit_fields(child_index, 1, 1, bits_per_axis);
  }
  /// The slot of a group's first child.
  static constexpr int get_first_slot(int group) {
    return 2 * repack_bit_fields(group, bits_per_axis - 1, bits_per_axis - 1, bits_per_axis);
  }
  /// The group, in their own brick, of the children of the cell at `slot`.
  static constexpr int get_child_group(int slot) {
    return repack_bit_fields(slot, bits_per_axis - 1, bits_per_axis, bits_per_axis - 1);
  }

  /// The slots whose indices have none of `slot_bits`.
  static constexpr SlotMask make_mask_without(int slot_bits) {
    SlotMask slots = 0;
    for (int slot = 0; slot < slots_per_brick; ++slot)
      slots |= SlotMask{(slot & slot_bits) == 0} << slot;
    return slots;
  }

 private:
  /// Copies the low bit_count bits of each axis's field, from fields of source_width bits to fields
  /// of target_width bits.
  static constexpr int repack_bit_fields(int fields, int bit_count, int source_width,
                                         int target_width) {
    int result = 0;
    for (int axis = 0; axis < dim; ++axis)
      result |= (fields >> axis * source_width & ((1 << bit_count) - 1)) << axis * target_width;
    return result;
  }

  /// Each level's first key, then its stride along each axis after the first.
  CellKey key_coefficients_[dim][63 / dim + 2] = {};
  CellKey key_count_ = 0;
  TagFunction tag_function_ = {};
};

struct BrickHeader {
  std::int64_t coordinates[3];  ///< of slot 0
  int level;                    ///< -1 if a thread reserved the id and did not use it
  int parent;                   ///< a brick id, if the table has internal nodes

  KOKKOS_FUNCTION bool is_used() const { return level >= 0; }
  template <int dim>
  KOKKOS_FUNCTION AmrCell<dim> get_origin() const {
    AmrCell<dim> position{{}, level};
    for (int axis = 0; axis < dim; ++axis) position.coordinates[axis] = coordinates[axis];
    return position;
  }
};

/// The bricks, indexed by id. Brick 0 stays empty, and represents every absent brick.
struct Bricks {
  int* entries;
  BrickHeader* headers;
  std::int64_t count;

  KOKKOS_FUNCTION int* get_brick(std::int64_t id) const {
    KOHASH_ASSERT(id >= 0 && id < count);
    return entries + id * slots_per_brick;
  }
  /// Whether the bricks exceed a core's private caches; whether their Map does too.
  bool exceeds_cache() const { return count > 2048; }
  bool map_exceeds_cache() const { return count > 16384; }
  void prefetch_brick(int id) const {
    for (int slot = 0; slot < slots_per_brick; slot += 16) prefetch(get_brick(id) + slot);
    prefetch(headers + id);
  }
};

template <int dim, class Ids>
struct BrickReader {
  using Layout = BrickLayout<dim>;
  Layout layout;
  Ids ids;
  Bricks bricks;

  KOKKOS_FUNCTION int const* find_brick_by_key(CellKey key) const {
    return bricks.get_brick(ids.find(key, 0));
  }
  KOKKOS_FUNCTION int const* find_brick(AmrCell<dim> const& position) const {
    return find_brick_by_key(layout.get_key(position));
  }
  KOKKOS_FUNCTION int operator()(AmrCell<dim> const& position) const {
    return find_brick(position)[Layout::get_slot(position)];
  }
};

}  // namespace Kohash::Impl::Spatial

#endif
