// Checks of option values that CLI11 lacks.
#ifndef KOHASH_COMMANDLINE_VALIDATORS_HPP
#define KOHASH_COMMANDLINE_VALIDATORS_HPP

#include <CLI/CLI.hpp>
#include <string>

namespace command_line {

/// As CLI::Range, which accepts NaN.
inline CLI::Validator make_range_validator(double min_value, double max_value) {
  auto const check_not_nan = [](std::string const& text) {
    return text.find_first_of("nN") == std::string::npos ? "" : text + " is not a number";
  };
  return CLI::Range(min_value, max_value) & CLI::Validator(check_not_nan, "");
}

/// Makes every named option reject a value that is empty or starts with '-'. CLI11 would take the
/// next option's name as a string, and wrap a negative number to an unsigned one.
inline void reject_missing_values(CLI::App& app) {
  auto const check_value = [](std::string const& text) -> std::string {
    if (text.empty()) return "the value is empty";
    return text[0] == '-' ? "expected a value that does not start with '-', got " + text : "";
  };
  for (CLI::Option* const option : app.get_options())
    if (option->nonpositional() && option->get_expected_min() > 0)
      option->check(CLI::Validator(check_value, ""));
}

}  // namespace command_line

#endif
