// Turns a call of the library into an automaton whose transitions are its atomic accesses.
//
// A call is a deterministic function of the values that it reads. To find its next access, it runs
// from its start with recorded values, until it makes an access that has none.
//
// Two assumptions merge histories. A failed attempt of retry_until leaves no state. And an insert
// depends on nothing that it read before its retry loop, or before it took a lock.
//
// Include this before any header of the library.
#ifndef KOHASH_TEST_CALL_AUTOMATON_HPP
#define KOHASH_TEST_CALL_AUTOMATON_HPP

#include <algorithm>
#include <deque>
#include <functional>
#include <impl/platform/Kohash_Config.hpp>
#include <map>
#include <stdexcept>
#include <vector>

namespace KohashTest {

using Kohash::Impl::Byte;
using Kohash::Impl::U32;
using Kohash::Impl::U64;

struct Access {
  enum Kind { Load, Store, CompareExchange, Add, Or, And };
  Kind kind;
  Byte* address;
  U32 bytes;
  U64 operand;
  U64 expected;

  bool is_lock_attempt() const {
    return kind == CompareExchange && expected == 0 && operand == ~U32{0};
  }

  U64 compute_new_value(U64 old_value) const {
    U64 const new_values[] = {old_value,
                              operand,
                              old_value == expected ? operand : old_value,
                              old_value + operand,
                              old_value | operand,
                              old_value & operand};
    return new_values[kind] & ~U64{0} >> (64 - 8 * bytes);
  }
};

struct CallResult {
  bool succeeded;  ///< whether the call inserted or erased its key
  int value;
};

class CallAutomaton {
 public:
  /// A state of the call, which the values that it has read identify.
  struct Node {
    Node* parent = nullptr;
    U64 input = 0;  ///< the value that the parent's access read
    bool is_final = false;
    Access access{};  ///< the next one, unless is_final
    CallResult result{};
    std::map<U64, Node*> successors;
  };

  /// Accesses outside `first_byte` ... `end_byte` read 0 and write nothing.
  CallAutomaton(std::function<CallResult()> call, bool is_insert, Byte const* first_byte,
                Byte const* end_byte)
      : call_(std::move(call)),
        is_insert_(is_insert),
        first_byte_(first_byte),
        end_byte_(end_byte) {}

  Node* get_initial_node() { return nodes_.empty() ? replay(nullptr, 0) : &nodes_.front(); }

  Node* get_successor(Node* node, U64 input) {
    Node*& successor = node->successors[node->access.kind == Access::Store ? 0 : input];
    if (successor == nullptr) successor = replay(node, input);
    return successor;
  }

  /// Returns the old value. Outside a replay, this makes the access in memory.
  static U64 intercept(Access const& access) {
    if (replaying != nullptr) return replaying->get_next_input(access);
    U64 old_value = 0;
    std::memcpy(&old_value, access.address, access.bytes);
    U64 const new_value = access.compute_new_value(old_value);
    if (new_value != old_value) std::memcpy(access.address, &new_value, access.bytes);
    return old_value;
  }

  /// A failed attempt leads back to the node at which it began, so that the automaton is finite.
  template <class Attempt>
  static void retry(Attempt const& attempt) {
    std::size_t const position = replaying != nullptr ? replaying->position_ : 0;
    if (replaying != nullptr) replaying->starts_retry_loop_ = position == replaying->inputs_.size();
    while (!attempt()) {
      if (replaying == nullptr)
        throw std::logic_error("a call waits in a table with no other call");
      if (replaying->retry_node_ != nullptr) throw std::logic_error("an attempt makes no access");
      replaying->retry_node_ = replaying->path_.at(position);
    }
  }

 private:
  U64 get_next_input(Access const& access) {
    if (access.address < first_byte_ || access.address >= end_byte_) return 0;
    if (position_ == inputs_.size()) throw Access(access);
    return inputs_[position_++];
  }

  Node* replay(Node* parent, U64 input) {
    constexpr std::size_t max_access_count = 2000;
    Node node;
    node.parent = parent;
    node.input = input;
    path_.clear();
    inputs_.clear();
    for (Node const* step = &node; step->parent != nullptr; step = step->parent) {
      path_.push_back(step->parent);
      inputs_.push_back(step->input);
    }
    if (path_.size() > max_access_count) throw std::logic_error("a call does not end");
    std::reverse(path_.begin(), path_.end());
    std::reverse(inputs_.begin(), inputs_.end());
    position_ = 0;
    retry_node_ = nullptr;
    starts_retry_loop_ = false;

    replaying = this;
    try {
      node.result = call_();
      node.is_final = true;
    } catch (Access const& access) {
      node.access = access;
    } catch (...) {
      replaying = nullptr;
      throw;
    }
    replaying = nullptr;

    if (retry_node_ == nullptr) return add_node(node);
    if (node.is_final || node.access.address != retry_node_->access.address)
      throw std::logic_error("an attempt does not start where the previous one did");
    return retry_node_;
  }

  Node* add_node(Node const& node) {
    bool const follows_lock =
        node.parent != nullptr && node.parent->access.is_lock_attempt() && node.input == 0;
    if (!is_insert_ || !(follows_lock || starts_retry_loop_)) return &nodes_.emplace_back(node);
    Node*& merged = merged_nodes_[{follows_lock, node.access.address}];
    if (merged == nullptr) merged = &nodes_.emplace_back(node);
    return merged;
  }

  static inline CallAutomaton* replaying = nullptr;

  std::function<CallResult()> call_;
  bool is_insert_;
  Byte const* first_byte_;
  Byte const* end_byte_;
  std::deque<Node> nodes_;
  std::vector<Node*> path_;
  std::vector<U64> inputs_;
  std::size_t position_ = 0;
  Node* retry_node_ = nullptr;
  bool starts_retry_loop_ = false;
  std::map<std::pair<bool, Byte*>, Node*> merged_nodes_;
};

template <class W>
W intercept_access(Access::Kind kind, W const* address, U64 operand = 0, U64 expected = 0) {
  auto* const bytes = reinterpret_cast<Byte*>(const_cast<W*>(address));
  return static_cast<W>(CallAutomaton::intercept({kind, bytes, sizeof(W), operand, expected}));
}

template <class W>
bool intercept_compare_exchange(W* address, W* expected, W desired) {
  W const original = *expected;
  *expected = intercept_access(Access::CompareExchange, address, desired, original);
  return *expected == original;
}

}  // namespace KohashTest

namespace Kohash::Impl {

/// A better match for a temporary lambda than the library's function.
template <class Attempt>
void retry_until(Attempt&& attempt) {
  KohashTest::CallAutomaton::retry(attempt);
}

}  // namespace Kohash::Impl

// Every access to a slot is then a scalar atomic one, which may throw.
#undef KOHASH_CHECKS_RACES
#define KOHASH_CHECKS_RACES 1
#undef KOHASH_ONLY_READS
#define KOHASH_ONLY_READS
// Saves most of the compile time.
#undef KOHASH_FAST_PATH
#define KOHASH_FAST_PATH inline
#undef KOHASH_FAST_LAMBDA
#define KOHASH_FAST_LAMBDA

#include <impl/platform/Kohash_Intrinsics.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define KOHASH_INTERCEPT(kind, ...) \
  KohashTest::intercept_access(KohashTest::Access::kind, __VA_ARGS__)
#define __atomic_load_n(address, order) KOHASH_INTERCEPT(Load, address)
#define __atomic_store_n(address, word, order) \
  static_cast<void>(KOHASH_INTERCEPT(Store, address, word))
#define __atomic_fetch_add(address, operand, order) KOHASH_INTERCEPT(Add, address, operand)
#define __atomic_fetch_or(address, bits, order) KOHASH_INTERCEPT(Or, address, bits)
#define __atomic_fetch_and(address, bits, order) KOHASH_INTERCEPT(And, address, bits)
#define __atomic_compare_exchange_n(address, expected, desired, ...) \
  KohashTest::intercept_compare_exchange(address, expected, desired)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#include <impl/platform/Kohash_Synchronization.hpp>

#undef __atomic_load_n
#undef __atomic_store_n
#undef __atomic_fetch_add
#undef __atomic_fetch_or
#undef __atomic_fetch_and
#undef __atomic_compare_exchange_n

#endif
