// A table that is cleared after a batch large enough for a GPU's tiled update. A tiled update of an
// empty table does not read it, and no call may see the old entries.
#include "checked_table.hpp"
#include "ref_kernels.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;
constexpr std::size_t n = 300'000;

class ClearedTable : public testing::Test {
 protected:
  ClearedTable() {
    table.insert(make_sequence(n), 1);
    table.clear();
  }

  CheckedTable<Map> table{n, n};
};

std::size_t count_valid_slots(Map const& map, Map::const_ref_type const& ref) {
  View<bool> const valid("test", map.slots());
  View<std::int64_t> const unused_output("test", map.slots());
  run_kernel(map.slots(), ReadSlots<Map>{ref, valid, unused_output, unused_output});
  return count(to_vector(valid), true);
}

template <class Ref>
void accumulate_by_ref(Ref const& ref) {
  run_kernel(
      n, KOKKOS_LAMBDA(int i) { ref.accumulate(i / 2, -1 - i % 2); });
}

TEST_F(ClearedTable, IsEmptyToEveryReader) {
  table.clear();
  EXPECT_TRUE(table.matches_reference());
  table.erase(make_sequence(n));
  EXPECT_EQ(table.map.size(Exec{}), 0U);
  EXPECT_EQ(table.map.entries(Exec{}).keys.size(), 0U);
  EXPECT_EQ(table.map.statistics(Exec{}).size, 0U);
  EXPECT_EQ(table.map.capacity(), n);
}

TEST_F(ClearedTable, EarlierRefSeesEachClearAndInsert) {
  auto const ref = table.map.const_ref();
  for (std::size_t const key_count : {n, n / 2, std::size_t{1000}}) {
    EXPECT_EQ(count_valid_slots(table.map, ref), 0U);
    table.insert(make_sequence(key_count), 2);
    EXPECT_EQ(count_valid_slots(table.map, ref), key_count);
    table.clear();
  }
}

TEST_F(ClearedTable, AcceptsABatchThatMissesOrOverflowsTiles) {
  table.insert(generate_random(n, 100, 1), 2);
  EXPECT_TRUE(table.matches_reference()) << "a few keys";
  table.insert(make_sequence(n), 3);
  table.clear();
  table.accumulate(generate_random(n, 100, 2), Kohash::Min{});
  EXPECT_TRUE(table.matches_reference()) << "hot keys";
}

TEST_F(ClearedTable, AcceptsSumsFromARef) {
  accumulate_by_ref(table.map.ref());
  EXPECT_EQ(count(find_values(table.map, make_sequence(n), 7), -3), n / 2);
  EXPECT_EQ(count_valid_slots(table.map, table.map.const_ref()), n / 2);
}

TEST_F(ClearedTable, IsCopiedInBothDirections) {
  CheckedTable<Map> other(n, 16);
  Kohash::deep_copy(Exec{}, other.map, table.map);
  other.insert(make_sequence(1000), 2);
  EXPECT_TRUE(other.matches_reference());

  auto const mirror = Kohash::create_mirror_view(table.map);
  Kohash::deep_copy(Exec{}, mirror, table.map);
  EXPECT_FALSE(mirror.const_ref().contains(5));

  Kohash::deep_copy(Exec{}, table.map, other.map);
  table.insert(make_sequence(2000), 2);
  EXPECT_TRUE(table.matches_reference());
}

}  // namespace
}  // namespace KohashTest
