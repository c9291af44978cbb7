// The kernels of a GlobalNumbering.
#ifndef KOHASH_MPINUMBERING_HPP
#define KOHASH_MPINUMBERING_HPP

#include "../mpi/Kohash_MpiArrays.hpp"

namespace Kohash::Impl::Distributed {

/// Ascends by rank and then by item, so a key's minimum identifies its first occurrence.
KOKKOS_INLINE_FUNCTION std::int64_t make_global_position(int rank, std::int64_t item) {
  return std::int64_t{rank} << 32 | item;
}

/// Encodes an id as a value less than every global position, and decodes it. 0 decodes to -1.
KOKKOS_INLINE_FUNCTION std::int64_t complement_id(std::int64_t value) { return -1 - value; }

template <class Exec>
void write_global_positions(Exec const& exec, int rank, std::int64_t* positions,
                            std::int64_t item_count) {
  Kokkos::parallel_for(
      "Kohash::distributed::global_positions", Range<Exec>(exec, 0, item_count),
      KOKKOS_LAMBDA(std::int64_t item) { positions[item] = make_global_position(rank, item); });
}

/// min_positions holds the minimum global position of each item's key.
template <class Exec>
std::int64_t count_first_occurrences(Exec const& exec, int rank, std::int64_t const* min_positions,
                                     std::int64_t item_count) {
  std::int64_t count = 0;
  Kokkos::parallel_reduce(
      "Kohash::distributed::count_first_occurrences", Range<Exec>(exec, 0, item_count),
      KOKKOS_LAMBDA(std::int64_t item, std::int64_t & sum) {
        sum += min_positions[item] == make_global_position(rank, item) ? 1 : 0;
      },
      count);
  return count;
}

/// Replaces each first occurrence's element of min_positions by the complement of the next id, and
/// appends its key to owned_keys.
template <class Exec, class Key, class From>
void number_first_occurrences(Exec const& exec, int rank, std::int64_t first_id,
                              Input<Key, From> const keys, std::int64_t* min_positions,
                              std::int64_t item_count, Output<Key> const owned_keys) {
  Kokkos::parallel_scan(
      "Kohash::distributed::number_first_occurrences", Range<Exec>(exec, 0, item_count),
      KOKKOS_LAMBDA(std::int64_t item, std::int64_t & index, bool is_final) {
        if (min_positions[item] != make_global_position(rank, item)) return;
        if (is_final) {
          min_positions[item] = complement_id(first_id + index);
          ::new (&owned_keys[index]) Key(keys[item]);
        }
        ++index;
      });
}

/// Decodes complemented ids, and finds the rank that each belongs to. The id -1 gets the rank -1.
template <class Exec, class Rank>
void decode_ids(Exec const& exec, std::int64_t const* first_ids, int rank_count,
                Output<std::int64_t> const ids, Output<Rank> const owners,
                std::int64_t item_count) {
  Kokkos::parallel_for(
      "Kohash::distributed::decode_ids", Range<Exec>(exec, 0, item_count),
      KOKKOS_LAMBDA(std::int64_t item) {
        ids[item] = complement_id(ids[item]);
        owners[item] = static_cast<Rank>(count_less(first_ids, rank_count, ids[item] + 1) - 1);
      });
}

}  // namespace Kohash::Impl::Distributed

#endif
