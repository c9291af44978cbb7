// VectorMap's refs, with many threads at once.
#include "rows.hpp"

namespace KohashTest {
namespace {

enum class Operation { Insert, Assign, Accumulate, Erase };

/// Item i updates key i with row i. Returns the status of each; for Erase, Inserted means removed.
template <class Ref>
std::vector<Status> try_update_by_ref(Ref const& ref, Operation operation, Keys const& input_keys,
                                      Rows const& input_rows) {
  auto const keys = to_view(input_keys);
  auto const rows = to_rows(input_rows);
  View<Status> const status("test", input_keys.size());
  run_kernel(
      input_keys.size(), KOKKOS_LAMBDA(int i) {
        auto const row = Kokkos::subview(rows, i, Kokkos::ALL);
        if (operation == Operation::Insert) status(i) = ref.try_insert(keys(i), row);
        if (operation == Operation::Assign) status(i) = ref.try_insert_or_assign(keys(i), row);
        if (operation == Operation::Accumulate) status(i) = ref.try_accumulate(keys(i), row);
        if (operation == Operation::Erase)
          status(i) = ref.erase(keys(i)) ? Status::Inserted : Status::Existing;
      });
  return to_vector(status);
}

class VectorMapRefs : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t n = 10'000;
  Exec const exec{};
  VectorMap table(std::size_t width) const {
    if (!GetParam()) return {exec, "compact", n, width};
    return {exec, "perfect", n, width, Kohash::KeyRange{-9, n}, Kohash::Perfect{}};
  }
};

TEST_P(VectorMapRefs, ConcurrentAccumulateOnAbsentKeyAppliesEveryRow) {
  VectorMap const map = table(3);
  auto const status =
      try_update_by_ref(map.ref(), Operation::Accumulate, Keys(n, -7), Rows(n, {1, 2, 3}));
  EXPECT_EQ(count(status, Status::Inserted), 1U);
  EXPECT_EQ(get_contents(map), (RowsByKey{{-7, {10000, 20000, 30000}}}));
  EXPECT_EQ(count(try_update_by_ref(map.ref(), Operation::Erase, Keys(n, -7), Rows(n, {0})),
                  Status::Inserted),
            1U);
  EXPECT_EQ(map.size(exec), 0U);
}

TEST_P(VectorMapRefs, ConcurrentInsertAndAssignStoreOneCompleteRow) {
  Keys const keys = generate_random(n, 3, 1);
  Rows const rows = generate<Row>(n, [](double i) { return Row(16, i); });
  for (Operation const operation : {Operation::Insert, Operation::Assign}) {
    VectorMap const map = table(16);
    EXPECT_EQ(count(try_update_by_ref(map.ref(), operation, keys, rows), Status::Inserted), 3U);
    for (auto const& [key, row] : get_contents(map)) {
      EXPECT_EQ(row, Row(16, row[0]));
      EXPECT_EQ(keys.at(static_cast<std::size_t>(row[0])), key);
    }
  }
}

TEST_P(VectorMapRefs, NewKeysIgnoreStaleRows) {
  VectorMap const map = table(3);
  RowsByKey expected;
  Rows const rows = make_integer_rows(n, 3, 2);
  Keys const few_keys = generate_random(n, 500, 3);
  Keys const more_keys = generate_random(n, 2000, 4);
  try_update_by_ref(map.ref(), Operation::Assign, more_keys, rows);
  map.clear(exec);
  try_update_by_ref(map.ref(), Operation::Accumulate, few_keys, rows);
  apply_serially(expected, few_keys, rows, add_values);
  try_update_by_ref(map.ref(exec, Kohash::Min{}), Operation::Accumulate, more_keys, rows);
  apply_serially(expected, more_keys, rows, take_minimum);
  EXPECT_TRUE(entries_match(get_contents(map), expected));
  try_update_by_ref(map.ref(), Operation::Erase, few_keys, rows);
  for (Key const key : few_keys) expected.erase(key);
  try_update_by_ref(map.ref(), Operation::Accumulate, more_keys, rows);
  apply_serially(expected, more_keys, rows, add_values);
  EXPECT_TRUE(entries_match(get_contents(map), expected));
}

TEST_P(VectorMapRefs, RowOfWrongWidthIsInvalid) {
  VectorMap const map = table(2);
  try_update_by_ref(map.ref(), Operation::Insert, {1}, {{1, 2}});
  for (Operation const operation : {Operation::Insert, Operation::Assign, Operation::Accumulate})
    for (std::size_t const width : {1, 3})
      EXPECT_EQ(count(try_update_by_ref(map.ref(), operation, {1, 2}, Rows(2, Row(width, 5))),
                      Status::Invalid),
                2U);
  EXPECT_EQ(get_contents(map), (RowsByKey{{1, {1, 2}}}));
}

/// Returns the number of failed checks.
int check_every_row_type(VectorMap const& map) {
  View<int> const failures("test", 1);
  auto const ref = map.ref();
  auto const reader = map.const_ref();
  run_kernel(
      1, KOKKOS_LAMBDA(int /*i*/) {
        double const plain[] = {1, 2};
        Kokkos::Array<float, 2> const array{{10, 20}};
        failures(0) += !ref.insert(1, plain) + ref.insert(1, array);
        ref.accumulate(1, array);
        ref.insert_or_assign(2, reader.find(1));
        ref.find(2)[0] = 5;
        failures(0) += bool(reader.find(3)) + (ref.find(3).size() != 0) + !reader.contains(2);
        double sum = 0;
        for (std::size_t slot = 0; slot < reader.slots(); ++slot)
          if (reader.valid_at(slot))
            for (double const x : reader.value_at(slot)) sum += x * reader.key_at(slot);
        failures(0) += sum != 33 + 2 * 27;
      });
  return to_vector(failures)[0];
}

TEST_P(VectorMapRefs, RefAcceptsArraysAndReturnsSpanOfStoredRow) {
  VectorMap const map = table(2);
  EXPECT_EQ(check_every_row_type(map), 0);
  EXPECT_EQ(get_contents(map), (RowsByKey{{1, {11, 22}}, {2, {5, 22}}}));
}

INSTANTIATE_TEST_SUITE_P(CompactAndPerfect, VectorMapRefs, testing::Bool());

TEST(VectorMapFull, RejectsKeysUntilReserveAndPreservesRows) {
  VectorMap const map(Exec{}, "small", 20, 3);
  auto const ref = map.ref();
  Keys const keys = make_sequence(2000, -1000);
  Rows const rows = make_integer_rows(keys.size(), 3, 5);
  std::size_t const full_count =
      count(try_update_by_ref(ref, Operation::Insert, keys, rows), Status::Full);
  EXPECT_GT(full_count, 0U);
  EXPECT_EQ(map.size(Exec{}) + full_count, keys.size());
  map.reserve(Exec{}, keys.size());
  EXPECT_EQ(count(try_update_by_ref(ref, Operation::Insert, keys, rows), Status::Inserted),
            full_count);
  RowsByKey expected;
  apply_serially(expected, keys, rows, keep_existing);
  EXPECT_TRUE(entries_match(get_contents(map), expected));
}

}  // namespace
}  // namespace KohashTest
