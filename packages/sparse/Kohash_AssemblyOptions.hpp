// The options of an Assembly, besides InOrder and a pair of Indexes. See docs/sparse.md.
#ifndef KOHASH_ASSEMBLYOPTIONS_HPP
#define KOHASH_ASSEMBLYOPTIONS_HPP

#include <cstdint>

namespace Kohash {

/// The ids are the row and column indices of a matrix of this size. No id maps are built.
struct LocalIds {
  std::int64_t rows;
  std::int64_t columns;
};

/// Ignores each triple whose row id or column id is negative, as PETSc and coo2crs do.
struct SkipNegativeIds {};

/// What Assembly::places gives for a triple that SkipNegativeIds ignored. AssemblyRef::add_at does
/// nothing for it. It differs from -1, so that add_at still detects a failed `find`.
inline constexpr int skipped_place = -2;

}  // namespace Kohash

#endif
