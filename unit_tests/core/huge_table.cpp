// A table with more than 2^32 slots. It takes 45 GB, so it runs only on request.
#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<int, int, Exec>;
constexpr std::int64_t batch_size = 300'000'000;
constexpr std::int64_t batch_count = 8;

struct FillWithSequence {
  View<int> keys;
  std::int64_t first;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { keys(i) = static_cast<int>(first + i); }
};

struct CountMultiples {
  View<int> keys;
  View<int> values;
  unsigned factor;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& count) const {
    count += static_cast<unsigned>(values(i)) == factor * keys(i);
  }
};

struct CountOccupied {
  Map::const_ref_type ref;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& count) const {
    count += ref.valid_at(i);
  }
};

template <class Counter>
std::int64_t reduce_count(std::int64_t n, Counter const& counter) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce("test", Kohash::Support::Range<Exec>(Exec{}, 0, n), counter, total);
  return total;
}

TEST(HugeTable, DISABLED_EveryOperationAddressesEverySlot) {
  Exec const exec;
  Map const map(exec, "huge", batch_size * batch_count);
  ASSERT_GT(map.slots(), std::size_t{1} << 32);
  View<int> const keys("test", batch_size);
  View<int> const values("test", batch_size);
  for (std::int64_t b = 0; b < batch_count; ++b) {
    run_kernel(batch_size, FillWithSequence{keys, b * batch_size});
    map.insert(exec, keys, keys);
  }
  EXPECT_EQ(map.size(exec), std::size_t{batch_size * batch_count});
  EXPECT_EQ(reduce_count(map.slots(), CountOccupied{map.const_ref()}), batch_size * batch_count);

  for (std::int64_t b = 0; b < batch_count; ++b) {
    run_kernel(batch_size, FillWithSequence{keys, b * batch_size});
    map.accumulate(exec, keys, keys);
    map.accumulate(exec, keys, keys, Kohash::InOrder{});
    map.find(exec, keys, values, 1);
    EXPECT_EQ(reduce_count(batch_size, CountMultiples{keys, values, 3}), batch_size) << b;
    map.erase(exec, keys);
    map.find(exec, keys, values, 0);
    EXPECT_EQ(reduce_count(batch_size, CountMultiples{keys, values, 0}), batch_size) << b;
  }
  EXPECT_EQ(map.size(exec), 0U);
}

}  // namespace
}  // namespace KohashTest
