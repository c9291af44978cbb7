// The node-to-node graph of a hexahedral mesh, built as Trilinos's FENL example builds it: a set of
// node pairs, whose successful inserts count the rows, and a loop over capacity() that fills them.
#ifndef KOHASH_BENCH_PORTS_NODEGRAPH_HPP
#define KOHASH_BENCH_PORTS_NODEGRAPH_HPP

#include "ports/Tables.hpp"

namespace bench::ports {

template <class Exec>
class NodeGraph {
 public:
  static constexpr unsigned side = is_gpu<Exec> ? 128 : 56;  ///< nodes along each axis
  static constexpr unsigned node_count = side * side * side;
  static constexpr unsigned element_count = (side - 1) * (side - 1) * (side - 1);
  static constexpr unsigned entry_count = (3 * side - 2) * (3 * side - 2) * (3 * side - 2);
  static constexpr std::size_t item_count = element_count;

  template <template <class, class, class> class Table>
  struct Solver {
    NodeGraph const& problem;
    void run() { problem.template build<Table<Kokkos::pair<unsigned, unsigned>, void, Exec>>(); }
  };

  template <class Set>
  void build() const {
    auto const nodes = element_nodes_;
    auto const offsets = offsets_;
    auto const counts = counts_;
    auto const columns = columns_;
    Set const pairs(14 * node_count);
    Kokkos::deep_copy(counts, 0U);
    for_each_index<Exec>(
        element_count, KOKKOS_LAMBDA(std::size_t element) {
          for (unsigned i = 0; i < 8; ++i) {
            for (unsigned j = i; j < 8; ++j) {
              unsigned const a = nodes(8 * element + i);
              unsigned const b = nodes(8 * element + j);
              if (!pairs.insert({a < b ? a : b, a < b ? b : a}).success()) continue;
              fetch_add<Exec>(counts(a), 1U);
              if (a != b) fetch_add<Exec>(counts(b), 1U);
            }
          }
        });
    parallel_exclusive_scan<Exec>(
        node_count, KOKKOS_LAMBDA(std::size_t node) { return counts(node); },
        KOKKOS_LAMBDA(std::size_t node, std::size_t offset) { offsets(node) = offset; });
    Kokkos::deep_copy(counts, 0U);
    for_each_index<Exec>(
        pairs.capacity(), KOKKOS_LAMBDA(std::size_t index) {
          if (!pairs.valid_at(index)) return;
          auto const pair = pairs.key_at(index);
          unsigned const a = pair.first;
          unsigned const b = pair.second;
          columns(offsets(a) + fetch_add<Exec>(counts(a), 1U)) = b;
          if (a != b) columns(offsets(b) + fetch_add<Exec>(counts(b), 1U)) = a;
        });
  }

  /// Whether each row holds exactly the nodes of the 3 x 3 x 3 box around its node.
  bool check() const {
    auto const offsets = offsets_;
    auto const counts = counts_;
    auto const columns = columns_;
    auto const wrong_row_count = parallel_sum<Exec>(
        node_count, KOKKOS_LAMBDA(std::size_t node) {
          std::uint64_t difference = 0;
          for (unsigned i = 0; i < counts(node); ++i)
            difference += CheapHash{}(columns(offsets(node) + i) + 1);
          for (unsigned i = 0; i < 27; ++i) {
            unsigned const x = node % side + i % 3 - 1;
            unsigned const y = node / side % side + i / 3 % 3 - 1;
            unsigned const z = node / side / side + i / 9 - 1;
            if (x < side && y < side && z < side)
              difference -= CheapHash{}(x + side * (y + side * z) + 1);
          }
          return difference != 0;
        });
    return wrong_row_count == 0;
  }

 private:
  static unsigned get_element_node(std::size_t i) {
    std::size_t const element = i / 8;
    std::size_t const x = element % (side - 1) + i % 2;
    std::size_t const y = element / (side - 1) % (side - 1) + i / 2 % 2;
    std::size_t const z = element / (side - 1) / (side - 1) + i / 4 % 2;
    return x + side * (y + side * z);
  }

  Array<Exec, unsigned> element_nodes_ =
      generate<Exec, unsigned>(std::size_t{8} * element_count, get_element_node);
  Array<Exec, unsigned> offsets_ = allocate<Exec, unsigned>(node_count);
  Array<Exec, unsigned> counts_ = allocate<Exec, unsigned>(node_count);
  Array<Exec, unsigned> columns_ = allocate<Exec, unsigned>(entry_count);
};

}  // namespace bench::ports

#endif
