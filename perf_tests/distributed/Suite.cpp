// The suite `distributed`. It starts each implementation's program with mpiexec, and records its
// times. A case's "threads" are ranks of one thread each.
#include <sched.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <future>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "DirectoryPrograms.hpp"
#include "harness/Session.hpp"

namespace bench::distributed {
namespace {

struct Program {
  char const* implementation;
  char const* path;
};

struct Pattern {
  char const* name;
  std::size_t sparsity;
};

constexpr Program programs[] = KOHASH_DIRECTORY_PROGRAMS;
constexpr Pattern patterns[] = {{"dense", 1}, {"sparse", 100}};
constexpr std::array operations = {"build", "query", "query-again"};

// Open MPI otherwise refuses root, and more ranks than cores.
constexpr char const* environment =
    "OMP_NUM_THREADS=1 KOKKOS_NUM_THREADS=1 OMP_PROC_BIND=false OMPI_ALLOW_RUN_AS_ROOT=1 "
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe ";

/// OpenMP may have bound this thread to one core, and the ranks would inherit that.
void unbind_this_thread() {
#ifdef __linux__
  cpu_set_t all{};
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) CPU_SET(cpu, &all);
  sched_setaffinity(0, sizeof all, &all);
#endif
}

auto run_and_parse_times(std::string const& command) {
  unbind_this_thread();
  // NOLINTNEXTLINE(bugprone-command-processor): it holds only the build's paths, and numbers
  std::FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  std::stringstream output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output.put(static_cast<char>(c));
  std::array<double, operations.size()> times{};
  for (double& ns : times) output >> ns;
  if (pclose(pipe) != 0 || !output) throw std::runtime_error("command failed: " + command);
  return times;
}

void run_cases(Session& session, int ranks, std::size_t count, Pattern const& pattern) {
  for (Program const& program : programs) {
    std::optional<decltype(run_and_parse_times(""))> times;
    for (std::size_t i = 0; i < operations.size(); ++i) {
      ResultId const result_id{
          std::string(operations[i]) + '/' + pattern.name + '/' + format_count(count),
          program.implementation};
      if (!session.is_selected(result_id)) continue;
      if (!times) {
        std::string const command = environment + std::string(KOHASH_MPIEXEC) + ' ' +
                                    std::to_string(ranks) + " '" + program.path + "' " +
                                    std::to_string(count) + ' ' + std::to_string(pattern.sparsity);
        times = std::async(std::launch::async, run_and_parse_times, command + " </dev/null").get();
      }
      session.record(result_id, times->at(i));
    }
  }
  session.finish_cases();
}

void run_suite(Session& session) {
  int const max_rank_count = std::max(2, Kokkos::DefaultHostExecutionSpace().concurrency());
  std::vector<std::size_t> counts = {10'000, 5'000'000};
  if (session.is_full_grid()) counts = {1'000, 10'000, 100'000, 1'000'000, 5'000'000};
  for (int doubled = 2; doubled < 2 * max_rank_count; doubled *= 2) {
    int const ranks = std::min(doubled, max_rank_count);
    session.set_concurrency(ranks, false);
    for (std::size_t const count : counts)
      for (Pattern const& pattern : patterns) run_cases(session, ranks, count, pattern);
  }
}

bool const is_registered = register_suite("distributed", run_suite);

}  // namespace
}  // namespace bench::distributed
