// unique, reduce_by_key and group_by_key, and the Map calls under them, against serial loops.
#include "rows.hpp"

namespace KohashTest {
namespace {

using Kohash::InOrder;
using Map = Kohash::Map<Key, double, Exec>;
using Numbers = std::vector<double>;
using Sums = std::map<Key, double>;

template <class Value>
std::map<Key, Value> reduce_serially(Keys const& keys, std::vector<Value> const& values,
                                     double (*combine)(double, double)) {
  std::map<Key, Value> table;
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (auto const [entry, is_new] = table.try_emplace(keys[i], values[i]); !is_new)
      entry->second = combine(entry->second, values[i]);
  return table;
}

template <class Entries>
Sums to_std_map(Entries const& entries) {
  Sums table = reduce_serially(to_vector(entries.keys), to_vector(entries.values), keep_existing);
  EXPECT_EQ(table.size(), entries.keys.size()) << "a key is listed twice";
  return table;
}

struct BatchShape {
  std::size_t items;
  std::size_t distinct;
};

class Keyed : public testing::TestWithParam<BatchShape> {
 protected:
  Exec const exec{};
  std::size_t const n = GetParam().items;
  Keys const keys = make_scattered_keys(n, GetParam().distinct, 1);
  View<Key> const key_view = to_view(keys);
  Numbers const integers = generate_random<double>(n, 1000, 2);
  Numbers const mixed_magnitudes = make_mixed_magnitudes(n, 3);
};

TEST_P(Keyed, Unique) {
  Keys const expected = deduplicate_in_order(keys);
  EXPECT_EQ(sorted(to_vector(Kohash::unique(exec, key_view))), sorted(expected));
  EXPECT_EQ(to_vector(Kohash::unique(exec, key_view, InOrder{})), expected);
}

TEST_P(Keyed, ReduceByKey) {
  EXPECT_TRUE(entries_match(to_std_map(Kohash::reduce_by_key(exec, key_view, to_view(integers))),
                            reduce_serially(keys, integers, add_values)));
  EXPECT_TRUE(entries_match(
      to_std_map(Kohash::reduce_by_key(exec, key_view, to_view(mixed_magnitudes), Kohash::Min{})),
      reduce_serially(keys, mixed_magnitudes, take_minimum)));
  auto const ordered = Kohash::reduce_by_key(exec, key_view, to_view(mixed_magnitudes), InOrder{});
  EXPECT_TRUE(
      entries_match(to_std_map(ordered), reduce_serially(keys, mixed_magnitudes, add_values)));
  EXPECT_EQ(to_vector(ordered.keys), deduplicate_in_order(keys));
}

TEST_P(Keyed, ReduceRowsByKey) {
  Rows const rows = generate<Row>(n, [&](std::size_t i) {
    return Row{mixed_magnitudes[i], integers[i]};
  });
  RowView<Kokkos::LayoutLeft> const view("test", n, n == 0 ? 0 : 2);
  write_rows(view, rows);
  RowsByKey expected;
  apply_serially(expected, keys, rows, add_values);
  auto const ordered = Kohash::reduce_by_key(exec, key_view, view, Kohash::Sum{}, InOrder{});
  EXPECT_TRUE(entries_match(to_rows_by_key(ordered), expected));
  EXPECT_EQ(to_vector(ordered.keys), deduplicate_in_order(keys));
  RowsByKey const unordered = to_rows_by_key(Kohash::reduce_by_key(exec, key_view, view));
  EXPECT_EQ(unordered.size(), expected.size());
  for (auto const& [key, row] : unordered) ASSERT_EQ(row[1], expected.at(key)[1]);
}

TEST_P(Keyed, GroupByKey) {
  std::map<Key, Keys> expected;
  for (std::size_t i = 0; i < n; ++i) expected[keys[i]].push_back(i);
  auto const check = [&](auto const& groups, bool in_order) {
    Keys const distinct = to_vector(groups.keys);
    Keys const offsets = to_vector(groups.offsets);
    Keys const items = to_vector(groups.permutation);
    ASSERT_EQ(offsets.size(), expected.size() + 1);
    ASSERT_EQ(offsets.front(), 0);
    ASSERT_EQ(offsets.back(), static_cast<Key>(n));
    std::map<Key, Keys> found;
    for (std::size_t g = 0; g < distinct.size(); ++g) {
      Keys const group(items.begin() + offsets[g], items.begin() + offsets[g + 1]);
      found[distinct[g]] = in_order ? group : sorted(group);
    }
    EXPECT_EQ(found, expected);
    EXPECT_TRUE(!in_order || distinct == deduplicate_in_order(keys));
  };
  check(Kohash::group_by_key(exec, key_view), false);
  check(Kohash::group_by_key(exec, key_view, InOrder{}), true);
}

TEST_P(Keyed, MapInOrderMatchesSerialLoopBitwise) {
  Map const map(exec, "map", 1);
  auto const values = to_view(mixed_magnitudes);
  map.accumulate(exec, key_view, values, InOrder{});
  auto const entries = map.entries(exec, InOrder{});
  EXPECT_TRUE(
      entries_match(to_std_map(entries), reduce_serially(keys, mixed_magnitudes, add_values)));
  EXPECT_EQ(to_vector(entries.keys), sorted(deduplicate_in_order(keys)));
  map.insert_or_assign(exec, key_view, values, InOrder{});
  EXPECT_TRUE(entries_match(to_std_map(map.entries(exec)),
                            reduce_serially(keys, mixed_magnitudes, replace_existing)));
  map.clear(exec);
  map.insert(exec, key_view, values, InOrder{});
  EXPECT_TRUE(entries_match(to_std_map(map.entries(exec)),
                            reduce_serially(keys, mixed_magnitudes, keep_existing)));
}

INSTANTIATE_TEST_SUITE_P(Batches, Keyed,
                         testing::Values(BatchShape{0, 1}, BatchShape{1, 1}, BatchShape{1001, 300},
                                         BatchShape{300'000, 3}, BatchShape{100'000, 30'000}));

/// 90% of the items have one of two keys, which change at the middle of the batch.
template <class Integer, class Value>
void check_hot_keys() {
  std::size_t const n = 600'000;
  Keys keys = generate_random(n, 5000, 4);
  for (std::size_t i = 0; i < n; ++i)
    if (i % 10 != 0) keys[i] = keys[i] % 2 + (i < n / 2 ? 0 : 7000);
  auto const key_view = to_view(std::vector<Integer>(keys.begin(), keys.end()));
  auto const operands = generate_random<Value>(n, 100, 5);
  Kohash::Map<Integer, Value, Exec> const map(Exec{}, "hot", 1);
  map.accumulate(Exec{}, key_view, to_view(operands));
  auto const sums = reduce_serially(keys, operands, add_values);
  std::vector<Integer> distinct;
  distinct.reserve(sums.size());
  for (auto const& entry : sums) distinct.push_back(entry.first);
  ASSERT_EQ(map.size(Exec{}), distinct.size());
  EXPECT_TRUE(find_matches(map, distinct, -1, generate<Value>(distinct.size(), [&](std::size_t i) {
                             return sums.at(distinct[i]);
                           })));

  map.insert_or_assign(Exec{}, key_view, to_view(make_sequence<Value>(n, -1, -1)));
  auto const assigned_values = find_values(map, distinct, 0);
  for (std::size_t i = 0; i < distinct.size(); ++i)
    ASSERT_EQ(keys.at(static_cast<std::int64_t>(-1 - assigned_values[i])), distinct[i]);
}

TEST(HotKeys, AccumulateEveryOperandAndAssignOneInputValue) {
  check_hot_keys<Key, double>();
  check_hot_keys<int, int>();
}

TEST(KeyedArguments, AcceptStridedConstViews) {
  using Matrix = Kokkos::View<Key const**, Kokkos::LayoutRight, ViewMemory>;
  auto const elements = to_view(Keys{70, 1, -3, 2, 70, 3, 12, 4, -3, 5});
  auto const keys = Kokkos::subview(Matrix(elements.data(), 5, 2), Kokkos::ALL, 0);
  EXPECT_EQ(sorted(to_vector(Kohash::unique(Exec{}, keys))), (Keys{-3, 12, 70}));
  EXPECT_EQ(to_std_map(Kohash::reduce_by_key(Exec{}, keys, to_view(Numbers{1, 2, 4, 8, 16}))),
            (Sums{{-3, 18}, {12, 8}, {70, 5}}));
  EXPECT_EQ(to_vector(Kohash::group_by_key(Exec{}, keys, InOrder{}).permutation),
            (Keys{0, 2, 1, 4, 3}));
}

TEST(KeyedErrors, MismatchedExtentsThrow) {
  EXPECT_TRUE(throws_with_message("reduce_by_key", [] {
    Kohash::reduce_by_key(Exec{}, to_view(make_sequence(3)), View<double>("test", 2));
  }));
}

}  // namespace
}  // namespace KohashTest
