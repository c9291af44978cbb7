// What Kohash::UnorderedMap guarantees beyond Kokkos's, and the calls that old Kokkos versions
// lack.
#include <Kohash_UnorderedMap.hpp>
#include <functional>

#include "../recorder.hpp"

namespace KohashTest::Guarantees {

using Table = Kohash::UnorderedMap<int, int, Exec>;

static_assert(std::is_convertible_v<Table, Table::modifiable_map_type> &&
              std::is_convertible_v<Table::modifiable_map_type, Table::const_map_type> &&
              !std::is_convertible_v<Table::const_map_type, Table::modifiable_map_type> &&
              !std::is_convertible_v<Table::modifiable_map_type, Table>);
static_assert(
    std::is_same_v<Table::table_type, Kohash::Map<int, int, Exec>> &&
    std::is_same_v<Kohash::UnorderedMap<int, void, Exec>::table_type, Kohash::Set<int, Exec>>);

/// Inserts the keys 0 ... key_count - 1, and returns the number of failures.
template <class AnyTable>
int insert_range(AnyTable const& table, int key_count) {
  int failure_count = 0;
  Kokkos::parallel_reduce(
      "test", Kokkos::RangePolicy<Exec>(0, key_count),
      KOKKOS_LAMBDA(int key, int& sum) { sum += AnyTable(table).insert(key).failed(); },
      failure_count);
  return failure_count;
}

struct ConstantHash {
  KOKKOS_FUNCTION std::uint32_t operator()(int /*key*/) const { return 0; }
};
struct EqualIntegers {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a == b; }
};
using CollidingTable = Kohash::UnorderedMap<int, int, Exec, ConstantHash, EqualIntegers>;

TEST(UnorderedMap, HintedKeyCountFits) {
  for (int const key_count : {1, 7, 128, 1000}) {
    EXPECT_EQ(insert_range(Table(key_count), key_count), 0) << key_count;
    EXPECT_EQ(insert_range(CollidingTable(key_count), key_count), 0) << key_count;
  }
}

TEST(UnorderedMap, RequestedKeyCountFitsAfterEachRehash) {
  Table table;
  while (table.capacity() < 100'000) {
    int const key_count = static_cast<int>(table.capacity() + table.capacity() / 2);
    ASSERT_TRUE(table.rehash(key_count));
    ASSERT_EQ(insert_range(table, key_count), 0) << key_count;
    ASSERT_EQ(table.size(), static_cast<std::uint32_t>(key_count));
  }
}

TEST(UnorderedMap, FullTableReportsFailures) {
  Table table(10'000);
  int const key_count = static_cast<int>(3 * table.capacity());
  int const failure_count = insert_range(table, key_count);
  EXPECT_EQ(static_cast<int>(table.size()) + failure_count, key_count);
  EXPECT_GE(table.size(), table.capacity() - table.capacity() / 32);
  EXPECT_TRUE(table.failed_insert());
  table.reset_failed_insert_flag();
  EXPECT_FALSE(table.failed_insert());
}

TEST(UnorderedMap, RehashToAKeyCountGivesASparseTable) {
  Table table;
  for (std::uint32_t const key_count : {1000, 50'000, 60'000, 20'000}) {
    table.rehash(key_count);
    EXPECT_GT(table.capacity(), key_count * 18 / 10) << key_count;
  }
}

TEST(UnorderedMap, HintBeyond32BitIndicesThrows) {
  EXPECT_TRUE(throws_with_message("32-bit indices", [] { static_cast<void>(Table(~0U)); }));
}

/// The bytes that `call` allocates through Kokkos.
std::uint64_t count_allocated_bytes(std::function<void()> const& call) {
  namespace Tools = Kokkos::Tools::Experimental;
  static std::uint64_t total = 0;
  total = 0;
  Tools::EventSet const previous_callbacks = Tools::get_callbacks();
  Tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle /*space*/, char const* /*label*/,
                                       void const* /*data*/,
                                       std::uint64_t bytes) { total += bytes; });
  call();
  Tools::set_callbacks(previous_callbacks);
  return total;
}

/// The bytes of a table for `hint` keys, and after each rehash to growth_percent of its capacity.
template <class AnyTable>
std::vector<std::uint64_t> measure_growth(int hint, int growth_percent, int step_count) {
  AnyTable table(1);
  std::vector<std::uint64_t> bytes{count_allocated_bytes([&] { table.rehash(hint); })};
  for (int step = 0; step < step_count; ++step)
    bytes.push_back(
        count_allocated_bytes([&] { table.rehash(table.capacity() * growth_percent / 100); }));
  return bytes;
}

template <class Key, class Value, class... Functors>
void expect_memory_bound() {
  constexpr std::uint64_t header_bytes = 8192;
  for (auto const& [hint, growth_percent, step_count] :
       {std::array{1, 200, 8}, std::array{3000, 200, 4}, std::array{777, 115, 15}}) {
    auto const actual = measure_growth<Kohash::UnorderedMap<Key, Value, Exec, Functors...>>(
        hint, growth_percent, step_count);
    auto const kokkos = measure_growth<Kokkos::UnorderedMap<Key, Value, Exec, Functors...>>(
        hint, growth_percent, step_count);
    ASSERT_GT(kokkos.back(), 10 * header_bytes);
    for (int step = 0; step <= step_count; ++step)
      EXPECT_LE(actual[step], kokkos[step] * 3 / 2 + header_bytes)
          << "hint " << hint << ", growth_percent " << growth_percent << ", step " << step;
  }
}

struct WideValue {
  double components[16];
};

TEST(UnorderedMap, MemoryIsWithinOneAndAHalfTimesKokkos) {
  expect_memory_bound<int, int>();
  expect_memory_bound<int, WideValue>();
  expect_memory_bound<int, int, ConstantHash, EqualIntegers>();
}

struct PaddedKey {
  char level;
  std::int64_t cell;
};

void insert_with_garbage_in_padding(Kohash::UnorderedMap<PaddedKey, void, Exec> const& set) {
  std::vector<PaddedKey> key_list(1000);
  for (int i = 0; i < 1000; ++i) {
    std::memset(&key_list[i], i, sizeof(PaddedKey));
    key_list[i].level = static_cast<char>(i % 2);
    key_list[i].cell = i % 5;
  }
  auto const keys = to_view(key_list);
  run_kernel(
      keys.size(), KOKKOS_LAMBDA(int i) { set.insert(keys(i)); });
}

TEST(UnorderedMap, PaddingDoesNotAffectEquality) {
  Kohash::UnorderedMap<PaddedKey, void, Exec> const set(1000);
  insert_with_garbage_in_padding(set);
  EXPECT_EQ(set.size(), 10U);
}

struct BitFieldKey {
  std::int64_t cell;
  unsigned char level : 3;
};

/// As much code for old Kokkos versions does, this defines its copy constructor.
struct CopiedByUser {
  int number;
  KOKKOS_FUNCTION explicit CopiedByUser(int value = 0) : number(value) {}
  // NOLINTNEXTLINE(modernize-use-equals-default)
  KOKKOS_FUNCTION CopiedByUser(CopiedByUser const& other) : number(other.number) {}
  CopiedByUser& operator=(CopiedByUser const&) = default;
};

TEST(UnorderedMap, HostCodeUsesBitFieldsAndUserDefinedCopies) {
  Kohash::UnorderedMap<BitFieldKey, CopiedByUser, Kokkos::HostSpace> table;
  static BitFieldKey keys[2];  // with zero padding, for compilers that cannot identify it
  keys[1].level = 1;
  EXPECT_TRUE(table.insert(keys[0], CopiedByUser(4)).success());
  EXPECT_TRUE(table.insert(keys[1], CopiedByUser(5)).success());
  table.rehash(1000);
  EXPECT_EQ(table.value_at(table.find(keys[1])).number, 5);
  EXPECT_EQ(int{table.key_at(table.find(keys[1])).level}, 1);
}

TEST(UnorderedMap, ValuesWithDestructorsAreCopiedAndReleased) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Owner = std::shared_ptr<int>;
  constexpr int key_count = 2000;
  auto const owners = generate<Owner>(key_count, [](int i) { return std::make_shared<int>(i); });
  {
    Kohash::UnorderedMap<int, Owner, Host> table(key_count);
    std::atomic<int> error_count{0};
    Kokkos::parallel_for("test", Kokkos::RangePolicy<Host>(0, 8 * key_count), [&](int i) {
      Owner const& owner = owners[i % key_count];
      error_count += table.value_at(table.insert(*owner, owner).index()) != owner;
    });
    table.rehash(3 * key_count);
    EXPECT_EQ(error_count, 0);
    auto mirror = create_mirror(table);
    deep_copy(mirror, table);
    for (Owner const& owner : owners)
      ASSERT_EQ(mirror.value_at(mirror.find(*owner)), owner) << *owner;
    EXPECT_EQ(owners[7].use_count(), 3);
  }
  EXPECT_EQ(owners[7].use_count(), 1);
}

template <class InsertOp, class AnyTable>
std::vector<int> insert_ones(AnyTable const& table) {
  View<int> const sums("test", 3);
  run_kernel(
      30'000, KOKKOS_LAMBDA(int i) { table.insert(i % 3, 1, InsertOp{}); });
  run_kernel(
      3, KOKKOS_LAMBDA(int key) { sums(key) = table.value_at(table.find(key)); });
  return to_vector(sums);
}

TEST(UnorderedMap, InsertOperationAppliesToExistingKeys) {
  using Operations = Kohash::UnorderedMapInsertOpTypes<Kokkos::View<int*, Exec>, std::uint32_t>;
  EXPECT_EQ(insert_ones<Operations::NoOp>(Table()), std::vector<int>(3, 1));
  EXPECT_EQ(insert_ones<Operations::AtomicAdd>(Table()), std::vector<int>(3, 10'000));
  EXPECT_EQ(insert_ones<Operations::AtomicAdd>(CollidingTable()), std::vector<int>(3, 10'000));
#if KOKKOS_VERSION >= 40200
  using KokkosAdd =
      Kokkos::UnorderedMapInsertOpTypes<Kokkos::View<int*, Exec>, std::uint32_t>::AtomicAdd;
  EXPECT_EQ(insert_ones<KokkosAdd>(Table()), std::vector<int>(3, 10'000));
#endif
}

TEST(UnorderedMap, MirrorIsASeparateTable) {
  for (int const hint : {0, 1000, 12'345, 99'999}) {
    Table table(Kokkos::view_alloc(Exec{}, "table"), hint);
    insert_range(table, 100);
    auto mirror = create_mirror(table);
    EXPECT_EQ(mirror.capacity(), table.capacity());
    EXPECT_EQ(mirror.size(), 0U);
    deep_copy(mirror, table);
    EXPECT_TRUE(mirror.insert(100, 5).success());
    EXPECT_EQ(table.size(), 100U);

    Table const copy = table;
    deep_copy(table, mirror);
    EXPECT_EQ(copy.size(), 101U);
    EXPECT_EQ(copy.get_table().label(), "table");
  }
}

TEST(UnorderedMap, MirrorOfASmallTableWithWideKeysHasItsCapacity) {
  Kohash::UnorderedMap<WideValue, void, Exec> const set;
  EXPECT_EQ(create_mirror(set).capacity(), set.capacity());
}

TEST(UnorderedMap, BulkCallsShareTheTable) {
  Table const table;
  auto const keys = to_view(make_sequence<int>(5000));
  table.get_table().insert(Exec{}, keys, keys);
  EXPECT_GE(table.capacity(), 5000U);
  EXPECT_EQ(insert_range(table, 5001), 0);
  EXPECT_EQ(table.size(), 5001U);
  EXPECT_TRUE(find_matches(table.get_table(), {4999, 5000, 5001}, -1, {4999, 0, -1}));
}

TEST(UnorderedMap, HostCallsFenceAllInstances) {
  if (!tools_report_fences) GTEST_SKIP() << "this Kokkos reports no fences";
  auto const global_fences = record_events([] { Kokkos::fence(); }).fences;
  ASSERT_FALSE(global_fences.empty());
  Table table;
  Table other;
  std::vector<std::function<void()>> const calls{
      [&] { table.size(); },           [&] { table.failed_insert(); },
      [&] { table.erasable(); },       [&] { table.reset_failed_insert_flag(); },
      [&] { table.begin_erase(); },    [&] { table.end_erase(); },
      [&] { table.clear(); },          [&] { table.rehash(); },
      [&] { deep_copy(other, table); }};
  for (std::size_t i = 0; i < calls.size(); ++i) {
    auto const fences = record_events(calls[i]).fences;
    EXPECT_TRUE(!fences.empty() && fences[0].label == global_fences[0].label) << "call " << i;
  }
}

}  // namespace KohashTest::Guarantees
