// Runs a peer that cannot be linked into kohash-bench.
#ifndef KOHASH_BENCH_HARNESS_SUBPROCESS_HPP
#define KOHASH_BENCH_HARNESS_SUBPROCESS_HPP

#include <cstdio>
#include <stdexcept>
#include <string>

namespace bench {

/// Runs `command` in a shell and returns its standard output. Throws unless its exit status is 0.
inline std::string read_command_output(std::string const& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): callers pass only the build's paths and numbers
  std::FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start the command: " + command);
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  if (pclose(pipe) != 0) throw std::runtime_error("the command failed: " + command);
  return output;
}

}  // namespace bench

#endif
