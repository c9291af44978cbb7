// Meshes, their triples and their aggregates. Values are small integers, so every sum is exact.
#ifndef KOHASH_BENCH_SPARSE_WORKLOAD_HPP
#define KOHASH_BENCH_SPARSE_WORKLOAD_HPP

#include <cmath>

#include "harness/HugePages.hpp"
#include "harness/Keys.hpp"
#include "sparse/Jobs.hpp"

namespace bench::sparse {

/// A square of quadrilaterals or a cube of hexahedra.
struct Grid {
  int dimensions;
  int side;  ///< in nodes

  static Grid from_node_count(int dimensions, std::size_t nodes) {
    return {dimensions, static_cast<int>(std::lround(std::pow(nodes, 1.0 / dimensions)))};
  }
  KOKKOS_FUNCTION int power(int base) const { return base * base * (dimensions == 3 ? base : 1); }
  KOKKOS_FUNCTION int nodes() const { return power(side); }
  KOKKOS_FUNCTION int cells() const { return power(side - 1); }
  KOKKOS_FUNCTION int corners() const { return power(2); }
  KOKKOS_FUNCTION int node(int cell, int corner) const {
    int const n = side - 1;
    return cell % n + corner % 2 +
           side * (cell / n % n + corner / 2 % 2 + side * (cell / n / n + corner / 4));
  }
};

enum class Order { Ordered, ShuffledCells, ShuffledTriples };

template <class Exec>
LocalTriples<Exec> make_triples(Grid grid, Order order) {
  std::size_t const corners = grid.corners();
  std::size_t const n = grid.cells() * corners * corners;
  LocalTriples<Exec> const triples{grid.nodes(), allocate<Exec, int>(n), allocate<Exec, int>(n),
                                   allocate<Exec, double>(n)};
  Shuffle const shuffle_cell(grid.cells(), 1);
  Shuffle const shuffle_triple(n, 2);
  for_each_index<Exec>(
      n, KOKKOS_LAMBDA(std::size_t i) {
        std::size_t const t = order == Order::ShuffledTriples ? shuffle_triple(i) : i;
        std::size_t const block = t / corners / corners;
        int const cell =
            static_cast<int>(order == Order::ShuffledCells ? shuffle_cell(block) : block);
        triples.rows(i) = grid.node(cell, static_cast<int>(t / corners % corners));
        triples.columns(i) = grid.node(cell, static_cast<int>(t % corners));
        triples.values(i) = static_cast<double>(1 + CheapHash{}(i) % 8);
      });
  return triples;
}

/// The same triples, with a random 64-bit id for each node.
template <class Exec>
Cells<Exec> scatter_ids(Grid grid, LocalTriples<Exec> const& local) {
  std::size_t const n = local.values.size();
  std::size_t const corners = grid.corners();
  Cells<Exec> const cells{grid.corners(),
                          allocate<Exec, std::int64_t>(n / corners),
                          {local.order, allocate<Exec, std::int64_t>(n),
                           allocate<Exec, std::int64_t>(n), local.values}};
  auto const get_global_id = make_random_integers<std::int64_t>();
  for_each_index<Exec>(
      n, KOKKOS_LAMBDA(std::size_t i) {
        cells.triples.rows(i) = static_cast<std::int64_t>(get_global_id(local.rows(i)));
        cells.triples.columns(i) = static_cast<std::int64_t>(get_global_id(local.columns(i)));
        if (i % corners == 0) cells.nodes(i / corners) = cells.triples.rows(i);
      });
  return cells;
}

/// The grid's matrix, and aggregates of two nodes or of three along each axis. Shuffling renumbers
/// both the nodes and the aggregates.
template <class Exec>
Aggregation<Exec> make_aggregation(Grid grid, bool shuffled, bool has_pair_aggregates) {
  auto const triples = make_triples<Exec>(grid, Order::Ordered);
  int const side = grid.side;
  int const blocks = (side + 2) / 3;
  int const count = has_pair_aggregates ? (grid.nodes() + 1) / 2 : grid.power(blocks);
  Shuffle const shuffle_node(grid.nodes(), 3);
  Shuffle const shuffle_aggregate(count, 4);
  if (shuffled) {
    for_each_index<Exec>(
        triples.values.size(), KOKKOS_LAMBDA(std::size_t i) {
          triples.rows(i) = static_cast<int>(shuffle_node(triples.rows(i)));
          triples.columns(i) = static_cast<int>(shuffle_node(triples.columns(i)));
        });
  }
  auto const aggregates = allocate<Exec, int>(grid.nodes());
  for_each_index<Exec>(
      grid.nodes(), KOKKOS_LAMBDA(std::size_t v) {
        std::size_t const block =
            v % side / 3 + blocks * (v / side % side / 3 + blocks * (v / side / side / 3));
        std::size_t const aggregate = has_pair_aggregates ? v / 2 : block;
        aggregates(shuffled ? shuffle_node(v) : v) =
            static_cast<int>(shuffled ? shuffle_aggregate(aggregate) : aggregate);
      });
  return {assemble_untimed(triples).matrix, aggregates, count};
}

/// Maps the fine entries to coarse triples, for a peer that can only assemble.
template <class Exec>
LocalTriples<Exec> make_coarse_triples(Aggregation<Exec> const& input) {
  auto const fine = input.fine;
  auto const aggregates = input.aggregates;
  LocalTriples<Exec> const triples{input.count, allocate_huge_pages<Exec, int>(fine.nnz()),
                                   allocate_huge_pages<Exec, int>(fine.nnz()), fine.values};
  for_each_index<Exec>(
      fine.numRows(), KOKKOS_LAMBDA(std::size_t row) {
        int const aggregate = aggregates(row);
        for (int e = fine.graph.row_map(row), end = fine.graph.row_map(row + 1); e < end; ++e) {
          triples.rows(e) = aggregate;
          triples.columns(e) = aggregates(fine.graph.entries(e));
        }
      });
  return triples;
}

KOKKOS_INLINE_FUNCTION std::uint64_t hash_entry(std::int64_t row, std::int64_t column,
                                                double value) {
  return CheapHash{}(CheapHash{}(row) + column) * static_cast<std::uint64_t>(value);
}

/// Equals the checksum of the matrix that is assembled from these triples.
template <class Exec, class Id>
std::uint64_t compute_checksum(Triples<Exec, Id> const& triples) {
  return parallel_sum<Exec>(
      triples.values.size(), KOKKOS_LAMBDA(std::size_t i) {
        return hash_entry(triples.rows(i), triples.columns(i), triples.values(i));
      });
}

/// If the rows should be sorted, an unsorted or repeated column changes the checksum.
template <class Exec>
std::uint64_t compute_checksum(AssembledMatrix<Exec> const& assembled) {
  auto const matrix = assembled.matrix;
  auto const ids = assembled.ids;
  bool const is_sorted = assembled.is_sorted;
  return parallel_sum<Exec>(
      matrix.numRows(), KOKKOS_LAMBDA(std::size_t row) {
        std::uint64_t sum = 0;
        int last = -1;
        for (int e = matrix.graph.row_map(row); e < matrix.graph.row_map(row + 1); ++e) {
          int const column = matrix.graph.entries(e);
          sum += ids.size() == 0 ? hash_entry(row, column, matrix.values(e))
                                 : hash_entry(ids(row), ids(column), matrix.values(e));
          sum += is_sorted && column <= last ? 1 : 0;
          last = column;
        }
        return sum;
      });
}

}  // namespace bench::sparse

#endif
