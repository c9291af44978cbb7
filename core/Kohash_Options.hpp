// The options of a table's constructor, which may come in any order.
#ifndef KOHASH_OPTIONS_HPP
#define KOHASH_OPTIONS_HPP

namespace Kohash {

/// Every key lies in first ... last, both included. Allows perfect hashing.
template <class First, class Last>
struct KeyRange {
  First first;
  Last last;
};
template <class First, class Last>
KeyRange(First, Last) -> KeyRange<First, Last>;

/// This value is never stored, so a perfect table needs no occupancy bitmap.
template <class T>
struct EmptyValue {
  T value;
};
template <class T>
EmptyValue(T) -> EmptyValue<T>;

/// The fraction of a compact table's slots that are in use at its capacity: above 0, at most 1.
struct Load {
  double factor;
};

struct Perfect {};    ///< Forces direct addressing. Needs a KeyRange.
struct Compact {};    ///< Forces open addressing.
struct Linear {};     ///< Forces open addressing with linear probing.
struct Quadratic {};  ///< Forces open addressing with quadratic probing.

/// Bulk updates never replace the table's memory. One that finds the table full throws.
struct NoGrowth {};

/// How a table finds a key's slot.
enum class Kind { Perfect, Linear, Quadratic };

/// As a bulk call's last argument: gives bit for bit what a serial loop over the batch gives.
struct InOrder {};

}  // namespace Kohash

#endif
