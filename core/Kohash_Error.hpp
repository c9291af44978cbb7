#ifndef KOHASH_ERROR_HPP
#define KOHASH_ERROR_HPP

#include <stdexcept>
#include <string>

namespace Kohash {

/// The exception of every failure on the host. The message names the table, the cause and the
/// remedy.
class Error : public std::runtime_error {
 public:
  Error(std::string const& label, std::string const& message)
      : std::runtime_error("Kohash \"" + label + "\": " + message) {}
};

/// A bulk update skipped its invalid items, and applied the rest.
class InvalidUpdates : public Error {
 public:
  using Error::Error;
};

/// A bulk update exceeded the capacity of a table constructed with NoGrowth.
class TableFull : public Error {
 public:
  using Error::Error;
};

/// The result of one update in a kernel.
enum class [[nodiscard]] Status{
    Inserted,  ///< this call added the key
    Existing,  ///< the key was already present
    Full,      ///< the table has no capacity for a new key; nothing changed
    Invalid    ///< the key is NaN or outside the KeyRange, or the value is the EmptyValue
};

}  // namespace Kohash

#endif
