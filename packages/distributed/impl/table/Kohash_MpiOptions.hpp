// Splits a constructor's options into those for MPI and those for the core table.
#ifndef KOHASH_MPIOPTIONS_HPP
#define KOHASH_MPIOPTIONS_HPP

#include <Kohash_Options.hpp>
#include <tuple>
#include <type_traits>

#include "../../Kohash_DistributedOptions.hpp"

namespace Kohash::Impl::Distributed {

template <class Option, class... Options>
Option get_option_or(Option fallback, Options const&... options) {
  if constexpr ((std::is_same_v<Option, Options> || ...))
    return std::get<Option>(std::tuple<Options...>(options...));
  else
    return fallback;
}

template <class Option>
std::tuple<Option> select_core_option(Option const& option) {
  return {option};
}
inline std::tuple<> select_core_option(Transport /*option*/) { return {}; }
inline std::tuple<> select_core_option(RoundBytes /*option*/) { return {}; }

template <class T>
std::tuple<> select_core_option(EmptyValue<T> const& /*option*/) {
  static_assert(sizeof(T) == 0,
                "Kohash: a distributed table takes no EmptyValue, because combining duplicates "
                "could hide an invalid value");
  return {};
}

}  // namespace Kohash::Impl::Distributed

#endif
