// cuCollections settings and adapters that the suites share.
#ifndef KOHASH_BENCH_HARNESS_CUCO_HPP
#define KOHASH_BENCH_HARNESS_CUCO_HPP

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuco/static_map.cuh>
#include <string>

#include "harness/Spaces.hpp"

namespace bench {

/// cuco's cheapest good hash.
template <class Key>
using CucoHash = std::conditional_t<sizeof(Key) == 4, cuco::murmurhash3_fmix_32<Key>,
                                    cuco::murmurhash3_fmix_64<Key>>;

template <class Key, class Value, class Probing, int Slots>
using CucoMapType =
    cuco::static_map<Key, Value, cuco::extent<std::uint32_t>, cuda::thread_scope_device,
                     thrust::equal_to<Key>, Probing, cuco::cuda_allocator<cuco::pair<Key, Value>>,
                     cuco::storage<Slots>>;

/// One setting of cuco::static_map: the threads that probe for a key, and the slots that each
/// thread reads.
template <int Threads, int Slots, bool DoubleHashing = false>
struct CucoSetting {
  template <class Key>
  using Probing = std::conditional_t<DoubleHashing, cuco::double_hashing<Threads, CucoHash<Key>>,
                                     cuco::linear_probing<Threads, CucoHash<Key>>>;

  template <class Key, class Value>
  using Map = CucoMapType<Key, Value, Probing<Key>, Slots>;

  static std::string make_name(double load) {
    return std::string(DoubleHashing ? "double hashing" : "linear probing") + ", " +
           std::to_string(Threads) + " threads, " + std::to_string(Slots) + " slots, load " +
           std::to_string(load).substr(0, 4);
  }
};

inline cuco::extent<std::uint32_t> get_cuco_slot_count(std::size_t keys, double load) {
  return {static_cast<std::uint32_t>(static_cast<double>(keys) / load)};
}

inline cuda::stream_ref get_cuco_stream() { return Kokkos::Cuda().cuda_stream(); }

template <class Key, class Value>
struct PairAt {
  Key const* keys;
  Value const* values;
  __host__ __device__ cuco::pair<Key, Value> operator()(std::int64_t i) const {
    return {keys[i], values[i]};
  }
};

/// Reads two arrays as the pairs that cuco takes, with no copy.
template <class Key, class Value>
auto make_cuco_pairs(Key const* keys, Value const* values) {
  return thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0),
                                         PairAt<Key, Value>{keys, values});
}

}  // namespace bench

#endif
