// Checks every interleaving of three threads' calls on a MapRef, around two buckets.
//
// The search assumes sequential consistency, and leaves out the table's size counters. The race
// tests cover those, and the thread sanitizer the memory orders.
#include <gtest/gtest.h>

#include "scenarios.hpp"
// After the atomics have been intercepted.
#include <Kohash_Map.hpp>

namespace KohashTest {
namespace {

namespace Impl = Kohash::Impl;
using Exec = Kokkos::DefaultHostExecutionSpace;
using KeyWithTail = Kokkos::Array<U32, 3>;

// These depend on the table's hash function.
U32 home_sentinel = 0;
U64 neighbor_hash = 0;

template <class Key>
Key make_key(int key_id) {
  U32 const word = key_id == SentinelKey ? home_sentinel : key_id;
  if constexpr (std::is_integral_v<Key>)
    return word;
  else
    return {{word / 4, word == home_sentinel ? word : 7, word % 4}};
}

template <class Key>
int get_key_id(Key const& key) {
  if constexpr (std::is_integral_v<Key>)
    return static_cast<U32>(key) == home_sentinel ? int{SentinelKey} : static_cast<int>(key);
  else
    return key[1] == home_sentinel ? int{SentinelKey} : static_cast<int>(4 * key[0] + key[2]);
}

struct TwoBucketHash {
  template <class Key>
  U64 operator()(Key const& key) const {
    return get_key_id(key) == NeighborKey ? neighbor_hash : 0;
  }
};

/// Of the home bucket.
enum class InitialState {
  Open,
  OpenWithErasedSlot,
  OneEmptySlot,
  Full,
  Overflowed,
  OverflowedWithErasedSlot,
  OverflowedWithEmptySlot,  ///< as a bulk erase leaves it
  Bitmap,
  EmptyValue
};

template <class Key, class Value>
class CheckedMap {
  using Map = Kohash::Map<Key, Value, Exec, TwoBucketHash>;
  using Slots = Impl::CompactSlots<Key, Value, TwoBucketHash>;
  using L = Impl::BucketLayout<Key, Value>;

 public:
  /// `capacity` decides whether different keys share a lock.
  CheckedMap(InitialState initial_state, std::size_t capacity)
      : map_(make_map(initial_state, capacity)),
        ref_(map_.ref()),
        table_(Impl::Access::get_state(map_).table),
        first_byte_(table_.slot_data),
        end_byte_(first_byte_ + table_.end_offset) {
    if (is_compact()) select_keys();
    fill_table(initial_state);
  }

  /// Returns the number of states.
  std::size_t check_scenario(Scenario const& scenario) {
    StateSearch::Programs programs;
    for (std::size_t thread = 0; thread < thread_count; ++thread)
      for (Call const& call : scenario.calls[thread])
        programs[thread].push_back(get_automaton(call));
    StateSearch const search(programs, first_byte_, end_byte_);
    EXPECT_EQ(search.count_deadlocked_states(), 0U);

    std::set<Outcome> outcomes;
    std::vector<Byte> const initial_bytes(first_byte_, end_byte_);
    for (StateSearch::State const& state : search.get_final_states()) {
      for (auto const& [address, byte] : *state.memory) *address = byte;
      outcomes.insert({get_results(scenario, state), read_contents()});
      expect_consistent_metadata();
      std::copy(initial_bytes.begin(), initial_bytes.end(), first_byte_);
      if (testing::Test::HasFailure()) return search.get_state_count();
    }
    // Equality also shows that the search reaches every serial order.
    EXPECT_EQ(outcomes, compute_serial_outcomes(scenario, initial_contents_));
    return search.get_state_count();
  }

 private:
  static Map make_map(InitialState initial_state, std::size_t capacity) {
    Exec const exec;
    if constexpr (std::is_integral_v<Key>) {
      home_sentinel = SentinelKey;
      Kohash::KeyRange const range{0, 31};
      if (initial_state == InitialState::Bitmap)
        return Map(exec, "bitmap", capacity, range, Kohash::Perfect{});
      if (initial_state == InitialState::EmptyValue)
        return Map(exec, "empty value", capacity, range, Kohash::Perfect{}, Kohash::EmptyValue{-7});
    }
    return Map(exec, "compact", capacity);
  }

  bool is_compact() const { return table_.scheme == Impl::Scheme::Compact; }

  U64 get_home_bucket(int key_id) const {
    return Impl::get_home_bucket(Slots(table_).compute_position(make_key<Key>(key_id)));
  }

  /// The sentinel key overflows the home bucket, so it is stored in the second one.
  void select_keys() {
    home_sentinel = SentinelKey;
    home_sentinel = Impl::get_empty_sentinel(get_home_bucket(HomeKey));
    std::vector<Byte> const empty_bytes(first_byte_, end_byte_);
    U64 const second_bucket =
        ref_.find_or_insert(make_key<Key>(SentinelKey), 0).slot_index / L::slots;
    std::copy(empty_bytes.begin(), empty_bytes.end(), first_byte_);
    for (neighbor_hash = 0; get_home_bucket(NeighborKey) != second_bucket;) ++neighbor_hash;
  }

  void fill_table(InitialState state) {
    bool const has_overflow = state >= InitialState::Overflowed;
    int const empty_slot_count = state <= InitialState::OpenWithErasedSlot
                                     ? 2
                                     : (state == InitialState::OneEmptySlot ? 1 : 0);
    int const filler_count = L::slots - 1 - empty_slot_count;
    auto const insert = [&](int key_id) {
      ref_.insert(make_key<Key>(key_id), 16 * key_id);
      initial_contents_[key_id] = 16 * key_id;
    };
    insert(HomeKey);
    for (int i = 0; i < filler_count; ++i) insert(FirstFiller + i);
    if (has_overflow) insert(OverflowKey);

    Key const filler = make_key<Key>(FirstFiller);
    Slots const slots(table_);
    if (state == InitialState::OverflowedWithEmptySlot)
      Impl::erase(slots, filler, slots.compute_position(filler), Impl::AccessMode::Exclusive);
    else if (state == InitialState::OpenWithErasedSlot ||
             state == InitialState::OverflowedWithErasedSlot)
      ref_.erase(filler);
    else
      return;
    initial_contents_.erase(FirstFiller);
  }

  CallResult make_call(Call const& call) const {
    Key const key = make_key<Key>(call.key_id);
    if (call.method == Insert) return {ref_.insert(key, call.operand), 0};
    if (call.method == Erase) return {ref_.erase(key), 0};
    if (call.method == Find) return {false, static_cast<int>(ref_.find(key, absent))};
    if (call.method == Accumulate) {
      Kohash::Status const status = ref_.try_accumulate(key, call.operand);
      return {Impl::require_success(status), 0};
    }
    auto const result = ref_.find_or_insert(key, call.operand);
    return {result.inserted, static_cast<int>(intercept_access(Access::Load, result.value))};
  }

  CallAutomaton* get_automaton(Call const& call) {
    return &automata_
                .try_emplace(
                    {call.method, call.key_id, call.operand},
                    [this, call] { return make_call(call); },
                    call.method != Erase && call.method != Find, first_byte_, end_byte_)
                .first->second;
  }

  static Outcome::first_type get_results(Scenario const& scenario,
                                         StateSearch::State const& state) {
    Outcome::first_type results;
    for (std::size_t thread = 0; thread < thread_count; ++thread)
      for (std::size_t i = 0; i < scenario.calls[thread].size(); ++i) {
        Method const method = scenario.calls[thread][i].method;
        CallResult const& result = state.nodes[thread][i]->result;
        if (method != Find) results[thread].push_back(result.succeeded ? 1 : 0);
        if (method == Find || method == FindOrInsert) results[thread].push_back(result.value);
      }
    return results;
  }

  Contents read_contents() const {
    Contents contents;
    for (std::size_t i = 0; i < ref_.slots(); ++i) {
      if (!ref_.valid_at(i)) continue;
      Key const key = ref_.key_at(i);
      EXPECT_EQ(ref_.find_slot(key), i) << "key id " << get_key_id(key) << " is lost or duplicated";
      contents[get_key_id(key)] = static_cast<int>(ref_.value_at(i));
    }
    return contents;
  }

  /// Overwrites the overflow counts.
  void expect_consistent_metadata() const {
    EXPECT_TRUE(std::all_of(first_byte_ + table_.locks_offset, first_byte_ + table_.versions_offset,
                            [](Byte lock_bits) { return lock_bits == 0; }))
        << "a lock is still held";
    if (!is_compact()) return;
    Slots const slots(table_);
    Byte* const end_of_counts = table_.metadata + 4 * table_.probe_parameters.buckets;
    std::vector<Byte> const counts(table_.metadata, end_of_counts);
    std::fill(table_.metadata, end_of_counts, 0);
    for (std::size_t i = 0; i < ref_.slots(); ++i) {
      if (ref_.valid_at(i)) {
        slots.change_overflow_counts(slots.compute_position(ref_.key_at(i)), i / L::slots, 1,
                                     Impl::AccessMode::Exclusive);
        continue;
      }
      U32 const sentinel = Impl::get_empty_sentinel(i / L::slots);
      for (U32 j = 0; j < L::key_word_count; ++j) {
        auto const word =
            Impl::load_unaligned<U32>(slots.key_address(Slots::to_slot_id(i)) + 4 * j);
        if (word != sentinel && (j != 0 || word != sentinel + KOHASH_SLOT_ERASED))
          ADD_FAILURE() << "free slot " << i << " is reserved, or keeps key word " << j;
      }
    }
    EXPECT_EQ(counts, std::vector<Byte>(table_.metadata, end_of_counts)) << "overflow counts";
  }

  Map map_;
  typename Map::ref_type ref_;
  Impl::Storage<Value> const& table_;
  Byte* first_byte_;
  Byte* end_byte_;
  Contents initial_contents_;
  std::map<std::tuple<Method, KeyId, int>, CallAutomaton> automata_;
};

template <class Key, class Value>
void check_all_scenarios(InitialState first_state, InitialState last_state, std::size_t capacity) {
  std::size_t state_count = 0;
  for (int state = static_cast<int>(first_state); state <= static_cast<int>(last_state); ++state) {
    CheckedMap<Key, Value> map(static_cast<InitialState>(state), capacity);
    for (Scenario const& scenario : make_scenarios()) {
      if (scenario.is_large && Impl::BucketLayout<Key, Value>::has_key_tail) continue;
      SCOPED_TRACE(scenario.name + ", from InitialState " + std::to_string(state));
      state_count += map.check_scenario(scenario);
      if (testing::Test::HasFailure()) return;
    }
  }
  testing::Test::RecordProperty("state_count", std::to_string(state_count));
}

/// On a CPU, 32 slots share a lock.
constexpr std::size_t one_lock_capacity = 8;
constexpr std::size_t many_locks_capacity = 500;

template <class Key, class Value>
void check_compact_table() {
  check_all_scenarios<Key, Value>(InitialState::Open, InitialState::OverflowedWithEmptySlot,
                                  many_locks_capacity);
}

TEST(Interleavings, OfSingleSwapSlots) { check_compact_table<U32, int>(); }
TEST(Interleavings, OfReservedSlots) { check_compact_table<U64, std::int64_t>(); }
TEST(Interleavings, OfReservedSlotsWithShortKeys) { check_compact_table<U32, std::int64_t>(); }
TEST(Interleavings, OfKeysWithTails) { check_compact_table<KeyWithTail, int>(); }
TEST(Interleavings, OfKeysWithTailsAndOneLock) {
  check_all_scenarios<KeyWithTail, int>(InitialState::Full, InitialState::Full, one_lock_capacity);
}
TEST(Interleavings, OfPerfectTables) {
  check_all_scenarios<U32, int>(InitialState::Bitmap, InitialState::EmptyValue, 32);
}

}  // namespace
}  // namespace KohashTest
