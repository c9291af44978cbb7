// Visits the bricks of a mesh in an order that keeps their neighbours in the cache.
#ifndef KOHASH_BRICKTRAVERSAL_HPP
#define KOHASH_BRICKTRAVERSAL_HPP

#include "Kohash_BrickTable.hpp"

namespace Kohash::Impl::Spatial {

/// A brick that holds only cells, and no internal nodes.
template <int dim>
struct Brick {
  int const* cells;
  SlotMask occupied;
  AmrCell<dim> origin;
};

struct BrickOrder {
  int const* ids;  ///< null for ascending ids
  std::size_t count;
  int operator[](std::int64_t i) const { return ids != nullptr ? ids[i] : static_cast<int>(i + 1); }
};

/// The high bits of the key of a brick's ancestor on `level`, or of its own key if it is coarser.
template <int dim>
struct GetAncestorKey {
  BrickLayout<dim> const* layout;
  int level;
  int shift;
  KOKKOS_FUNCTION int operator()(BrickHeader const& header) const {
    auto const ancestor = get_ancestor(header.get_origin<dim>(), Support::min(level, header.level));
    return static_cast<int>(layout->get_key(ancestor) >> shift);
  }
};

/// Bricks without locality are sorted by their ancestor on a level that has about one brick for
/// every 16 of them.
template <class Exec, class Space, int dim>
BrickOrder make_traversal_order(Exec const& exec, BrickTable<Space>& table,
                                AmrGrid<dim> const& grid) {
  std::size_t const count = table.get_bricks().count - 1;
  if (!table.is_scattered() || !table.get_bricks().exceeds_cache()) return {nullptr, count};
  BrickLayout<dim> const layout(grid);
  int level = grid.max_level();
  while (level > 0 && layout.get_key_bound(level) > count / 8) --level;
  int shift = 0;
  while (layout.get_key_bound(level) >> shift > count / 2) ++shift;
  auto const sorted =
      table.sort_ids(exec, static_cast<int>(layout.get_key_bound(level) >> shift) + 1,
                     GetAncestorKey<dim>{&layout, level, shift});
  return {sorted.ids, static_cast<std::size_t>(sorted.starts.back())};
}

/// Calls visit(brick) for order[range.begin] ... order[range.end - 1], and returns the number of
/// cells in them. If the bricks exceed the cache, it calls prefetch_origin(origin)
/// prefetch_distance bricks ahead, and prefetch_output(cell) one brick ahead.
template <int dim, class PrefetchOrigin, class PrefetchOutput, class Visit>
std::int64_t for_each_brick(Bricks const bricks, BrickOrder const order, WorkerRange const& range,
                            PrefetchOrigin const& prefetch_origin,
                            PrefetchOutput const& prefetch_output, Visit const& visit) {
  constexpr int prefetch_distance = 24;  // a brick reads its successors
  std::int64_t count = 0;
  SlotMask next_occupied = 0;
  for (std::int64_t i = range.begin - 1; i < range.end; ++i) {
    SlotMask const occupied = next_occupied;
    if (i + 1 < range.end) next_occupied = get_occupied_slots(bricks.get_brick(order[i + 1]));
    if (bricks.exceeds_cache() && i + prefetch_distance + 4 < range.end) {
      bricks.prefetch_brick(order[i + prefetch_distance + 4]);
      if (BrickHeader const& upcoming = bricks.headers[order[i + prefetch_distance]];
          upcoming.is_used())
        prefetch_origin(upcoming.get_origin<dim>());
      int const* const cells = bricks.get_brick(order[i + 1]);
      for_each_slot(next_occupied, [&](int slot) { prefetch_output(cells[slot]); });
    }
    if (occupied == 0) continue;
    visit(Brick<dim>{bricks.get_brick(order[i]), occupied,
                     bricks.headers[order[i]].get_origin<dim>()});
    count += __builtin_popcountll(occupied);
  }
  return count;
}

}  // namespace Kohash::Impl::Spatial

#endif
