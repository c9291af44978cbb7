// Kokkos, for clients that know nothing of it.
#ifndef KOHASH_HASHFACTORYRUNTIME_HPP
#define KOHASH_HASHFACTORYRUNTIME_HPP

#include <Kokkos_Core.hpp>
#include <functional>

namespace Kohash::HashFactory {

/// Starts Kokkos unless it is running, and then finalizes it at exit. Throws if it has ended.
void start_kokkos();

/// Throws if Kokkos has ended.
void require_kokkos();

/// Whether the caller is in an OpenMP region, with however many threads.
bool in_parallel_region();

/// Runs `work` on a new thread if this one is in a region, where Kokkos cannot start, and its
/// OpenMP back end may not launch. Waits for it.
void run_outside_parallel_region(std::function<void()> const& work);

/// In its scope, OpenMP gives a team all the threads that it requests. Where a client has
/// allowed smaller teams, Kokkos 3 would leave the missing threads' share of a launch undone.
class ScopedDisableDynamicThreads {
 public:
  ScopedDisableDynamicThreads();
  ScopedDisableDynamicThreads(ScopedDisableDynamicThreads const&) = delete;
  ScopedDisableDynamicThreads& operator=(ScopedDisableDynamicThreads const&) = delete;
  ~ScopedDisableDynamicThreads();

 private:
  int was_dynamic_ = 0;
};

/// Keeps an object reachable until exit, because Views cannot be freed after Kokkos::finalize.
void leak_until_exit(void const* object);

using ParallelSpace = Kokkos::DefaultHostExecutionSpace;
#ifdef KOKKOS_ENABLE_SERIAL
using SerialSpace = Kokkos::Serial;
inline constexpr bool has_serial = true;
#else
using SerialSpace = ParallelSpace;
inline constexpr bool has_serial = false;
#endif

/// Where the C kinds run. It has one thread if Kokkos can provide that.
SerialSpace get_serial_instance();

template <class T>
auto make_host_view(T* data, std::size_t n) {
  return Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(data, n);
}

}  // namespace Kohash::HashFactory

#endif
