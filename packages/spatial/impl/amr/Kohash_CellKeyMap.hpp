// The Map in both implementations of CellTable: from the key of a cell or a brick to an integer.
#ifndef KOHASH_CELLKEYMAP_HPP
#define KOHASH_CELLKEYMAP_HPP

#include <Kohash_Map.hpp>

#include "../../Kohash_AmrGrid.hpp"
#include "../../Kohash_Hashing.hpp"

namespace Kohash::Impl::Spatial {

template <class Space>
using CellKeyMap = Map<CellKey, std::uint32_t, Space>;

/// Keys must be below `key_count`, and no value may equal `empty_value`.
template <class Space, class Exec>
CellKeyMap<Space> make_cell_key_map(Exec const& exec, char const* label, Hashing hashing,
                                    CellKey key_count, std::size_t capacity,
                                    std::uint32_t empty_value) {
  KeyRange const range{0, key_count - 1};
  EmptyValue const empty{empty_value};
  if (hashing == Hashing::Compact) return {exec, label, capacity, Compact{}};
  if (hashing == Hashing::Perfect) return {exec, label, capacity, range, empty, Perfect{}};
  return {exec, label, capacity, range, empty};
}

}  // namespace Kohash::Impl::Spatial

#endif
