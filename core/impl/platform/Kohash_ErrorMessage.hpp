// Builds error messages out of line. A concatenation of strings at each throw would be inlined, and
// take longer to compile than the call that it checks.
#ifndef KOHASH_ERRORMESSAGE_HPP
#define KOHASH_ERRORMESSAGE_HPP

#include <initializer_list>

#include "../../Kohash_Error.hpp"
#include "Kohash_Config.hpp"

namespace Kohash::Impl {

/// A text or an integer.
struct MessagePart {
  char const* text = nullptr;
  U64 number = 0;

  MessagePart(char const* part) : text(part) {}
  MessagePart(U64 part) : number(part) {}
};

using MessageParts = std::initializer_list<MessagePart>;

__attribute__((cold, noinline)) inline std::string format_message(MessageParts parts) {
  std::string message;
  for (MessagePart const& part : parts)
    part.text != nullptr ? message.append(part.text) : message.append(std::to_string(part.number));
  return message;
}

template <class Exception = Error>
[[noreturn]] __attribute__((cold, noinline)) void throw_error(std::string const& label,
                                                              MessageParts parts) {
  throw Exception(label, format_message(parts));
}

}  // namespace Kohash::Impl

#endif
