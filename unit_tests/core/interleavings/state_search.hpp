// Visits every sequentially consistent interleaving of three threads' calls, with no bound on
// preemptions. Equal states are visited once. An access that conflicts with no access of another
// thread, in any state, is not a scheduling point.
#ifndef KOHASH_TEST_STATE_SEARCH_HPP
#define KOHASH_TEST_STATE_SEARCH_HPP

#include <array>
#include <set>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "call_automaton.hpp"

namespace KohashTest {

inline constexpr std::size_t thread_count = 3;
inline constexpr std::size_t max_call_count = 3;

class StateSearch {
 public:
  using Programs = std::array<std::vector<CallAutomaton*>, thread_count>;
  /// The bytes that differ from the initial memory.
  using Memory = std::map<Byte*, Byte>;

  struct State {
    Memory const* memory;
    /// For each call, the current or the final node; null before the call starts.
    CallAutomaton::Node* nodes[thread_count][max_call_count];

    bool operator==(State const& other) const {
      return std::memcmp(this, &other, sizeof(State)) == 0;
    }
  };

  /// Reads `first_byte` ... `end_byte` as the initial memory, and leaves it unchanged.
  StateSearch(Programs programs, Byte* first_byte, Byte* end_byte)
      : programs_(std::move(programs)), first_byte_(first_byte), users_(end_byte - first_byte) {
    // A pass that finds a new conflict may have skipped interleavings.
    do {
      has_new_conflict_ = false;
      visit_all_states();
    } while (has_new_conflict_);
  }

  std::size_t get_state_count() const { return states_.size(); }

  std::vector<State> get_final_states() const {
    std::vector<State> final_states;
    final_states.reserve(final_indices_.size());
    for (std::size_t const index : final_indices_) final_states.push_back(states_[index]);
    return final_states;
  }

  /// The number of states from which no schedule completes all calls.
  std::size_t count_deadlocked_states() const {
    std::vector<bool> can_end(states_.size());
    for (std::size_t const index : final_indices_) can_end[index] = true;
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge)
        if (can_end[edge->second] && !can_end[edge->first])
          can_end[edge->first] = has_changed = true;
    }
    return std::count(can_end.begin(), can_end.end(), false);
  }

 private:
  using Node = CallAutomaton::Node;

  struct StateHash {
    std::size_t operator()(State const& state) const {
      return std::hash<std::string_view>{}({reinterpret_cast<char const*>(&state), sizeof state});
    }
  };

  /// Masks of the threads that access a byte.
  struct ByteUsers {
    unsigned readers = 0;
    unsigned writers = 0;
  };

  void visit_all_states() {
    State initial{&*memories_.emplace().first, {}};
    for (std::size_t thread = 0; thread < thread_count; ++thread)
      initial.nodes[thread][0] = programs_[thread][0]->get_initial_node();
    std::unordered_map<State, std::size_t, StateHash> indices{{initial, 0}};
    states_ = {initial};
    edges_.clear();
    final_indices_.clear();
    for (std::size_t index = 0; index < states_.size(); ++index) {
      bool is_final = true;
      for (std::size_t thread = 0; thread < thread_count; ++thread) {
        State state = states_[index];
        if (!run_thread(state, thread)) continue;
        is_final = false;
        auto const [entry, is_new] = indices.try_emplace(state, states_.size());
        if (is_new) states_.push_back(state);
        edges_.emplace_back(index, entry->second);
      }
      if (is_final) final_indices_.push_back(index);
    }
  }

  /// Makes the thread's next access, and the conflict-free ones after it. False if it has ended.
  bool run_thread(State& state, std::size_t thread) {
    constexpr int max_step_count = 1000;  // ends a loop that waits for no other thread
    auto const& program = programs_[thread];
    int step_count = 0;
    for (std::size_t call = 0; call < program.size(); ++call) {
      Node*& node = state.nodes[thread][call];
      if (node == nullptr) node = program[call]->get_initial_node();
      for (; !node->is_final; ++step_count) {
        Access const& access = node->access;
        U64 const old_value = read_memory(*state.memory, access);
        U64 const new_value = access.compute_new_value(old_value);
        bool const is_write = access.kind == Access::Store || new_value != old_value;
        bool const has_conflict = record_access(access, thread, is_write);
        if ((has_conflict && step_count > 0) || step_count == max_step_count) return true;
        if (new_value != old_value) state.memory = write_memory(*state.memory, access, new_value);
        node = program[call]->get_successor(node, old_value);
      }
      // Calls that ended alike are in one state, whatever they have read.
      node = final_nodes_.try_emplace({node->result.succeeded, node->result.value}, node)
                 .first->second;
    }
    return step_count > 0;
  }

  /// Returns whether another thread makes a conflicting access.
  bool record_access(Access const& access, std::size_t thread, bool is_write) {
    unsigned const own_bit = 1U << thread;
    unsigned all_conflicts = 0;
    for (U32 i = 0; i < access.bytes; ++i) {
      ByteUsers& users = users_[access.address + i - first_byte_];
      unsigned const conflicts = (users.writers | (is_write ? users.readers : 0)) & ~own_bit;
      unsigned& own_mask = is_write ? users.writers : users.readers;
      has_new_conflict_ |= conflicts != 0 && (own_mask & own_bit) == 0;
      own_mask |= own_bit;
      all_conflicts |= conflicts;
    }
    return all_conflicts != 0;
  }

  static U64 read_memory(Memory const& memory, Access const& access) {
    Byte bytes[sizeof(U64)] = {};
    std::memcpy(bytes, access.address, access.bytes);
    for (auto entry = memory.lower_bound(access.address);
         entry != memory.end() && entry->first < access.address + access.bytes; ++entry)
      bytes[entry->first - access.address] = entry->second;
    return Kohash::Impl::load_unaligned<U64>(bytes);
  }

  Memory const* write_memory(Memory const& memory, Access const& access, U64 value) {
    Memory const*& result = write_results_[{&memory, access.address, access.bytes, value}];
    if (result != nullptr) return result;
    Memory written = memory;
    for (U32 i = 0; i < access.bytes; ++i) {
      auto const byte = static_cast<Byte>(value >> 8 * i);
      if (byte == access.address[i])
        written.erase(access.address + i);
      else
        written[access.address + i] = byte;
    }
    result = &*memories_.insert(std::move(written)).first;
    return result;
  }

  Programs programs_;
  Byte* first_byte_;
  std::vector<ByteUsers> users_;
  bool has_new_conflict_ = false;
  std::set<Memory> memories_;
  std::map<std::tuple<Memory const*, Byte*, U32, U64>, Memory const*> write_results_;
  std::map<std::pair<bool, int>, Node*> final_nodes_;
  std::vector<State> states_;
  std::vector<std::pair<std::size_t, std::size_t>> edges_;
  std::vector<std::size_t> final_indices_;
};

}  // namespace KohashTest

#endif
