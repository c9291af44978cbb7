// A face neighbour of each leaf of an octree, as adaptive mesh codes find it: a map from the
// leaves' coordinates to their numbers, searched on the same level, then the coarser, then the
// finer.
#ifndef KOHASH_BENCH_PORTS_OCTREENEIGHBOURS_HPP
#define KOHASH_BENCH_PORTS_OCTREENEIGHBOURS_HPP

#include <cmath>
#include <vector>

#include "ports/Tables.hpp"

namespace bench::ports {

/// The result of find(cell) for the leaf across `face`, or -1 at the boundary.
KOHASH_ANY_CALLEE
template <class Find>
KOKKOS_FORCEINLINE_FUNCTION int find_neighbour(LevelCell const& leaf, unsigned face,
                                               Find const& find) {
  unsigned const axis = face / 2;
  unsigned const is_lower = 1 - face % 2;
  unsigned const step = 1 - 2 * is_lower;
  LevelCell const cell{leaf.i + (axis == 0 ? step : 0), leaf.j + (axis == 1 ? step : 0),
                       leaf.k + (axis == 2 ? step : 0), leaf.level};
  if ((cell.i | cell.j | cell.k) >> cell.level != 0) return -1;
  int neighbour = find(cell);
  if (neighbour < 0) neighbour = find({cell.i / 2, cell.j / 2, cell.k / 2, cell.level - 1});
  if (neighbour < 0)
    neighbour =
        find({2 * cell.i + (axis == 0 ? is_lower : 0), 2 * cell.j + (axis == 1 ? is_lower : 0),
              2 * cell.k + (axis == 2 ? is_lower : 0), cell.level + 1});
  return neighbour;
}

template <class Exec>
class OctreeNeighbours {
 public:
  static constexpr unsigned max_level = is_gpu<Exec> ? 10 : 8;
  std::size_t item_count;

  /// The leaves are in Morton order, and finest at the surface of a sphere.
  OctreeNeighbours() {
    std::vector<LevelCell> leaves;
    std::vector<Node> nodes(1);
    refine({0, 0, 0, 0}, 0, nodes, leaves);
    item_count = leaves.size();
    leaves_ = generate<Exec, LevelCell>(item_count, [&](std::size_t i) { return leaves[i]; });
    neighbours_ = allocate<Exec, int>(6 * item_count);
    find_expected(generate<Exec, Node>(nodes.size(), [&](std::size_t i) { return nodes[i]; }));
  }

  template <template <class, class, class> class Table>
  struct Solver {
    OctreeNeighbours const& problem;
    void run() { problem.template search<Table<LevelCell, int, Exec>>(); }
  };

  template <class Map>
  void search() const {
    auto const leaves = leaves_;
    auto const neighbours = neighbours_;
    std::size_t const leaf_count = item_count;
    Map const numbers(leaf_count);
    for_each_index<Exec>(
        leaf_count,
        KOKKOS_LAMBDA(std::size_t i) { numbers.insert(leaves(i), static_cast<int>(i)); });
    for_each_index<Exec>(
        leaf_count, KOKKOS_LAMBDA(std::size_t i) {
          for (unsigned face = 0; face < 6; ++face)
            neighbours(face * leaf_count + i) = find_neighbour(
                leaves(i), face, [&](LevelCell const& cell) { return find_value(numbers, cell); });
        });
  }

  bool check() const { return check_and_reset<Exec>(neighbours_, expected_); }

  /// The reference is a tree, in which 8 siblings are adjacent.
  struct Node {
    int leaf_number = -1;
    int first_child = -1;
  };

  void find_expected(Array<Exec, Node> const& nodes) {
    auto const leaves = leaves_;
    std::size_t const leaf_count = item_count;
    auto const expected = expected_ = allocate<Exec, int>(6 * leaf_count);
    for_each_index<Exec>(
        expected.size(), KOKKOS_LAMBDA(std::size_t i) {
          expected(i) =
              find_neighbour(leaves(i % leaf_count), i / leaf_count, [&](LevelCell const& cell) {
                Node node = nodes(0);
                for (unsigned bit = cell.level; bit-- > 0;) {
                  if (node.first_child < 0) return -1;
                  node = nodes(node.first_child + (cell.i >> bit & 1) + 2 * (cell.j >> bit & 1) +
                               4 * (cell.k >> bit & 1));
                }
                return node.leaf_number;
              });
        });
  }

 private:
  static void refine(LevelCell const& cell, std::size_t node, std::vector<Node>& nodes,
                     std::vector<LevelCell>& leaves) {
    double const width = 1.0 / (1U << cell.level);
    double const radius = std::hypot((cell.i + 0.5) * width - 0.5, (cell.j + 0.5) * width - 0.5,
                                     (cell.k + 0.5) * width - 0.5);
    if (cell.level == max_level || std::abs(radius - 0.35) > 2 * width) {
      nodes[node].leaf_number = static_cast<int>(leaves.size());
      return leaves.push_back(cell);
    }
    std::size_t const first_child = nodes.size();
    nodes[node].first_child = static_cast<int>(first_child);
    nodes.resize(first_child + 8);
    for (unsigned i = 0; i < 8; ++i)
      refine({2 * cell.i + i % 2, 2 * cell.j + i / 2 % 2, 2 * cell.k + i / 4, cell.level + 1},
             first_child + i, nodes, leaves);
  }

  Array<Exec, LevelCell> leaves_;
  Array<Exec, int> neighbours_;
  Array<Exec, int> expected_;
};

}  // namespace bench::ports

#endif
