#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Directory.hpp>
#include <Tpetra_Map.hpp>
#include <utility>

#include "Driver.hpp"

namespace bench::distributed {

/// The Map that a Directory describes is built before the timing starts.
class TpetraDirectory {
  using Map = Tpetra::Map<int, long long>;

 public:
  static constexpr bool supports_plans = false;

  TpetraDirectory(Ids const& owned, Ids const& queried)
      : map_(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), owned.data(),
             static_cast<int>(owned.size()), 0,
             Teuchos::rcp(new Teuchos::MpiComm<int>(MPI_COMM_WORLD))),
        queried_(queried) {
    extract_locations();
  }

  void build() { directory_.initialize(map_); }
  void query() {
    directory_.getDirectoryEntries(map_, queried_, locations_.ranks, locations_.positions);
  }

  Locations extract_locations() {
    std::vector<int> const not_found(queried_.size(), -1);
    return std::exchange(locations_, {not_found, not_found});
  }

 private:
  Map map_;
  Teuchos::ArrayView<long long const> queried_;
  Locations locations_;
  Tpetra::Directory<int, long long, Map::node_type> directory_;
};

}  // namespace bench::distributed

int main(int argc, char** argv) {
  bench::distributed::MpiGuard const mpi;
  Kokkos::ScopeGuard const kokkos;
  return bench::distributed::run_benchmark<bench::distributed::TpetraDirectory>(argc, argv);
}
