// Sort, then reduce, on the host.
#include "keyed/RadixSort.hpp"
#include "sparse/SortedTriples.hpp"

namespace bench::sparse {
namespace {

template <class Exec>
AssembledMatrix<Exec> sort_and_reduce(LocalTriples<Exec> const& triples) {
  std::size_t const n = triples.values.size();
  unsigned const bits = count_column_bits(triples.order);
  auto items = allocate_huge_pages<Exec, Item>(n);
  auto buffer = allocate_huge_pages<Exec, Item>(n);
  for_each_index<Exec>(n, [&](std::size_t i) {
    items(i) = {std::uint64_t(triples.rows(i)) << bits | triples.columns(i), triples.values(i)};
  });
  keyed::radix_sort<Exec>(items, buffer, 2 * bits);
  return reduce_sorted<Exec>(triples.order, n, items);
}

bool const is_registered = for_each_space([](auto space) {
  add_job("assemble-local", "sort-reduce", sort_and_reduce<typename decltype(space)::type>);
});

}  // namespace
}  // namespace bench::sparse
