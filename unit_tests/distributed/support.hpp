// Every rank can generate every rank's batch, and so compute the global reference result locally.
#ifndef KOHASH_TEST_DISTRIBUTED_SUPPORT_HPP
#define KOHASH_TEST_DISTRIBUTED_SUPPORT_HPP

#include <gtest/gtest.h>
#include <Kohash_Distributed.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "mpi_wrappers.hpp"

namespace KohashTest {

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;
using Key = std::int64_t;
using Keys = std::vector<Key>;
using Values = std::vector<double>;
using Reference = std::map<Key, double>;

inline int get_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}
inline int get_rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}
inline bool is_last_rank() { return get_rank() == get_rank_count() - 1; }

template <class T>
Kokkos::View<T*, Memory> to_view(std::vector<T> const& items) {
  Kokkos::View<T*, Memory> view("items", items.size());
  Kokkos::deep_copy(view, Kokkos::View<T const*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

template <class View>
auto to_vector(View const& view) {
  auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::non_const_value_type>(host.data(), host.data() + host.size());
}

struct Batch {
  Keys keys;
  Values values;
};

/// The length of each rank's batch, and the number of distinct keys that it samples from.
struct Pattern {
  char const* name;
  std::size_t (*get_length)(int rank);
  Key distinct_count;

  /// Sums of integer values are exact in any order. Other sums depend on the order.
  Batch make_batch(int source_rank, int seed, bool has_integer_values = true) const {
    std::mt19937_64 random(1000 * seed + source_rank);
    Batch result;
    for (std::size_t i = 0; i < get_length(source_rank); ++i) {
      result.keys.push_back((static_cast<Key>(random() % distinct_count) - 2) * 1024);
      auto const value = static_cast<double>(random() % 2001) - 1000;
      result.values.push_back(has_integer_values ? value : std::ldexp(value / 7, random() % 40));
    }
    return result;
  }

  /// Visits all items, by rank and then by batch.
  void for_each_item(int seed, bool has_integer_values,
                     std::function<void(Key, double)> const& visit) const {
    for (int r = 0; r < get_rank_count(); ++r) {
      Batch const result = make_batch(r, seed, has_integer_values);
      for (std::size_t i = 0; i < result.keys.size(); ++i) visit(result.keys[i], result.values[i]);
    }
  }
};

inline Pattern const mixed{"mixed", [](int r) -> std::size_t { return 700 + 311 * r; }, 900};
inline Pattern const patterns[] = {
    mixed,
    {"empty", [](int /*r*/) -> std::size_t { return 0; }, 1},
    {"single", [](int /*r*/) -> std::size_t { return 1; }, 2},
    {"one_key", [](int /*r*/) -> std::size_t { return 500; }, 1},
    {"distinct", [](int r) -> std::size_t { return r % 2 == 0 ? 9001 : 0; }, Key{1} << 50},
    {"one_caller", [](int r) -> std::size_t { return r == get_rank_count() - 1 ? 13000 : 0; },
     9000}};

template <class Expected = Kohash::Error>
void expect_error(std::string const& text, std::function<void()> const& work) {
  try {
    work();
    ADD_FAILURE() << "rank " << get_rank() << " threw no error with the text: " << text;
  } catch (Kohash::Error const& error) {
    EXPECT_NE(std::string(error.what()).find(text), std::string::npos) << error.what();
    EXPECT_NE(dynamic_cast<Expected const*>(&error), nullptr) << error.what();
  }
}

}  // namespace KohashTest

#endif
