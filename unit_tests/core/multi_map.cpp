// MultiMap against a std::map of vectors.
#include "rows.hpp"

namespace KohashTest {
namespace {

using MultiMap = Kohash::MultiMap<Key, int, Exec>;
using Values = std::vector<int>;
using Groups = std::map<Key, Values>;

Groups group_serially(Keys const& keys, Values const& values) {
  Groups groups;
  for (std::size_t i = 0; i < keys.size(); ++i) groups[keys[i]].push_back(values[i]);
  return groups;
}

template <class Table>
Groups read_groups(Table const& table) {
  auto const keys = to_vector(table.keys(Exec{}));
  View<std::uint32_t> const offset_view("offsets", table.offsets().size());
  Kokkos::deep_copy(offset_view, table.offsets());
  auto const offsets = to_vector(offset_view);
  Values const values = to_vector(table.values());
  EXPECT_EQ(offsets.size(), keys.size() + 1);
  EXPECT_EQ(offsets.back(), values.size());
  Groups groups;
  for (std::size_t g = 0; g < keys.size(); ++g)
    groups[Key(keys[g])].assign(values.begin() + offsets.at(g), values.begin() + offsets.at(g + 1));
  EXPECT_EQ(groups.size(), keys.size()) << "a key is listed twice";
  return groups;
}

/// For each query, a checksum that depends on the order of its values.
std::vector<std::uint64_t> compute_checksums(MultiMap::const_ref_type const& ref,
                                             View<Key> const& queries) {
  View<std::uint64_t> const checksums("checksums", queries.size());
  run_kernel(
      queries.size(), KOKKOS_LAMBDA(std::size_t i) {
        std::uint64_t checksum = 2 * ref.count(queries(i)) + (ref.contains(queries(i)) ? 1 : 0);
        for (int const value : ref.equal_range(queries(i))) checksum = 31 * checksum + value;
        checksums(i) = checksum;
      });
  return to_vector(checksums);
}

void expect_contents(MultiMap const& table, MultiMap::const_ref_type const& ref,
                     Groups const& groups) {
  EXPECT_EQ(table.key_count(Exec{}), groups.size());
  EXPECT_TRUE(read_groups(table) == groups);

  Keys queries{-5, -5};
  for (auto const& [key, values] : groups) {
    queries.push_back(key);
    if (key % 3 == 0) queries.insert(queries.end(), {key + 1, key});
  }
  std::vector<std::uint64_t> checksums;
  std::vector<std::int64_t> offsets{0};
  std::vector<bool> flags;
  Values counts;
  Values matches;
  for (Key const query : queries) {
    flags.push_back(groups.count(query) != 0);
    Values const values = flags.back() ? groups.at(query) : Values();
    counts.push_back(static_cast<int>(values.size()));
    checksums.push_back(2 * values.size() + (flags.back() ? 1 : 0));
    for (int const value : values) checksums.back() = 31 * checksums.back() + value;
    matches.insert(matches.end(), values.begin(), values.end());
    offsets.push_back(static_cast<std::int64_t>(matches.size()));
  }

  auto const query_view = to_view(queries);
  EXPECT_EQ(compute_checksums(ref, query_view), checksums);
  View<int> const count_view("counts", queries.size());
  table.count(Exec{}, query_view, count_view);
  EXPECT_EQ(to_vector(count_view), counts);
  View<bool> const found("found", queries.size());
  table.contains(Exec{}, query_view, found);
  EXPECT_EQ(to_vector(found), flags);
  auto const retrieved = table.retrieve(Exec{}, query_view);
  EXPECT_EQ(to_vector(retrieved.offsets), offsets);
  EXPECT_EQ(to_vector(retrieved.values), matches);
}

Groups assign_numbered(MultiMap const& table, Keys const& keys) {
  Values const values = make_sequence<int>(keys.size(), 7);
  table.assign(Exec{}, to_view(keys), to_view(values));
  EXPECT_EQ(table.size(Exec{}), keys.size());
  return group_serially(keys, values);
}

TEST(MultiMap, MatchesReferenceThroughOneRefAcrossAssignments) {
  MultiMap const table(Exec{}, "table");
  auto const ref = table.const_ref();
  expect_contents(table, ref, {});
  Keys skewed = make_scattered_keys(60'000, 20'000, 4);
  for (std::size_t i = 0; i < skewed.size(); i += 2) skewed[i] = 42;
  for (Keys const& keys :
       {Keys{3}, make_scattered_keys(1000, 100, 1), make_scattered_keys(50'000, 50'000, 2), Keys{},
        make_scattered_keys(70'000, 70, 3), skewed,
        generate<Key>(9000, [](std::size_t i) { return i % 3000; })}) {
    SCOPED_TRACE(std::to_string(keys.size()) + " items");
    expect_contents(table, ref, assign_numbered(table, keys));
  }
  table.clear(Exec{});
  expect_contents(table, ref, {});
}

TEST(MultiMap, InOrderListsKeysByFirstOccurrence) {
  Keys const keys = make_scattered_keys(50'000, 5000, 5);
  MultiMap const table(Exec{}, "table");
  table.assign(Exec{}, to_view(keys), to_view(Values(keys.size())), Kohash::InOrder{});
  EXPECT_EQ(to_vector(table.keys(Exec{})), deduplicate_in_order(keys));
}

TEST(MultiMap, AssignReusesMemory) {
  MultiMap const table(Exec{}, "table", 2000);
  assign_numbered(table, make_scattered_keys(20'000, 1000, 6));
  std::size_t const bytes = table.bytes();
  int const* const data = table.values().data();
  assign_numbered(table, make_scattered_keys(19'000, 900, 7));
  EXPECT_EQ(table.values().data(), data);
  EXPECT_EQ(table.bytes(), bytes);
  table.release_workspace(Exec{});
  EXPECT_LT(table.bytes(), bytes);
}

TEST(MultiMap, AssignTakesItsOwnValuesAsInput) {
  MultiMap const table(Exec{}, "table");
  assign_numbered(table, make_scattered_keys(5000, 50, 8));
  Values const values = to_vector(table.values());
  Keys const keys = make_scattered_keys(5000, 70, 9);
  View<int> const unmanaged(table.values().data(), values.size());
  table.assign(Exec{}, to_view(keys), unmanaged);
  expect_contents(table, table.const_ref(), group_serially(keys, values));
}

TEST(MultiMap, InvalidKeysAreSkippedAndReported) {
  MultiMap const table(Exec{}, "table", 16, Kohash::KeyRange{0, 9});
  EXPECT_EQ(table.kind(), Kohash::Kind::Perfect);
  auto const assign = [&](Keys const& keys) {
    table.assign(Exec{}, to_view(keys), to_view(make_sequence<int>(keys.size())));
  };
  EXPECT_TRUE(throws_with_message("assign: 2 of 5", [&] { assign({4, 10, 2, -1, 4}); }));
  expect_contents(table, table.const_ref(), {{2, {2}}, {4, {0, 4}}});
  EXPECT_THROW(assign({10}), Kohash::InvalidUpdates);
  expect_contents(table, table.const_ref(), {});
}

TEST(MultiMap, WrongExtentChangesNothingAndFullTableIsEmptied) {
  MultiMap const table(Exec{}, "table", 16, Kohash::NoGrowth{});
  Groups const groups = assign_numbered(table, {1, 2, 1});
  EXPECT_TRUE(throws_with_message("assign: values.extent(0) is 1", [&] {
    table.assign(Exec{}, to_view(Keys{1, 2}), to_view(Values{1}));
  }));
  expect_contents(table, table.const_ref(), groups);
  auto const overfill = [&] { assign_numbered(table, make_scattered_keys(100'000, 50'000, 10)); };
  EXPECT_THROW(overfill(), Kohash::TableFull);
  EXPECT_TRUE(throws_with_message("the capacity of 16, and the table is now empty", overfill));
  expect_contents(table, table.const_ref(), {});
}

TEST(MultiMap, DefaultConstructedTableIsEmpty) {
  MultiMap const table;
  expect_contents(table, table.const_ref(), {});
  EXPECT_TRUE(throws_with_message("default-constructed", [&] { assign_numbered(table, {1}); }));
}

TEST(MultiMap, CopiesAreSeparateAndRefsKeepTheMemory) {
  MultiMap table(Exec{}, "table");
  Groups const groups = assign_numbered(table, make_scattered_keys(5000, 500, 11));
  MultiMap::host_mirror_type on_host;
  Kohash::deep_copy(Exec{}, on_host, table);
  auto const mirror = Kohash::create_mirror_view(table);
  Kohash::deep_copy(Exec{}, mirror, table);
  for (auto const& [key, values] : groups) {
    auto const range = mirror.const_ref().equal_range(key);
    ASSERT_EQ(Values(range.begin(), range.end()), values) << "key " << key;
  }

  auto const ref = table.const_ref();
  assign_numbered(table, {1});
  Kohash::deep_copy(Exec{}, table, on_host);
  expect_contents(table, ref, groups);
  Kohash::deep_copy(Exec{}, on_host, MultiMap());
  EXPECT_EQ(on_host.size(Exec{}), 0U);

  auto const queries = to_view(Keys{groups.begin()->first});
  auto const checksums = compute_checksums(ref, queries);
  table = MultiMap();
  EXPECT_EQ(compute_checksums(ref, queries), checksums);
}

TEST(MultiMap, TakesCompositeKeysAndValues) {
  using Cell = Kokkos::Array<int, 3>;
  auto const cells = generate<Cell>(6000, [](int i) { return Cell{{i % 5, i % 4, -(i % 3)}}; });
  auto const values = generate<Cell>(6000, [](int i) { return Cell{{i, -i, 1}}; });
  Kohash::MultiMap<Cell, Cell, Exec> const table(Exec{}, "cells");
  table.assign(Exec{}, to_view(cells), to_view(values));
  EXPECT_EQ(table.key_count(Exec{}), 60U);
  EXPECT_EQ(table.values().extent(0), 6000U);
  auto const matches = to_vector(table.retrieve(Exec{}, to_view(std::vector{cells[7]})).values);
  ASSERT_EQ(matches.size(), 100U);
  for (int j = 0; j < 100; ++j) EXPECT_EQ(matches[j][1], -(7 + 60 * j));
}

}  // namespace
}  // namespace KohashTest
