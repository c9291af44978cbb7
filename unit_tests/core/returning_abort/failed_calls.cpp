// On some devices an abort returns, and the program stops only after the kernel. Until then,
// neither Kohash nor a caller that follows the manual may make an invalid access.
#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>
#include <impl/platform/Kohash_BitOps.hpp>
#include <vector>

namespace KohashTest {
namespace {
int abort_count = 0;
}
}  // namespace KohashTest

// Replaces the call of Kokkos::abort by one that only counts.
#define abort(message) Timer(), ++KohashTest::abort_count, static_cast<void>(message)
#include <impl/platform/Kohash_Intrinsics.hpp>
#undef abort

#include <Kohash_Map.hpp>
#include <Kohash_ScratchMap.hpp>

namespace KohashTest {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;
using ScratchMap = Kohash::ScratchMap<int, int>;

TEST(ReturningAbort, FindOrInsertOnFullTableReturnsAccessibleSlot) {
  Kohash::Map<int, double, Exec> const map(Exec{}, "map", 4);
  auto const ref = map.ref();
  abort_count = 0;
  for (int key = 0; key < 60; ++key) {
    auto const result = ref.find_or_insert(key, 0.0);
    ASSERT_LT(result.slot_index, ref.slots()) << "key " << key;
    ASSERT_EQ(result.value, &ref.value_at(result.slot_index)) << "key " << key;
  }
  EXPECT_GT(abort_count, 0);
  EXPECT_EQ(map.size(Exec{}) + abort_count, 60U);
}

void expect_empty_with_no_capacity(ScratchMap const& table) {
  table.clear();
  EXPECT_EQ(table.try_accumulate(1, 1), Kohash::Status::Full);
  EXPECT_FALSE(table.contains(1));
  EXPECT_EQ(table.size(), 0U);
  EXPECT_EQ(table.capacity(), 0U);
}

TEST(ReturningAbort, ScratchMapWithInvalidArgumentsEqualsDefaultConstructedOne) {
  std::vector<char> memory(ScratchMap::bytes(4));
  abort_count = 0;
  expect_empty_with_no_capacity(ScratchMap());
  EXPECT_EQ(abort_count, 0);
  expect_empty_with_no_capacity(ScratchMap(nullptr, 4));
  expect_empty_with_no_capacity(ScratchMap(memory.data(), ScratchMap::max_capacity + 1));
  EXPECT_EQ(abort_count, 2);
}

TEST(ReturningAbort, PlaceInTeamScratchMapReturnsAccessibleEntry) {
  std::vector<char> memory(ScratchMap::bytes(4), 0x7F);
  using Policy = Kokkos::TeamPolicy<Exec>;
  abort_count = 0;
  char const* entry = nullptr;
  Kokkos::parallel_for("test", Policy(1, 1), [&](Policy::member_type const& team) {
    ScratchMap const table(team, memory.data(), 4);
    entry = reinterpret_cast<char const*>(&table.value_at(table.place(1)));
  });
  Kokkos::fence();
  EXPECT_EQ(abort_count, 1);
  EXPECT_TRUE(entry >= memory.data() && entry < memory.data() + memory.size());
}

}  // namespace
}  // namespace KohashTest
