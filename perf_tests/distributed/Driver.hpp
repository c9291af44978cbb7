// The main loop of each implementation's MPI program: generates the ids, and times a directory.
#ifndef KOHASH_BENCH_DISTRIBUTED_DRIVER_HPP
#define KOHASH_BENCH_DISTRIBUTED_DRIVER_HPP

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "harness/Keys.hpp"

namespace bench::distributed {

using Ids = std::vector<long long>;

/// For each queried id: its rank, and its position in that rank's list.
struct Locations {
  std::vector<int> ranks;
  std::vector<int> positions;
};

class MpiGuard {
 public:
  MpiGuard() { MPI_Init(nullptr, nullptr); }
  MpiGuard(MpiGuard const&) = delete;
  MpiGuard& operator=(MpiGuard const&) = delete;
  ~MpiGuard() { MPI_Finalize(); }
};

/// Each rank owns `count` random ids from a range of `sparsity` times the global count, and queries
/// `count` ids of any rank. Small inputs run for several rounds, as in the other suites.
class Workload {
 public:
  Workload(std::size_t count, std::size_t sparsity) : count_(count), sparsity_(sparsity) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  int rank() const { return rank_; }
  std::size_t count() const { return count_; }

  Ids make_owned_ids(std::size_t round) const {
    return make_ids(round, [&](std::size_t i) { return rank_ * count_ + i; });
  }
  Ids make_queried_ids(std::size_t round) const { return make_ids(round, make_query_order(round)); }

  bool is_correct(std::size_t round, Locations const& locations) const {
    auto const get_entry = make_query_order(round);
    for (std::size_t i = 0; i < count_; ++i)
      if (locations.ranks[i] * count_ + locations.positions[i] != get_entry(i)) return false;
    return true;
  }

 private:
  struct QueryOrder {
    Shuffle order;
    std::size_t first;
    std::size_t operator()(std::size_t i) const { return order(first + i); }
  };
  QueryOrder make_query_order(std::size_t round) const {
    return {Shuffle(ranks_ * count_, 2 * round + 1), rank_ * count_};
  }

  template <class GetEntry>
  Ids make_ids(std::size_t round, GetEntry const& get_entry) const {
    Shuffle const get_id(ranks_ * count_ * sparsity_, 2 * round);
    Ids all(count_);
    for (std::size_t i = 0; i < count_; ++i) all[i] = static_cast<long long>(get_id(get_entry(i)));
    return all;
  }

  std::size_t count_;
  std::size_t sparsity_;
  int rank_ = 0;
  int ranks_ = 1;
};

/// The seconds that the slowest rank takes.
template <class Work>
double time_all_ranks(Work const& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = -MPI_Wtime();
  work();
  seconds += MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/// Reads the count and the sparsity from the command line. Prints the minimum nanoseconds for each
/// of a rank's ids: of a build, of a query, and of a repeated query.
///
/// A Directory is constructed from the owned and the queried ids. It has build(), query() and
/// extract_locations(), which also resets them; if `supports_plans`, also plan() and
/// query_by_plan().
template <class Directory>
int run_benchmark(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "kohash-bench starts this program, with a count and a sparsity\n";
    return EXIT_FAILURE;
  }
  Workload const workload(std::stoull(argv[1]), std::stoull(argv[2]));
  std::size_t const round_count = std::max<std::size_t>(get_round_count(workload.count()), 3);
  constexpr double long_round_seconds = 2;  // a round this long averages its own noise
  std::vector<double> seconds[3];
  for (std::size_t round = 0; round < round_count; ++round) {
    Ids const owned = workload.make_owned_ids(round);
    Ids const queried = workload.make_queried_ids(round);
    Directory directory(owned, queried);
    auto const check = [&] {
      if (workload.is_correct(round, directory.extract_locations())) return;
      std::cerr << "WRONG RESULT on rank " << workload.rank() << '\n';
      MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    };
    seconds[0].push_back(time_all_ranks([&] { directory.build(); }));
    seconds[1].push_back(time_all_ranks([&] { directory.query(); }));
    check();
    if constexpr (Directory::supports_plans) {
      directory.plan();
      seconds[2].push_back(time_all_ranks([&] { directory.query_by_plan(); }));
      check();
    } else {
      seconds[2] = seconds[1];
    }
    if (seconds[0].back() + seconds[1].back() > long_round_seconds) break;
  }
  if (workload.rank() == 0)
    for (auto const& samples : seconds)
      std::cout << *std::min_element(samples.begin(), samples.end()) * 1e9 / workload.count()
                << '\n';
  return EXIT_SUCCESS;
}

}  // namespace bench::distributed

#endif
