// The pure selection functions, for CPUs and GPUs on any machine.
#include <gtest/gtest.h>
#include <impl/dispatch/Kohash_SelectStrategy.hpp>

#include "../gpu_devices.hpp"

namespace KohashTest {
namespace {

using namespace Kohash::Impl;
constexpr U64 mib = Tuning::mib;

/// A call on a compact table with 16-byte slots and a load of 0.5.
UpdateProblem make_problem(UpdateKind kind, U64 table_bytes, U64 item_count) {
  UpdateProblem problem;
  problem.table.scheme = Scheme::Compact;
  problem.table.end_offset = table_bytes;
  problem.table.slots = table_bytes / 16;
  problem.table.capacity = table_bytes / 32;
  problem.kind = kind;
  problem.item_count = item_count;
  problem.value_bytes = 8;
  return problem;
}

UpdateProblem make_gpu_problem(UpdateKind kind, U64 table_bytes, U64 item_count) {
  UpdateProblem problem = make_problem(kind, table_bytes, item_count);
  problem.is_gpu = true;
  problem.available.insert(Strategy::Tiled);
  problem.available.insert(Strategy::TeamAggregation, kind == UpdateKind::Accumulate);
  problem.fits_capacity = item_count <= problem.table.capacity;
  problem.record_bytes = 16;
  problem.tiled_item_count = item_count;
  problem.tiled_workspace_bytes = 20 * item_count;
  return problem;
}

std::string select_name(UpdateProblem const& problem, Tuning const& tuning = {}) {
  return strategy_names[static_cast<int>(select_update_strategy(problem, tuning))];
}

std::string select_on_cpu(UpdateProblem problem, U64 thread_count, Tuning const& tuning = {}) {
  problem.worker_count = count_cpu_workers(problem, thread_count, tuning);
  return select_name(problem, tuning);
}

TEST(StrategySelection, CpuUsesOneThreadUnlessMoreAreFaster) {
  EXPECT_EQ(select_on_cpu(make_problem(UpdateKind::Insert, mib, 20'000), 8), "single-thread");
  EXPECT_EQ(select_on_cpu(make_problem(UpdateKind::Insert, 64 * mib, 20'000), 8), "concurrent");
  EXPECT_EQ(select_on_cpu(make_problem(UpdateKind::Insert, 64 * mib, 20'000), 1), "single-thread");
  auto erase = make_problem(UpdateKind::Erase, 4 * mib, 300'000);
  EXPECT_EQ(select_on_cpu(erase, 4), "concurrent");
  erase.table.scheme = Scheme::Bitmap;
  EXPECT_EQ(select_on_cpu(erase, 4), "single-thread");
  EXPECT_EQ(select_on_cpu(erase, 8), "concurrent");
}

TEST(StrategySelection, CpuAggregatesInASmallTableAndPartitionsALargeOne) {
  auto sum = make_problem(UpdateKind::Accumulate, 64 << 10, 1'000'000);
  EXPECT_EQ(select_on_cpu(sum, 8), "thread-aggregation");
  sum.is_in_order = true;
  EXPECT_EQ(select_on_cpu(sum, 8), "partitioned");
  EXPECT_EQ(select_on_cpu(sum, 2), "single-thread");
  EXPECT_EQ(select_on_cpu(make_problem(UpdateKind::Accumulate, 64 * mib, 1'000'000), 2),
            "partitioned");
  auto assign = make_problem(UpdateKind::Assign, 64 * mib, 1'000'000);
  EXPECT_EQ(select_on_cpu(assign, 8), "thread-aggregation");
  assign.has_empty_value = true;
  EXPECT_EQ(select_on_cpu(assign, 8), "concurrent");
}

TEST(StrategySelection, GpuTilesADenseBatchOfALargeTable) {
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Insert, 32 * mib, 1'000'000)), "tiled");
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Insert, 32 * mib, 100'000)), "concurrent");
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Insert, 4 * mib, 100'000)), "concurrent");
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Insert, 64 * mib, 4'000'000)), "concurrent");
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Accumulate, 64 * mib, 4'000'000)), "tiled");
  EXPECT_EQ(select_name(make_gpu_problem(UpdateKind::Accumulate, 32 * mib, 4'000'000)),
            "team-aggregation");
}

TEST(StrategySelection, GpuSortsForOrderAndToAvoidRetries) {
  auto sum = make_gpu_problem(UpdateKind::Accumulate, mib, 1000);
  EXPECT_EQ(select_name(sum), "concurrent");
  sum.tolerates_contention = false;
  EXPECT_EQ(select_name(sum), "sorted");
  sum.item_count = 100'000;
  EXPECT_EQ(select_name(sum), "team-aggregation");
  sum.available = {};
  EXPECT_EQ(select_name(sum), "sorted");
  auto insert = make_gpu_problem(UpdateKind::Insert, mib, 1000);
  insert.is_in_order = true;
  EXPECT_EQ(select_name(insert), "sorted");
  insert.item_count = 10;
  EXPECT_EQ(select_name(insert), "single-thread");
}

TEST(StrategySelection, ThresholdsFollowTheCacheSize) {
  auto const erase = make_gpu_problem(UpdateKind::Erase, 32 * mib, 1'000'000);
  EXPECT_EQ(select_name(erase, get_tuning(find_gpu_device("h100")->limits, true)), "concurrent");
  EXPECT_EQ(select_name(erase, get_tuning(find_gpu_device("v100")->limits, true)), "tiled");
  EXPECT_EQ(get_max_unprefetched_bytes(get_tuning({mib / 4}, false)), mib);
  EXPECT_EQ(get_max_unprefetched_bytes(get_tuning({8 * mib}, false)), 4 * mib);
}

TEST(StrategySelection, OverridesNeverSelectAnIncorrectStrategy) {
  auto sum = make_gpu_problem(UpdateKind::Accumulate, mib, 100'000);
  sum.has_empty_value = true;
  Tuning tuning;
  tuning.overrides.forced.insert(Strategy::TeamAggregation);
  tuning.overrides.forced.insert(Strategy::Tiled);
  EXPECT_EQ(select_name(sum, tuning), "sorted");
  tuning.overrides.disabled.insert(Strategy::Sorted);
  EXPECT_EQ(select_name(sum, tuning), "concurrent");
  sum.is_in_order = true;
  EXPECT_EQ(select_name(sum, tuning), "single-thread");
}

}  // namespace
}  // namespace KohashTest
