// Sort with CUB, then reduce.
#include <cub/device/device_radix_sort.cuh>
#include <stdexcept>

#include "sparse/SortedTriples.hpp"

namespace bench::sparse {

struct SortedPairs {
  std::uint64_t const* keys;
  double const* values;
  KOKKOS_FUNCTION Item operator()(std::size_t i) const { return {keys[i], values[i]}; }
};

AssembledMatrix<Device> sort_with_cub(LocalTriples<Device> const& triples) {
  std::size_t const n = triples.values.size();
  unsigned const bits = count_column_bits(triples.order);
  std::size_t bytes = 0;
  auto const sort = [&](void* memory, std::uint64_t* keys, double* values) {
    auto const status = cub::DeviceRadixSort::SortPairs(
        memory, bytes, keys, keys + n, triples.values.data(), values, static_cast<int>(n), 0,
        2 * bits, Device().cuda_stream());
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  sort(nullptr, nullptr, nullptr);  // queries the workspace size
  auto const memory = allocate<Device, std::uint64_t>(3 * n + bytes / 8 + 1);
  std::uint64_t* const keys = memory.data();
  auto* const values = reinterpret_cast<double*>(keys + 2 * n);
  for_each_index<Device>(
      n, KOKKOS_LAMBDA(std::size_t i) {
        keys[i] = std::uint64_t(triples.rows(i)) << bits | triples.columns(i);
      });
  sort(keys + 3 * n, keys, values);
  return reduce_sorted<Device>(triples.order, n, SortedPairs{keys + n, values});
}

namespace {
bool const is_registered = (add_job("assemble-local", "sort-reduce", sort_with_cub), true);
}

}  // namespace bench::sparse
