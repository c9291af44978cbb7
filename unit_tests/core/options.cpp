// The constructor's options, the choice between perfect and compact hashing, and errors.
#include <limits>

#include "support.hpp"

namespace KohashTest {
namespace {

using Kohash::KeyRange;
using Kohash::Kind;
using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;
using Integers = std::vector<std::int64_t>;

constexpr std::int64_t min_key = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t max_key = std::numeric_limits<std::int64_t>::max();
/// With automatic selection, a table takes at most memory_factor times the memory of a compact one.
constexpr double memory_factor = 4;

template <class Table = Map, class... Options>
testing::AssertionResult constructor_throws(std::string const& text, std::size_t capacity,
                                            Options... options) {
  return throws_with_message(text, [&] { Table(Exec{}, "named", capacity, options...); });
}

void insert(Map const& map, Integers const& keys) {
  auto const view = to_view(keys);
  map.insert(Exec{}, view, view);
  Kokkos::fence();
}

TEST(Options, InvalidOptionsThrow) {
  using Limits = std::numeric_limits<double>;
  for (double const load : {0.0, -0.5, 2.0, Limits::quiet_NaN(), Limits::infinity()})
    EXPECT_TRUE(constructor_throws("Load", 10, Kohash::Load{load}));
  EXPECT_TRUE(constructor_throws("\"named\"", 10, Kohash::Load{0}));
  EXPECT_TRUE(constructor_throws("KeyRange", 10, Kohash::Perfect{}));
  EXPECT_TRUE(constructor_throws("KeyRange", 10, KeyRange{5, 4}));
  EXPECT_TRUE(constructor_throws("KeyRange", 10, KeyRange{min_key, max_key}, Kohash::Perfect{}));
  EXPECT_TRUE(constructor_throws("name one", 10, Kohash::Linear{}, Kohash::Quadratic{}));
  using Bytes = Kohash::Set<std::uint8_t, Exec>;
  EXPECT_TRUE(constructor_throws<Bytes>("key type", 10, KeyRange{0, 256}));
  EXPECT_TRUE(constructor_throws<Bytes>("key type", 10, KeyRange{-1, 5}));
}

TEST(Options, CapacityOverflowThrows) {
  Map const map(Exec{}, "map");
  insert(map, {1, 2});
  std::size_t const capacity = map.capacity();
  for (std::size_t const huge : {~std::size_t{0}, std::size_t{1} << 63, std::size_t{1} << 60}) {
    EXPECT_TRUE(constructor_throws("capacity", huge));
    EXPECT_TRUE(throws_with_message("capacity", [&] { map.reserve(Exec{}, huge); }));
  }
  EXPECT_EQ(map.capacity(), capacity);
  EXPECT_EQ(find_values(map, {1, 2, 3}, -1), (Integers{1, 2, -1}));
}

TEST(Options, NoKeyAndNoValueIsReserved) {
  Integers const extremes = {0, -1, min_key, max_key};
  for (Map const& map :
       {Map(Exec{}, "plain"), Map(Exec{}, "span", 4, KeyRange{min_key, max_key})}) {
    EXPECT_TRUE(find_matches(map, extremes, 7, Integers(4, 7)));
    insert(map, extremes);
    EXPECT_TRUE(find_matches(map, extremes, 7, extremes));
  }
  Map const perfect(Exec{}, "perfect", 4, KeyRange{min_key, min_key + 3}, Kohash::Perfect{});
  auto const keys = to_view(make_sequence(4, min_key));
  auto const values = to_view(extremes);
  perfect.insert(Exec{}, keys, values);
  EXPECT_EQ(find_values(perfect, {min_key, min_key + 1, min_key + 2, min_key + 3, max_key}, 7),
            (Integers{0, -1, min_key, max_key, 7}));
}

TEST(KindSelection, IsPerfectForDenseKeysAndCompactForSparseOnes) {
  EXPECT_EQ(Map(Exec{}, "dense", 10'000, KeyRange{-10'000, 10'000}).kind(), Kind::Perfect);
  EXPECT_NE(Map(Exec{}, "sparse", 10'000, KeyRange{0, 10'000'000}).kind(), Kind::Perfect);
  EXPECT_NE(Map(Exec{}, "forced", 100, KeyRange{0, 99}, Kohash::Compact{}).kind(), Kind::Perfect);
}

TEST(KindSelection, MemoryIsBoundedByMultipleOfCompactMemory) {
  for (std::size_t const n : {1, 100, 10'000}) {
    double const limit = memory_factor * Map(Exec{}, "compact", n).bytes();
    for (std::int64_t last = n; last < 100'000'000; last += 1 + last / 3) {
      EXPECT_LE(Map(Exec{}, "bitmap", n, KeyRange{0, last}).bytes(), limit);
      EXPECT_LE(Map(Exec{}, "empty", n, KeyRange{0, last}, Kohash::EmptyValue{-1}).bytes(), limit);
    }
  }
}

TEST(KindSelection, IsReevaluatedOnGrowth) {
  Map const automatic(Exec{}, "chosen", 1, KeyRange{0, 299'999}, Kohash::EmptyValue{-1});
  Map const compact(Exec{}, "compact", 1, KeyRange{0, 299'999}, Kohash::Linear{});
  EXPECT_NE(automatic.kind(), Kind::Perfect);
  for (std::int64_t first = 0; first < 100'000; first += 2000) {
    insert(automatic, make_sequence(2000, first));
    insert(compact, make_sequence(2000, first));
    ASSERT_LE(automatic.bytes(), memory_factor * compact.bytes());
  }
  EXPECT_EQ(automatic.kind(), Kind::Perfect);
  EXPECT_EQ(compact.kind(), Kind::Linear);
  EXPECT_TRUE(find_matches(automatic, make_sequence(100'000), -1, make_sequence(100'000)));
}

TEST(OutOfMemory, ReservePreservesEntries) {
  Map const map(Exec{}, "map");
  insert(map, make_sequence(100));
  EXPECT_TRUE(
      throws_with_message("out of memory", [&] { map.reserve(Exec{}, std::size_t{1} << 46); }));
  insert(map, make_sequence(900, 100));
  EXPECT_TRUE(find_matches(map, make_sequence(1000), -1, make_sequence(1000)));
}

TEST(AllocationFailure, NamesACauseOtherThanMemory) {
  namespace Tools = Kokkos::Tools::Experimental;
  Tools::EventSet const previous_callbacks = Tools::get_callbacks();
  Tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle /*space*/, char const* /*label*/, void const* /*data*/,
         std::uint64_t /*bytes*/) { throw std::runtime_error("the tool's quota is exceeded"); });
  auto const result = throws_with_message("80 bytes failed. Cause: the tool's quota", [] {
    Kohash::Support::allocate<View<double>>(KernelExec{}, "test", 10);
  });
  Tools::set_callbacks(previous_callbacks);
  EXPECT_TRUE(result);
}

// At this load, the first growth asks for more than any address space holds.
TEST(OutOfMemory, BulkUpdatePreservesEntries) {
  Map const map(Exec{}, "map", 0, Kohash::Load{1e-13});
  EXPECT_TRUE(throws_with_message("out of memory", [&] { insert(map, make_sequence(100)); }));
  auto const stored_keys = sorted(to_vector(map.entries(Exec{}).keys));
  ASSERT_FALSE(stored_keys.empty());

  EXPECT_TRUE(
      throws_with_message("Load", [&] { insert(map, make_sequence(parallel_batch_size, 100)); }));
  EXPECT_TRUE(find_matches(map, stored_keys, -1, stored_keys));
  EXPECT_EQ(map.size(Exec{}), stored_keys.size());
}

}  // namespace
}  // namespace KohashTest
