// Refs in the caller's own threads, and finds that overlap inserts.
#include <atomic>
#include <thread>

#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;
constexpr std::int64_t n = 20'000;

std::vector<Map> make_tables() {
  Kohash::KeyRange const range{0, n - 1};
  return {Map(Exec{}, "linear", n, Kohash::Linear{}, Kohash::Load{0.95}),
          Map(Exec{}, "quadratic", n, Kohash::Load{0.95}),
          Map(Exec{}, "bitmap", n, range, Kohash::Perfect{}),
          Map(Exec{}, "empty", n, range, Kohash::Perfect{}, Kohash::EmptyValue{-1})};
}

constexpr int thread_count = 4;

/// Each thread gets its own copy of `step`, and calls it on every key. Returns the sum of results.
template <class Step>
std::int64_t run_in_threads(Step const& step) {
  std::atomic<std::int64_t> total{0};
  std::vector<std::thread> pool(thread_count);
  for (std::thread& thread : pool)
    thread = std::thread([step, &total] {
      std::int64_t local_total = 0;
      for (std::int64_t key = 0; key < n; ++key) local_total += step(key);
      total += local_total;
    });
  for (std::thread& thread : pool) thread.join();
  return total;
}

using UserThreads = HostOnly;

TEST_F(UserThreads, ConcurrentRefOperationsNeedNoKernel) {
  for (Map const& map : make_tables()) {
    SCOPED_TRACE(map.label());
    auto const ref = map.ref();
    EXPECT_EQ(run_in_threads([ref](std::int64_t key) { return ref.insert(key, key); }), n);
    EXPECT_EQ(run_in_threads([ref](std::int64_t key) {
                return ref.try_accumulate(key, 1) == Status::Existing;
              }),
              thread_count * n);
    EXPECT_TRUE(find_matches(map, make_sequence(n), -1, make_sequence(n, thread_count)));
    EXPECT_EQ(run_in_threads([ref](std::int64_t key) { return ref.erase(key); }), n);
    EXPECT_EQ(map.size(Exec{}), 0U);
  }
}

/// Stores the even keys; then finds them while the odd keys are inserted. Returns the values.
std::vector<std::int64_t> find_during_inserts(Map::ref_type const& ref) {
  run_kernel(
      n / 2, KOKKOS_LAMBDA(int i) { ref.insert(2 * i, i); });
  View<std::int64_t> const found("test", n / 2);
  run_kernel(
      n / 2, KOKKOS_LAMBDA(int i) {
        ref.insert(2 * i + 1, 0);
        found(i) = ref.find(2 * i, -1);
      });
  return to_vector(found);
}

TEST(RefRaces, FindsOverlapInsertsOfOtherKeys) {
  for (Map const& map : make_tables()) {
    EXPECT_EQ(find_during_inserts(map.ref()), make_sequence(n / 2)) << map.label();
    EXPECT_EQ(map.size(Exec{}), std::size_t{n});
  }
}

}  // namespace
}  // namespace KohashTest
