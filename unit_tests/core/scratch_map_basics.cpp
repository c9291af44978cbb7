// ScratchMap: each team, or each thread, sums several batches in one table and exports them.
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "support.hpp"

struct PaddedCell {
  std::int8_t level;
  std::int64_t index;
};
template <>
struct Kohash::KeyFields<PaddedCell> : Kohash::Fields<&PaddedCell::level, &PaddedCell::index> {};

namespace KohashTest {
namespace {

using Policy = Kokkos::TeamPolicy<Exec>;
using Member = Policy::member_type;
using MemoryPool = Kokkos::MemoryPool<Kokkos::Device<Exec, Exec::memory_space>>;

enum class Scope { Team, Thread };
enum class Memory { Scratch, Pool };
constexpr int team_count = 3;
constexpr int round_count = 4;

/// Too wide for one atomic.
struct Triple {
  double x, y, z;
  KOKKOS_FUNCTION Triple operator+(Triple const& o) const { return {x + o.x, y + o.y, z + o.z}; }
  bool operator==(Triple const& o) const { return x == o.x && y == o.y && z == o.z; }
};

template <class Value>
KOKKOS_FUNCTION Value make_value(int item) {
  if constexpr (std::is_same_v<Value, Triple>)
    return {1.0 * item, 1, -2.0 * item};
  else
    return static_cast<Value>(item);
}

struct ConstantHash {
  KOKKOS_FUNCTION std::uint64_t operator()(std::int64_t /*key*/) const { return 0; }
};

template <class Table>
struct SumBatches {
  using Key = typename Table::key_type;
  using Value = typename Table::mapped_type;
  Scope scope;
  Memory source;
  int capacity;
  int length;  ///< of a batch, and of its part of each View
  View<Key> keys;
  MemoryPool pool{Exec::memory_space{}, 1 << 20, 64, 1 << 16, 1 << 16};
  View<Status> status{"test", keys.size()};
  View<Key> out_keys{"test", keys.size()};
  View<Value> out_values{"test", keys.size()};
  View<Value> found{"test", keys.size()};
  View<int> sizes{"test", team_count* round_count};

  KOKKOS_FUNCTION void operator()(Member const& team) const {
    std::size_t const bytes = Table::bytes(capacity);
    if (source == Memory::Scratch) return sum_batches(team, scratch(team).get_shmem(bytes));
    char* memory = nullptr;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](char*& allocation) { allocation = static_cast<char*>(pool.allocate(bytes + 1)); },
        memory);
    sum_batches(team, memory + 1);  // misaligned
  }

  /// A GPU's fastest scratch memory is small.
  KOKKOS_FUNCTION int level() const { return Table::bytes(capacity) < 1024 ? 0 : 1; }

  KOKKOS_FUNCTION auto const& scratch(Member const& team) const {
    return scope == Scope::Team ? team.team_scratch(level()) : team.thread_scratch(level());
  }

  KOKKOS_FUNCTION void sum_batches(Member const& team, void* memory) const {
    bool const is_shared = scope == Scope::Team;
    if (!is_shared && team.team_rank() != team.team_size() - 1) return;
    Table const table = is_shared ? Table(team, memory, capacity) : Table(memory, capacity);
    int const worker_index = is_shared ? team.team_rank() : 0;
    int const worker_count = is_shared ? team.team_size() : 1;
    for (int batch = team.league_rank(); batch < team_count * round_count; batch += team_count) {
      auto const range = Kokkos::make_pair(batch * length, (batch + 1) * length);
      for (int i = range.first + worker_index; i < range.second; i += worker_count)
        status(i) = table.try_accumulate(keys(i), make_value<Value>(i));
      auto const to_keys = Kokkos::subview(out_keys, range);
      auto const to_values = Kokkos::subview(out_values, range);
      int const size = is_shared ? table.export_to(team, to_keys, to_values)
                                 : table.export_to(to_keys, to_values);
      if (worker_index == 0) sizes(batch) = size;
      for (int i = range.first + worker_index; i < range.second; i += worker_count)
        found(i) = table.find(keys(i), make_value<Value>(-1));
      is_shared ? table.clear(team) : table.clear();
    }
  }
};

/// Returns the number of updates that gave Status::Full.
template <class Table>
std::size_t check_batches(Scope scope, Memory source, int capacity, int distinct) {
  using Kernel = SumBatches<Table>;
  using Key = typename Kernel::Key;
  using Value = typename Kernel::Value;
  int const length = 4 * distinct;
  auto keys = generate_random<Key>(team_count * round_count * length, distinct, 1);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = (keys[i] - 1) * Key(1 + i / length);
  Kernel const kernel{scope, source, capacity, length, to_view(keys)};

  auto const with_scratch = [&](Policy policy) {
    return scope == Scope::Team
               ? policy.set_scratch_size(kernel.level(), Kokkos::PerTeam(Table::bytes(capacity)))
               : policy.set_scratch_size(kernel.level(), Kokkos::PerThread(Table::bytes(capacity)));
  };
  int const max_team_size =
      with_scratch(Policy(1, 1)).team_size_max(kernel, Kokkos::ParallelForTag{});
  Policy const policy = with_scratch(Policy(team_count, std::min(4, max_team_size)));
  Kokkos::parallel_for("test", policy, kernel);

  auto const status = to_vector(kernel.status);
  auto const out_keys = to_vector(kernel.out_keys);
  auto const out_values = to_vector(kernel.out_values);
  auto const found = to_vector(kernel.found);
  auto const sizes = to_vector(kernel.sizes);
  for (int batch = 0; batch < team_count * round_count; ++batch) {
    int const first = batch * length;
    std::map<Key, Value> sums;
    std::vector<Key> inserted_keys;
    for (int i = first; i < first + length; ++i) {
      if (status[i] == Status::Full) continue;
      if (status[i] == Status::Inserted) inserted_keys.push_back(keys[i]);
      sums[keys[i]] = sums[keys[i]] + make_value<Value>(i);
    }
    std::vector<Key> const exported_keys(&out_keys[first], &out_keys[first] + sizes[batch]);
    EXPECT_EQ(exported_keys.size(), sums.size());
    EXPECT_EQ(sorted(exported_keys), sorted(inserted_keys));
    EXPECT_TRUE(scope == Scope::Team ||
                (exported_keys == inserted_keys && sizes[batch] <= capacity));
    for (int i = first; i < first + sizes[batch]; ++i) EXPECT_EQ(out_values[i], sums[out_keys[i]]);
    for (int i = first; i < first + length; ++i) {
      EXPECT_EQ(found[i], sums.count(keys[i]) != 0 ? sums[keys[i]] : make_value<Value>(-1));
      EXPECT_TRUE(status[i] != Status::Full || sizes[batch] >= capacity);
    }
  }
  return count(status, Status::Full);
}

template <class Table>
class Scratch : public testing::Test {};
using Tables = testing::Types<Kohash::ScratchMap<int, float>, Kohash::ScratchMap<int, Triple>,
                              Kohash::ScratchMap<std::int64_t, double, Kohash::Sum, ConstantHash>>;
TYPED_TEST_SUITE(Scratch, Tables, );

TYPED_TEST(Scratch, InsertsUpToCapacityAfterEachClear) {
  for (Scope const scope : {Scope::Team, Scope::Thread})
    for (Memory const source : {Memory::Scratch, Memory::Pool})
      for (int const n : {1, 7, 100}) EXPECT_EQ(check_batches<TypeParam>(scope, source, n, n), 0U);
}

TYPED_TEST(Scratch, FullTableRejectsNewKeysAndExports) {
  for (Scope const scope : {Scope::Team, Scope::Thread})
    for (int const capacity : {0, 10})
      EXPECT_GT(check_batches<TypeParam>(scope, Memory::Scratch, capacity, 100), 0U);
}

using ScratchOnHost = HostOnly;

TEST_F(ScratchOnHost, InsertAssignAndAccumulate) {
  using Table = Kohash::ScratchMap<double, int, Kohash::Min>;
  std::vector<char> memory(Table::bytes(3), 'x');
  Table const table(memory.data(), 3);
  EXPECT_TRUE(table.insert(0.0, 5));
  EXPECT_FALSE(table.insert(-0.0, 6));
  for (int const value : {1, 7}) table.insert_or_assign(2, value);
  for (int const value : {4, 3, 9}) table.accumulate(1, value);
  EXPECT_EQ(table.try_insert(std::nan(""), 1), Status::Invalid);
  EXPECT_EQ(table.try_insert(8, 1), Status::Full);
  EXPECT_EQ(table.find_ptr(8), nullptr);
  std::vector<double> visited;
  table.for_each([&](double key, int value) { visited.insert(visited.end(), {key, 1.0 * value}); });
  EXPECT_EQ(visited, (std::vector<double>{0, 5, 2, 7, 1, 3}));
}

TEST_F(ScratchOnHost, PlaceReturnsIndexInInsertionOrder) {
  using Table = Kohash::ScratchMap<int, double>;
  std::vector<char> memory(Table::bytes(3));
  Table const table(memory.data(), 3);
  std::vector<std::size_t> indices;
  for (int const key : {9, -4, 9, 0, -4}) indices.push_back(table.place(key));
  EXPECT_EQ(indices, (std::vector<std::size_t>{0, 1, 0, 2, 1}));
  EXPECT_EQ(table.find(-4, 1), 0);
}

struct CountKeys {
  using Table = Kohash::ScratchMap<PaddedCell, int>;
  static constexpr int capacity = 8;
  Scope scope;
  View<PaddedCell> keys;
  View<int> counts{"test", keys.size()};

  KOKKOS_FUNCTION void operator()(Member const& team) const {
    void* const memory = team.team_scratch(0).get_shmem(Table::bytes(capacity));
    Table const table =
        scope == Scope::Team ? Table(team, memory, capacity) : Table(memory, capacity);
    for (std::size_t i = 0; i < keys.size(); ++i) table.accumulate(keys(i), 1);
    for (std::size_t i = 0; i < keys.size(); ++i) counts(i) = table.find(keys(i), -1);
  }
};

TEST(ScratchKeys, SupportWidePaddedAndExtremeValues) {
  using Limits = std::numeric_limits<std::int64_t>;
  std::int64_t const extremes[] = {0, -1, Limits::min(), Limits::max()};
  std::vector<PaddedCell> keys(3 * CountKeys::capacity);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::memset(static_cast<void*>(&keys[i]), static_cast<int>(i), sizeof(PaddedCell));
    keys[i].level = static_cast<std::int8_t>(i / 4 % 2);
    keys[i].index = extremes[i % 4];
  }
  auto const scratch = Kokkos::PerTeam(CountKeys::Table::bytes(CountKeys::capacity));
  for (Scope const scope : {Scope::Team, Scope::Thread}) {
    CountKeys const kernel{scope, to_view(keys)};
    Kokkos::parallel_for("test", Policy(1, 1).set_scratch_size(0, scratch), kernel);
    EXPECT_EQ(to_vector(kernel.counts), std::vector<int>(keys.size(), 3));
  }
}

using ScratchDeathTest = HostOnly;

TEST_F(ScratchDeathTest, AbortMessageNamesTheCause) {
  using Table = Kohash::ScratchMap<int, float>;
  std::vector<char> memory(Table::bytes(2));
  Table const table(memory.data(), 2);
  for (int const key : {1, 2}) table.insert(key, 1);
  int keys[1];
  float values[2];
  EXPECT_DEATH(table.accumulate(3, 1), "Kohash.*full.*capacity");
  EXPECT_DEATH(table.export_to(keys, values), "Kohash.*export_to");
  EXPECT_DEATH(Table(nullptr, 2), "Kohash.*set_scratch_size");
}

}  // namespace
}  // namespace KohashTest
