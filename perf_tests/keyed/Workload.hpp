// The batches of a case, and their expected results.
#ifndef KOHASH_BENCH_KEYED_WORKLOAD_HPP
#define KOHASH_BENCH_KEYED_WORKLOAD_HPP

#include <cmath>
#include <limits>

#include "keyed/Job.hpp"

namespace bench::keyed {

/// What a family of cases computes, and so which checksum it must give.
enum class Result { Sums, Keys, Positions };

/// Returns the id of each update's key.
template <class Exec>
Array<Exec, std::uint32_t> generate_ids(JobConfig const& config, std::uint64_t seed) {
  auto ids = allocate<Exec, std::uint32_t>(config.updates);
  Shuffle const random = make_random_integers<std::uint64_t>().with_seed(seed);
  Shuffle const order(config.keys, seed);
  double const log_keys = std::log(static_cast<double>(config.keys + 1));
  std::size_t const row_keys =
      config.distribution == KeyDistribution::ByRow ? config.get_keys_per_row() : 0;

  for_each_index<Exec>(
      ids.size(), KOKKOS_LAMBDA(std::size_t i) {
        std::uint64_t id = i;
        if (config.distribution == KeyDistribution::Uniform) {
          id = reduce_to_range(random(i), config.keys);
        } else if (config.distribution ==
                   KeyDistribution::Zipf) {  // rank r is drawn in proportion to log(1 + 1/r)
          double const uniform = static_cast<double>(random(i) >> 32U) * 0x1p-32;
          id = static_cast<std::uint64_t>(exp(uniform * log_keys)) - 1;
        } else if (config.distribution == KeyDistribution::DistinctShuffled) {
          id = order(i);
        } else if (config.distribution == KeyDistribution::ByRow) {
          id = i / config.row_length * row_keys + reduce_to_range(random(i), row_keys);
        }
        ids(i) = static_cast<std::uint32_t>(id);
      });
  return ids;
}

template <class Job>
typename Job::Batch make_batch(JobConfig const& config, std::uint64_t seed) {
  using Exec = typename Job::Exec;
  using Key = typename Job::Key;
  using Value = typename Job::Value;
  std::size_t const run_length = config.run_length;
  Shuffle const starts((std::numeric_limits<Key>::max() - 1) / run_length, seed);
  auto const get_key = KOKKOS_LAMBDA(std::uint64_t id) {
    return static_cast<Key>(starts(id / run_length) * run_length + id % run_length);
  };

  auto const ids = generate_ids<Exec>(config, seed);
  auto const keys = allocate<Exec, Key>(config.updates);
  auto const distinct_keys = allocate<Exec, Key>(config.keys);
  auto const values = allocate<Exec, Value>(config.updates * config.width);
  for_each_index<Exec>(
      keys.size(), KOKKOS_LAMBDA(std::size_t i) { keys(i) = get_key(ids(i)); });
  for_each_index<Exec>(
      distinct_keys.size(), KOKKOS_LAMBDA(std::size_t i) { distinct_keys(i) = get_key(i); });
  for_each_index<Exec>(
      values.size(),
      KOKKOS_LAMBDA(std::size_t i) { values(i) = static_cast<Value>(CheapHash{}(i) % 4 + 1); });
  return {keys, values, ids, distinct_keys};
}

/// Computes the checksum of the expected result from the keys' ids.
template <class Job>
ResultChecksum compute_expected_checksum(Result result, typename Job::Batch const& batch) {
  using Exec = typename Job::Exec;
  auto const ids = batch.ids;
  auto const distinct_keys = batch.distinct_keys;
  Array<Exec, int> const is_present("Kohash::bench::drawn", distinct_keys.size());
  for_each_index<Exec>(
      ids.size(), KOKKOS_LAMBDA(std::size_t i) {
        if (is_present(ids(i)) == 0) is_present(ids(i)) = 1;
      });
  ResultChecksum const distinct = compute_nonzero_sum_checksum<Exec>(distinct_keys, is_present);

  if (result == Result::Keys) return distinct;
  if (result == Result::Positions)
    return {distinct.keys, compute_id_checksum<Exec>(distinct_keys, ids).checksum};
  return {distinct.keys, compute_sum_checksum<Exec>(batch.keys, batch.values).checksum};
}

}  // namespace bench::keyed

#endif
