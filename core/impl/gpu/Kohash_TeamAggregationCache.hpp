// A GPU team's partial results in scratch memory: a small hash table from a one-word tag to `width`
// scalars. An entry belongs to the first tag that is inserted there, until the next reset. Its key
// is in the table by then, so a flush cannot fail.
#ifndef KOHASH_TEAMAGGREGATIONCACHE_HPP
#define KOHASH_TEAMAGGREGATIONCACHE_HPP

#include "../platform/Kohash_TeamLaunch.hpp"
#include "../probing/Kohash_ValueOperations.hpp"

namespace Kohash::Impl {

/// The size of a cache in a kernel's dynamic scratch memory.
struct TeamCacheSize {
  U32 entry_count = 0;  ///< a multiple of 4, so that each of the cache's arrays is aligned
  U64 bytes = 0;

  template <class Kernel>
  static TeamCacheSize fit_device(DeviceLimits const& limits, U64 entry_bytes,
                                  U64 max_cache_bytes) {
    U64 const count =
        min(get_available_dynamic_scratch<Kernel>(limits), max_cache_bytes) / entry_bytes / 4 * 4;
    return {static_cast<U32>(count), count * entry_bytes};
  }
};

/// `empty_tag` marks an unused entry, and is never cached.
template <class Tag, class Scalar, Tag empty_tag>
struct TeamAggregationCache {
  static constexpr U32 no_entry = ~U32{0};

  Tag* tags;  ///< 16-byte aligned, and followed by the partial results
  U32 entry_count;
  U32 width;

  /// With `entry` equal to entry_count, the end of the cache.
  KOHASH_FAST_PATH Byte* get_partial(U32 entry) const {
    static_assert(alignof(Scalar) <= 16);
    return reinterpret_cast<Byte*>(tags + entry_count) + entry * width * U32{sizeof(Scalar)};
  }

  /// Every thread of the team calls this.
  KOHASH_FAST_PATH void reset(U32 rank, U32 team_size, BytesOf<Scalar> const& identity) const {
    auto* const partials = reinterpret_cast<BytesOf<Scalar>*>(get_partial(0));
    for (U32 i = rank; i < entry_count; i += team_size) tags[i] = empty_tag;
    for (U32 i = rank; i < entry_count * width; i += team_size) partials[i] = identity;
  }

  /// Returns the tag's entry. If there is none, has_empty_entry says whether `insert` could
  /// succeed.
  KOHASH_FAST_PATH U32 find(Tag tag, U32 max_probes, bool& has_empty_entry) const {
    Tag stored = empty_tag;
    U32 const last_entry = probe(tag, max_probes, [&](U32 entry) {
      stored = load_cached<Tag>(tags + entry);
      return stored == tag || stored == empty_tag;
    });
    has_empty_entry = stored == empty_tag;
    return has_empty_entry ? no_entry : last_entry;
  }

  /// Returns the tag's entry, or no_entry. One thread calls on_insert(entry) for a new entry.
  template <class OnInsert>
  KOHASH_FAST_PATH U32 insert(Tag tag, U32 max_probes, OnInsert const& on_insert) const {
    if (tag == empty_tag) return no_entry;
    return probe(tag, max_probes, [&](U32 entry) {
      Tag expected = empty_tag;
      if (!compare_exchange(tags + entry, expected, tag)) return expected == tag;
      on_insert(entry);
      return true;
    });
  }

  /// Returns the first entry of the tag's probe sequence for which is_match(entry).
  template <class IsMatch>
  KOHASH_FAST_PATH U32 probe(Tag tag, U32 max_probes, IsMatch const& is_match) const {
    KOHASH_ASSERT(entry_count != 0);
    auto hash = static_cast<U32>(tag * KOHASH_GOLDEN >> 32);
    KOHASH_KEEP_ROLLED
    for (U32 i = 0; i < max_probes; ++i, hash = (hash + 1) * U32(KOHASH_GOLDEN >> 32))
      if (auto const entry = static_cast<U32>(U64{hash} * entry_count >> 32); is_match(entry))
        return entry;
    return no_entry;
  }
};

}  // namespace Kohash::Impl

#endif
