// How a failure reaches a C caller: as an exit code, the thread's last error, and a line on stderr.
#ifndef KOHASH_HASHFACTORYERRORS_HPP
#define KOHASH_HASHFACTORYERRORS_HPP

#include <atomic>
#include <exception>
#include <stdexcept>

#include "Kohash_HashFactoryConstants.h"

namespace Kohash::HashFactory {

/// The exit codes that one table has printed for failed inserts. Each is printed once, because a
/// loop of Single calls can fail millions of times.
using PrintedCodes = std::atomic<unsigned>;

/// Records a failure of `call` as this thread's last error, and prints it. Returns `code`.
__attribute__((cold)) int record_failure(int code, char const* call, char const* message,
                                         PrintedCodes* printed = nullptr) noexcept;

/// Prints a failure even where printing is off, and exits.
[[noreturn]] void print_and_exit(char const* call, char const* message);

inline void require(bool condition, char const* message) {
  if (!condition) throw std::invalid_argument(message);
}

/// What `work` returns, or `error_result` if it throws: no exception may reach C.
template <class Result, class Work>
Result call_guarded(char const* call, Result error_result, Work const& work) noexcept {
  try {
    return work();
  } catch (std::exception const& error) {
    record_failure(HASH_EXIT_CODE_ERROR, call, error.what());
    return error_result;
  }
}

}  // namespace Kohash::HashFactory

#endif
