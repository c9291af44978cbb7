// The reduction phase of the sort-and-reduce peers.
#ifndef KOHASH_BENCH_SPARSE_SORTED_TRIPLES_HPP
#define KOHASH_BENCH_SPARSE_SORTED_TRIPLES_HPP

#include "harness/HugePages.hpp"
#include "sparse/Jobs.hpp"

namespace bench::sparse {

struct Item {
  std::uint64_t key;  ///< the row, and then the column
  double value;
};

inline unsigned count_column_bits(int order) {
  unsigned bits = 1;
  while (order > 1 << bits) ++bits;
  return bits;
}

/// The matrix of the n items(i), whose keys ascend.
template <class Exec, class Items>
AssembledMatrix<Exec> reduce_sorted(int order, std::size_t n, Items const& items) {
  unsigned const bits = count_column_bits(order);
  auto const row_map = allocate_huge_pages<Exec, int>(order + 1);
  auto const columns = allocate_huge_pages<Exec, int>(n);
  auto const values = allocate_huge_pages<Exec, double>(n);
  std::size_t const entries = parallel_exclusive_scan<Exec>(
      n,
      KOKKOS_LAMBDA(std::size_t i) { return i == 0 || items(i).key != items(i - 1).key ? 1U : 0U; },
      KOKKOS_LAMBDA(std::size_t i, std::size_t entry) {
        std::uint64_t const key = items(i).key;
        int row = i == 0 ? 0 : static_cast<int>(items(i - 1).key >> bits) + 1;
        for (; row <= static_cast<int>(key >> bits); ++row) row_map(row) = static_cast<int>(entry);
        double sum = 0;
        for (; i < n && items(i).key == key; ++i) sum += items(i).value;
        for (; i == n && row <= order; ++row) row_map(row) = static_cast<int>(entry + 1);
        columns(entry) = static_cast<int>(key & ((1U << bits) - 1));
        values(entry) = sum;
      });
  return {make_square_matrix<Exec>(row_map, slice(columns, 0, entries), slice(values, 0, entries))};
}

}  // namespace bench::sparse

#endif
