// The options of a distributed table's constructor, besides those of a Map.
#ifndef KOHASH_DISTRIBUTEDOPTIONS_HPP
#define KOHASH_DISTRIBUTEDOPTIONS_HPP

#include <cstddef>

namespace Kohash {

/// The memory that is passed to MPI. The default is Direct for HostSpace, and Staged for any other
/// space.
enum class Transport {
  Direct,  ///< the table's own; device memory needs a GPU-aware MPI
  Staged   ///< copies on the host
};

/// The maximum that a rank receives in one round, unless one item is larger. From 1 to 2^31 - 1.
struct RoundBytes {
  std::size_t bytes = std::size_t{1} << 30;
};

}  // namespace Kohash

#endif
