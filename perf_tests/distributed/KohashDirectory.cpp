#include <Kohash_DistributedMap.hpp>

#include "Driver.hpp"

namespace bench::distributed {

struct Location {
  int rank;
  int position;
};

/// On the host, as the peers are.
class KohashDirectory {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  using Map = Kohash::DistributedMap<long long, Location, Kokkos::HostSpace>;
  template <class T>
  using View = Kokkos::View<T*, Kokkos::HostSpace>;

 public:
  static constexpr bool supports_plans = true;

  KohashDirectory(Ids const& owned, Ids const& queried)
      : owned_(owned.data(), owned.size()),
        queried_(queried.data(), queried.size()),
        local_locations_("local_locations", owned.size()),
        results_("results", queried.size()) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (std::size_t i = 0; i < owned.size(); ++i)
      local_locations_(i) = {rank, static_cast<int>(i)};
  }

  void build() {
    map_ = Map(exec_, MPI_COMM_WORLD, "directory", owned_.size());
    map_.insert(exec_, owned_, local_locations_);
  }
  void query() { map_.find(exec_, queried_, results_, not_found); }
  void plan() { plan_ = map_.plan(exec_, queried_); }
  void query_by_plan() { map_.find(exec_, plan_, results_, not_found); }

  Locations extract_locations() {
    Locations locations;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      locations.ranks.push_back(results_(i).rank);
      locations.positions.push_back(results_(i).position);
      results_(i) = not_found;
    }
    return locations;
  }

 private:
  static constexpr Location not_found{-1, -1};
  Exec exec_;
  View<long long const> owned_, queried_;
  View<Location> local_locations_, results_;
  Map map_;
  Map::plan_type plan_;
};

}  // namespace bench::distributed

int main(int argc, char** argv) {
  bench::distributed::MpiGuard const mpi;
  Kokkos::ScopeGuard const kokkos;
  return bench::distributed::run_benchmark<bench::distributed::KohashDirectory>(argc, argv);
}
