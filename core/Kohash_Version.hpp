// The version, at compile time and at run time.
#ifndef KOHASH_VERSION_HPP
#define KOHASH_VERSION_HPP

// The build reads the project's version from these three lines.
#define KOHASH_VERSION_MAJOR 0
#define KOHASH_VERSION_MINOR 1
#define KOHASH_VERSION_PATCH 0

/// The version as one number, in the form of KOKKOS_VERSION: 1.2.3 is 10203.
#define KOHASH_VERSION \
  (KOHASH_VERSION_MAJOR * 10000 + KOHASH_VERSION_MINOR * 100 + KOHASH_VERSION_PATCH)

#include <string>

namespace Kohash {

/// The version as "major.minor.patch".
inline std::string version() {
  return std::to_string(KOHASH_VERSION_MAJOR) + '.' + std::to_string(KOHASH_VERSION_MINOR) + '.' +
         std::to_string(KOHASH_VERSION_PATCH);
}

}  // namespace Kohash

#endif
