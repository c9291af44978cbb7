// Times perfect against compact hashing as keys get sparser, to find the crossover between them.
#include <Kohash.hpp>
#include <algorithm>
#include <cstdio>
#include <random>

#include "../packages/command_line/KokkosOptions.hpp"

namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;
using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;
using Int64View = Kokkos::View<std::int64_t*, Kokkos::HostSpace>;

/// The best time of a clear, an insert of every key and a find of every key; 0 if a find was wrong.
double time_operations(Map const& map, Int64View const& keys) {
  Int64View const found("Kohash::bench::found", keys.size());
  double best = 0;
  for (int repetition = 0; repetition < 5; ++repetition) {
    Kokkos::Timer const timer;
    map.clear(Exec{});
    map.insert(Exec{}, keys, keys);
    map.find(Exec{}, keys, found, -1);
    Exec{}.fence();
    best = repetition == 0 ? timer.seconds() : std::min(best, timer.seconds());
  }
  return std::equal(keys.data(), keys.data() + keys.size(), found.data()) ? best : 0;
}

bool compare_schemes(std::size_t key_count, std::size_t sparsity) {
  std::mt19937_64 random(key_count);
  Int64View const keys("Kohash::bench::keys", key_count);
  for (std::size_t i = 0; i < key_count; ++i)
    keys(i) = static_cast<std::int64_t>(i * sparsity + random() % sparsity);
  std::shuffle(keys.data(), keys.data() + key_count, random);

  Kohash::KeyRange const range{0, key_count * sparsity};
  Map const perfect(Exec{}, "perfect", key_count, range, Kohash::Perfect{});
  Map const compact(Exec{}, "compact", key_count, range, Kohash::Compact{});
  double const perfect_time = time_operations(perfect, keys);
  double const compact_time = time_operations(compact, keys);
  std::printf("%9zu %14zu %8.2f %8.2f\n", key_count, sparsity,
              double(perfect.bytes()) / double(compact.bytes()), perfect_time / compact_time);
  return perfect_time > 0 && compact_time > 0;
}

bool compare_all_schemes() {
  std::printf(
      "Perfect relative to compact, for shuffled keys:\n     keys   range / keys   memory     "
      "time\n");
  bool is_correct = true;
  for (std::size_t const key_count : {30'000, 3'000'000})
    for (std::size_t const sparsity : {1, 4, 8, 16, 32, 64})
      is_correct &= compare_schemes(key_count, sparsity);
  return is_correct;
}

}  // namespace

int main(int argc, char** argv) try {
  bool is_correct = false;
  command_line::run_with_kokkos(std::vector<char*>(argv, argv + argc),
                                [&] { is_correct = compare_all_schemes(); });
  return is_correct ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
