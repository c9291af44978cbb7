// Maps a key to its owner rank, which stores it.
#ifndef KOHASH_MPIOWNERRANK_HPP
#define KOHASH_MPIOWNERRANK_HPP

#include <Kohash_Hash.hpp>

namespace Kohash::Impl::Distributed {

/// Independent of the tables' mixing, so that one rank's keys still spread over its whole table.
template <class Key>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t compute_mixed_hash(Key const& key) {
  std::uint64_t hash = Hash<Key>{}(key);
  hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
  hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
  return hash ^ hash >> 32;
}

/// Maps a hash uniformly onto 0 ... range_size-1.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t reduce_to_range(std::uint64_t hash,
                                                          std::uint32_t range_size) {
  return static_cast<std::uint32_t>((hash >> 32) * range_size >> 32);
}

template <class Key>
KOKKOS_FORCEINLINE_FUNCTION int compute_owner_rank(Key const& key, int rank_count) {
  return static_cast<int>(reduce_to_range(compute_mixed_hash(key), rank_count));
}

}  // namespace Kohash::Impl::Distributed

#endif
