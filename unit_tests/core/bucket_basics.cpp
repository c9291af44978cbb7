// The host's reading of a bucket, against a plain loop over its lanes, for keys of every width.
#include <random>
#include <utility>

#include "support.hpp"

namespace KohashTest {
namespace {

using Kohash::Impl::U32;

template <U32 lanes, class Value>
void expect_plain_answers(U32 seed) {
  using Key = Kokkos::Array<U32, lanes>;
  using L = Kohash::Impl::BucketLayout<Key, Value>;
  SCOPED_TRACE(std::to_string(lanes) + " lanes, " + std::to_string(L::bucket_bytes) + " bytes");
  constexpr U32 mark = 77;
  std::mt19937 random(seed);
  for (int round = 0; round < 500; ++round) {
    Key key{};
    for (U32 i = 0; i < lanes; ++i) key[i] = random() % 3;
    alignas(64) U32 words[L::bucket_bytes / 4];
    for (U32& word : words) word = random() % 2 == 0 ? mark : 0;
    U32 matches = 0;
    U32 vacancies = 0;
    for (U32 slot = 0; slot < L::slots; ++slot) {
      U32* const stored = words + slot * L::key_stride / 4;
      for (U32 i = 0; i < lanes; ++i) stored[i] = key[i];
      U32 const bit = U32{1} << slot * L::bit_stride;
      switch (random() % 3) {
        case 0:
          matches |= bit;
          break;
        case 1:
          stored[random() % lanes] = mark;
          vacancies |= bit;
          break;
        default:
          ++stored[random() % lanes];
      }
    }
    Kohash::Impl::BucketSnapshot<Key, L> const bucket(
        reinterpret_cast<unsigned char const*>(words));
    ASSERT_EQ(bucket.matches(Kohash::Impl::PackedKey<Key>(key)), matches);
    ASSERT_EQ(bucket.get_sentinel_mask(mark), vacancies);
    ASSERT_EQ(bucket.get_last_slot_word(), words[(L::slots - 1) * L::key_stride / 4]);
  }
}

template <class Value, U32... fewer>
void expect_plain_answers_with(std::integer_sequence<U32, fewer...> /*lanes*/) {
  (expect_plain_answers<fewer + 1, Value>(fewer), ...);
}

TEST(Bucket, EveryLaneOfAKeyCountsAndNoValueDoes) {
  expect_plain_answers_with<float>(std::make_integer_sequence<U32, 5>());
  expect_plain_answers_with<Kokkos::Array<double, 3>>(std::make_integer_sequence<U32, 9>());
}

}  // namespace
}  // namespace KohashTest
