#include "impl/common/Kohash_HashFactorySelection.hpp"

#include <algorithm>

#include "impl/common/Kohash_HashFactoryErrors.hpp"

namespace Kohash::HashFactory {
namespace {

bool spans_back_ends(int kinds) {
  return (kinds & HASH_ALL_C_HASHES) != 0 && (kinds & HASH_ALL_CL_HASHES) != 0 &&
         (kinds & HASH_ALL_OPENMP_HASHES) != 0;
}

/// Past the bound, a compact table is too large and every range is dense.
std::size_t floor_to_size(double quotient) {
  return static_cast<std::size_t>(std::min(quotient, 0x1p62));
}

/// The mask of one hashing scheme, on all back ends.
int select_scheme_mask(int kinds, bool dense, float load) {
  auto const has = [kinds](int mask) { return (kinds & mask) != 0; };
  if (has(HASH_SENTINEL_PERFECT_HASHES) && (dense || !has(~HASH_SENTINEL_PERFECT_HASHES)))
    return HASH_SENTINEL_PERFECT_HASHES;
  if (has(HASH_NOSENTINEL_PERFECT_HASHES) && (dense || !has(HASH_COMPACT_HASHES)))
    return HASH_NOSENTINEL_PERFECT_HASHES;
  if (has(HASH_LINEAR_COMPACT_HASHES) && (load > 0.5F || !has(HASH_QUADRATIC_COMPACT_HASHES)))
    return HASH_LINEAR_COMPACT_HASHES;
  return HASH_QUADRATIC_COMPACT_HASHES;
}

}  // namespace

TableConfig select_table_config(int factory_kinds, int requested_kinds, std::size_t key_range,
                                std::size_t entries, float load) {
  bool const is_usable = load >= float{HASH_MIN_LOAD_FACTOR} && load <= 1;  // not NaN either
  if (!is_usable) load = float{HASH_DEFAULT_LOAD_FACTOR};
  // HashFactory chooses by the quotient in single precision, which may be a little too small.
  std::size_t const buckets = floor_to_size(static_cast<float>(entries) / load);
  std::size_t const capacity =
      std::max(buckets, floor_to_size(static_cast<double>(entries) / load));

  if (requested_kinds == 0)
    requested_kinds = spans_back_ends(factory_kinds) ? HASH_ALL_C_HASHES : factory_kinds;
  int kinds = requested_kinds & factory_kinds;
  require(kinds != 0,
          "the factory has none of these types; sentinel kinds need an emptyValue, and CL kinds "
          "OpenCL");
  if (key_range == 0) kinds &= HASH_COMPACT_HASHES;
  require(kinds != 0, "a perfect table needs a keyRange above 0; give one, or allow compact types");
  require(!spans_back_ends(kinds), "the types span C, OpenCL and OpenMP; choose among them");

  bool const dense = buckets == 0 || key_range / buckets < HASH_PERFECT_COMPACT_SWITCH_FACTOR;
  return {bit_floor(kinds & select_scheme_mask(kinds, dense, load)), key_range, capacity};
}

}  // namespace Kohash::HashFactory
