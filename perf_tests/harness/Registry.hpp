// The registry of each suite's implementations: Kohash and its peers.
#ifndef KOHASH_BENCH_HARNESS_REGISTRY_HPP
#define KOHASH_BENCH_HARNESS_REGISTRY_HPP

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness/Session.hpp"
#include "harness/Spaces.hpp"

namespace bench {

/// An implementation's name in one family of cases. The family is the prefix of a case's name.
struct Registration {
  std::string family;
  std::string name;
};
using Registrations = std::vector<Registration>;

inline Registrations make_registrations(std::string const& name,
                                        std::vector<std::string> const& families) {
  Registrations all;
  for (auto const& family : families) all.push_back({family, name});
  return all;
}

inline std::string make_case_name(std::string const& family, std::string const& suffix) {
  return family + '/' + suffix;
}

/// A factory for one implementation of `Interface`, a suite's abstract class.
template <class Interface>
struct Implementation {
  Registrations registrations;
  std::string setting;
  std::function<std::unique_ptr<Interface>(typename Interface::Config const&)> make;

  /// Returns this implementation's results that the command line selects among `family/suffix`.
  std::vector<ResultId> select_result_ids(Session& session,
                                          std::vector<std::string> const& families,
                                          std::string const& suffix) const {
    std::vector<ResultId> selected;
    for (auto const& family : families) {
      for (auto const& registration : registrations) {
        if (registration.family != family) continue;
        ResultId result_id{make_case_name(family, suffix), registration.name};
        if (session.is_selected(result_id)) selected.push_back(std::move(result_id));
      }
    }
    return selected;
  }
};

template <class Interface>
std::vector<Implementation<Interface>>& get_implementations() {
  static std::vector<Implementation<Interface>> all;
  return all;
}

/// Registers `Derived`, which is constructed from an `Interface::Config` and `arguments`.
template <class Derived, class... Arguments>
void register_implementation(Registrations registrations, std::string setting = "",
                             Arguments... arguments) {
  using Interface = typename Derived::Interface;
  get_implementations<Interface>().push_back(
      {std::move(registrations), std::move(setting), [=](typename Interface::Config const& config) {
         return std::make_unique<Derived>(config, arguments...);
       }});
}

/// Whether any case `family/suffix` is selected. Queries every case, so that --list prints each.
inline bool is_any_selected(Session& session, std::vector<std::string> const& families,
                            std::vector<std::string> const& suffixes) {
  bool any = false;
  for (auto const& family : families) {
    for (auto const& suffix : suffixes) any |= session.is_selected(make_case_name(family, suffix));
  }
  return any;
}

/// Calls `run_cases(Tag<Exec>{})` for each space. Skips a space with the concurrency of the last.
template <class Cases>
void run_on_each_space(Session& session, Cases run_cases) {
  int last_threads = 0;
  for_each_space([&](auto space) {
    using Exec = typename decltype(space)::type;
    int const threads = Exec().concurrency();
    if (std::exchange(last_threads, threads) == threads) return;
    session.set_concurrency(threads, is_gpu<Exec>);
    run_cases(space);
  });
}

}  // namespace bench

#endif
