// Times one piece of work.
#ifndef KOHASH_BENCH_HARNESS_TIMING_HPP
#define KOHASH_BENCH_HARNESS_TIMING_HPP

#include <cstddef>
#include <functional>
#include <optional>

namespace bench {

/// The minimum duration of one repetition.
inline constexpr double host_min_seconds = 3e-3;
inline constexpr double gpu_min_seconds = 2e-4;

/// One piece of work. Each iteration calls all three steps, and only `run` is timed.
struct TimedWork {
  std::size_t keys;  ///< how many keys one run handles
  std::function<void()> prepare;
  std::function<void()> run;
  std::function<bool()> check;
};

/// Returns the minimum time per key over a few repetitions, or nullopt if a check failed. A
/// repetition of short work iterates until it has timed `min_seconds`.
std::optional<double> measure_ns_per_key(TimedWork const& work, double min_seconds);

}  // namespace bench

#endif
