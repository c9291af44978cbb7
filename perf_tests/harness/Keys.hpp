// Keys, their orders, and the hash that the peers use.
#ifndef KOHASH_BENCH_HARNESS_KEYS_HPP
#define KOHASH_BENCH_HARNESS_KEYS_HPP

#include <Kokkos_Macros.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace bench {

/// A 12-byte key.
struct Cell {
  std::uint32_t i, j, k;

  KOKKOS_FUNCTION bool operator==(Cell const& other) const {
    return i == other.i && j == other.j && k == other.k;
  }
};

/// A 16-byte key.
struct LevelCell {
  std::uint32_t i, j, k, level;

  KOKKOS_FUNCTION bool operator==(LevelCell const& other) const {
    return i == other.i && j == other.j && k == other.k && level == other.level;
  }
};

/// Moves bit b of a 16-bit coordinate to bit b * dimensions.
KOKKOS_INLINE_FUNCTION std::uint64_t spread_bits(std::uint64_t coordinate, unsigned dimensions) {
  std::uint64_t code = 0;
  for (unsigned bit = 0; bit < 16; ++bit) code |= (coordinate >> bit & 1U) << bit * dimensions;
  return code;
}

/// The inverse of spread_bits.
KOKKOS_INLINE_FUNCTION std::uint32_t compact_bits(std::uint64_t code, unsigned dimensions) {
  std::uint64_t coordinate = 0;
  for (unsigned bit = 0; bit < 16; ++bit) coordinate |= (code >> bit * dimensions & 1U) << bit;
  return static_cast<std::uint32_t>(coordinate);
}

__extension__ using Product = unsigned __int128;

/// Maps a hash evenly onto 0 .. size-1.
KOKKOS_INLINE_FUNCTION std::uint64_t reduce_to_range(std::uint64_t hash, std::uint64_t size) {
  return static_cast<std::uint64_t>(Product{hash} * size >> 64U);
}

/// The peers' hash: one wide multiplication, folded, for each 8 bytes of key.
struct CheapHash {
  using is_avalanching = std::true_type;  // Boost then adds no mixing of its own

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(std::uint64_t key) const {
    Product const product = Product{key} * 0x9e3779b97f4a7c15U;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(Cell const& key) const {
    return (*this)((*this)(std::uint64_t{key.j} << 32U | key.i) + key.k);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(LevelCell const& key) const {
    return (*this)((*this)(std::uint64_t{key.j} << 32U | key.i) +
                   (std::uint64_t{key.level} << 32U | key.k));
  }
};

/// UnorderedMap loses keys if its hash is wider than 32 bits.
struct CheapHash32 {
  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Key const& key) const {
    return static_cast<std::uint32_t>(CheapHash{}(key));
  }
};

/// Preserves locality: the identity on 32-bit integers, and a row-major index for coordinates.
struct IdentityHash {
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(std::uint64_t key) const {
    return static_cast<std::uint32_t>(key ^ key >> 32U);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Cell const& key) const {
    return key.i + (key.j << 10U) + (key.k << 20U);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(LevelCell const& key) const {
    return (*this)(Cell{key.i, key.j, key.k}) + (key.level << 30U);
  }
};

/// A seeded permutation of 0 .. size-1, computed an element at a time so that any space can make
/// its own keys. It uses cycle walking: it permutes the smallest power-of-two range that covers
/// `size`, and repeats until the result is less than `size`.
class Shuffle {
 public:
  KOKKOS_FUNCTION Shuffle(std::uint64_t size, std::uint64_t seed)
      : size_(size), seed_(CheapHash{}(seed + 1)) {
    unsigned bits = 1;
    for (; mask_ < size - 1; ++bits) mask_ = mask_ * 2 + 1;
    shift_ = (bits + 1) / 2;
  }

  /// Another permutation of the same range.
  KOKKOS_FUNCTION Shuffle with_seed(std::uint64_t seed) const {
    Shuffle other = *this;
    other.seed_ = CheapHash{}(seed_ + seed);
    return other;
  }

  KOKKOS_FUNCTION std::uint64_t operator()(std::uint64_t x) const {
    do {
      x = mix_bits(x + seed_, 0xd1342543de82ef95U);
      x = mix_bits(x + (seed_ >> 32U), 0xaf251af3b0f025b5U);
      x = mix_bits(x, 0xf1357aea2e62a9c5U);
    } while (x >= size_);
    return x;
  }

 private:
  KOKKOS_FUNCTION std::uint64_t mix_bits(std::uint64_t x, std::uint64_t odd_multiplier) const {
    x = x * odd_multiplier & mask_;
    return x ^ x >> shift_;
  }

  std::uint64_t size_;
  std::uint64_t seed_;
  std::uint64_t mask_ = 1;
  unsigned shift_ = 1;
};

/// Distinct random integers. Excludes the two largest, which some peers reserve.
template <class Integer>
Shuffle make_random_integers() {
  return {std::numeric_limits<Integer>::max() - std::uint64_t{1}, 0};
}

/// Returns how many permutations of `key_count` keys a benchmark cycles through, so that the branch
/// predictor cannot learn a small input.
inline std::size_t get_round_count(std::size_t key_count) {
  constexpr std::size_t min_total_keys = 500'000;
  return (min_total_keys + key_count - 1) / key_count;
}

}  // namespace bench

#endif
