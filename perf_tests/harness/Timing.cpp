#include "harness/Timing.hpp"

#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_Timer.hpp>
#include <algorithm>
#include <limits>
#include <vector>

namespace bench {
namespace {

constexpr double single_run_seconds = 0.4;  // a run this long averages its own noise
constexpr double warm_up_seconds = 0.04;

/// Keeps the seconds per iteration of the fastest repetition, and prints nothing.
class MinimumTimeReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(Context const& /*context*/) override { return true; }
  void ReportRuns(std::vector<Run> const& runs) override {
    for (auto const& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      best = std::min(best, run.real_accumulated_time / static_cast<double>(run.iterations));
    }
  }

  double best = std::numeric_limits<double>::infinity();
};

double time_once(TimedWork const& work, bool& correct) {
  work.prepare();
  Kokkos::fence();
  Kokkos::Timer const timer;
  work.run();
  Kokkos::fence();
  double const seconds = timer.seconds();
  if (!work.check()) correct = false;
  return seconds;
}

double time_best_repetition(TimedWork const& work, int repetitions, double min_seconds,
                            bool& correct) {
  auto const iterate = [&](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(time_once(work, correct));
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("work", iterate)
      ->UseManualTime()
      ->MinTime(min_seconds)
      ->Repetitions(repetitions);
  MinimumTimeReporter samples;
  benchmark::RunSpecifiedBenchmarks(&samples, "work");
  return samples.best;
}

}  // namespace

std::optional<double> measure_ns_per_key(TimedWork const& work, double min_seconds) {
  bool correct = true;
  double const first = time_once(work, correct);
  if (!correct) return std::nullopt;

  double best = first;
  if (first < warm_up_seconds) {  // the first run was only a warm-up
    best = time_best_repetition(work, 5, min_seconds, correct);
  } else if (first < single_run_seconds) {
    best = std::min(first, time_best_repetition(work, 2, min_seconds, correct));
  }
  if (!correct) return std::nullopt;
  return best * 1e9 / static_cast<double>(work.keys);
}

}  // namespace bench
