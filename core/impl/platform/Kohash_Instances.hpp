// Host-side calls on execution space instances, across Kokkos versions.
#ifndef KOHASH_INSTANCES_HPP
#define KOHASH_INSTANCES_HPP

#include "Kohash_Config.hpp"

namespace Kohash::Impl {

/// False if Kokkos cannot tell.
template <class Exec>
bool is_default_instance([[maybe_unused]] Exec const& exec) {
#if KOKKOS_VERSION >= 40000
  return exec == Exec();
#else
  return Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
#endif
}

/// Fences one instance.
template <class Exec>
KOHASH_NOINLINE void wait_for(Exec const& exec) {
#if KOKKOS_VERSION >= 30500
  static std::string const label = "Kohash::wait";
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// A Kokkos Tools region that ends with the object's scope.
class ProfilingRegion {
 public:
  explicit ProfilingRegion(char const* name) {
    // The test avoids the allocation of a string in every call.
    if (is_active_) push_region(name);
  }
  ProfilingRegion(ProfilingRegion const&) = delete;
  ProfilingRegion& operator=(ProfilingRegion const&) = delete;
  ~ProfilingRegion() {
    if (is_active_) Kokkos::Profiling::popRegion();
  }

 private:
  KOHASH_NOINLINE static void push_region(char const* name) { Kokkos::Profiling::pushRegion(name); }

  bool is_active_ = Kokkos::Tools::profileLibraryLoaded();
};

}  // namespace Kohash::Impl

#endif
