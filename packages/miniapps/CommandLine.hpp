// What the mini-apps' main functions share.
#ifndef KOHASH_MINIAPPS_COMMANDLINE_HPP
#define KOHASH_MINIAPPS_COMMANDLINE_HPP

#include <unistd.h>
#include <iostream>

#include "../command_line/KokkosOptions.hpp"
#include "../command_line/Validators.hpp"

namespace miniapps {

/// Adds --memory, parses the command line, initializes Kokkos and calls work(max_bytes). Returns
/// the exit status.
template <class Work>
int run_app(CLI::App& app, int argc, char** argv, Work const& work) {
  constexpr double gibibyte = 1 << 30;
  double memory = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)) / gibibyte / 2;
  app.add_option("-m,--memory", memory, "GiB that the run may use; by default half the host's")
      ->check(command_line::make_range_validator(0, 1 << 20));
  app.footer("Options that start with --kokkos- go to Kokkos; see --kokkos-help.");
  command_line::reject_missing_values(app);

  // Kokkos gets only its own options, or it would handle --help too. One that follows an option
  // with a missing value stays, so that the error names that option.
  std::vector<char*> app_arguments{argv[0]};
  std::vector<char*> kokkos_arguments{argv[0]};
  for (int i = 1; i < argc; ++i) {
    CLI::Option const* const previous = app.get_option_no_throw(argv[i - 1]);
    bool const is_value = previous != nullptr && previous->get_expected_min() > 0;
    bool const is_for_kokkos = !is_value && command_line::is_kokkos_option(argv[i]);
    (is_for_kokkos ? kokkos_arguments : app_arguments).push_back(argv[i]);
  }
  CLI11_PARSE(app, static_cast<int>(app_arguments.size()), app_arguments.data());

  try {
    command_line::run_with_kokkos(kokkos_arguments, [&] { work(memory * gibibyte); });
  } catch (std::exception const& error) {
    std::cerr << app.get_name() << ": " << error.what() << '\n';
    return 1;
  }
  return 0;
}

}  // namespace miniapps

#endif
