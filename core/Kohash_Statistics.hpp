#ifndef KOHASH_STATISTICS_HPP
#define KOHASH_STATISTICS_HPP

#include <cstddef>

namespace Kohash {

/// The result of a table's `statistics`. A probe length is the number of buckets that a successful
/// look-up reads.
struct Statistics {
  std::size_t size = 0;
  std::size_t slots = 0;
  std::size_t bytes = 0;
  double load = 0;  ///< size / slots
  double mean_probe_length = 0;
  std::size_t longest_probe = 0;
};

}  // namespace Kohash

#endif
