// The cases of the suite `keyed`.
#include <algorithm>
#include <string>
#include <vector>

#include "keyed/Cases.hpp"

namespace bench::keyed {
namespace {

using Families = std::vector<std::string>;

template <class Exec>
constexpr std::size_t small_batch = is_gpu<Exec> ? 10'000 : 30'000;
template <class Exec>
constexpr std::size_t large_batch = is_gpu<Exec> ? 100'000'000 : 25'000'000;

std::string make_distribution_name(JobConfig const& config) {
  return (config.distribution == KeyDistribution::Zipf ? "zipf/" : "uniform/") +
         format_count(config.keys) + "-keys/" + format_count(config.updates);
}

/// Every distribution and number of keys, at each size.
template <class Exec>
std::vector<JobConfig> make_full_grid() {
  std::vector<std::size_t> sizes{small_batch<Exec>, large_batch<Exec>};
  if (is_gpu<Exec>) sizes.insert(sizes.begin() + 1, {1'000'000, 10'000'000});
  std::vector<JobConfig> shapes;
  for (auto const updates : sizes) {
    for (std::size_t const keys : {1'000, 1'000'000, 10'000'000}) {
      if (keys > updates) continue;
      shapes.push_back({KeyDistribution::Uniform, keys, updates});
      shapes.push_back({KeyDistribution::Zipf, keys, updates});
    }
  }
  return shapes;
}

template <class Exec>
std::vector<JobConfig> make_default_grid(Session const& session) {
  if (session.is_full_grid()) return make_full_grid<Exec>();
  return {{KeyDistribution::Uniform, 1'000, small_batch<Exec>},
          {KeyDistribution::Uniform, 1'000, large_batch<Exec>},
          {KeyDistribution::Zipf, 1'000'000, large_batch<Exec>},
          {KeyDistribution::Uniform, 10'000'000, large_batch<Exec>}};
}

/// An ordered sum of a hot key is serial, which on a GPU takes long.
template <class Exec>
Families get_families(Session const& session, std::string const& family, JobConfig const& config) {
  bool const slow =
      is_gpu<Exec> && config.distribution == KeyDistribution::Zipf && config.updates > 10'000'000;
  if (slow && !session.is_full_grid()) return {family};
  return {family, family + "-in-order"};
}

template <class Exec>
void run_sum_cases(Session& session) {
  for (auto const& config : make_full_grid<Exec>()) {
    auto const families = get_families<Exec>(session, "sum", config);
    auto const name = "8+8/" + make_distribution_name(config);
    time_jobs<Job8<Exec>>(session, families, name, config, Result::Sums);
    if (families.size() > 1 && config.distribution == KeyDistribution::Zipf) {
      time_hottest_key<Exec>(session, "sum-in-order/" + name, config);
    }
    if (is_gpu<Exec> || session.is_full_grid()) {
      time_jobs<Job4<Exec>>(session, {"sum"}, "4+4/" + make_distribution_name(config), config,
                            Result::Sums);
    }
    session.finish_cases();
  }
}

template <class Exec>
void run_hot_cases(Session& session) {
  for (std::size_t const keys : {1, 4}) {
    JobConfig const config{KeyDistribution::Uniform, keys, 10'000'000};
    auto const name = "8+8/" + make_distribution_name(config);
    time_jobs<Job8<Exec>>(session, {"hot"}, name, config, Result::Sums);

    ResultId const floor{"hot/" + name, "floor-one-thread"};
    auto const serial_ns = session.get_kohash_ns(floor.case_name, 1);
    if (serial_ns && get_thread_count<Exec>() > 1 && session.is_selected(floor))
      session.record(floor, *serial_ns);
    session.finish_cases();
  }
}

/// Wider rows have proportionally fewer updates and keys, to bound the memory.
template <class Exec>
void run_row_cases(Session& session) {
  for (auto const& [width, divisor] : {std::pair{3, 1}, std::pair{16, 5}, std::pair{128, 50}}) {
    for (auto config : make_default_grid<Exec>(session)) {
      config.width = width;
      if (config.updates > small_batch<Exec>) config.updates /= divisor;
      config.keys = std::max<std::size_t>(config.keys / divisor, 1'000);
      time_jobs<Job8<Exec>>(session, get_families<Exec>(session, "rows", config),
                            "width-" + std::to_string(width) + '/' + make_distribution_name(config),
                            config, Result::Sums);
      session.finish_cases();
    }
  }
}

template <class Exec>
void run_algorithm_cases(Session& session, std::string const& family, Result result) {
  for (auto config : make_default_grid<Exec>(session)) {
    if (!session.is_full_grid() && !is_gpu<Exec> && config.updates == large_batch<Exec>) {
      config.updates /= 5;
      config.keys = std::max<std::size_t>(config.keys / 5, 1'000);
    }
    config.width = result == Result::Sums ? 1 : 0;
    time_jobs<Job8<Exec>>(session, get_families<Exec>(session, family, config),
                          make_distribution_name(config), config, result);
    session.finish_cases();
  }
}

template <class Exec>
void run_index_cases(Session& session) {
  for (std::size_t const keys :
       {small_batch<Exec>, std::size_t{1'000'000}, std::size_t{10'000'000}}) {
    for (std::size_t const run : {1, 1'000}) {
      auto const name = (run == 1 ? "random/" : "runs/") + format_count(keys);
      time_jobs<Job8<Exec>>(session, {"index/insert", "index-in-order/insert"}, name,
                            {KeyDistribution::DistinctInOrder, keys, keys, 0, run},
                            Result::Positions);
      time_jobs<Job8<Exec>>(session, {"index/find"}, name,
                            {KeyDistribution::DistinctShuffled, keys, keys, 0, run},
                            Result::Positions);
      session.finish_cases();
    }
  }
}

/// The first two lengths are near those of a 7-point and a 27-point stencil's square.
template <class Exec>
void run_scratch_cases(Session& session) {
  constexpr std::size_t updates = 4'000'000;
  using Row = std::pair<std::size_t, std::size_t>;
  for (auto const& [length, keys] : {Row{50, 25}, Row{800, 125}, Row{20'000, 10'000}}) {
    for (std::size_t const run : {1, 5}) {
      auto const name = (run == 1 ? "random/" : "runs/") + format_count(keys) + "-keys/" +
                        format_count(length) + "-a-row";
      time_jobs<RowJob<Exec>>(
          session, {"scratch"}, name,
          {KeyDistribution::ByRow, updates / length * keys, updates, 1, run, length}, Result::Sums);
      session.finish_cases();
    }
  }
}

template <class Exec>
void run_cases(Session& session) {
  run_sum_cases<Exec>(session);
  run_hot_cases<Exec>(session);
  run_row_cases<Exec>(session);
  run_algorithm_cases<Exec>(session, "unique", Result::Keys);
  run_algorithm_cases<Exec>(session, "reduce", Result::Sums);
  run_algorithm_cases<Exec>(session, "group", Result::Positions);
  run_index_cases<Exec>(session);
  if constexpr (!is_gpu<Exec>) run_scratch_cases<Exec>(session);
}

void run_suite(Session& session) {
  run_on_each_space(session,
                    [&](auto space) { run_cases<typename decltype(space)::type>(session); });
}

bool const is_registered = register_suite("keyed", run_suite);

}  // namespace
}  // namespace bench::keyed
