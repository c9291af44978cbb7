// The calls that three threads make, and the results that a serial order of them gives.
#ifndef KOHASH_TEST_SCENARIOS_HPP
#define KOHASH_TEST_SCENARIOS_HPP

#include <string>

#include "state_search.hpp"

namespace KohashTest {

enum Method { Insert, FindOrInsert, Accumulate, Erase, Find };

/// All keys but the last have one home bucket. With a tail, KeyB consists of the first word of
/// HomeKey and the last word of KeyA.
enum KeyId {
  HomeKey = 4,       ///< stored in the home bucket's first slot
  KeyB = 5,          ///< absent at first
  OverflowKey = 6,   ///< stored in the second bucket, if the initial state has an overflow
  KeyA = 9,          ///< absent at first
  SentinelKey = 10,  ///< contains the home bucket's sentinel
  NeighborKey = 11,  ///< its home is the second bucket
  FirstFiller = 16   ///< and the following ids: keys that only occupy slots
};

inline constexpr int absent = -1;

struct Call {
  Method method;
  KeyId key_id;
  int operand;
};

struct Scenario {
  std::string name;
  std::array<std::vector<Call>, thread_count> calls;
  bool is_large;  ///< whether a key with a tail gives it too many states for a quick search
};

/// An erase overlaps no operation on its key but another erase.
inline std::vector<Scenario> make_scenarios() {
  using Calls = std::vector<Call>;
  auto const erase = [](KeyId key_id) { return Call{Erase, key_id, 0}; };
  auto const find = [](KeyId key_id) { return Call{Find, key_id, 0}; };
  std::vector<Scenario> scenarios;
  auto const add = [&](std::string const& name, Calls const& a, Calls const& b, Calls const& c,
                       bool is_large = false) {
    scenarios.push_back({name, {a, b, c}, is_large});
  };
  for (KeyId const key : {KeyA, SentinelKey}) {
    std::string const suffix = key == KeyA ? "" : ", of the sentinel key";
    Call const insert{Insert, key, 1};
    Call const find_or_insert{FindOrInsert, key, 2};
    Call const accumulate{Accumulate, key, 4};
    add("two inserts and an erase" + suffix, {insert}, {find_or_insert}, {erase(HomeKey)},
        key == SentinelKey);
    add("two inserts and another key" + suffix, {insert}, {accumulate}, {{Insert, KeyB, 8}}, true);
    add("two inserts and a find" + suffix, {insert}, {accumulate}, {find(key)});
  }
  Call const insert{Insert, KeyA, 1};
  Call const accumulate{Accumulate, KeyA, 4};
  add("three inserts", {insert}, {{FindOrInsert, KeyA, 2}}, {accumulate});
  add("a find after a failed insert", {insert, find(KeyA)}, {accumulate}, {erase(OverflowKey)},
      true);
  add("two finds in a row", {insert}, {find(KeyA), find(KeyA)}, {erase(OverflowKey)});
  add("an insert into the second bucket", {insert}, {{Accumulate, NeighborKey, 2}},
      {{Accumulate, NeighborKey, 4}});
  add("two erases and slot reuse", {erase(HomeKey)}, {erase(HomeKey)}, {insert});
  add("two erases of an overflow and slot reuse", {erase(OverflowKey)}, {erase(OverflowKey)},
      {insert});
  add("a find during slot reuse", {erase(HomeKey)}, {insert}, {find(KeyB)});
  add("an insert during slot reuse", {erase(HomeKey)}, {insert}, {{Accumulate, KeyB, 8}});
  add("an erase during slot reuse", {erase(HomeKey)}, {insert}, {erase(KeyB)});
  add("an update behind an erased slot", {erase(HomeKey)}, {{Accumulate, OverflowKey, 2}},
      {{Accumulate, OverflowKey, 4}});
  add("two inserts and a temporary key", {{Insert, KeyB, 8}, erase(KeyB)}, {insert}, {accumulate},
      true);
  add("a find while the overflow count changes", {insert, erase(KeyA)}, {find(OverflowKey)},
      {erase(HomeKey)}, true);
  return scenarios;
}

using Contents = std::map<int, int>;

/// Each thread's results in order, and the final contents. find_or_insert has two results, since
/// its caller reads the value later.
using Outcome = std::pair<std::array<std::vector<int>, thread_count>, Contents>;

inline int apply_serially(Contents& contents, Call const& call) {
  if (call.method == Find) return contents.count(call.key_id) != 0 ? contents[call.key_id] : absent;
  if (call.method == Erase) return static_cast<int>(contents.erase(call.key_id));
  bool const is_new = contents.emplace(call.key_id, call.operand).second;
  if (call.method == Accumulate && !is_new) contents[call.key_id] += call.operand;
  return is_new ? 1 : 0;
}

inline std::set<Outcome> compute_serial_outcomes(Scenario const& scenario,
                                                 Contents const& initial_contents) {
  std::array<std::vector<Call>, thread_count> steps;
  std::vector<std::size_t> schedule;
  for (std::size_t thread = 0; thread < thread_count; ++thread) {
    for (Call const& call : scenario.calls[thread]) {
      steps[thread].push_back(call);
      if (call.method == FindOrInsert) steps[thread].push_back({Find, call.key_id, 0});
    }
    schedule.insert(schedule.end(), steps[thread].size(), thread);
  }
  std::set<Outcome> outcomes;
  do {
    Outcome outcome{{}, initial_contents};
    for (std::size_t const thread : schedule) {
      std::vector<int>& results = outcome.first[thread];
      results.push_back(apply_serially(outcome.second, steps[thread][results.size()]));
    }
    outcomes.insert(outcome);
  } while (std::next_permutation(schedule.begin(), schedule.end()));
  return outcomes;
}

}  // namespace KohashTest

#endif
