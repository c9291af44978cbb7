// How an Index assigns ids.
//
// A key is either in a range (Kohash_RangeTable.hpp), or a single key in a table from key to id.
#ifndef KOHASH_IDALLOCATOR_HPP
#define KOHASH_IDALLOCATOR_HPP

#include <limits>

#include "../probing/Kohash_KeyOperations.hpp"
#include "Kohash_RangeTable.hpp"

namespace Kohash::Impl {

/// Device code can read this but not bind a reference to it, so it passes a copy.
template <class Id>
inline constexpr Id invalid_id = static_cast<Id>(-1);
template <class Id>
inline constexpr U64 max_id_count = std::numeric_limits<Id>::max();

/// Stored in the Index's memory space.
template <class Key, class Id>
struct IdAllocator {
  RangeTable ranges;
  alignas(cache_line_bytes) U64 size;

  /// Sets `id` and returns true if a range contains `key`.
  KOHASH_FAST_PATH bool find_in_ranges([[maybe_unused]] Key const& key,
                                       [[maybe_unused]] Id& id) const {
    if constexpr (supports_ranges<Key>) return ranges.find(static_cast<U64>(key), id);
    return false;
  }

  /// Returns the first of `count` new ids.
  KOHASH_FAST_PATH Id allocate_ids(U64 count) {
    U64 const first = fetch_add(&size, count);
    if (KOHASH_UNLIKELY(first + count > max_id_count<Id>))
      abort_kernel("Kohash: the Index has more keys than its Id type can count. Use a wider Id.\n");
    return static_cast<Id>(first);
  }
};

/// The value accessor that allocates an id.
template <class Key, class Id>
struct NewId {
  IdAllocator<Key, Id>* id_allocator;
  KOHASH_FAST_PATH Id operator()(U64 /*element*/) const { return id_allocator->allocate_ids(1); }
};
template <class Key, class Id>
inline constexpr bool has_side_effect<NewId<Key, Id>> = true;

}  // namespace Kohash::Impl

#endif
