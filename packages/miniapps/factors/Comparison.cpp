#include "Comparison.hpp"

#include <Kohash.hpp>
#include <cstdio>
#include <stdexcept>

#include "Descent.hpp"
#include "UnorderedMapRows.hpp"

namespace factors {
namespace {

/// The tables add the same operands in different orders.
constexpr double tolerance = 1e-8;
/// Scores lie between 0 and about 4.
constexpr double divergence_threshold = 10;

struct Epoch {
  double error;
  double seconds;
};

template <class Table>
Epoch time_epoch(Descent<Table> const& descent, double rate) {
  Kokkos::Timer const timer;
  double const error = descent.run_epoch(rate);
  if (!(error < divergence_threshold))
    throw std::runtime_error("the descent diverged; lower --rate");
  return {error, timer.seconds()};
}

/// An estimate, for the host's copy of the input and both descents.
void check_memory(Config const& config, double memory_bytes) {
  double const row_bytes = 8.0 * config.rank;
  double const required_bytes =
      170.0 * config.rating_count +
      4 * row_bytes * std::min(config.batch_size, config.rating_count) +
      (12 * row_bytes + 120) * (double(config.user_count) + config.item_count);
  auto const format_mebibytes = [](double bytes) {
    return std::to_string(std::llround(bytes) >> 20);
  };
  if (required_bytes > memory_bytes)
    throw std::runtime_error("the run needs about " + format_mebibytes(required_bytes) +
                             " MiB, and --memory allows " + format_mebibytes(memory_bytes) +
                             "; lower --ratings, --users, --items, --rank or --batch");
}

void check_agreement(std::vector<double> const& kohash, std::vector<double> const& baseline) {
  for (std::size_t i = 0; i < kohash.size(); ++i)
    if (!(std::abs(kohash[i] - baseline[i]) <= tolerance))
      throw std::runtime_error("the tables disagree on factor " + std::to_string(i) +
                               "; if the error was not decreasing, lower --rate");
}

}  // namespace

void compare_tables(Config const& config, int epoch_count, double rate, double memory_bytes) {
  check_memory(config, memory_bytes);
  Ratings const ratings = generate_ratings(config);
  Descent<Kohash::VectorMap<std::int64_t, double>> const kohash(ratings, config);
  Descent<UnorderedMapRows> const baseline(ratings, config);

  std::printf("Ratings: %d, by %d users of %d items; rank %d, batches of %d\n", config.rating_count,
              config.user_count, config.item_count, config.rank, config.batch_size);
  std::printf("Execution space: %s, concurrency %d\n", Exec::name(), int(Exec().concurrency()));
  std::printf("\n%5s %21s %21s\n%5s %10s %10s %10s %10s\n", "", "Kohash::VectorMap", "UnorderedMap",
              "epoch", "RMS error", "ms", "RMS error", "ms");
  double kohash_seconds = 0;
  double baseline_seconds = 0;
  for (int epoch = 1; epoch <= epoch_count; ++epoch) {
    Epoch const kohash_epoch = time_epoch(kohash, rate);
    Epoch const baseline_epoch = time_epoch(baseline, rate);
    std::printf("%5d %10.6f %10.2f %10.6f %10.2f\n", epoch, kohash_epoch.error,
                kohash_epoch.seconds * 1e3, baseline_epoch.error, baseline_epoch.seconds * 1e3);
    kohash_seconds += kohash_epoch.seconds;
    baseline_seconds += baseline_epoch.seconds;
  }
  std::printf("%5s %21.2f %21.2f\n", "all", kohash_seconds * 1e3, baseline_seconds * 1e3);

  check_agreement(kohash.get_factors(), baseline.get_factors());
  std::printf(
      "\nThe loop runs at %.2fx the speed on VectorMap.\n"
      "Both tables agree on all %d rows, to %g.\n",
      baseline_seconds / kohash_seconds, config.user_count + config.item_count, tolerance);
}

}  // namespace factors
