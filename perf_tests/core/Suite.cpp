// The cases of the suite `core`.
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "core/Gather.hpp"
#include "core/IdTable.hpp"
#include "core/Mesh.hpp"
#include "core/Operations.hpp"
#include "core/Overheads.hpp"

namespace bench::core {
namespace {

using Families = std::vector<std::string>;

template <class Exec>
std::vector<std::size_t> get_sizes() {
  if (is_gpu<Exec>) return {10'000, 1'000'000, 10'000'000, 100'000'000};
  return {30'000, 1'000'000, 25'000'000};
}

/// Whether a workload runs without --full, which omits those where the peers take longest.
template <class Table>
bool is_in_default_grid(Pattern pattern, std::size_t size) {
  constexpr auto key_bytes = sizeof(typename Table::Key);
  if (is_gpu<typename Table::Exec>) {
    if (pattern == Pattern::Random) return key_bytes != 12 || size >= 10'000'000;
    return size >= 100'000'000 && key_bytes == (pattern == Pattern::Strided ? 4 : 8);
  }
  if (size <= 1'000'000) return true;
  return key_bytes == (pattern == Pattern::Random ? 4 : pattern == Pattern::Morton ? 8 : 12);
}

template <class Table>
void run_compact_cases(Session& session, Pattern pattern, std::size_t size) {
  constexpr bool gpu = is_gpu<typename Table::Exec>;
  constexpr auto key_bytes = sizeof(typename Table::Key);
  bool const has_all_families =
      session.is_full_grid() || (pattern == Pattern::Random && key_bytes != 12);
  auto const name = Workload<Table>::make_name(pattern, size);

  Families families{"bulk", "ref"};
  if (has_all_families) families.emplace_back("load90");
  if (!gpu && size >= 1'000'000) families.emplace_back("ref-prefetch");
  if (has_all_families && gpu) families.insert(families.end(), {"load80", "load80-ref"});

  Families half_miss_families;
  if (session.is_full_grid() || pattern == Pattern::Random) half_miss_families = {"bulk", "ref"};

  bool selected = is_any_selected(session, families, make_operation_names(name));
  selected |= is_any_selected(session, half_miss_families, {"half-miss/" + name});
  selected |= is_any_selected(session, {"memory/default", "memory/load90"}, {name});
  if (has_all_families)
    selected |= is_any_selected(session, {"grow/1-batch", "grow/100-batches"}, {name});
  if (!selected) return;

  // With few threads the excluded peers are never the fastest, and they would take half the run.
  std::set<std::string> excluded;
  if (!has_all_families && size >= 1'000'000 && get_thread_count<typename Table::Exec>() <= 4) {
    excluded = {"tbb", "libcuckoo", "default hash"};
  }

  auto const work = Workload<Table>::make(pattern, size);
  time_operations(session, families, name, work, excluded, half_miss_families);
  time_gather(session, "bulk", name, work);
  if (has_all_families) time_growth(session, name, work);
  report_memory(session, "bulk", "memory/default/" + name, work);
  report_memory(session, "load90", "memory/load90/" + name, work);
  session.finish_cases();
}

template <class Table>
void run_compact_grid(Session& session, std::size_t size) {
  for (auto const pattern : {Pattern::Random, Pattern::Strided, Pattern::Morton}) {
    if (session.is_full_grid() || is_in_default_grid<Table>(pattern, size)) {
      run_compact_cases<Table>(session, pattern, size);
    }
  }
}

/// Times only build, hit, miss and erase, on one workload.
template <class Table>
void run_operation_cases(Session& session, Families const& families, Pattern pattern,
                         std::size_t size) {
  auto const name = Workload<Table>::make_name(pattern, size);
  if (!is_any_selected(session, families, make_operation_names(name))) return;
  auto const work = Workload<Table>::make(pattern, size);
  time_operations(session, families, name, work);
  if (pattern == Pattern::Random) time_gather(session, families.front(), name, work);
  session.finish_cases();
}

template <class Exec>
void run_cases(Session& session) {
  Families const perfect{"perfect-bits", "perfect-bits-ref", "perfect-empty", "perfect-empty-ref"};
  time_small_calls<Table4<Exec>>(session);
  for (auto const size : get_sizes<Exec>()) {
    run_compact_grid<Table4<Exec>>(session, size);
    run_compact_grid<Table8<Exec>>(session, size);
    run_compact_grid<Table12<Exec>>(session, size);
    run_operation_cases<Table4<Exec>>(session, perfect, Pattern::Ordered, size);
    run_operation_cases<Table4<Exec>>(session, perfect, Pattern::Shuffled, size);
  }
}

std::string get_summary_group(std::string const& case_name) {
  static std::regex const simulation_cases("^mesh/|^index/|/half-miss/");
  return std::regex_search(case_name, simulation_cases) ? "simulation cases" : "basic cases";
}

void run_suite(Session& session) {
  session.set_summary_groups(get_summary_group);
  run_on_each_space(session,
                    [&](auto space) { run_cases<typename decltype(space)::type>(session); });
  run_mesh_cases(session);
  run_index_cases(session);
  if (session.is_full_grid()) {
    session.set_concurrency(Host().concurrency(), false);
    run_operation_cases<Table4<Host>>(session, {"scaling"}, Pattern::Random, 100'000'000);
  }
}

bool const is_registered = register_suite("core", run_suite);

}  // namespace
}  // namespace bench::core
