// One kernel mixes operations on the same keys, in tables of every slot layout and scheme.
#include "concurrent_calls.hpp"

namespace KohashTest::Concurrent {
namespace {

enum class Scheme { Sparse, DenseLinear, DenseQuadratic, ConstantHash, Bitmap, EmptyValue };

struct RaceCase {
  std::string name;
  TableKind kind;
  Scheme scheme;
  CallTarget (*make_target)(Scheme, int capacity);
};

void PrintTo(RaceCase const& race_case, std::ostream* stream) { *stream << race_case.name; }

template <class Table, TableKind kind, int width, class... Options>
Table construct_table(int capacity, Options const&... options) {
  if constexpr (kind == TableKind::VectorMap)
    return Table(Exec{}, "races", capacity, width, options...);
  else
    return Table(Exec{}, "races", capacity, options...);
}

/// A perfect table takes the key ids below 2 * capacity.
template <class Table, TableKind kind, class Scalar, int width>
CallTarget make_target(Scheme scheme, int capacity) {
  constexpr auto wrap_table = make_call_target<kind, Scalar, width, Table>;
  if constexpr (std::is_integral_v<typename Table::key_type> && kind != TableKind::Index) {
    Kohash::KeyRange const range{0, 2 * capacity - 1};
    if (scheme == Scheme::Bitmap)
      return wrap_table(construct_table<Table, kind, width>(capacity, range, Kohash::Perfect{}));
    if constexpr (kind == TableKind::Map && width == 1)
      if (scheme == Scheme::EmptyValue)
        return wrap_table(construct_table<Table, kind, width>(capacity, range, Kohash::Perfect{},
                                                              Kohash::EmptyValue{-7}));
  }
  Kohash::Load const load{scheme == Scheme::Sparse ? 0.5 : 0.95};
  if (scheme == Scheme::DenseLinear)
    return wrap_table(construct_table<Table, kind, width>(capacity, load, Kohash::Linear{}));
  return wrap_table(construct_table<Table, kind, width>(capacity, load));
}

template <class Table, TableKind kind, class Scalar = int, int width = 1>
void add_cases(std::vector<RaceCase>& cases, std::string const& name) {
  auto const add_case = [&](Scheme scheme, char const* suffix) {
    cases.push_back({name + suffix, kind, scheme, make_target<Table, kind, Scalar, width>});
  };
  add_case(Scheme::Sparse, "_sparse");
  add_case(Scheme::DenseLinear, "_linear");
  add_case(Scheme::DenseQuadratic, "_quadratic");
  add_case(Scheme::ConstantHash, "_constant_hash");
  if (!std::is_integral_v<typename Table::key_type> || kind == TableKind::Index) return;
  add_case(Scheme::Bitmap, "_bitmap");
  if (kind == TableKind::Map && width == 1) add_case(Scheme::EmptyValue, "_empty_value");
}

template <class Key, class Value>
using Map = Kohash::Map<Key, Value, Exec, PartlyConstantHash>;
using Key12 = Kokkos::Array<std::int32_t, 3>;
using Key24 = Kokkos::Array<std::int32_t, 6>;

std::vector<RaceCase> make_map_cases() {
  constexpr TableKind map = TableKind::Map;
  std::vector<RaceCase> cases;
  add_cases<Map<int, int>, map>(cases, "key4_value4");
  add_cases<Map<std::int64_t, double>, map, double>(cases, "key8_value8");
  add_cases<Map<Key12, int>, map>(cases, "key12_value4");
  add_cases<Map<std::int64_t, int>, map>(cases, "key8_value4");
  add_cases<Map<int, double>, map, double>(cases, "key4_value8");
  add_cases<Map<Key24, int>, map>(cases, "key24_value4");
  add_cases<Map<int, Kokkos::Array<double, 3>>, map, double, 3>(cases, "key4_value24");
  add_cases<Kohash::VectorMap<std::int64_t, int, Exec, PartlyConstantHash>, TableKind::VectorMap,
            int, 5>(cases, "key8_row20");
  return cases;
}

std::vector<RaceCase> make_map_and_set_cases() {
  std::vector<RaceCase> cases = make_map_cases();
  add_cases<Kohash::Set<std::int64_t, Exec, PartlyConstantHash>, TableKind::Set>(cases, "key8");
  add_cases<Kohash::Set<Key12, Exec, PartlyConstantHash>, TableKind::Set>(cases, "key12");
  return cases;
}

std::vector<RaceCase> make_index_cases() {
  std::vector<RaceCase> cases;
  add_cases<Kohash::Index<int, int, Exec, PartlyConstantHash>, TableKind::Index>(cases, "key4_id4");
  add_cases<Kohash::Index<std::int64_t, std::int64_t, Exec, PartlyConstantHash>, TableKind::Index>(
      cases, "key8_id8");
  return cases;
}

/// The thread sanitizer is slow, and finds a race even if the accesses do not coincide.
constexpr int max_item_count = KOHASH_CHECKS_RACES ? 64 : (is_host_space ? 1024 : 2048);

/// Keys come in groups of item_count, with one key of each group for each item.
class Races : public testing::TestWithParam<RaceCase> {
 protected:
  bool const has_constant_hash = GetParam().scheme == Scheme::ConstantHash;
  int const item_count = has_constant_hash ? 32 : max_item_count;

  CallTarget make_table(int group_count) const {
    return GetParam().make_target(GetParam().scheme, group_count * item_count);
  }

  int get_key_id(int item_index, int group = 0, int group_count = 1) const {
    return (has_constant_hash ? first_colliding_id : 0) + item_index * group_count + group;
  }

  static int to_stored_value(int operand) {
    return GetParam().kind == TableKind::Set ? 0 : operand;
  }

  /// One thread makes get_call(item_index) for each item. Returns the values.
  std::vector<int> call_once(CallTarget const& table,
                             std::function<Call(int)> const& get_call) const {
    CallResults const results = table.run(item_count, 1, [&](int thread_index, int item_index) {
      return std::vector<Call>(thread_index == 0 ? 1 : 0, get_call(item_index));
    });
    return generate<int>(item_count, [&](int i) { return results.get(0, i, 0).value; });
  }

  testing::AssertionResult group_holds(CallTarget const& table, int expected, int group = 0,
                                       int group_count = 1) const {
    auto const get_id = [&](int i) { return get_key_id(i, group, group_count); };
    return values_match(generate<int>(item_count, get_id),
                        call_once(table,
                                  [&](int i) {
                                    return Call{Method::Find, get_id(i)};
                                  }),
                        std::vector<int>(item_count, expected));
  }

  /// The one thread whose call succeeded, or -1 if none or several did.
  static int find_winner(CallResults const& results, int item_index, int call_index) {
    int winner = -1;
    for (int thread_index = 0; thread_index < thread_count; ++thread_index) {
      if (!results.get(thread_index, item_index, call_index).succeeded) continue;
      if (winner != -1) return -1;
      winner = thread_index;
    }
    return winner;
  }

  /// Every thread makes get_calls(thread_index, key_id) on each key of a new table.
  void expect_total(int expected, std::function<std::vector<Call>(int, int)> const& get_calls) {
    CallTarget const table = make_table(1);
    table.run(item_count, 2, [&](int thread_index, int item_index) {
      return get_calls(thread_index, get_key_id(item_index));
    });
    EXPECT_TRUE(group_holds(table, expected));
    EXPECT_EQ(table.get_size(), static_cast<std::size_t>(item_count));
  }
};

class MapRaces : public Races {};
class MapAndSetRaces : public Races {};
class IndexRaces : public Races {};

INSTANTIATE_TEST_SUITE_P(Layouts, MapRaces, testing::ValuesIn(make_map_cases()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Layouts, MapAndSetRaces, testing::ValuesIn(make_map_and_set_cases()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Layouts, IndexRaces, testing::ValuesIn(make_index_cases()),
                         testing::PrintToStringParamName());

TEST_P(MapRaces, AccumulateAfterInsertLosesNoOperand) {
  expect_total(thread_count, [](int /*thread_index*/, int key_id) {
    return std::vector<Call>{{Method::Insert, key_id, 0}, {Method::Accumulate, key_id, 1}};
  });
}

TEST_P(MapRaces, AtomicAddAfterInsertLosesNoOperand) {
  expect_total(thread_count, [](int /*thread_index*/, int key_id) {
    return std::vector<Call>{{Method::Insert, key_id, 0}, {Method::AddAtPointer, key_id, 1}};
  });
}

TEST_P(MapRaces, AtomicAfterFailedInsertLosesNoMask) {
  expect_total((1 << thread_count) - 1, [](int thread_index, int key_id) {
    return std::vector<Call>{{Method::InsertOrAddAtPointer, key_id, 1 << thread_index}};
  });
}

TEST_P(MapRaces, FindOrInsertOverlapsAccumulate) {
  expect_total((1 << thread_count) - 1, [](int thread_index, int key_id) {
    return std::vector<Call>{
        {thread_index % 3 == 0 ? Method::Accumulate : Method::AddAtFindOrInsert, key_id,
         1 << thread_index}};
  });
}

TEST_P(MapRaces, AssignOverridesConcurrentInsert) {
  expect_total(2, [](int thread_index, int key_id) {
    if (thread_index % 3 == 0) return std::vector<Call>{{Method::Assign, key_id, 2}};
    return std::vector<Call>{{Method::Insert, key_id, 1}};
  });
}

TEST_P(MapRaces, NewKeyIgnoresValueOfEmptySlot) {
  if (GetParam().scheme == Scheme::EmptyValue) return;  // there, writing a value inserts its key
  CallTarget const table = make_table(1);
  call_once(table, [](int i) { return Call{Method::OverwriteSlots, i == 0 ? 0 : absent, 100}; });
  table.run(item_count, 1, [&](int /*thread_index*/, int item_index) {
    return std::vector<Call>{{Method::Accumulate, get_key_id(item_index), 1}};
  });
  EXPECT_TRUE(group_holds(table, thread_count));
}

/// Group 0 is stored throughout. In each round, every thread reads its key of group 0, which a GPU
/// then caches along with its neighbours. Then it makes get_methods(thread_index) on group 1, whose
/// slots hold the values of the previous round.
class VisibilityRaces : public Races {
 protected:
  void expect_value_of_winner(std::function<std::vector<Method>(int)> const& get_methods) {
    constexpr int max_call_count = 9;
    CallTarget const table = make_table(2);
    call_once(table, [&](int i) { return Call{Method::Insert, get_key_id(i, 0, 2), 5}; });
    for (int round = 1; round <= 2; ++round) {
      CallResults const results =
          table.run(item_count, max_call_count, [&](int thread_index, int i) {
            std::vector<Call> calls{{Method::FindPointer, get_key_id(i, 0, 2)}};
            for (Method const method : get_methods(thread_index))
              calls.push_back({method, get_key_id(i, 1, 2), 100 * round + thread_index});
            return calls;
          });
      for (int i = 0; i < item_count; ++i) {
        int const winner = find_winner(results, i, 1);
        ASSERT_NE(winner, -1) << "key id " << get_key_id(i, 1, 2);
        for (int thread_index = 0; thread_index < thread_count; ++thread_index)
          ASSERT_TRUE(reads_match(results, thread_index, i, get_methods(thread_index),
                                  to_stored_value(100 * round + winner)));
      }
      call_once(table, [&](int i) { return Call{Method::Erase, get_key_id(i, 1, 2)}; });
      ASSERT_EQ(table.get_size(), static_cast<std::size_t>(item_count));
    }
  }

 private:
  /// The key may be absent only until the thread has inserted it or found it.
  testing::AssertionResult reads_match(CallResults const& results, int thread_index, int item_index,
                                       std::vector<Method> const& methods, int expected) const {
    if (results.get(thread_index, item_index, 0).value != to_stored_value(5))
      return testing::AssertionFailure() << "lost key id " << get_key_id(item_index, 0, 2);
    bool is_present = false;
    for (int i = 0; i < static_cast<int>(methods.size()); ++i) {
      int const value = results.get(thread_index, item_index, i + 1).value;
      is_present |= value != absent || methods[i] == Method::Insert ||
                    methods[i] == Method::FindOrInsert || methods[i] == Method::TryFindOrInsert;
      if (is_present && methods[i] != Method::Insert && value != expected)
        return testing::AssertionFailure()
               << "key id " << get_key_id(item_index, 1, 2) << ", thread " << thread_index
               << ", call " << i << ": read " << value << ", expected " << expected;
    }
    return testing::AssertionSuccess();
  }
};

INSTANTIATE_TEST_SUITE_P(Layouts, VisibilityRaces, testing::ValuesIn(make_map_and_set_cases()),
                         testing::PrintToStringParamName());

TEST_P(VisibilityRaces, FindAfterFailedInsertReadsValueOfWinner) {
  expect_value_of_winner([](int thread_index) {
    return std::vector<Method>{Method::Insert,
                               thread_index % 2 == 0 ? Method::Find : Method::FindPointer};
  });
}

TEST_P(VisibilityRaces, FindOrInsertReadsValueOfWinner) {
  expect_value_of_winner([](int thread_index) {
    return std::vector<Method>{
        thread_index % 2 == 0 ? Method::FindOrInsert : Method::TryFindOrInsert, Method::FindSlot};
  });
}

TEST_P(VisibilityRaces, FindNeverReadsKeyBeforeValue) {
  expect_value_of_winner([](int thread_index) {
    if (thread_index % 3 == 0) return std::vector<Method>{Method::Insert};
    return std::vector<Method>(8, thread_index % 3 == 1 ? Method::Find : Method::FindPointer);
  });
}

TEST_P(VisibilityRaces, FindSlotNeverReadsKeyBeforeValue) {
  expect_value_of_winner([](int thread_index) {
    if (thread_index % 3 == 0) return std::vector<Method>{Method::Insert};
    return std::vector<Method>(8, Method::FindSlot);
  });
}

// Group 0 is only read, and group 1 only accumulated. In each round, every thread erases one of the
// groups 2 to 4 and inserts the next, which reuses its slots. It also looks for the third.
TEST_P(MapAndSetRaces, EraseOverlapsOperationsOnOtherKeys) {
  constexpr int group_count = 5;
  constexpr int round_count = 6;
  CallTarget const table = make_table(group_count - 1);
  auto const get_id = [&](int i, int group) { return get_key_id(i, group, group_count); };
  for (int const group : {2, 0, 1})
    call_once(table, [&](int i) { return Call{Method::Insert, get_id(i, group), 5}; });

  for (int round = 0; round < round_count; ++round) {
    SCOPED_TRACE("round " + std::to_string(round));
    int const old_group = 2 + round % 3;
    int const new_group = 2 + (round + 1) % 3;
    int const absent_group = 2 + (round + 2) % 3;
    // Threads differ in the order of their calls, so that an erase overlaps an insert.
    auto const get_call_index = [&](int thread_index, int i) {
      return (i + (round % 2 == 0 ? thread_index % 2 : 0)) % 5;
    };
    CallResults results = table.run(item_count, 5, [&](int thread_index, int i) {
      std::vector<Call> calls{
          {Method::Erase, get_id(i, old_group)},
          {round < 3 ? Method::Insert : Method::Accumulate, get_id(i, new_group), 10 + round},
          {Method::Find, get_id(i, 0)},
          {Method::Accumulate, get_id(i, 1), 1},
          {Method::Find, get_id(i, absent_group)}};
      std::rotate(calls.rbegin(), calls.rbegin() + get_call_index(thread_index, 0), calls.rend());
      return calls;
    });
    for (int i = 0; i < item_count; ++i) {
      int success_counts[5] = {};
      for (int thread_index = 0; thread_index < thread_count; ++thread_index) {
        auto const get_result = [&](int call_index) {
          return results.get(thread_index, i, get_call_index(thread_index, call_index));
        };
        for (int j = 0; j < 5; ++j) success_counts[j] += get_result(j).succeeded ? 1 : 0;
        ASSERT_EQ(get_result(2).value, to_stored_value(5)) << "key id " << get_id(i, 0);
        ASSERT_EQ(get_result(4).value, absent) << "key id " << get_id(i, absent_group);
      }
      ASSERT_EQ(success_counts[0], 1) << "erases of key id " << get_id(i, old_group);
      ASSERT_EQ(success_counts[1], 1) << "inserts of key id " << get_id(i, new_group);
      ASSERT_EQ(success_counts[3], 0) << "inserts of key id " << get_id(i, 1);
    }
    ASSERT_EQ(table.get_size(), static_cast<std::size_t>(item_count) * 3);
    ASSERT_TRUE(group_holds(table, absent, old_group, group_count));
    ASSERT_TRUE(group_holds(table, to_stored_value((10 + round) * (round < 3 ? 1 : thread_count)),
                            new_group, group_count));
  }
  EXPECT_TRUE(group_holds(table, to_stored_value(5 + round_count * thread_count), 1, group_count));
}

// Each thread's slot is reused by the other threads as soon as it is erased.
TEST_P(MapAndSetRaces, ReusedSlotHoldsOnlyItsNewValue) {
  CallTarget const table = make_table(thread_count);
  CallResults const results = table.run(item_count, 5, [&](int thread_index, int i) {
    int const key_id = get_key_id(i, thread_index, thread_count);
    return std::vector<Call>{{Method::Insert, key_id, 1 + thread_index},
                             {Method::Accumulate, key_id, 100},
                             {Method::FindPointer, key_id},
                             {Method::Erase, key_id},
                             {Method::Find, key_id}};
  });
  for (int i = 0; i < item_count; ++i)
    for (int thread_index = 0; thread_index < thread_count; ++thread_index) {
      auto const get_result = [&](int j) { return results.get(thread_index, i, j); };
      int const key_id = get_key_id(i, thread_index, thread_count);
      ASSERT_TRUE(get_result(0).succeeded && !get_result(1).succeeded && get_result(3).succeeded)
          << "key id " << key_id;
      ASSERT_EQ(get_result(2).value, to_stored_value(101 + thread_index)) << "key id " << key_id;
      ASSERT_EQ(get_result(4).value, absent) << "key id " << key_id;
    }
  EXPECT_EQ(table.get_size(), 0U);
}

TEST_P(IndexRaces, AllThreadsReadOneDenseIdPerKey) {
  for (Method const method : {Method::Insert, Method::FindOrInsert}) {
    CallTarget const table = make_table(1);
    CallResults const results = table.run(item_count, 3, [&](int /*thread_index*/, int i) {
      return std::vector<Call>{
          {Method::Find, get_key_id(i)}, {method, get_key_id(i)}, {Method::Find, get_key_id(i)}};
    });
    std::vector<int> const ids = call_once(table, [&](int i) {
      return Call{Method::Find, get_key_id(i)};
    });
    ASSERT_EQ(sorted(ids), make_sequence<int>(item_count));
    for (int i = 0; i < item_count; ++i) {
      ASSERT_NE(find_winner(results, i, 1), -1) << "key id " << get_key_id(i);
      for (int thread_index = 0; thread_index < thread_count; ++thread_index)
        for (int j = 0; j < 3; ++j) {
          int const id = results.get(thread_index, i, j).value;
          bool const may_be_absent = j == 0 || (j == 1 && method == Method::Insert);
          ASSERT_TRUE(id == ids[i] || (may_be_absent && id == absent))
              << "key id " << get_key_id(i) << ": read " << id << ", expected " << ids[i];
        }
    }
    EXPECT_EQ(table.get_size(), static_cast<std::size_t>(item_count));
  }
}

}  // namespace
}  // namespace KohashTest::Concurrent
