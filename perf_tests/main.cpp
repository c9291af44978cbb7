#include <CLI/CLI.hpp>
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdlib>
#include <exception>
#include <impl/dispatch/Kohash_Tuning.hpp>
#include <iostream>
#include <string>
#include <vector>

#include "../packages/command_line/Validators.hpp"
#include "harness/Session.hpp"

namespace {

/// Adds an option whose comma-separated strategy names are inserted into `set`.
void add_strategy_option(CLI::App& app, std::string const& option, Kohash::Impl::StrategySet& set,
                         std::string const& description) {
  std::vector<std::string> const names(std::begin(Kohash::Impl::strategy_names),
                                       std::end(Kohash::Impl::strategy_names));
  auto const insert_strategies = [names, &set](std::vector<std::string> const& values) {
    for (std::size_t i = 0; i < names.size(); ++i)
      set.insert(static_cast<Kohash::Impl::Strategy>(i),
                 std::find(values.begin(), values.end(), names[i]) != values.end());
  };
  app.add_option_function<std::vector<std::string>>(option, insert_strategies, description)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Options options;
  CLI::App app("Times Kohash and its peers on the same keys, and prints the ratios.");
  app.add_option("FILTER", options.filter, "A suite, or a regular expression on suite/case");
  app.add_option("--csv", options.csv, "Also write a row for each case and peer to this file");
  app.add_option("--peers", options.peers, "Time only the peers that match this expression");
  app.add_flag("--no-peers", options.no_peers, "Time only Kohash, without peers or floors")
      ->excludes("--peers");
  app.add_option("--threads", options.threads, "Run only the cases on this many threads")
      ->check(CLI::PositiveNumber);
  app.add_flag("--full", options.full, "Run the whole grid of cases, which takes much longer");
  app.add_flag("--list", options.list, "Name the cases without running them");
  app.add_flag("--verbose", options.verbose, "Print each setting's time, not only the best");
  auto& overrides = Kohash::Impl::strategy_overrides;
  add_strategy_option(app, "--force-strategy", overrides.forced,
                      "Run these strategies in every bulk call that they support");
  add_strategy_option(app, "--disable-strategy", overrides.disabled,
                      "Run these strategies only where no other can");
  app.footer(
      "OMP_NUM_THREADS sets the number of threads.\n"
      "GLIBC_TUNABLES=glibc.malloc.hugetlb=1 gives every peer huge pages.");
  command_line::reject_missing_values(app);
  CLI11_PARSE(app, argc, argv);

  Kokkos::ScopeGuard const kokkos;
  return bench::Session(options).run() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (std::exception const& error) {
  std::cerr << "kohash-bench: " << error.what() << '\n';
  return EXIT_FAILURE;
}
