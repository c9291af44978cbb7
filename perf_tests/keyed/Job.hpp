// The interface of the suite `keyed`.
#ifndef KOHASH_BENCH_KEYED_JOB_HPP
#define KOHASH_BENCH_KEYED_JOB_HPP

#include <cstddef>
#include <cstdint>

#include "harness/Registry.hpp"
#include "keyed/ResultChecksum.hpp"

namespace bench::keyed {

/// The distribution of a batch's keys.
enum class KeyDistribution {
  Uniform,
  Zipf,
  DistinctInOrder,   ///< every key once
  DistinctShuffled,  ///< every key once
  ByRow,             ///< each `row_length` updates draw uniformly from a disjoint set of keys
};

struct JobConfig {
  KeyDistribution distribution;
  std::size_t keys;  ///< no batch has more distinct keys
  std::size_t updates;
  std::size_t width = 1;
  std::size_t run_length = 1;  ///< keys come in runs of this many consecutive integers
  std::size_t row_length = 0;

  std::size_t get_keys_per_row() const { return keys / (updates / row_length); }
};

/// The interface that Kohash and each peer implement: one piece of work on a batch.
template <class Space, class K, class V>
class Job {
 public:
  using Interface = Job;
  using Config = JobConfig;
  using Exec = Space;
  using Key = K;
  using Value = V;
  using Keys = Array<Exec, Key const>;

  struct Batch {
    Keys keys;
    Array<Exec, Value const> values;       ///< `width` for each key, in row-major order
    Array<Exec, std::uint32_t const> ids;  ///< each key's id, which only floors may read
    Keys distinct_keys;                    ///< the keys in the order of their ids
  };

  Job() = default;
  Job(Job const&) = delete;
  Job& operator=(Job const&) = delete;
  virtual ~Job() = default;

  virtual void prepare(Batch const& /*batch*/) {}
  virtual void run(Batch const& batch) = 0;
  virtual ResultChecksum compute_checksum(Batch const& batch) = 0;
};

template <class Exec>
using Job4 = Job<Exec, std::uint32_t, std::uint32_t>;
template <class Exec>
using Job8 = Job<Exec, std::uint64_t, double>;
template <class Exec>
using RowJob = Job<Exec, int, double>;

}  // namespace bench::keyed

#endif
