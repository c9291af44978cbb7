// The cells of a ball, their three encodings as keys, and the table interface of the mesh cases.
#ifndef KOHASH_BENCH_CORE_MESH_HPP
#define KOHASH_BENCH_CORE_MESH_HPP

#include <cstdint>

#include "core/Table.hpp"

namespace bench::core {

// An encoding maps the cells of a cube with `extent` cells per edge to keys. It has:
// - get_position_count() and get_cell(position), which enumerate the cube in insertion order;
// - encode(cell);
// - get_neighbor(key, axis, step), the key of the adjacent cell, for a step of -1 or 1.

/// The key is i + extent * (j + extent * k).
struct RowMajorEncoding {
  using Key = std::uint64_t;
  static constexpr char const* name = "8+8/row-major";

  std::uint64_t extent;

  std::uint64_t get_position_count() const { return extent * extent * extent; }
  KOKKOS_FUNCTION Cell get_cell(std::uint64_t position) const {
    return {static_cast<std::uint32_t>(position % extent),
            static_cast<std::uint32_t>(position / extent % extent),
            static_cast<std::uint32_t>(position / extent / extent)};
  }
  KOKKOS_FUNCTION Key encode(Cell const& cell) const {
    return cell.i + extent * (cell.j + extent * cell.k);
  }
  KOKKOS_FORCEINLINE_FUNCTION Key get_neighbor(Key key, unsigned axis, int step) const {
    Key const stride = axis == 0 ? 1 : axis == 1 ? extent : extent * extent;
    return step < 0 ? key - stride : key + stride;
  }
};

/// The key interleaves the bits of i, j and k. Cells are inserted in ascending order of key.
struct MortonEncoding {
  using Key = std::uint64_t;
  static constexpr char const* name = "8+8/morton";

  std::uint64_t extent;

  std::uint64_t get_position_count() const {
    std::uint64_t edge = 1;
    while (edge < extent) edge *= 2;
    return edge * edge * edge;
  }
  KOKKOS_FUNCTION static Cell get_cell(std::uint64_t position) {
    return {compact_bits(position, 3), compact_bits(position >> 1U, 3),
            compact_bits(position >> 2U, 3)};
  }
  KOKKOS_FUNCTION static Key encode(Cell const& cell) {
    return spread_bits(cell.i, 3) | spread_bits(cell.j, 3) << 1U | spread_bits(cell.k, 3) << 2U;
  }
  /// Increments or decrements the bits of one axis, without decoding the key.
  KOKKOS_FORCEINLINE_FUNCTION static Key get_neighbor(Key key, unsigned axis, int step) {
    Key const mask = Key{0x1249249249249249U} << axis;
    Key const coordinate = step < 0 ? (key & mask) - 1 : (key | ~mask) + 1;
    return (coordinate & mask) | (key & ~mask);
  }
};

/// The key is the struct (i, j, k, level). All cells have one level, and are inserted row by row.
struct StructEncoding : RowMajorEncoding {
  using Key = LevelCell;
  static constexpr char const* name = "16+8/ijk-level";

  KOKKOS_FUNCTION static Key encode(Cell const& cell) { return {cell.i, cell.j, cell.k, 3}; }
  KOKKOS_FORCEINLINE_FUNCTION static Key get_neighbor(Key const& key, unsigned axis, int step) {
    auto const offset = static_cast<std::uint32_t>(step);
    return {key.i + (axis == 0 ? offset : 0), key.j + (axis == 1 ? offset : 0),
            key.k + (axis == 2 ? offset : 0), key.level};
  }
};

/// A Table that also runs a 6-point stencil.
template <class Space, class KeyEncoding>
class MeshTable : public Table<Space, typename KeyEncoding::Key, std::uint64_t> {
 public:
  using Interface = MeshTable;
  using Encoding = KeyEncoding;

  /// Sets sums(i) to the sum of the find results for the six neighbours of keys(i).
  virtual void sum_neighbors(Encoding const& encoding, typename MeshTable::Keys const& keys,
                             typename MeshTable::Found const& sums) = 0;
};

/// Completes `Base`, a MeshTable whose get_finder() returns a functor from a key to its value or
/// `missing_value`. So every implementation runs the same stencil kernel.
template <class Base>
class WithStencil : public Base {
 public:
  using Base::Base;

  void sum_neighbors(typename Base::Encoding const& encoding, typename Base::Keys const& keys,
                     typename Base::Found const& sums) override {
    auto const find_value = this->get_finder();
    for_each_index<typename Base::Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          auto const key = keys(i);
          std::uint64_t sum = 0;
          for (unsigned axis = 0; axis < 3; ++axis) {
            sum += find_value(encoding.get_neighbor(key, axis, -1));
            sum += find_value(encoding.get_neighbor(key, axis, 1));
          }
          sums(i) = sum;
        });
  }
};

/// Calls `visit(Tag<MeshTable<Exec, Encoding>>{})` for each encoding.
template <class Exec, class Visit>
void for_each_encoding(Visit visit) {
  visit(Tag<MeshTable<Exec, RowMajorEncoding>>{});
  visit(Tag<MeshTable<Exec, MortonEncoding>>{});
  visit(Tag<MeshTable<Exec, StructEncoding>>{});
}

/// Calls `visit(Tag<MeshTable<...>>{})` for each space and encoding.
template <class Visit>
bool for_each_mesh_table(Visit visit) {
  return for_each_space(
      [&](auto space) { for_each_encoding<typename decltype(space)::type>(visit); });
}

void run_mesh_cases(Session& session);

}  // namespace bench::core

#endif
