// Labels, regions, instances, fences and allocations, as Kokkos Tools reports them.
#include "recorder.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, double, Exec>;
using Labels = std::vector<std::string>;

struct IsNegative {
  template <class... Values>
  KOKKOS_FUNCTION bool operator()(std::int64_t key, Values const&... /*value*/) const {
    return key < 0;
  }
};

class Tools : public testing::Test {
 protected:
  static constexpr std::size_t n = parallel_batch_size;
  Exec const exec = make_separate_instance();
  View<std::int64_t> const keys = to_view(make_sequence(n));
  View<std::int64_t> const duplicate_keys = to_view(generate_random(n, 9000, 1));
  View<double> const values{"test", n};
  Kokkos::View<double**, Kokkos::LayoutLeft, ViewMemory> const rows{"test", n, 2};
  View<bool> const flags{"test", n};

  void TearDown() override { exec.fence(); }

  std::vector<Map> make_tables(std::size_t capacity) const {
    return {Map(exec, "compact", capacity), Map(exec, "ranged", capacity, Kohash::KeyRange{0, n})};
  }

  void look_up(Map const& map) const {
    map.find(exec, keys, values, 1);
    map.contains(exec, keys, flags);
  }

  void refill(Map const& map) const {
    map.clear(exec);
    map.insert(exec, keys, values);
    map.erase(exec, keys);
    map.accumulate(exec, keys, values, Kohash::Min{});
    map.insert_or_assign(exec, keys, values, Kohash::InOrder{});
  }

  void call_everything() const {
    for (Map const& map : make_tables(1)) {
      refill(map);
      look_up(map);
      map.reserve(exec, 2 * n);
      map.ref(exec, Kohash::Max{});
      map.ref();
      map.statistics(exec);
      map.entries(exec);
      map.entries(exec, Kohash::InOrder{});
      exec.fence();
    }
    for (auto const& batch : {keys, duplicate_keys}) {
      Kohash::unique(exec, batch);
      Kohash::reduce_by_key(exec, batch, values);
      Kohash::reduce_by_key(exec, batch, rows, Kohash::InOrder{});
      Kohash::group_by_key(exec, batch);
      Kohash::group_by_key(exec, batch, Kohash::InOrder{});
    }
  }
};

TEST_F(Tools, KernelsAndAllocationsAreLabelled) {
  Events const events = record_events([&] { call_everything(); });
  EXPECT_FALSE(events.kernels.empty());
  EXPECT_FALSE(events.allocations.empty());
  EXPECT_EQ(find_unprefixed_labels(events.kernels), Labels{});
  EXPECT_EQ(find_unprefixed_labels(events.allocations), Labels{});
}

TEST_F(Tools, KernelsRunOnTheInstancePassed) {
  Events const events = record_events([&] { call_everything(); });
  EXPECT_FALSE(events.kernels.empty());
  expect_all_on_instance(exec, events.kernels);
}

TEST_F(Tools, ClearAndRefillAllocatesNothing) {
  for (Map const& map : make_tables(1)) {
    refill(map);
    refill(map);
    EXPECT_EQ(record_events([&] { refill(map); }).allocations.size(), 0U) << map.label();
  }
}

TEST_F(Tools, FirstInsertIntoReservedTableAllocatesNothing) {
  for (Map const& map : make_tables(n))
    EXPECT_EQ(record_events([&] { map.insert(exec, keys, values); }).allocations.size(), 0U);
}

/// Expects that the call, with all its kernels, lies in one region named "Kohash::" + name.
template <class Call>
void expect_region(std::string const& name, Call const& call) {
  Events const events = record_events(call);
  EXPECT_EQ(events.outermost_regions, Labels{"Kohash::" + name});
  EXPECT_EQ(events.kernels_outside_regions, Labels{}) << name;
  EXPECT_EQ(events.region_depth, 0) << name;
}

TEST_F(Tools, IndexStoresOneRangeInThreeKernelsWithoutAllocation) {
  Kohash::Index<std::int64_t, std::int64_t, Exec> const index(exec, "index");
  View<std::int64_t> const ids("test", n);
  // Kokkos allocates scratch memory in an instance's first reduction.
  decltype(index)(exec, "first").insert(exec, keys, ids);
  Events const events = record_events([&] { index.insert(exec, keys, ids); });
  EXPECT_LE(events.kernels.size(), 3U);
  EXPECT_EQ(events.allocations.size(), 0U);
  EXPECT_EQ(index.size(exec), n);
}

TEST_F(Tools, EachCallOfAMapOrASetIsARegion) {
  Map map;
  Map copy;
  Kohash::Set<std::int64_t, Exec> const set(exec, "set");
  expect_region("construct", [&] { map = Map(exec, "map"); });
  expect_region("insert", [&] { set.insert(exec, keys); });
  expect_region("insert", [&] { map.insert(exec, keys, values); });
  expect_region("insert_or_assign", [&] { map.insert_or_assign(exec, keys, values); });
  expect_region("accumulate", [&] { map.accumulate(exec, keys, values, Kohash::InOrder{}); });
  expect_region("find", [&] { map.find(exec, keys, values, 0); });
  expect_region("find", [&] { map.find(exec, keys, values); });
  expect_region("contains", [&] { map.contains(exec, keys, flags); });
  expect_region("entries", [&] { map.entries(exec); });
  expect_region("size", [&] { map.size(exec); });
  expect_region("statistics", [&] { map.statistics(exec); });
  expect_region("reserve", [&] { map.reserve(exec, 2 * n); });
  expect_region("create_mirror_view", [&] { Kohash::create_mirror_view(map); });
  expect_region("deep_copy", [&] { Kohash::deep_copy(exec, copy, map); });
  expect_region("erase", [&] { map.erase(exec, keys); });
  expect_region("for_each", [&] { set.for_each(exec, IsNegative{}); });
  expect_region("erase_if", [&] { set.erase_if(exec, IsNegative{}); });
  expect_region("shrink_to_fit", [&] { map.shrink_to_fit(exec); });
  expect_region("clear", [&] { map.clear(exec); });
  expect_region("release_workspace", [&] { map.release_workspace(exec); });
  expect_region("insert", [&] { EXPECT_THROW(Map().insert(exec, keys, values), Kohash::Error); });
}

TEST_F(Tools, EachCallOfAnIndexAndEachAlgorithmIsARegion) {
  Kohash::Index<std::int64_t, std::int64_t, Exec> const index(exec, "index");
  View<std::int64_t> const ids("test", n);
  for (auto const& batch : {keys, duplicate_keys}) {
    expect_region("insert", [&] { index.insert(exec, batch, ids); });
    expect_region("find", [&] { index.find(exec, batch, ids); });
    expect_region("contains", [&] { index.contains(exec, batch, flags); });
    expect_region("keys", [&] { index.keys(exec); });
    expect_region("statistics", [&] { index.statistics(exec); });
    expect_region("clear", [&] { index.clear(exec); });
  }
  expect_region("unique", [&] { Kohash::unique(exec, keys); });
  expect_region("reduce_by_key", [&] { Kohash::reduce_by_key(exec, keys, values); });
  expect_region("reduce_by_key",
                [&] { Kohash::reduce_by_key(exec, keys, rows, Kohash::InOrder{}); });
  expect_region("group_by_key", [&] { Kohash::group_by_key(exec, keys); });
}

class Fences : public Tools {
  void SetUp() override {
    if (!tools_report_fences) GTEST_SKIP() << "this Kokkos reports no fences";
  }
};

// Kokkos itself fences everything when it frees memory, so these tables do not grow.
TEST_F(Fences, OnlyTheInstancePassedIsFenced) {
  for (Map const& map : make_tables(n)) {
    refill(map);
    Events const events = record_events([&] {
      refill(map);
      map.size(exec);
    });
    EXPECT_FALSE(events.fences.empty());
    expect_all_on_instance(exec, events.fences);
  }
}

TEST_F(Fences, DeepCopyOfATableToItselfFences) {
  Map const map(exec, "map");
  Events const events = record_events([&] { Kohash::deep_copy(exec, map, map); });
  EXPECT_EQ(events.fences.size(), 1U);
  expect_all_on_instance(exec, events.fences);
}

TEST_F(Fences, FindsAndUpdatesWithinCapacityAreAsynchronous) {
  Map const map(exec, "map", 2 * n);
  Events const events = record_events([&] {
    map.insert(exec, keys, values);
    map.accumulate(exec, keys, values);
    look_up(map);
    map.for_each(exec, IsNegative{});
    map.erase_if(exec, IsNegative{});
    map.erase(exec, keys);
    map.clear(exec);
  });
  EXPECT_EQ(events.fences.size(), 0U);
  exec.fence();
}

/// Stores a ref in a View, of which the host knows nothing, and inserts through that copy.
void insert_through_stored_ref(Map const& map, int key_count) {
  View<Map::ref_type> const refs("refs", 1);
  {
    auto const ref = map.ref();
    run_kernel(
        1, KOKKOS_LAMBDA(int i) { refs(i) = ref; });
  }
  map.size(Exec{});
  run_kernel(
      key_count, KOKKOS_LAMBDA(int i) { refs(0).insert(-1 - i, 0); });
}

TEST_F(Tools, UpdateCountsTheKeysOfAStoredRef) {
  Map const map(Exec{}, "map", n);
  insert_through_stored_ref(map, n);
  map.insert(exec, keys, values);
  EXPECT_EQ(map.size(exec), 2 * n);
  EXPECT_GE(map.capacity(), 2 * n);
}

}  // namespace
}  // namespace KohashTest
