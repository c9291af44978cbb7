// The execution spaces, and short forms of the Kokkos calls that the suites make.
#ifndef KOHASH_BENCH_HARNESS_SPACES_HPP
#define KOHASH_BENCH_HARNESS_SPACES_HPP

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace bench {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;

template <class Exec>
inline constexpr bool is_gpu = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

/// Carries a type into a generic lambda, also before Kokkos is initialized.
template <class T>
struct Tag {
  using type = T;
};

/// Visits the spaces that the suites run on: the GPU if there is one; else one thread, then all.
/// Returns true, so that the initializer of a constant can register implementations with it.
template <class Visit>
bool for_each_space(Visit visit) {
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (!is_gpu<Device> && !std::is_same_v<Device, Kokkos::Serial>) {
    visit(Tag<Kokkos::Serial>{});
  }
#endif
  visit(Tag<Device>{});
  return true;
}

template <class Exec, class T>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class Exec, class T>
Array<Exec, T> allocate(std::size_t size) {
  return Array<Exec, T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohash::bench::array"),
                        size);
}

template <class View>
View slice(View const& view, std::size_t begin, std::size_t size) {
  return Kokkos::subview(view, Kokkos::make_pair(begin, begin + size));
}

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>;

template <class Exec, class Body>
void for_each_index(std::size_t size, Body const& body) {
  Kokkos::parallel_for("Kohash::bench::for", Range<Exec>(Exec(), 0, size), body);
}

/// Sums `operand(i)` modulo 2^64, which gives the same result in any order.
template <class Exec, class Operand>
std::uint64_t parallel_sum(std::size_t size, Operand const& operand) {
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "Kohash::bench::sum", Range<Exec>(Exec(), 0, size),
      KOKKOS_LAMBDA(std::size_t i, std::uint64_t & sum) { sum += operand(i); }, total);
  return total;
}

/// Calls `write(i, sum of the counts before i)` where `count(i)` is not 0. Returns the total.
template <class Exec, class Count, class Write>
std::size_t parallel_exclusive_scan(std::size_t size, Count const& count, Write const& write) {
  std::size_t total = 0;
  Kokkos::parallel_scan(
      "Kohash::bench::scan", Range<Exec>(Exec(), 0, size),
      KOKKOS_LAMBDA(std::size_t i, std::size_t & sum, bool final) {
        std::size_t const item_count = count(i);
        if (final && item_count != 0) write(i, sum);
        sum += item_count;
      },
      total);
  return total;
}

template <class Exec>
std::size_t get_thread_count() {
  return static_cast<std::size_t>(Exec().concurrency());
}

/// Calls `body(begin, end)` once on each host thread, with an even partition of 0 .. size-1.
template <class Exec, class Body>
void for_each_thread_range(std::size_t size, Body const& body) {
  auto const threads = get_thread_count<Exec>();
  for_each_index<Exec>(threads, [&](std::size_t thread) {
    body(size * thread / threads, size * (thread + 1) / threads);
  });
}

/// One thread needs no atomics, and peers should not pay for them.
template <class Exec>
inline constexpr bool is_serial = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_serial<Kokkos::Serial> = true;
#endif

/// Adds `operand` to `target`, atomically unless Exec is serial. Returns the previous value.
template <class Exec, class T>
KOKKOS_FORCEINLINE_FUNCTION T fetch_add(T& target, T operand) {
  if constexpr (is_serial<Exec>) {
    T const old = target;
    target += operand;
    return old;
  } else {
    return Kokkos::atomic_fetch_add(&target, operand);
  }
}

}  // namespace bench

#endif
