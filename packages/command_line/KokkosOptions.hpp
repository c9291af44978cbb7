// Initializes Kokkos from a program's --kokkos- options. Kokkos itself ignores unknown options, and
// some versions report an invalid integer without the option's name.
#ifndef KOHASH_COMMANDLINE_KOKKOSOPTIONS_HPP
#define KOHASH_COMMANDLINE_KOKKOSOPTIONS_HPP

#include <Kokkos_Core.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace command_line {

struct ArgumentError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

inline bool is_kokkos_option(std::string_view argument) {
  return argument.rfind("--kokkos-", 0) == 0;
}

/// Throws ArgumentError if `argument` is an integer option with an invalid value.
inline void check_integer_option(std::string const& argument) {
  std::string const name = argument.substr(0, argument.find('='));
  bool const is_thread_count = name == "--kokkos-threads" || name == "--kokkos-num-threads";
  if (!is_thread_count && name != "--kokkos-device-id" && name != "--kokkos-device" &&
      name != "--kokkos-numa")
    return;
  std::string const value = argument == name ? "" : argument.substr(name.size() + 1);
  int const min_value = is_thread_count ? 1 : 0;
  constexpr std::size_t max_digits = 9;  // any such integer fits an int
  if (value.empty() || value.size() > max_digits ||
      value.find_first_not_of("0123456789") != std::string::npos || std::stoi(value) < min_value)
    throw ArgumentError("invalid option " + argument + ": expected " + name +
                        "=N, with an integer N of at least " + std::to_string(min_value));
}

/// Calls work() while Kokkos is initialized. `arguments` starts with the program's name. Throws
/// ArgumentError that names any other argument that is not a valid option of Kokkos.
template <class Work>
void run_with_kokkos(std::vector<char*> arguments, Work const& work) {
  std::string options;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (!is_kokkos_option(arguments[i]))
      throw ArgumentError(std::string("unknown argument ") + arguments[i]);
    check_integer_option(arguments[i]);
    options += std::string(" ") + arguments[i];
  }
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  auto const initialize = [&] {
    try {
      return Kokkos::ScopeGuard(count, arguments.data());
    } catch (std::exception const& error) {
      if (options.empty()) throw;
      throw ArgumentError("cannot initialize Kokkos with" + options + ": " + error.what());
    }
  };
  Kokkos::ScopeGuard const kokkos = initialize();
  // Kokkos removes the options that it recognizes.
  if (count > 1)
    throw ArgumentError(std::string("unknown option ") + arguments[1] +
                        "; --kokkos-help lists the options of this version of Kokkos");
  work();
}

}  // namespace command_line

#endif
