// Records the Kokkos Tools events of a piece of code.
#ifndef KOHASH_TEST_RECORDER_HPP
#define KOHASH_TEST_RECORDER_HPP

#include "support.hpp"

namespace KohashTest {

#ifdef KOHASH_TEST_SERIAL_WITH_INSTANCES
inline constexpr bool tools_report_fences = true;
#else
inline constexpr bool tools_report_fences = KOKKOS_VERSION >= 30500;
#endif

struct Event {
  std::string label;
  std::uint32_t instance;
};

struct Events {
  std::vector<Event> kernels;
  std::vector<Event> fences;
  std::vector<Event> allocations;
  std::vector<std::string> outermost_regions;
  std::vector<std::string> kernels_outside_regions;
  int region_depth = 0;
};

template <class Call>
Events record_events(Call const& call) {
  namespace Tools = Kokkos::Tools::Experimental;
  static Events events;
  events = {};
  auto const on_kernel = [](char const* label, std::uint32_t instance, std::uint64_t* /*id*/) {
    events.kernels.push_back({label, instance});
    if (events.region_depth == 0) events.kernels_outside_regions.emplace_back(label);
  };
  Tools::EventSet const previous_callbacks = Tools::get_callbacks();
  Tools::set_begin_parallel_for_callback(on_kernel);
  Tools::set_begin_parallel_reduce_callback(on_kernel);
  Tools::set_begin_parallel_scan_callback(on_kernel);
  Tools::set_begin_fence_callback(
      [](char const* label, std::uint32_t instance, std::uint64_t* /*id*/) {
        // Kokkos adds fences of its own around each kernel that a tool watches.
        if (std::string(label).rfind("Kokkos::Tools::", 0) != 0)
          events.fences.push_back({label, instance});
      });
  Tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle /*space*/, char const* label,
                                       void const* /*data*/, std::uint64_t bytes) {
    if (bytes != 0) events.allocations.push_back({label, 0});  // Kokkos asks for 0 in team launches
  });
  Tools::set_push_region_callback([](char const* label) {
    if (events.region_depth++ == 0) events.outermost_regions.emplace_back(label);
  });
  Tools::set_pop_region_callback([] { --events.region_depth; });
  EXPECT_NO_THROW(call());
  Tools::set_callbacks(previous_callbacks);
  return events;
}

/// An instance other than the default one, where Kokkos can make one.
inline Exec make_separate_instance() {
#ifdef KOHASH_TEST_SERIAL_WITH_INSTANCES
  return Exec(1);
#elif KOKKOS_VERSION >= 30500
  return Kokkos::Experimental::partition_space(Exec{}, 1)[0];
#else
  return {};
#endif
}

/// The labels that are neither Kohash's nor Kokkos's own.
inline std::vector<std::string> find_unprefixed_labels(std::vector<Event> const& events) {
  std::vector<std::string> labels;
  for (Event const& event : events)
    if (event.label.rfind("Kohash::", 0) != 0 && event.label.rfind("Kokkos::", 0) != 0)
      labels.push_back(event.label);
  return labels;
}

/// Expects that every event is on the instance `exec`. Where Kokkos Tools reports the same id for
/// `exec` and for the default instance, that cannot fail, so the test is marked as skipped. It does
/// so for every CPU space but SerialWithInstances.
inline void expect_all_on_instance(Exec const& exec, std::vector<Event> const& events) {
  using Kokkos::Tools::Experimental::device_id;
  for (Event const& event : events) EXPECT_EQ(event.instance, device_id(exec)) << event.label;
  if (device_id(exec) == device_id(Exec{}))
    GTEST_SKIP() << "instances were not checked: Kokkos Tools reports one id for all of them";
}

}  // namespace KohashTest

#endif
