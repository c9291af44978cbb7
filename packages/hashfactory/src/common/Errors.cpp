#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "HashFactory.h"
#include "impl/common/Kohash_HashFactoryErrors.hpp"

namespace Kohash::HashFactory {
namespace {

// Plain arrays, so that reporting needs no memory and works while the program exits.
thread_local std::array<char, 4096> last_error{};
std::array<char, 256> program_name{"HashFactory"};

std::atomic<int> report_level{HASH_REPORT_NEVER};

std::atomic<bool>& is_printing() {
  static std::atomic<bool> on = [] {
    char const* const quiet = std::getenv("KOHASH_QUIET");
    return quiet == nullptr || std::strcmp(quiet, "1") != 0;
  }();
  return on;
}

void print(char const* call, char const* message) {
  std::fprintf(stderr, "%s: %s: %s\n", program_name.data(), call, message);
}

}  // namespace

int record_failure(int code, char const* call, char const* message,
                   PrintedCodes* printed) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", call, message);
  unsigned const bit = 1U << -code;
  if (is_printing() && (printed == nullptr || (printed->fetch_or(bit) & bit) == 0))
    print(call, message);
  return code;
}

void print_and_exit(char const* call, char const* message) {
  print(call, message);
  std::exit(EXIT_FAILURE);
}

}  // namespace Kohash::HashFactory

namespace layer = Kohash::HashFactory;

void CLHash_Init(char const* programName) {
  if (programName != nullptr)
    std::snprintf(layer::program_name.data(), layer::program_name.size(), "%s", programName);
}

char const* Hash_GetLastError() {
  return layer::last_error[0] != '\0' ? layer::last_error.data() : nullptr;
}

void Hash_SetErrorPrinting(int on) { layer::is_printing() = on != 0; }

void Hash_SetReportLevel(int level) { layer::report_level = level; }

int Hash_GetReportLevel() { return layer::report_level; }

char* Hash_ExitCodeString(int exitCode) {
  static constexpr std::array names{"Unknown",
                                    "Normal",
                                    "Error",
                                    "Overwrite",
                                    "Key Does Not Exist",
                                    "Cycle",
                                    "Maximum Number Of Entries Exceeded"};
  bool const has_name = exitCode < 0 && exitCode >= HASH_EXIT_CODE_MAX_ENTRIES_EXCEEDED;
  return const_cast<char*>(names[has_name ? -exitCode : 0]);
}

void Hash_ExitCodeDebug(int exitCode) {
  if (exitCode != HASH_EXIT_CODE_NORMAL)
    std::printf("HashExitCode: %s\n", Hash_ExitCodeString(exitCode));
}
