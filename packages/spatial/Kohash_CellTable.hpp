// The table from a cell's position to its index. It is reused from one mesh to the next.
#ifndef KOHASH_CELLTABLE_HPP
#define KOHASH_CELLTABLE_HPP

#include <utility>

#include "impl/amr/bricks/Kohash_BrickTable.hpp"
#include "impl/amr/cells/Kohash_FlatTable.hpp"

namespace Kohash {

/// Allocates on first use, and again only for another grid or a mesh that exceeds its capacity.
template <class Space = Kokkos::DefaultExecutionSpace>
class CellTable {
  using BrickTables = Impl::Spatial::BrickTables<Space>;
  using FlatTable = Impl::Spatial::FlatTable<Space>;

 public:
  explicit CellTable(Hashing hashing = Hashing::Automatic) : bricks_(hashing), flat_(hashing) {}

  // A copy would share the entries but not their metadata.
  CellTable(CellTable const&) = delete;
  CellTable& operator=(CellTable const&) = delete;
  // Swaps, so that a moved-from table remains usable.
  CellTable(CellTable&& other) noexcept : CellTable() { *this = std::move(other); }
  CellTable& operator=(CellTable&& other) noexcept {
    std::swap(bricks_, other.bricks_);
    std::swap(flat_, other.flat_);
    return *this;
  }

  /// False until the first use.
  bool is_perfect() const { return bricks_.is_perfect() || flat_.is_perfect(); }
  std::size_t bytes() const { return bricks_.bytes() + flat_.bytes(); }

  /// Estimates the bytes of a perfect table that do not depend on the mesh. A remap has a
  /// mesh_count of 2, and a CPU stores both meshes.
  template <int dim>
  static double perfect_bytes(AmrGrid<dim> const& grid, int mesh_count = 1) {
    constexpr bool has_bricks = Support::is_cpu<typename Space::execution_space>;
    if (!has_bricks) return sizeof(int) * double(grid.key_count());
    return sizeof(int) * double(Impl::Spatial::BrickLayout<dim>(grid).key_count()) * mesh_count;
  }

  /// Internal: the implementation for Exec.
  template <class Exec>
  auto& get_implementation() {
    if constexpr (Support::is_cpu<Exec>)
      return bricks_;
    else
      return flat_;
  }

 private:
  BrickTables bricks_;
  FlatTable flat_;
};

namespace Impl::Spatial {

/// The calls also accept a user-defined table.
template <class Exec, class Table>
Table& get_implementation(Table& table) {
  return table;
}
template <class Exec, class Space>
auto& get_implementation(CellTable<Space>& table) {
  return table.template get_implementation<Exec>();
}

}  // namespace Impl::Spatial
}  // namespace Kohash

#endif
