// Forces each strategy on small tables, and checks where it runs and what it computes.
#include <set>

#include "checked_table.hpp"
#include "strategy_overrides.hpp"

namespace KohashTest {
namespace {

using Kohash::Impl::strategy_overrides;
using Calls = std::set<std::string>;
using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;

constexpr std::size_t key_count = 16384;  // at a load of 0.5, a table has only whole tiles
constexpr std::size_t batch_size = 3000;

/// Half of the items have one of three keys.
std::vector<std::int64_t> generate_skewed_keys(std::uint64_t seed) {
  auto keys = generate_random(batch_size, key_count, seed);
  for (std::size_t i = 0; i < keys.size(); i += 2) keys[i] %= 3;
  return keys;
}

template <class Option>
void check_scalar_calls(Strategy strategy, std::string const& kind, Option option, Calls& calls) {
  CheckedTable<Map> table(key_count, key_count, option);
  auto const check_call = [&](std::string const& call) {
    EXPECT_TRUE(table.matches_reference()) << kind << ' ' << call;
    if (has_run(table.map, strategy)) calls.insert(kind + ' ' + call);
  };
  table.insert(generate_random(batch_size, key_count, 1), 1);
  check_call("insert");
  table.insert(generate_random(batch_size, key_count, 2), 2, true);
  check_call("assign");
  table.erase(generate_random(batch_size, key_count, 3));
  check_call("erase");
  table.accumulate(generate_random(batch_size, key_count, 4), Kohash::Sum{});
  table.accumulate(generate_skewed_keys(5), Kohash::Sum{});
  check_call("sum");
  table.update_in_order(
      generate_skewed_keys(6), generate_random(batch_size, 100, 7), std::nullopt,
      [](auto& map, auto keys, auto values) {
        map.insert_or_assign(Exec{}, keys, values, Kohash::InOrder{});
      },
      [](std::int64_t /*stored*/, std::int64_t operand) { return operand; });
  check_call("in-order");

  auto const sorted_keys = to_vector(table.map.entries(Exec{}, Kohash::InOrder{}).keys);
  EXPECT_EQ(sorted_keys.size(), table.map.size(Exec{}));
  EXPECT_TRUE(std::is_sorted(sorted_keys.begin(), sorted_keys.end())) << kind;
}

/// The table grows during the first call.
void check_row_calls(Strategy strategy, Calls& calls) {
  constexpr std::size_t width = 3;
  using Rows = Kokkos::View<double**, Kokkos::LayoutRight, ViewMemory>;
  Kohash::VectorMap<std::int64_t, double, Exec> const map(Exec{}, "rows", 100, width);
  std::vector<double> expected(key_count * width);
  auto const all_keys = to_view(make_sequence(key_count));
  for (std::string const call : {"sum", "in-order"}) {
    auto const keys = generate_skewed_keys(call.size());
    auto const operands = generate_random<double>(batch_size * width, 100, call.size());
    for (std::size_t i = 0; i < operands.size(); ++i)
      expected[keys[i / width] * width + i % width] += operands[i];
    auto const operand_view = to_view(operands);
    Rows const rows(operand_view.data(), batch_size, width);
    if (call == "sum")
      map.accumulate(Exec{}, to_view(keys), rows);
    else
      map.accumulate(Exec{}, to_view(keys), rows, Kohash::InOrder{});
    if (has_run(map, strategy)) calls.insert("rows " + call);

    Rows const found("test", key_count, width);
    map.find(Exec{}, all_keys, found, 0.0);
    EXPECT_TRUE(to_vector(found) == expected) << "rows " << call;
  }
}

/// Checks the results of all calls with the strategy forced. Returns the calls that ran it.
Calls check_forced_strategy(Strategy strategy) {
  SCOPED_TRACE(get_name(strategy));
  ScopedOverride const force(strategy_overrides.forced, strategy);
  Calls calls;
  check_scalar_calls(strategy, "compact", Kohash::Load{0.5}, calls);
  check_scalar_calls(strategy, "perfect", Kohash::KeyRange{0, key_count - 1}, calls);
  check_row_calls(strategy, calls);
  return calls;
}

Calls get_supported_calls(Strategy strategy) {
  Calls calls;
  auto const add_calls = [&](bool condition, std::string const& kind, Calls const& names) {
    if (!condition) return;
    std::string const prefix = kind + ' ';
    for (auto const& name : names) calls.insert(prefix + name);
  };
  bool const is_single_thread = strategy == Strategy::SingleThread;
  bool const is_concurrent = strategy == Strategy::Concurrent;
  bool const is_partitioned = !is_gpu && strategy == Strategy::Partitioned;
  bool const is_sorted = is_gpu && strategy == Strategy::Sorted;
  for (std::string const kind : {"compact", "perfect"}) {
    add_calls(is_single_thread || is_concurrent || (is_gpu && strategy == Strategy::Tiled), kind,
              {"insert", "assign", "sum", "erase"});
    add_calls(is_partitioned, kind, {"insert", "assign"});
    add_calls(is_gpu && strategy == Strategy::TeamAggregation, kind, {"sum"});
  }
  for (std::string const kind : {"compact", "perfect", "rows"})
    add_calls(is_single_thread || is_partitioned || is_sorted, kind, {"sum", "in-order"});
  bool const is_thread_aggregation = !is_gpu && strategy == Strategy::ThreadAggregation;
  add_calls(is_thread_aggregation, "compact", {"assign", "sum"});
  add_calls(is_concurrent || is_thread_aggregation || (is_gpu && strategy == Strategy::TeamRows),
            "rows", {"sum"});
  return calls;
}

constexpr Strategy team_strategies[] = {Strategy::TeamAggregation, Strategy::TeamRows,
                                        Strategy::Sorted, Strategy::Tiled};

TEST(Strategy, ForcedStrategyRunsEveryCallThatItSupports) {
  for (Strategy const strategy :
       {Strategy::SingleThread, Strategy::Concurrent, Strategy::ThreadAggregation,
        Strategy::Partitioned, Strategy::TeamAggregation, Strategy::TeamRows, Strategy::Sorted,
        Strategy::Tiled}) {
    Calls const calls = check_forced_strategy(strategy);
    if (is_gpu && forced_gpu_device != nullptr) continue;  // it may not fit the forced limits
    EXPECT_EQ(calls, get_supported_calls(strategy)) << get_name(strategy);
  }
}

TEST(Strategy, CpuOptionsCanBeForcedAndDisabled) {
  if (is_gpu) GTEST_SKIP() << "a GPU has no prefetching or slot cache";
  EXPECT_EQ(check_forced_strategy(Strategy::SlotCache).count("rows in-order"), 1U);
  EXPECT_EQ(check_forced_strategy(Strategy::Prefetch).count("perfect insert"), 1U);

  auto const runs_by_default = [](Strategy strategy, std::size_t capacity) {
    CheckedTable<Map> table(100, capacity);
    table.insert(generate_random(parallel_batch_size, 100, 1), 1);
    EXPECT_TRUE(table.matches_reference());
    return has_run(table.map, strategy);
  };
  EXPECT_TRUE(runs_by_default(Strategy::SlotCache, 100));
  EXPECT_FALSE(runs_by_default(Strategy::Prefetch, 100));
  EXPECT_FALSE(runs_by_default(Strategy::SlotCache, 200'000));
  EXPECT_TRUE(runs_by_default(Strategy::Prefetch, 200'000));
  ScopedOverride const disable_cache(strategy_overrides.disabled, Strategy::SlotCache);
  ScopedOverride const disable_prefetch(strategy_overrides.disabled, Strategy::Prefetch);
  EXPECT_FALSE(runs_by_default(Strategy::SlotCache, 100));
  EXPECT_FALSE(runs_by_default(Strategy::Prefetch, 200'000));
}

TEST(Strategy, TiledIsTheDefaultForALargeInsertOnAGpu) {
  if (!is_gpu) GTEST_SKIP() << "a CPU has no tiled update";
  constexpr std::size_t n = 300'000;
  CheckedTable<Map> table(n, n);
  table.insert(make_sequence(n), 1);
  expect_gpu_strategy(table.map, Strategy::Tiled);
  EXPECT_TRUE(table.matches_reference());

  ScopedOverride const disable(strategy_overrides.disabled, Strategy::Tiled);
  table.clear();
  table.insert(make_sequence(n), 2);
  EXPECT_FALSE(has_run(table.map, Strategy::Tiled));
  EXPECT_TRUE(has_run(table.map, Strategy::Concurrent));
  EXPECT_TRUE(table.matches_reference());
}

TEST(Strategy, LongSumOfFewKeysIsPreAggregated) {
  CheckedTable<Map> table(100, 100);
  table.accumulate(generate_random(parallel_batch_size, 100, 1), Kohash::Sum{});
  expect_gpu_strategy(table.map, Strategy::TeamAggregation);
  EXPECT_EQ(has_run(table.map, Strategy::ThreadAggregation), !is_gpu && Exec{}.concurrency() > 1);
  EXPECT_TRUE(table.matches_reference());
}

class DeviceLimits : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_gpu) GTEST_SKIP() << "a CPU launches no teams";
  }
  void TearDown() override { force_gpu_device(previous_device_); }

 private:
  GpuDevice const* previous_device_ = forced_gpu_device;
};

TEST_F(DeviceLimits, CallsSucceedWithoutTeams) {
  force_gpu_device(find_gpu_device("no-teams"));
  for (Strategy const strategy : team_strategies)
    EXPECT_EQ(check_forced_strategy(strategy),
              strategy == Strategy::Sorted ? get_supported_calls(strategy) : Calls{});
}

TEST_F(DeviceLimits, CallsSucceedWithTheSmallestLimits) {
  for (char const* const name : {"t4", "smallest"}) {
    force_gpu_device(find_gpu_device(name));
    for (Strategy const strategy : team_strategies) check_forced_strategy(strategy);
  }
}

#ifdef KOHASH_TEST_SIMULATED_GPU
// The simulated GPU checks every launch against Kokkos's rules for the forced device.
TEST_F(DeviceLimits, EveryStrategyFitsEveryDeviceOfTheTarget) {
  using Kohash::Impl::GpuTarget;
  auto const get_device_names = [](GpuTarget target) -> std::vector<char const*> {
    if (target == GpuTarget::CudaHopper) return {"h100"};
    if (target == GpuTarget::Cuda) return {"t4", "v100", "a100", "sm_86", "h100"};
    if (target == GpuTarget::Hip) return {"gfx90a"};
    return {"intel-max", "sycl-nvidia"};
  };
  for (char const* const name : get_device_names(Kohash::Impl::gpu_target)) {
    force_gpu_device(find_gpu_device(name));
    for (Strategy const strategy : team_strategies)
      EXPECT_EQ(check_forced_strategy(strategy), get_supported_calls(strategy)) << name;
  }
}

// These are the parameters of version 0.1.0, which fit only some devices.
TEST_F(DeviceLimits, FixedLaunchParametersAreRejected) {
  Kohash::Impl::TeamLaunch const tile_launch{256, 40'752, 256, 4};
  Kohash::Impl::TeamLaunch const aggregation_launch{512, 40'896, 512, 2};
  auto const find_rejecting_devices = [](Kohash::Impl::TeamLaunch const& launch) {
    std::string names;
    for (GpuDevice const& device : gpu_devices)
      if (!is_accepted_by_kokkos(device, launch)) names += std::string(device.name) + ' ';
    return names;
  };
  EXPECT_EQ(find_rejecting_devices(tile_launch), "t4 v100 a100 sm_86 smallest no-teams ");
  EXPECT_EQ(find_rejecting_devices(aggregation_launch), "t4 sycl-nvidia smallest no-teams ");
}
#endif

}  // namespace
}  // namespace KohashTest
