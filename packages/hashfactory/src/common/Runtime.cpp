#include "impl/common/Kohash_HashFactoryRuntime.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <future>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "impl/common/Kohash_HashFactoryErrors.hpp"

namespace Kohash::HashFactory {
namespace {

std::mutex state_mutex;
pid_t initializing_process = 0;

void finalize_at_exit() {
  ScopedDisableDynamicThreads const fixed_team_size;
  // Kokkos cannot end under a running team, and a forked child would wait for threads that it does
  // not have.
  if (Kokkos::is_initialized() && !in_parallel_region() && getpid() == initializing_process)
    Kokkos::finalize();
}

void initialize() {
  std::string program = "HashFactory";
  std::string quiet = "--kokkos-disable-warnings";  // they would land in the client's output
  std::array<char*, 3> arguments{program.data(), quiet.data(), nullptr};
  int count = 2;
  ScopedDisableDynamicThreads const fixed_team_size;
  Kokkos::initialize(count, arguments.data());
  initializing_process = getpid();
  std::atexit(finalize_at_exit);
}

bool may_initialize() {
#if KOKKOS_VERSION >= 30700
  if (Kokkos::is_finalized()) return false;
#endif
  static bool first = true;
  return std::exchange(first, false) && !Kokkos::is_initialized();
}

}  // namespace

void start_kokkos() {
  std::lock_guard const lock(state_mutex);
  if (may_initialize()) run_outside_parallel_region(initialize);
  require_kokkos();
}

void require_kokkos() {
  require(Kokkos::is_initialized(), "Kokkos has been finalized; make this call before that");
}

bool in_parallel_region() {
#ifdef _OPENMP
  return omp_get_level() != 0;
#else
  return false;
#endif
}

#ifdef _OPENMP
ScopedDisableDynamicThreads::ScopedDisableDynamicThreads() : was_dynamic_(omp_get_dynamic()) {
  omp_set_dynamic(0);
}
ScopedDisableDynamicThreads::~ScopedDisableDynamicThreads() { omp_set_dynamic(was_dynamic_); }
#else
ScopedDisableDynamicThreads::ScopedDisableDynamicThreads() = default;
ScopedDisableDynamicThreads::~ScopedDisableDynamicThreads() { static_cast<void>(was_dynamic_); }
#endif

void run_outside_parallel_region(std::function<void()> const& work) {
  std::async(in_parallel_region() ? std::launch::async : std::launch::deferred, work).get();
}

void leak_until_exit(void const* object) {
  static auto* const leaked_objects = new std::vector<void const*>;  // leak checkers can follow it
  std::lock_guard const lock(state_mutex);
  leaked_objects->push_back(object);
}

SerialSpace get_serial_instance() {
#if !defined(KOKKOS_ENABLE_SERIAL) && defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION >= 40000
  static auto const* const instance = [] {
    auto const* const created = new Kokkos::OpenMP(1);
    Kokkos::push_finalize_hook([created] { delete created; });
    return created;
  }();
  return *instance;
#else
  return {};
#endif
}

}  // namespace Kohash::HashFactory
