// Tables, refs and their arguments behave as Views do.
#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, int, Exec>;
using Set = Kohash::Set<std::int64_t, Exec>;
using Ints = std::vector<int>;

/// Key i has the value 10 i.
Map make_multiples_of_ten(std::size_t n) {
  Map map(Exec{}, "multiples", n);
  auto const keys = to_view(make_sequence(n));
  auto const values = to_view(make_sequence<int>(n, 0, 10));
  map.insert(Exec{}, keys, values);
  Kokkos::fence();
  return map;
}

TEST(Arguments, AcceptStridedConstUnmanagedAndNarrowerViews) {
  constexpr int n = 1000;
  using Matrix = Kokkos::View<int**, Kokkos::LayoutRight, Exec::memory_space>;
  auto const elements = to_view(make_sequence<int>(3 * n));
  Matrix const matrix(elements.data(), n, 3);
  Matrix::const_type const constant = matrix;
  auto const keys = Kokkos::subview(constant, Kokkos::ALL, 0);
  Kokkos::View<bool**, Kokkos::LayoutRight, Exec::memory_space> const flags("test", n, 2);

  Map const map(Exec{}, "map");
  map.insert(Exec{}, keys, Kokkos::subview(constant, Kokkos::ALL, 1));
  map.erase(Exec{}, Kokkos::subview(keys, std::make_pair(n / 2, n)));
  map.find(Exec{}, keys, Kokkos::subview(matrix, Kokkos::ALL, 2), -1);
  map.contains(Exec{}, keys, Kokkos::subview(flags, Kokkos::ALL, 1));

  EXPECT_EQ(to_vector(elements), generate<int>(3 * n, [](int i) {
              return i % 3 != 2 ? i : i / 3 < n / 2 ? i - 1 : -1;
            }));
  EXPECT_EQ(to_vector(flags), generate<bool>(2 * n, [](int i) { return i % 2 == 1 && i < n; }));
}

TEST(Arguments, MismatchedExtentsThrowWithoutSideEffects) {
  Map const map = make_multiples_of_ten(2);
  auto const keys = to_view(make_sequence(3));
  auto const values = to_view(Ints{7, 7});
  View<bool> const flags("test", 4);
  std::string const mismatch = ".extent(0) is 2, expected keys.extent(0) = 3";
  EXPECT_TRUE(throws_with_message("\"multiples\": insert: values" + mismatch,
                                  [&] { map.insert(Exec{}, keys, values); }));
  EXPECT_TRUE(throws_with_message("insert_or_assign: values" + mismatch,
                                  [&] { map.insert_or_assign(Exec{}, keys, values); }));
  EXPECT_TRUE(throws_with_message("accumulate: values" + mismatch,
                                  [&] { map.accumulate(Exec{}, keys, values); }));
  EXPECT_TRUE(
      throws_with_message("find: out" + mismatch, [&] { map.find(Exec{}, keys, values, -1); }));
  EXPECT_TRUE(throws_with_message("contains: found.extent(0) is 4",
                                  [&] { map.contains(Exec{}, keys, flags); }));
  EXPECT_EQ(find_values(map, {0, 1, 2}, -1), (Ints{0, 10, -1}));
  EXPECT_EQ(to_vector(values), (Ints{7, 7}));
}

TEST(Arguments, OutputMayReplaceKeysButNotOverlapThem) {
  constexpr int n = 1000;
  Map const map = make_multiples_of_ten(n);
  auto const elements = to_view(make_sequence<int>(n + 1));
  auto const keys = Kokkos::subview(elements, std::make_pair(0, n));
  auto const shifted = Kokkos::subview(elements, std::make_pair(1, n + 1));
  EXPECT_TRUE(
      throws_with_message("find: out overlaps keys", [&] { map.find(Exec{}, keys, shifted, -1); }));
  EXPECT_TRUE(
      throws_with_message("find: out overlaps keys", [&] { map.find(Exec{}, shifted, keys); }));
  map.find(Exec{}, keys, keys, -1);
  EXPECT_EQ(to_vector(keys), make_sequence<int>(n, 0, 10));

  Kohash::VectorMap<int, int, Exec> const rows(Exec{}, "rows", 16, 2);
  Kokkos::View<int**, Kokkos::LayoutRight, ViewMemory> const matrix("test", n, 3);
  auto const key_column = Kokkos::subview(matrix, Kokkos::ALL, 2);
  rows.find(Exec{}, key_column, Kokkos::subview(matrix, Kokkos::ALL, std::make_pair(0, 2)), -1);
  EXPECT_EQ(count(to_vector(matrix), -1), 2U * n);
  EXPECT_TRUE(throws_with_message("overlaps", [&] {
    rows.find(Exec{}, key_column, Kokkos::subview(matrix, Kokkos::ALL, std::make_pair(1, 3)), -1);
  }));
}

struct ShortTriple {
  short i, j, k;
};

TEST(Arguments, AcceptElementSizesThatAreNotPowersOfTwo) {
  Kohash::Map<ShortTriple, ShortTriple, Exec> const map(Exec{}, "odd");
  auto const keys = to_view(std::vector<ShortTriple>{{1, 2, 3}, {1, 2, 4}, {1, 2, 3}});
  map.insert(Exec{}, keys, keys);
  EXPECT_EQ(map.size(Exec{}), 2U);
  EXPECT_EQ(find_values(map, {{1, 2, 4}}, {})[0].k, 4);
}

struct AddFive {
  Map::ref_type ref;
  KOKKOS_FUNCTION void operator()(int key) const { ref.accumulate(key, 5); }
};

TEST(Handles, DeepCopyPreservesOperationOfDestinationRefs) {
  Map const source = make_multiples_of_ten(2);
  Map const destination(Exec{}, "destination");
  AddFive const add{destination.ref()};
  source.ref(Exec{}, Kohash::Max{});
  source.reserve(Exec{}, 3);
  Kohash::deep_copy(Exec{}, destination, source);
  run_kernel(3, add);
  EXPECT_EQ(find_values(destination, {0, 1, 2}, -1), (Ints{5, 15, 5}));
}

/// Like an application's class, which is copied whole into its kernels.
struct Deposit {
  using Teams = Kokkos::TeamPolicy<Exec>;
  Map map;
  Set set;
  Map::ref_type sums;
  Set::ref_type visited;

  KOKKOS_FUNCTION void operator()(Teams::member_type const& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 10), [&](int i) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 3), [&](int j) {
        Map::ref_type const copy = sums;
        copy.accumulate(i, j);
        visited.insert(team.league_rank());
      });
    });
  }
};

TEST(Handles, SupportLateAssignmentAndCaptureInTeamKernel) {
  Deposit deposit;
  deposit.map = Map(Exec{}, "map", 10);
  deposit.set = Set(Exec{}, "set", 50);
  deposit.sums = deposit.map.ref();
  deposit.visited = deposit.set.ref();
  Kokkos::parallel_for("test", Deposit::Teams(50, Kokkos::AUTO), deposit);
  Kokkos::fence();
  EXPECT_TRUE(find_matches(deposit.map, make_sequence(10), -1, Ints(10, 150)));
  EXPECT_EQ(sorted(to_vector(deposit.set.entries(Exec{}).keys)), make_sequence(50));
}

/// Changes values through pointers and in place, then reads them.
Ints modify_and_read(Map::ref_type const& ref, std::size_t slots, std::size_t n) {
  run_kernel(
      n, KOKKOS_LAMBDA(int key) { *ref.find_ptr(key) += 1; });
  run_kernel(
      slots + 100, KOKKOS_LAMBDA(int i) {
        if (ref.valid_at(i)) ref.value_at(i) += static_cast<int>(ref.key_at(i));
      });
  View<int> const values("test", n);
  Map::const_ref_type const reader = ref;  // NOLINT(performance-unnecessary-copy-initialization)
  run_kernel(
      n, KOKKOS_LAMBDA(int key) {
        values(key) = reader.slots() == slots ? reader.find(key, -1) : -2;
      });
  return to_vector(values);
}

TEST(Handles, RefModifiesValuesInPlaceAndOutlivesTable) {
  Map map = make_multiples_of_ten(1000);
  auto const ref = map.ref();
  std::size_t const slots = map.slots();
  map = Map();
  Map const reuses_freed_memory(Exec{}, "other", 1000);
  EXPECT_EQ(modify_and_read(ref, slots, 1000), make_sequence<int>(1000, 1, 11));
}

std::uint64_t get_owner_count(Map const& map) {
  return __atomic_load_n(&Kohash::Impl::Access::get_state(map).reference_count, __ATOMIC_RELAXED);
}

#ifdef _OPENMP
using UserRegion = HostOnly;

TEST_F(UserRegion, RefCopyKeepsTheTableAlive) {
  Map map = make_multiples_of_ten(1000);
  std::vector<Map::const_ref_type> copies(2);
  {
    auto const ref = map.const_ref();
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; ++i) copies[i] = ref;
  }
  ASSERT_EQ(get_owner_count(map), 3U);
  map = Map();
  Map const reuses_freed_memory(Exec{}, "other", 1000);
  for (auto const& copy : copies) EXPECT_EQ(copy.find(7, -1), 70);
}
#endif

using HostKernel = HostOnly;

TEST_F(HostKernel, RefCopyIsNotCounted) {
  Map const map = make_multiples_of_ten(10);
  std::vector<std::uint64_t> owner_counts(10);
  auto const kernel = [&, ref = map.const_ref()](int key) {
    auto const copy = ref;  // NOLINT(performance-unnecessary-copy-initialization)
    owner_counts[key] = copy.contains(key) ? get_owner_count(map) : 0;
  };
  Kokkos::parallel_for("test", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 10),
                       kernel);
  Kokkos::fence();
  EXPECT_EQ(owner_counts, std::vector<std::uint64_t>(10, 2)) << "the table and `kernel`";
}

TEST(Mirrors, AliasHostAccessibleTable) {
  Map const map = make_multiples_of_ten(100);
  Map::host_mirror_type const mirror = Kohash::create_mirror_view(map);
  Kokkos::DefaultHostExecutionSpace const host;
  EXPECT_EQ(mirror.size(host), is_host_space ? 100U : 0U);

  Kohash::deep_copy(Exec{}, mirror, map);
  auto const ref = mirror.ref();
  EXPECT_EQ(ref.find(7, -1), 70);
  EXPECT_TRUE(ref.erase(7));
  EXPECT_TRUE(ref.insert(-7, 1));
  EXPECT_FALSE(ref.insert(-7, 2));
  Kohash::deep_copy(Exec{}, map, mirror);
  EXPECT_EQ(find_values(map, {7, 8, -7}, -1), (Ints{-1, 80, 1}));
}

TEST(Mirrors, DeepCopyAllocatesADefaultConstructedDestination) {
  Map const map = make_multiples_of_ten(100);
  Kohash::Map<std::int64_t, int, Kokkos::HostSpace> host_map;
  Kohash::deep_copy(Exec{}, host_map, map);
  map.clear(Exec{});
  Map round_trip;
  Kohash::deep_copy(Exec{}, round_trip, host_map);
  EXPECT_EQ(host_map.const_ref().find(99, -1), 990);
  EXPECT_TRUE(find_matches(round_trip, make_sequence(100), -1, make_sequence<int>(100, 0, 10)));
  EXPECT_EQ(map.size(Exec{}), 0U);
}

}  // namespace
}  // namespace KohashTest
