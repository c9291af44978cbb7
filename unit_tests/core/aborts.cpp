// An operation without try_ aborts if its update fails, and names the cause and the remedy.
#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, double, Exec>;

using RefDeathTest = HostOnly;

template <class Update>
void update_many_keys(Update const& update) {
  for (int key = 0; key < 1000; ++key) update(key);
}

TEST_F(RefDeathTest, FullTableAbortsAndSuggestsReserve) {
  auto const map = Map(Exec{}, "map", 4).ref();
  auto const set = Kohash::Set<int, Exec>(Exec{}, "set", 4).ref();
  char const* const message = "Kohash.*full.*reserve";
  EXPECT_DEATH(update_many_keys([&](int key) { map.insert(key, 1); }), message);
  EXPECT_DEATH(update_many_keys([&](int key) { map.insert_or_assign(key, 1); }), message);
  EXPECT_DEATH(update_many_keys([&](int key) { map.accumulate(key, 1); }), message);
  EXPECT_DEATH(update_many_keys([&](int key) { set.insert(key); }), message);
}

TEST_F(RefDeathTest, InvalidUpdateAbortsWithTheCause) {
  auto const ref = Map(Exec{}, "map", 10, Kohash::KeyRange{0, 9}, Kohash::EmptyValue{-1}).ref();
  ref.insert(0, 1);
  EXPECT_DEATH(ref.insert(10, 1), "Kohash.*KeyRange");
  EXPECT_DEATH(ref.insert_or_assign(-1, 1), "Kohash.*KeyRange");
  EXPECT_DEATH(ref.insert_or_assign(0, -1), "Kohash.*EmptyValue");
  EXPECT_DEATH(ref.accumulate(0, -2), "Kohash.*EmptyValue");
}

}  // namespace
}  // namespace KohashTest
