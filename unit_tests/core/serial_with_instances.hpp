// An execution space with instances that Kokkos Tools can tell apart, for Kokkos 3.4.
//
// Kokkos reports one id for all instances of a CPU's space, so a kernel or a fence on the wrong
// instance would go unnoticed. This space runs range policies as Kokkos::Serial does.
#ifndef KOHASH_TEST_SERIAL_WITH_INSTANCES_HPP
#define KOHASH_TEST_SERIAL_WITH_INSTANCES_HPP

#include <Kokkos_Core.hpp>

namespace KohashTest {

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Kokkos calls them by static type
class SerialWithInstances : public Kokkos::Serial {
 public:
  using execution_space = SerialWithInstances;
  using device_type = Kokkos::Device<execution_space, memory_space>;

  SerialWithInstances() = default;
  explicit SerialWithInstances(std::uint32_t instance_id) : instance_id_(instance_id) {}

  std::uint32_t impl_instance_id() const noexcept { return instance_id_; }
  /// More than 1, so that calls select the strategies for several threads.
  static int concurrency() { return 4; }
  void fence() const;

 private:
  std::uint32_t instance_id_ = 0;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace KohashTest

template <>
struct Kokkos::Tools::Experimental::DeviceTypeTraits<KohashTest::SerialWithInstances>
    : DeviceTypeTraits<Kokkos::Serial> {};

inline void KohashTest::SerialWithInstances::fence() const {
  std::uint64_t handle = 0;
  Kokkos::Tools::beginFence("fence", Kokkos::Tools::Experimental::device_id(*this), &handle);
  Kokkos::Tools::endFence(handle);
}

namespace Kokkos::Impl {

template <class Functor, class Policy>
class ParallelFor<Functor, Policy, KohashTest::SerialWithInstances>
    : public ParallelFor<Functor, Policy, Serial> {
 public:
  using ParallelFor<Functor, Policy, Serial>::ParallelFor;
};

template <class Functor, class Policy, class Reducer>
class ParallelReduce<Functor, Policy, Reducer, KohashTest::SerialWithInstances>
    : public ParallelReduce<Functor, Policy, Reducer, Serial> {
 public:
  using ParallelReduce<Functor, Policy, Reducer, Serial>::ParallelReduce;
};

template <class Functor, class Policy>
class ParallelScan<Functor, Policy, KohashTest::SerialWithInstances>
    : public ParallelScan<Functor, Policy, Serial> {
 public:
  using ParallelScan<Functor, Policy, Serial>::ParallelScan;
};

template <class Functor, class Policy, class Total>
class ParallelScanWithTotal<Functor, Policy, Total, KohashTest::SerialWithInstances>
    : public ParallelScanWithTotal<Functor, Policy, Total, Serial> {
 public:
  using ParallelScanWithTotal<Functor, Policy, Total, Serial>::ParallelScanWithTotal;
};

}  // namespace Kokkos::Impl

#endif
