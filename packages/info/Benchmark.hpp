// Times Kohash beside Kokkos::UnorderedMap on one execution space, and prints a Markdown table.
#ifndef KOHASH_INFO_BENCHMARK_HPP
#define KOHASH_INFO_BENCHMARK_HPP

#include <Kohash_Map.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <algorithm>
#include <cstdio>
#include <limits>
#include <stdexcept>

namespace info {

/// Nanoseconds per key.
struct OperationTimes {
  double insert = std::numeric_limits<double>::infinity();
  double find = std::numeric_limits<double>::infinity();
};

/// Builds and searches each kind of table with the same keys. A key's value is its index.
template <class Exec>
class TableComparison {
 public:
  using Integer = std::uint64_t;
  using Integers = Kokkos::View<Integer*, Exec>;
  using Map = Kohash::Map<Integer, Integer, Exec>;

  TableComparison(std::size_t key_count, bool is_random)
      : keys_("keys", key_count), values_("values", key_count), found_("found", key_count) {
    generate_entries(is_random);
  }

  void generate_entries(bool is_random) const {
    auto const keys = keys_;
    auto const values = values_;
    for_each_index(KOKKOS_LAMBDA(std::size_t i) {
      // Each step is one-to-one, so the keys are distinct.
      Integer const product = i * 0x9E3779B97F4A7C15;
      keys(i) = is_random ? (product ^ product >> 32) * 0xD6E8FEB86659FD93 : i;
      values(i) = i;
    });
  }

  OperationTimes time_unordered_map() const {
    auto const keys = keys_;
    auto const found = found_;
    Kokkos::UnorderedMap<Integer, Integer, Exec> map(static_cast<std::uint32_t>(keys.size()));
    auto const insert_key = KOKKOS_LAMBDA(std::size_t i) { map.insert(keys(i), i); };
    auto const find_key = KOKKOS_LAMBDA(std::size_t i) {
      auto const index = map.find(keys(i));
      found(i) = map.valid_at(index) ? map.value_at(index) : Integer{missing};
    };
    return time_operations([&] { map.clear(), for_each_index(insert_key); },
                           [&] { for_each_index(find_key); });
  }

  OperationTimes time_ref() const {
    auto const keys = keys_;
    auto const found = found_;
    Map const map(Exec(), "benchmark", keys.size());
    auto const ref = map.ref();
    auto const insert_key = KOKKOS_LAMBDA(std::size_t i) { ref.insert(keys(i), i); };
    auto const find_key = KOKKOS_LAMBDA(std::size_t i) {
      found(i) = ref.find(keys(i), Integer{missing});
    };
    return time_operations([&] { map.clear(Exec()), for_each_index(insert_key); },
                           [&] { for_each_index(find_key); });
  }

  OperationTimes time_bulk() const {
    Map const map(Exec(), "benchmark", keys_.size());
    return time_operations([&] { map.clear(Exec()), map.insert(Exec(), keys_, values_); },
                           [&] { map.find(Exec(), keys_, found_, missing); });
  }

  void check_found_values() const {
    auto const found = found_;
    std::size_t wrong_count = 0;
    Kokkos::parallel_reduce(
        "Kohash::info::check", Kokkos::RangePolicy<Exec>(0, found.size()),
        KOKKOS_LAMBDA(std::size_t i, std::size_t & count) { count += found(i) != i ? 1 : 0; },
        wrong_count);
    if (wrong_count != 0)
      throw std::runtime_error("benchmark: find returned " + std::to_string(wrong_count) +
                               " wrong values of " + std::to_string(found.size()));
  }

 private:
  static constexpr Integer missing = ~Integer{0};

  template <class Functor>
  void for_each_index(Functor const& functor) const {
    Kokkos::parallel_for("Kohash::info::benchmark", Kokkos::RangePolicy<Exec>(0, keys_.size()),
                         functor);
  }

  /// The fastest of two or more repetitions, of which the first also maps the table's pages.
  template <class Insert, class Find>
  OperationTimes time_operations(Insert const& insert, Find const& find) const {
    constexpr double min_seconds = 0.2;
    auto const time_call = [&](auto const& call) {
      Kokkos::fence();
      Kokkos::Timer const timer;
      call();
      Kokkos::fence();
      return 1e9 * timer.seconds() / static_cast<double>(keys_.size());
    };
    OperationTimes times;
    Kokkos::Timer const timer;
    for (int repetition = 0; repetition < 2 || timer.seconds() < min_seconds; ++repetition) {
      Kokkos::deep_copy(found_, missing);
      times.insert = std::min(times.insert, time_call(insert));
      times.find = std::min(times.find, time_call(find));
      check_found_values();
    }
    return times;
  }

  Integers keys_;
  Integers values_;
  Integers found_;
};

/// Omits the sizes that would end after 40 seconds, if time grew twice as fast as the keys.
template <class Exec>
void run_benchmark() {
  constexpr std::size_t size_factor = 16;
  constexpr double max_seconds = 40;
  std::printf(
      "\nNanoseconds per key on %s, with 8-byte keys and values. An insert includes a clear.\n"
      "UnorderedMap has its default hash, and a speedup is its time divided by Kohash's.\n\n"
      "| Keys     | Pattern     | Operation | UnorderedMap |      Ref | Speedup |     Bulk | "
      "Speedup |\n"
      "|----------|-------------|-----------|--------------|----------|---------|----------|-------"
      "--|\n",
      Exec::name());
  Kokkos::Timer const timer;
  for (std::size_t key_count = 1 << 15; key_count <= 1 << 23; key_count *= size_factor) {
    double nanoseconds_per_key = 0;
    for (bool const is_random : {true, false}) {
      TableComparison<Exec> const comparison(key_count, is_random);
      OperationTimes const peer = comparison.time_unordered_map();
      OperationTimes const ref = comparison.time_ref();
      OperationTimes const bulk = comparison.time_bulk();
      auto const print_row = [&](char const* operation, double OperationTimes::*time) {
        std::printf("| %8zu | %-11s | %-9s | %12.3f | %8.3f | %7.2f | %8.3f | %7.2f |\n", key_count,
                    is_random ? "random" : "consecutive", operation, peer.*time, ref.*time,
                    peer.*time / ref.*time, bulk.*time, peer.*time / bulk.*time);
        nanoseconds_per_key += 2 * (peer.*time + ref.*time + bulk.*time);
      };
      print_row("insert", &OperationTimes::insert);
      print_row("find", &OperationTimes::find);
      std::fflush(stdout);
    }
    double const next_seconds = 2e-9 * nanoseconds_per_key * double(size_factor * key_count);
    if (timer.seconds() + next_seconds > max_seconds) break;
  }
}

}  // namespace info

#endif
