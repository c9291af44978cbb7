// Checks results that come in any order.
#ifndef KOHASH_BENCH_KEYED_RESULT_CHECKSUM_HPP
#define KOHASH_BENCH_KEYED_RESULT_CHECKSUM_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "harness/Keys.hpp"
#include "harness/Spaces.hpp"

namespace bench::keyed {

/// A result's distinct key count, and a checksum that does not depend on their order. The
/// checksum is linear in the values, so it can be computed from the batch without a table.
struct ResultChecksum {
  std::uint64_t keys;
  std::uint64_t checksum;

  bool operator==(ResultChecksum const& other) const {
    return keys == other.keys && checksum == other.checksum;
  }
};

/// Returns the contribution of `number` to the checksum. Values are integers, so sums are exact in
/// any order.
template <class Key, class Number>
KOKKOS_FUNCTION std::uint64_t compute_contribution(Key key, std::size_t column, Number number) {
  CheapHash const hash;
  return (hash(hash(static_cast<std::uint64_t>(key)) + column) | 1U) *
         static_cast<std::uint64_t>(number);
}

template <class Exec, class Keys>
ResultChecksum compute_key_checksum(Keys const& keys) {
  return {keys.size(), parallel_sum<Exec>(
                           keys.size(), KOKKOS_LAMBDA(std::size_t i) {
                             return compute_contribution(keys(i), 0, 1);
                           })};
}

/// `values` holds the same number of values for each key, in row-major order.
template <class Exec, class Keys, class Values>
ResultChecksum compute_sum_checksum(Keys const& keys, Values const& values) {
  auto const width = values.size() / std::max<std::size_t>(keys.size(), 1);
  return {keys.size(), parallel_sum<Exec>(
                           values.size(), KOKKOS_LAMBDA(std::size_t i) {
                             return compute_contribution(keys(i / width), i % width, values(i));
                           })};
}

/// Like `compute_sum_checksum`, but a row of zeros denotes an absent key.
template <class Exec, class Keys, class Values>
ResultChecksum compute_nonzero_sum_checksum(Keys const& keys, Values const& values) {
  auto const width = values.size() / keys.size();
  auto const present = KOKKOS_LAMBDA(std::size_t i) { return values(i * width) != 0 ? 1U : 0U; };
  return {parallel_sum<Exec>(keys.size(), present),
          compute_sum_checksum<Exec>(keys, values).checksum};
}

/// `ids(i)` is the index in `keys` of the key at position i of the batch.
template <class Exec, class Keys, class Ids>
ResultChecksum compute_id_checksum(Keys const& keys, Ids const& ids) {
  return {keys.size(), parallel_sum<Exec>(
                           ids.size(), KOKKOS_LAMBDA(std::size_t i) {
                             auto const id = static_cast<std::size_t>(ids(i));
                             return id < keys.size() ? compute_contribution(keys(id), 0, i + 1) : 0;
                           })};
}

/// The same checksum as `compute_id_checksum`, from the positions of each key.
template <class Exec, class Keys, class Offsets, class Positions>
ResultChecksum compute_group_checksum(Keys const& keys, Offsets const& offsets,
                                      Positions const& positions) {
  auto const member = KOKKOS_LAMBDA(std::size_t i) {
    std::size_t group = 0;
    for (std::size_t end = keys.size(); group + 1 < end;) {
      auto const middle = (group + end) / 2;
      (static_cast<std::size_t>(offsets(middle)) <= i ? group : end) = middle;
    }
    return compute_contribution(keys(group), 0, positions(i) + 1);
  };
  return {keys.size(), parallel_sum<Exec>(positions.size(), member)};
}

}  // namespace bench::keyed

#endif
