// Times the jobs.
#ifndef KOHASH_BENCH_KEYED_CASES_HPP
#define KOHASH_BENCH_KEYED_CASES_HPP

#include <string>
#include <vector>

#include "keyed/Workload.hpp"

namespace bench::keyed {

/// Times every implementation that is registered in `families`, on batches generated from `config`.
template <class Job>
void time_jobs(Session& session, std::vector<std::string> const& families, std::string const& name,
               JobConfig const& config, Result result) {
  if (!is_any_selected(session, families, {name})) return;
  std::vector<typename Job::Batch> batches;
  std::vector<ResultChecksum> expected;
  while (batches.size() < get_round_count(config.updates)) {
    batches.push_back(make_batch<Job>(config, batches.size()));
    expected.push_back(compute_expected_checksum<Job>(result, batches.back()));
  }

  for (auto const& implementation : get_implementations<Job>()) {
    auto const result_ids = implementation.select_result_ids(session, families, name);
    if (result_ids.empty()) continue;
    auto const job = implementation.make(config);
    std::size_t round = 0;
    auto const prepare = [&] {
      round = (round + 1) % batches.size();
      job->prepare(batches[round]);
    };
    session.measure(result_ids,
                    {config.updates, prepare, [&] { job->run(batches[round]); },
                     [&] { return job->compute_checksum(batches[round]) == expected[round]; }},
                    implementation.setting);
  }
}

/// The floor of an ordered sum: one thread adds the operands of the hottest key, one after another.
template <class Exec>
void time_hottest_key(Session& session, std::string const& case_name, JobConfig const& config) {
  ResultId const result_id{case_name, "floor-hottest-key"};
  if (!session.is_selected(result_id)) return;
  auto const ids = generate_ids<Exec>(config, 0);
  auto const count = parallel_sum<Exec>(
      ids.size(), KOKKOS_LAMBDA(std::size_t i) { return ids(i) == 0 ? 1U : 0U; });
  auto const operands = allocate<Exec, double>(count);
  auto const total = allocate<Exec, double>(1);
  Kokkos::deep_copy(operands, 1.0);

  auto const add = KOKKOS_LAMBDA(std::size_t) {
    double sum = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) sum += operands(i);
    total(0) = sum;
  };
  auto const check = [&] {
    auto const on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), total);
    return on_host(0) == static_cast<double>(count);
  };
  session.measure({result_id}, {config.updates, [&] { Kokkos::deep_copy(total, -1.0); },
                                [&] { for_each_index<Exec>(1, add); }, check});
}

}  // namespace bench::keyed

#endif
