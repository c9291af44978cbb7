#include <zoltan_dd.h>

#include <numeric>
#include <utility>

#include "Driver.hpp"

namespace bench::distributed {

/// Zoltan records the rank itself, and takes the position as a local id.
class ZoltanDirectory {
 public:
  static constexpr bool supports_plans = false;

  ZoltanDirectory(Ids const& owned, Ids const& queried)
      : owned_(owned),
        queried_(queried),
        local_positions_(owned.size()),
        positions_(queried.size()),
        ranks_(queried.size()) {
    std::iota(local_positions_.begin(), local_positions_.end(), 0);
  }
  ZoltanDirectory(ZoltanDirectory const&) = delete;
  ZoltanDirectory& operator=(ZoltanDirectory const&) = delete;
  ~ZoltanDirectory() { Zoltan_DD_Destroy(&directory_); }

  void build() {
    int const count = static_cast<int>(owned_.size());
    Zoltan_DD_Create(&directory_, MPI_COMM_WORLD, words_per_id, 1, 0, count, 0);
    Zoltan_DD_Update(directory_, as_words(owned_), local_positions_.data(), nullptr, nullptr,
                     count);
  }
  void query() {
    Zoltan_DD_Find(directory_, as_words(queried_), positions_.data(), nullptr, nullptr,
                   static_cast<int>(queried_.size()), ranks_.data());
  }

  Locations extract_locations() {
    return {std::exchange(ranks_, std::vector<int>(ranks_.size(), -1)),
            {positions_.begin(), positions_.end()}};
  }

 private:
  static constexpr int words_per_id = sizeof(Ids::value_type) / sizeof(ZOLTAN_ID_TYPE);
  static ZOLTAN_ID_PTR as_words(Ids& ids) { return reinterpret_cast<ZOLTAN_ID_PTR>(ids.data()); }

  Ids owned_, queried_;
  std::vector<ZOLTAN_ID_TYPE> local_positions_, positions_;
  std::vector<int> ranks_;
  Zoltan_DD_Directory* directory_ = nullptr;
};

}  // namespace bench::distributed

int main(int argc, char** argv) {
  bench::distributed::MpiGuard const mpi;
  return bench::distributed::run_benchmark<bench::distributed::ZoltanDirectory>(argc, argv);
}
