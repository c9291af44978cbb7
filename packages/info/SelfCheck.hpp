// Runs a random workload on the tables, and compares the results with a serial loop's.
#ifndef KOHASH_INFO_SELFCHECK_HPP
#define KOHASH_INFO_SELFCHECK_HPP

#include <Kohash.hpp>
#include <algorithm>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace info {

using Integer = std::int64_t;
using HostIntegers = Kokkos::View<Integer*, Kokkos::HostSpace>;

/// Operands to sum by key. Keys repeat, so threads contend, and some keys never occur.
struct Workload {
  static constexpr Integer key_count = 100'000;
  static constexpr std::size_t update_count = 200'000;
  static constexpr Integer absent = -1;

  HostIntegers keys{"Kohash::keys", update_count};
  HostIntegers operands{"Kohash::operands", update_count};
  HostIntegers all_keys{"Kohash::all_keys", key_count};
  std::vector<Integer> sums = std::vector<Integer>(key_count, absent);

  explicit Workload(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    for (Integer key = 0; key < key_count; ++key) all_keys(key) = key;
    for (std::size_t i = 0; i < update_count; ++i) {
      keys(i) = static_cast<Integer>(random() % key_count);
      operands(i) = static_cast<Integer>(random() % 1000);
      Integer& sum = sums[keys(i)];
      sum = (sum == absent ? 0 : sum) + operands(i);
    }
  }
};

inline void check_result(bool is_correct, std::string const& operation) {
  if (!is_correct) throw std::runtime_error("a table gave wrong results in " + operation);
}

template <class Exec>
auto copy_to_space(HostIntegers const& values) {
  return Kokkos::create_mirror_view_and_copy(typename Exec::memory_space{}, values);
}

/// Whether the table holds exactly the workload's sums.
template <class Exec, class Map>
bool matches_reference(Exec const& exec, Map const& map, Workload const& workload) {
  auto const keys = copy_to_space<Exec>(workload.all_keys);
  Kokkos::View<Integer*, Exec> const found("Kohash::found", Workload::key_count);
  map.find(exec, keys, found, Workload::absent);
  exec.fence();
  auto const sums = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, found);
  return std::equal(workload.sums.begin(), workload.sums.end(), sums.data());
}

/// Leaves the table empty.
template <class Exec, class Map>
void check_bulk_calls(Exec const& exec, Map const& map, Workload const& workload) {
  auto const keys = copy_to_space<Exec>(workload.keys);
  auto const operands = copy_to_space<Exec>(workload.operands);
  map.accumulate(exec, keys, operands);
  check_result(matches_reference(exec, map, workload), "a bulk accumulate");
  map.erase(exec, keys);
  check_result(map.size(exec) == 0, "a bulk erase");
}

template <class Exec, class Map>
void check_ref(Exec const& exec, Map const& map, Workload const& workload) {
  auto const keys = copy_to_space<Exec>(workload.keys);
  auto const operands = copy_to_space<Exec>(workload.operands);
  map.reserve(exec, Workload::key_count);
  auto const ref = map.ref();
  Kokkos::parallel_for(
      "Kohash::self_check", Kokkos::RangePolicy<Exec>(exec, 0, Workload::update_count),
      KOKKOS_LAMBDA(int i) { ref.accumulate(keys(i), operands(i)); });
  check_result(matches_reference(exec, map, workload), "a kernel's accumulate");
}

/// Checks a compact table that must grow, and a perfect one. Throws on a wrong result.
template <class Exec>
void check_space(Exec const& exec, Workload const& workload) {
  using Map = Kohash::Map<Integer, Integer, Exec>;
  Map const compact(exec, "Kohash::compact", 16);
  Map const perfect(exec, "Kohash::perfect", 16, Kohash::KeyRange{0, Workload::key_count - 1},
                    Kohash::Perfect{});
  for (Map const& map : {compact, perfect}) {
    check_bulk_calls(exec, map, workload);
    check_ref(exec, map, workload);
  }
}

}  // namespace info

#endif
