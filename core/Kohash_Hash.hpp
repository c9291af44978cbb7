#ifndef KOHASH_HASH_HPP
#define KOHASH_HASH_HPP

#include "impl/storage/Kohash_KeyCodec.hpp"

namespace Kohash {
namespace Impl {
#include "impl/storage/Kohash_ProbeSequence.h"

template <class Key>
inline constexpr U32 field_word_count = alignof(Key) >= 8 && PackedKey<Key>::word_count >= 2 ? 2
                                                                                             : 1;

template <class Key>
KOHASH_FAST_PATH U64 fold_key(PackedKey<Key> const& key) {
  constexpr U32 word_count = PackedKey<Key>::word_count;
  if constexpr (word_count == field_word_count<Key>) {
    return key.pair(0);
  } else {
    U32 words[word_count];
    KOHASH_UNROLL
    for (U32 i = 0; i < word_count; ++i) words[i] = key.word(i);
    return hash_key_words(words, word_count, field_word_count<Key>);
  }
}

}  // namespace Impl

/// The default hash. It only folds the key into 64 bits, because the table mixes every hash again.
/// Hashes that differ only in their low 6 bits get adjacent buckets.
template <class Key>
struct Hash {
  KOHASH_FAST_PATH std::uint64_t operator()(Key const& key) const {
    return Impl::fold_key(Impl::PackedKey<Key>(key));
  }
};

namespace Impl {

/// A user's Hasher gets +0.0 in place of -0.0.
template <class Hasher, class Key>
KOHASH_FAST_PATH U64 hash_of(Key const& key) {
  constexpr bool has_two_zeros = Codec<Key>::has_float && !std::is_same_v<Hasher, Hash<Key>>;
  return Hasher{}(has_two_zeros ? unpack_key<Key>(PackedKey<Key>(key).bytes) : key);
}

}  // namespace Impl
}  // namespace Kohash

#endif
