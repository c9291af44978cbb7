// The family `index`: look-ups of global ids, one key at a time.
#include <string>
#include <utility>
#include <vector>

#include "core/IdTable.hpp"
#include "harness/Subprocess.hpp"

namespace bench::core {
namespace {

/// Tpetra may be built on another Kokkos, so a separate program times it, on one thread.
void time_tpetra([[maybe_unused]] Session& session, [[maybe_unused]] std::string const& case_name,
                 [[maybe_unused]] IdPattern pattern, [[maybe_unused]] std::size_t count,
                 [[maybe_unused]] bool is_shuffled) {
#ifdef KOHASH_BENCH_FIXED_HASH_TABLE
  ResultId const result_id{case_name, "FixedHashTable"};
  if (!session.is_selected(result_id)) return;
  auto const command = "OMP_NUM_THREADS=1 '" KOHASH_BENCH_FIXED_HASH_TABLE "' " +
                       std::to_string(static_cast<int>(pattern)) + ' ' + std::to_string(count) +
                       (is_shuffled ? " 1" : " 0");
  session.record(result_id, std::stod(read_command_output(command)));
#endif
}

template <class Exec>
void run_pattern_cases(Session& session, IdPattern pattern, std::string const& pattern_name,
                       std::size_t count) {
  for (bool const is_shuffled : {false, true}) {
    auto const suffix =
        (is_shuffled ? "shuffled/" : "in-order/") + pattern_name + '/' + format_count(count);
    auto const case_name = make_case_name("index", suffix);
    if (!session.is_selected(case_name)) continue;

    auto const keys = make_global_ids<Exec>(pattern, count);
    auto const queries = IdQueries<Exec>::make(keys, is_shuffled);
    for (auto const& implementation : get_implementations<IdTable<Exec>>()) {
      auto const result_ids = implementation.select_result_ids(session, {"index"}, suffix);
      if (result_ids.empty()) continue;
      auto const table = implementation.make(keys);
      session.measure(result_ids, queries.make_timed_find(*table), implementation.setting);
    }
    if (get_thread_count<Exec>() == 1) time_tpetra(session, case_name, pattern, count, is_shuffled);
    session.finish_cases();
  }
}

template <class Exec>
void run_cases(Session& session) {
  for (std::size_t const count : {30'000, 1'000'000, 10'000'000}) {
    if (is_gpu<Exec> && count < 1'000'000) continue;
    run_pattern_cases<Exec>(session, IdPattern::Ghosts, "ghosts", count);
    run_pattern_cases<Exec>(session, IdPattern::SubBox, "sub-box", count);
    run_pattern_cases<Exec>(session, IdPattern::Random, "random", count);
  }
}

}  // namespace

void run_index_cases(Session& session) {
  run_on_each_space(session,
                    [&](auto space) { run_cases<typename decltype(space)::type>(session); });
}

}  // namespace bench::core
