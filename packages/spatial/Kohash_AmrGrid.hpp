// The domain of an AMR mesh, and a 64-bit key for every cell that it can have.
#ifndef KOHASH_AMRGRID_HPP
#define KOHASH_AMRGRID_HPP

#include <Kohash_Error.hpp>
#include <Kohash_Support.hpp>
#include <array>
#include <cstdint>
#include <string>

namespace Kohash {

using CellKey = std::uint64_t;

/// The index of a cell that does not exist.
inline constexpr int no_such_cell = -1;

/// A cell's position in the uniform grid of its level.
template <int dim>
struct AmrCell {
  std::int64_t coordinates[dim];
  int level;
};

enum class Boundary { Closed, Periodic };

/// A box of base cells, each of which may be halved along every axis up to max_level times.
template <int dim>
class AmrGrid {
  static_assert(dim == 2 || dim == 3, "Kohash::AmrGrid has 2 or 3 dimensions");

 public:
  /// Boundaries are closed unless given.
  AmrGrid(std::array<int, dim> const& base, int max_level,
          std::array<Boundary, dim> const& boundaries = {})
      : max_level_(max_level) {
    if (max_level < 0)
      throw Error("AmrGrid", "max_level is " + std::to_string(max_level) + ", expected at least 0");
    for (int axis = 0; axis < dim; ++axis) {
      if (base[axis] < 1)
        throw Error("AmrGrid", "base[" + std::to_string(axis) + "] is " +
                                   std::to_string(base[axis]) + ", expected at least 1");
      base_[axis] = base[axis];
      is_periodic_[axis] = boundaries[axis] == Boundary::Periodic;
      if (base_cell_count_ > max_key_count / base[axis]) throw_key_overflow();
      base_cell_count_ *= base[axis];
    }
    if (max_level > 63 / dim) throw_key_overflow();
    CellKey const keys_per_base_cell = (count_coarser_cells(max_level) << dim) + 1;
    if (base_cell_count_ > max_key_count / keys_per_base_cell) throw_key_overflow();
    key_count_ = base_cell_count_ * keys_per_base_cell;
  }

  KOKKOS_FUNCTION int max_level() const { return max_level_; }
  /// The number of cells of `level` along `axis`.
  KOKKOS_FUNCTION std::int64_t extent(int axis, int level) const { return base_[axis] << level; }
  /// The exclusive upper bound of the keys.
  KOKKOS_FUNCTION CellKey key_count() const { return key_count_; }

  /// Keys ascend by level, and row by row within a level. A patch of cells therefore has runs of
  /// consecutive keys, which share the cache lines of a perfect table.
  KOKKOS_FUNCTION CellKey compute_key(AmrCell<dim> const& cell) const {
    KOHASH_ASSERT(cell.level >= 0 && cell.level <= max_level_);
    CellKey index_in_level = 0;
    for (int axis = dim - 1; axis >= 0; --axis)
      index_in_level = index_in_level * extent(axis, cell.level) + cell.coordinates[axis];
    return base_cell_count_ * count_coarser_cells(cell.level) + index_in_level;
  }

  /// Adds `direction`, -1 or +1, to the cell's coordinate along `axis`. Returns false if that
  /// crosses a closed boundary.
  KOKKOS_FUNCTION bool move_to_neighbour(AmrCell<dim>& cell, int axis, int direction) const {
    std::int64_t const length = extent(axis, cell.level);
    std::int64_t& coordinate = cell.coordinates[axis];
    coordinate += direction;
    if (coordinate >= 0 && coordinate < length) return true;
    coordinate -= direction * length;
    return is_periodic_[axis];
  }

 private:
  static constexpr CellKey max_key_count = ~CellKey{0};

  /// The number of cells that one base cell has on the levels below `level`: 1 + 2^dim + 4^dim +
  /// ...
  KOKKOS_FUNCTION static CellKey count_coarser_cells(int level) {
    constexpr CellKey level_bits = dim == 2 ? 0x5555555555555555 : 0x1249249249249249;
    return level_bits & ((CellKey{1} << dim * level) - 1);
  }

  [[noreturn]] void throw_key_overflow() const {
    throw Error("AmrGrid", "with a max_level of " + std::to_string(max_level_) +
                               ", the cells' keys overflow 64 bits; use fewer levels or a smaller "
                               "base grid");
  }

  std::int64_t base_[dim] = {};
  bool is_periodic_[dim] = {};
  int max_level_;
  CellKey base_cell_count_ = 1;
  CellKey key_count_ = 0;
};

}  // namespace Kohash

#endif
