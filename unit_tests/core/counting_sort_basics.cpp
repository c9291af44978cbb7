// Support::counting_sort against a sort by bin and then by index.
#include <numeric>
#include <utility>

#include "support.hpp"

namespace KohashTest {
namespace {

struct GetBin {
  View<int> bins;
  KOKKOS_FUNCTION int operator()(std::size_t i) const { return bins(i); }
};

struct StoreIndex {
  View<int> permutation;
  KOKKOS_FUNCTION void operator()(std::size_t i, int position) const {
    permutation(position) = static_cast<int>(i);
  }
};

TEST(CountingSort, MatchesStableSort) {
  Kohash::Support::Buffer<ViewMemory> workspace;
  for (std::size_t const item_count : {0, 1, 77, 20'011}) {
    for (int const bin_count : {1, 3, 1'000, 50'000}) {
      std::uint64_t const seed = item_count + bin_count;
      SCOPED_TRACE(testing::Message() << "bin_count " << bin_count << ", seed " << seed);
      auto const bins = generate_random<int>(item_count, bin_count, seed);
      auto expected_permutation = make_sequence<int>(item_count);
      std::sort(expected_permutation.begin(), expected_permutation.end(),
                [&](int a, int b) { return std::pair(bins[a], a) < std::pair(bins[b], b); });
      std::vector<int> expected_offsets(bin_count + 1);
      for (int const bin : bins) ++expected_offsets[bin + 1];
      std::partial_sum(expected_offsets.begin(), expected_offsets.end(), expected_offsets.begin());

      GetBin const get_bin{to_view(bins)};
      auto const permutation = to_view(std::vector<int>(item_count, -1));
      auto const offsets = to_view(std::vector<int>(bin_count + 1, -1));
      Kohash::Support::counting_sort(KernelExec{}, "test", workspace, item_count, bin_count,
                                     offsets.data(), get_bin, StoreIndex{permutation});
      EXPECT_EQ(to_vector(permutation), expected_permutation);
      EXPECT_EQ(to_vector(offsets), expected_offsets);
    }
  }
}

}  // namespace
}  // namespace KohashTest
