#include <Kokkos_Core.hpp>
// Older versions of this header need Kokkos_Core.hpp before them.
#include <KokkosKernels_HashmapAccumulator.hpp>
#include <vector>

#include "keyed/RowLoop.hpp"

namespace bench::keyed {
namespace {

/// Used as Kokkos Kernels' own sparse product uses it: it tracks the hashes that a row touched.
class Accumulator {
 public:
  explicit Accumulator(std::size_t capacity)
      : begins_(get_bucket_count(capacity), -1),
        nexts_(capacity),
        used_hashes_(capacity),
        keys_(capacity),
        values_(capacity),
        map_(static_cast<int>(capacity), static_cast<int>(begins_.size()) - 1, begins_.data(),
             nexts_.data(), keys_.data(), values_.data()) {}

  void accumulate(int key, double value) {
    map_.sequential_insert_into_hash_mergeAdd_TrackHashes(key, value, &size_, &used_hash_count_,
                                                          used_hashes_.data());
  }
  template <class Visit>
  void for_each(Visit const& visit) const {
    for (int i = 0; i < size_; ++i) visit(map_.keys[i], map_.values[i]);
  }
  void clear() {
    for (int i = 0; i < used_hash_count_; ++i) begins_[used_hashes_[i]] = -1;
    size_ = 0;
    used_hash_count_ = 0;
  }

 private:
  using Mask = KokkosKernels::Experimental::HashOpType::bitwiseAnd;

  static std::size_t get_bucket_count(std::size_t capacity) {
    std::size_t size = 1;
    while (size < 2 * capacity) size *= 2;
    return size;
  }

  std::vector<int> begins_;
  std::vector<int> nexts_;
  std::vector<int> used_hashes_;
  std::vector<int> keys_;
  std::vector<double> values_;
  KokkosKernels::Experimental::HashmapAccumulator<int, int, double, Mask> map_;
  int size_ = 0;
  int used_hash_count_ = 0;
};

bool const is_registered = register_row_table<Accumulator>("HashmapAccumulator");

}  // namespace
}  // namespace bench::keyed
