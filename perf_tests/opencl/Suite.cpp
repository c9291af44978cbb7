// The suite `opencl`: the core's cases on the default OpenCL device, beside Kohash and UnorderedMap
// on Kokkos's default space.
#include <cstdlib>

#include "opencl/DeviceOperations.hpp"

namespace bench::opencl {
namespace {

using core::Pattern;

template <class Table>
void time_peers(Session& session, std::string const& family, std::string const& name,
                core::Workload<Table> const& work) {
  for (auto const& implementation : get_implementations<Table>()) {
    for (auto const& registration : implementation.registrations) {
      if (registration.family != family ||
          (registration.name != kohash && registration.name != "UnorderedMap"))
        continue;
      std::string const peer =
          registration.name == kohash ? "floor-kohash-kokkos" : registration.name;
      std::vector<std::vector<ResultId>> selected;
      bool any = false;
      for (auto const& operation : core::make_operation_names(name)) {
        ResultId const result_id{make_case_name(family, operation), peer};
        selected.emplace_back(session.is_selected(result_id) ? 1 : 0, result_id);
        any |= !selected.back().empty();
      }
      if (!any) continue;
      core::Operations<Table> operations(session, work, implementation);
      operations.build(selected[0]);
      operations.find(selected[1], true);
      operations.find(selected[2], false);
      operations.erase(selected[3]);
    }
  }
}

template <class Table>
auto make_map(Kohash::OpenCL const& exec, std::string const& family, core::TableConfig config) {
  auto const make_with_options = [&](auto... options) {
    return typename DeviceOperations<Table>::Map(exec, "bench", config.capacity, options...);
  };
  if constexpr (std::is_integral_v<typename Table::Key>) {
    Kohash::KeyRange const range{std::size_t{0}, config.key_range - 1};
    Kohash::EmptyValue const empty{core::missing_value<typename Table::Value>};
    if (family == "perfect-bits") return make_with_options(range, Kohash::Perfect{});
    if (family == "perfect-empty") return make_with_options(range, Kohash::Perfect{}, empty);
  }
  return make_with_options();
}

template <class Table>
void run_cases(Session& session, std::string const& family, Pattern pattern, std::size_t size) {
  auto const name = core::Workload<Table>::make_name(pattern, size);
  auto const operations = core::make_operation_names(name);
  bool const with_transfers = pattern == Pattern::Random;
  bool selected = is_any_selected(session, {family}, operations);
  if (with_transfers)
    selected |= is_any_selected(session, {"transfer/hit", "transfer/table"}, {name});
  if (!selected) return;

  auto const work = core::Workload<Table>::make(pattern, size);
  {
    Kohash::OpenCL const exec;
    DeviceOperations<Table> device(session, exec, work, make_map<Table>(exec, family, work.config));
    device.build(make_case_name(family, operations[0]));
    device.find(make_case_name(family, operations[1]), true);
    device.find(make_case_name(family, operations[2]), false);
    device.erase(make_case_name(family, operations[3]));
    if (with_transfers) {
      device.find_from_host("transfer/hit/" + name);
      device.copy_to_host_and_back("transfer/table/" + name);
    }
  }
  time_peers(session, family, name, work);
  session.finish_cases();
}

template <class Table>
void run_compact_cases(Session& session, std::size_t size) {
  bool const is_large = size > 1'000'000 && !is_gpu<Device>;
  for (auto const pattern : {Pattern::Random, Pattern::Strided, Pattern::Morton})
    if (session.is_full_grid() || !is_large ||
        (pattern == Pattern::Random && sizeof(typename Table::Key) == 4))
      run_cases<Table>(session, "bulk", pattern, size);
}

void run_suite(Session& session) {
  // PoCL's threads would inherit the one core to which OMP_PROC_BIND has tied this thread.
  setenv("POCL_AFFINITY", "1", 0);
  if (Kohash::OpenCL::devices().empty()) return;
  session.set_concurrency(Device().concurrency(), is_gpu<Device>);
  for (std::size_t const size : {30'000, 1'000'000, is_gpu<Device> ? 100'000'000 : 25'000'000}) {
    run_compact_cases<core::Table4<Device>>(session, size);
    run_compact_cases<core::Table8<Device>>(session, size);
    run_compact_cases<core::Table12<Device>>(session, size);
    for (char const* const family : {"perfect-bits", "perfect-empty"})
      for (auto const pattern : {Pattern::Ordered, Pattern::Shuffled})
        run_cases<core::Table4<Device>>(session, family, pattern, size);
  }
}

bool const added = register_suite("opencl", run_suite);

}  // namespace
}  // namespace bench::opencl
