// Shared by the tests of every table type: the space under test, data transfers and assertions.
#ifndef KOHASH_TEST_SUPPORT_HPP
#define KOHASH_TEST_SUPPORT_HPP

#ifdef KOHASH_TEST_SIMULATED_GPU
#include "simulated_gpu.hpp"
#endif

#include <gtest/gtest.h>
#include <Kohash.hpp>
#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "assertions.hpp"
#ifdef KOHASH_TEST_SERIAL_WITH_INSTANCES
#include "serial_with_instances.hpp"
#endif
#ifdef KOHASH_TEST_OPENCL
#include <Kohash_OpenCL.hpp>
#endif

namespace KohashTest {

using Exec = KOHASH_TEST_SPACE;
using Kohash::Status;

/// OpenCL is one more space, whose Views and Kokkos kernels are the host's.
inline constexpr bool is_kokkos = Kokkos::is_execution_space<Exec>::value;
using KernelExec = std::conditional_t<is_kokkos, Exec, Kokkos::DefaultHostExecutionSpace>;
using ViewMemory = KernelExec::memory_space;

template <class T>
using View = Kokkos::View<T*, Kokkos::LayoutRight, ViewMemory>;

inline constexpr bool is_host_space = Kohash::Impl::is_host_accessible<Exec::memory_space>;

/// The table itself if Kokkos kernels can access it, or else a host copy.
template <class Table>
auto make_accessible_copy(Table const& table) {
  if constexpr (is_kokkos) {
    return table;
  } else {
    auto mirror = Kohash::create_mirror_view(table);
    Kohash::deep_copy(Exec{}, mirror, table);
    return mirror;
  }
}

/// For tests that use a table's refs in host code.
class HostOnly : public testing::Test {
  void SetUp() override {
    if (!is_host_space) GTEST_SKIP() << "the host cannot access the table";
  }
};

/// A batch that several CPU threads share. Shorter ones run on one thread and cannot race.
inline constexpr std::size_t parallel_batch_size = 200'000;

/// Before Kokkos 4.4, a View of Kokkos::Array returns proxies and pointers to the parts, and
/// cannot be copied. So code for any T goes through this pointer, or through the bytes.
template <class Contiguous>
KOKKOS_FUNCTION typename Contiguous::value_type* get_elements(Contiguous const& view) {
  return reinterpret_cast<typename Contiguous::value_type*>(view.data());
}

template <class ToMemory, class FromMemory, class T>
void copy_elements(T* to, T const* from, std::size_t n) {
  Kokkos::deep_copy(
      Kokkos::View<char*, ToMemory>(reinterpret_cast<char*>(to), n * sizeof(T)),
      Kokkos::View<char const*, FromMemory>(reinterpret_cast<char const*>(from), n * sizeof(T)));
}

template <class T>
View<T> to_view(std::vector<T> const& items) {
  View<T> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "test"), items.size());
  copy_elements<ViewMemory, Kokkos::HostSpace>(get_elements(view), items.data(), items.size());
  return view;
}

/// Fences all instances.
template <class Contiguous, class T = typename Contiguous::non_const_value_type>
std::vector<T> to_vector(Contiguous const& view) {
  auto const items = std::make_unique<T[]>(view.size());  // a vector<bool> has no data()
  copy_elements<Kokkos::HostSpace, typename Contiguous::memory_space>(
      items.get(), get_elements(view), view.size());
  return std::vector<T>(items.get(), items.get() + view.size());
}

/// Runs kernel(i) for each i below n, in parallel, and fences.
template <class Kernel>
void run_kernel(std::size_t n, Kernel const& kernel) {
  Kokkos::parallel_for("test", Kokkos::RangePolicy<KernelExec>(0, n), kernel);
  Kokkos::fence();
}

/// make(0), make(1) ... make(n - 1).
template <class T, class Make>
std::vector<T> generate(std::size_t n, Make const& make) {
  std::vector<T> items;
  items.reserve(n);
  for (std::size_t i = 0; i < n; ++i) items.push_back(static_cast<T>(make(i)));
  return items;
}

template <class From, class To>
std::vector<To> convert_all(std::vector<From> const& items, To (*convert)(From const&)) {
  return generate<To>(items.size(), [&](std::size_t i) { return convert(items[i]); });
}

template <class T = std::int64_t>
std::vector<T> make_sequence(std::size_t n, std::int64_t first = 0, std::int64_t step = 1) {
  return generate<T>(n, [=](std::int64_t i) { return first + i * step; });
}

/// n random samples, with duplicates, of 0 ... bound - 1.
template <class T = std::int64_t>
std::vector<T> generate_random(std::size_t n, std::uint64_t bound, std::uint64_t seed) {
  auto random = make_random_engine(seed);
  return generate<T>(n, [&](std::size_t /*i*/) { return random() % bound; });
}

template <class T>
std::vector<T> sorted(std::vector<T> items) {
  std::sort(items.begin(), items.end());
  return items;
}

template <class T>
std::size_t count(std::vector<T> const& items, typename std::vector<T>::value_type const& item) {
  return std::count(items.begin(), items.end(), item);
}

/// The values that a Map's bulk find returns.
template <class Map>
std::vector<typename Map::mapped_type> find_values(Map const& map,
                                                   std::vector<typename Map::key_type> const& keys,
                                                   typename Map::mapped_type const& missing) {
  View<typename Map::mapped_type> const values("test", keys.size());
  auto const key_view = to_view(keys);
  map.find(Exec{}, key_view, values, missing);
  return to_vector(values);
}

template <class Map, class Value = typename Map::mapped_type>
testing::AssertionResult find_matches(Map const& map,
                                      std::vector<typename Map::key_type> const& keys,
                                      typename Map::mapped_type const& missing,
                                      std::vector<Value> const& expected) {
  return values_match(keys, find_values(map, keys, missing), expected);
}

/// Whether the call throws a Kohash::Error whose message contains `text`.
template <class Call>
testing::AssertionResult throws_with_message(std::string const& text, Call const& call) {
  try {
    call();
  } catch (Kohash::Error const& error) {
    if (std::string(error.what()).find(text) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message lacks \"" << text << "\": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace KohashTest

#endif
