// What each kind of table stores, against a plain array.
#include <climits>
#include <cstdint>
#include <optional>
#include <random>

#include "support.hpp"

namespace {

struct OneKind : testing::TestWithParam<int> {
  static bool is(int mask) { return (GetParam() & mask) != 0; }
};
using AnyKind = OneKind;
struct PerfectKind : OneKind {};
struct CompactKind : OneKind {};
INSTANTIATE_TEST_SUITE_P(, AnyKind, get_kinds(HASH_ALL_HASHES), get_kind_name);
INSTANTIATE_TEST_SUITE_P(, PerfectKind, get_kinds(HASH_PERFECT_HASHES), get_kind_name);
INSTANTIATE_TEST_SUITE_P(, CompactKind, get_kinds(HASH_COMPACT_HASHES), get_kind_name);

struct ReferenceTable {
  bool has_sentinel;
  std::vector<std::optional<int>> values;

  void insert(int key, int value, bool overwrite) {
    if (!overwrite && values[key]) return;
    values[key] = value;
    if (has_sentinel && value == sentinel) values[key].reset();
  }
  Ints query(Ints keys) const {
    for (int& key : keys) key = values[key].value_or(preset);
    return keys;
  }
};

TEST_P(AnyKind, MixedCallsMatchAnArray) {
  int const range = 100'000;
  Table const table = make_table(GetParam(), range, range);
  ASSERT_EQ(intintHash_GetTableType(table.get()), GetParam());
  ReferenceTable reference{is(HASH_SENTINEL_PERFECT_HASHES),
                           std::vector<std::optional<int>>(range + 1)};
  std::mt19937 random(GetParam());
  Ints const all = make_sequence(range + 1);
  for (int const count : {0, 1, 40, 3000, 70'000}) {
    for (bool const overwrite : {false, true}) {
      Ints keys(count);
      Ints values(count);
      auto const salt = random();
      for (int i = 0; i < count; ++i) {
        keys[i] = random() % std::min(range + 1, 2 * count);
        // Only a C kind promises which of a batch's duplicates wins.
        values[i] = (is(HASH_ALL_C_HASHES) ? random() : salt + keys[i]) % 64 - 32;
        reference.insert(keys[i], values[i], overwrite);
      }
      ASSERT_EQ(insert(table, keys, values, overwrite), 0);
      for (int i = 0; i < 30; ++i) {
        int const key = random() % 20;
        int const value = sentinel + random() % 5;
        reference.insert(key, value, i % 2 == 0);
        ASSERT_EQ(insert_single(table, key, value, i % 2 == 0), 0);
        ASSERT_EQ(query_single(table, key), reference.query({key})[0]);
      }
      ASSERT_EQ(query(table, keys), reference.query(keys));
    }
  }
  EXPECT_EQ(query(table, all), reference.query(all));
}

TEST_P(AnyKind, StartsEmptyAndIsCleared) {
  Table const table = make_table(GetParam(), 99, 100);
  Ints const keys = make_sequence(100);
  Ints const absent(100, preset);
  EXPECT_EQ(query(table, keys), absent);
  insert(table, keys, keys);
  EXPECT_EQ(intintHash_SetupTable(table.get()), 0);
  bool const keeps =
      is(IDENTITY_SENTINEL_PERFECT_HASH_ID | IDENTITY_SENTINEL_PERFECT_OPENMP_HASH_ID);
  EXPECT_EQ(query(table, keys), keeps ? keys : absent);
  insert(table, keys, keys);
  EXPECT_EQ(intintHash_EmptyTable(table.get()), 0);
  EXPECT_EQ(query(table, keys), absent);
}

TEST_P(AnyKind, StoresExtremeValuesWithZeroNumEntries) {
  Table const table = make_table(GetParam(), 4, 0);
  Ints const values{INT_MIN, -1, 0, 1, INT_MAX};
  EXPECT_EQ(insert(table, make_sequence(5), values), 0);
  EXPECT_EQ(query(table, make_sequence(5)), values);
  EXPECT_EQ(intintHash_Insert(table.get(), 0, nullptr, nullptr), 0);
  EXPECT_EQ(intintHash_Query(table.get(), 0, nullptr, nullptr), 0);
}

TEST_P(AnyKind, HoldsLongKeysAndDoubles) {
  double empty = -0.5;
  auto* const factory = int64doubleHash_CreateFactory(GetParam(), &empty, 0, nullptr, nullptr);
  auto* const table = int64doubleHash_CreateTable(factory, 0, 1000, 1000, 0.5F);
  ASSERT_EQ(int64doubleHash_GetTableType(table), GetParam());
  std::int64_t const stride = is(HASH_COMPACT_HASHES) ? -(std::int64_t{1} << 32) : 1;
  std::vector<std::int64_t> keys;
  std::vector<double> values;
  for (int const i : make_sequence(1000)) {
    keys.push_back(i * stride);
    values.push_back(i / 3.0);
  }
  EXPECT_EQ(int64doubleHash_Insert(table, 998, keys.data(), values.data()), 0);
  EXPECT_EQ(int64doubleHash_InsertSingle(table, keys[998], values[998]), 0);
  EXPECT_EQ(int64doubleHash_InsertSingleNoOverwrite(table, keys[3], 9.0), 0);
  EXPECT_EQ(int64doubleHash_InsertSingle(table, keys[5], empty), 0);
  values[5] = is(HASH_SENTINEL_PERFECT_HASHES) ? preset : empty;
  values[999] = preset;
  std::vector<double> out(1000, preset);
  EXPECT_EQ(int64doubleHash_Query(table, 1000, keys.data(), out.data()), 0);
  EXPECT_EQ(out, values);
  double one = preset;
  int64doubleHash_QuerySingle(table, keys[3] + (std::int64_t{1} << 60), &one);
  EXPECT_EQ(one, preset);
  int64doubleHash_QuerySingle(table, keys[3], &one);
  EXPECT_EQ(one, 1.0);
  int64doubleHash_DestroyTable(table);
  int64doubleHash_DestroyFactory(factory);
}

TEST_P(PerfectKind, RejectsOnlyKeysOutOfRange) {
  for (bool const overwrite : {false, true}) {
    Table const table = make_table(GetParam(), 99, 1);
    Ints const keys = make_sequence(102, -1);
    Ints expected = keys;
    expected.front() = expected.back() = preset;
    std::string const printed = capture_stderr([&] {
      EXPECT_EQ(insert(table, keys, keys, overwrite), HASH_EXIT_CODE_BUCKET_INDEX_OOB);
      for (int const key : {INT_MIN, -1, 100, INT_MAX}) {
        EXPECT_EQ(insert_single(table, key, 1, overwrite), HASH_EXIT_CODE_BUCKET_INDEX_OOB);
        EXPECT_EQ(insert_single(table, key, sentinel, overwrite), HASH_EXIT_CODE_BUCKET_INDEX_OOB);
        EXPECT_EQ(query_single(table, key), preset);
      }
    });
    EXPECT_EQ(count_lines(printed), 1);
    EXPECT_NE(printed.find("2 of 102 keys"), std::string::npos) << printed;
    EXPECT_EQ(query(table, keys), expected);
  }
}

TEST_P(CompactKind, TakesEveryIntUpToItsCapacity) {
  for (float const load : {0.5F, 0.9F, 1.0F}) {
    Table const table = make_table(GetParam(), 10, 1000, load);
    Ints keys{INT_MIN, -1, -2, sentinel, INT_MAX};
    while (keys.size() < 1000.0 / load) keys.push_back(keys.size() << 16);
    EXPECT_EQ(insert(table, keys, keys), 0);
    EXPECT_EQ(query(table, keys), keys);
  }
}

TEST_P(CompactKind, SingleInsertReportsFullTable) {
  Table const table = make_table(GetParam(), 0, 50, 0.5F);
  Ints const keys = make_sequence(200);
  Ints expected = keys;
  std::string const printed = capture_stderr([&] {
    for (int const key : keys) {
      int const code = insert_single(table, key, key, key % 2 == 0);
      if (code == 0) continue;
      EXPECT_EQ(code, HASH_EXIT_CODE_CYCLE);
      EXPECT_GE(key, 100);
      expected[key] = preset;
    }
  });
  EXPECT_EQ(count_lines(printed), 1);
  EXPECT_EQ(query(table, keys), expected);
  EXPECT_EQ(insert_single(table, 7, 8), 0);
  EXPECT_EQ(query_single(table, 7), 8);

  intintHash_EmptyTable(table.get());
  EXPECT_EQ(insert(table, make_sequence(100), make_sequence(100)), 0);
}

TEST_P(CompactKind, OversizedBatchGrowsHostTableAndFillsDeviceTable) {
  for (int const step : {10, 5000}) {
    Table const table = make_table(GetParam(), 0, 50, 0.5F);
    insert_single(table, 4999, 0);
    Ints const keys = make_sequence(5000);
    int code = 0;
    std::string const printed = capture_stderr([&] {
      for (int first = 0; first < 5000 && code == 0; first += step)
        code = insert(table, make_sequence(step, first), make_sequence(step, first));
    });
    Ints const found = query(table, keys);
    if (!is(HASH_ALL_CL_HASHES)) {
      EXPECT_EQ(code, 0);
      EXPECT_EQ(found, keys);
      continue;
    }
    EXPECT_EQ(code, HASH_EXIT_CODE_CYCLE);
    long const lost_count = std::count(found.begin(), found.end(), preset);
    EXPECT_LE(lost_count, 4900);
    if (step != 5000) continue;
    EXPECT_EQ(found.back(), 4999);
    EXPECT_NE(printed.find(std::to_string(lost_count) + " of 5000"), std::string::npos) << printed;
  }
}

}  // namespace
