// A default-constructed table is an empty table to every call that inserts nothing.
#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<int, int, Exec>;
using Ints = std::vector<int>;

class DefaultConstructed : public testing::Test {
 protected:
  Exec const exec{};
  View<int> const keys = to_view(Ints{0, -1, 5});
  View<int> const out = to_view(Ints{7, 8, 9});

  template <class Table>
  void expect_empty(Table const& table) const {
    table.clear(exec);
    table.release_workspace(exec);
    EXPECT_FALSE(table.is_allocated());
    EXPECT_EQ(table.size(exec) + table.capacity() + table.bytes(), 0U);
    EXPECT_EQ(table.kind(), Kohash::Kind::Quadratic);
    EXPECT_EQ(table.statistics(exec).size, 0U);
    EXPECT_EQ(table.statistics(exec).load, 0);
    EXPECT_FALSE(Kohash::create_mirror_view(table).is_allocated());

    View<bool> const found("test", keys.size());
    Kokkos::deep_copy(found, true);
    table.contains(exec, keys, found);
    EXPECT_EQ(count(to_vector(found), true), 0U);
    if constexpr (is_kokkos) {
      EXPECT_FALSE(table.const_ref().contains(5));
      EXPECT_TRUE(throws_with_message("default-constructed", [&] { table.ref(); }));
    }
    EXPECT_TRUE(throws_with_message("default-constructed", [&] { table.reserve(exec, 1); }));
  }
};

TEST_F(DefaultConstructed, MapIsEmpty) {
  Map const map;
  expect_empty(map);
  map.erase(exec, keys);
  EXPECT_EQ(map.entries(exec).values.size(), 0U);
  map.find(exec, keys, out);
  EXPECT_EQ(to_vector(out), (Ints{7, 8, 9}));
  map.find(exec, keys, out, -2);
  EXPECT_EQ(to_vector(out), Ints(3, -2));
  EXPECT_TRUE(throws_with_message("default-constructed", [&] { map.insert(exec, keys, out); }));
}

TEST_F(DefaultConstructed, SetIsEmpty) {
  Kohash::Set<int, Exec> const set;
  expect_empty(set);
  EXPECT_EQ(set.entries(exec, Kohash::InOrder{}).keys.size(), 0U);
}

TEST_F(DefaultConstructed, VectorMapIsEmpty) {
  Kohash::VectorMap<int, int, Exec> const map;
  expect_empty(map);
  Kokkos::View<int**, Kokkos::LayoutRight, ViewMemory> const rows("test", 3, 4);
  map.find(exec, keys, rows, -2);
  EXPECT_EQ(to_vector(rows), Ints(12, -2));
}

TEST_F(DefaultConstructed, IndexIsEmpty) {
  Kohash::Index<int, int, Exec> const index;
  expect_empty(index);
  index.find(exec, keys, out);
  EXPECT_EQ(to_vector(out), Ints(3, -1));
  EXPECT_EQ(index.keys(exec).size(), 0U);
}

TEST_F(DefaultConstructed, SourceOfDeepCopyEmptiesTheDestination) {
  Map const map(exec, "map");
  map.insert(exec, keys, out);
  Kohash::deep_copy(exec, map, Map());
  EXPECT_EQ(map.size(exec), 0U);
}

}  // namespace
}  // namespace KohashTest
