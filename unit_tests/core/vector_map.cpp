// VectorMap's bulk calls, against a std::map of vectors.
#include <limits>

#include "rows.hpp"

namespace KohashTest {
namespace {

using Kohash::InOrder;

struct Shape {
  std::size_t width;
  std::size_t distinct;
  bool perfect;
};

class VectorMapBulk : public testing::TestWithParam<Shape> {
 protected:
  static constexpr std::size_t n = 100'000;
  Exec const exec{};
  Shape const shape = GetParam();
  Keys const keys = shape.perfect ? generate_random(n, shape.distinct, 1)
                                  : make_scattered_keys(n, shape.distinct, 1);
  View<Key> const key_view = to_view(keys);
  VectorMap const map = shape.perfect ? VectorMap(exec, "rows", 1, shape.width, Kohash::Perfect{},
                                                  Kohash::KeyRange{-5, shape.distinct})
                                      : VectorMap(exec, "rows", 1, shape.width);
  RowsByKey expected;
};

TEST_P(VectorMapBulk, AccumulatesThroughGrowthEraseAndOperationChange) {
  EXPECT_EQ(map.kind() == Kohash::Kind::Perfect, shape.perfect);
  Rows const rows = make_integer_rows(n, shape.width, 2);
  auto const row_view = to_rows(rows);
  map.accumulate(exec, key_view, row_view);
  apply_serially(expected, keys, rows, add_values);
  EXPECT_EQ(map.size(exec), expected.size());
  EXPECT_TRUE(entries_match(get_contents(map), expected));

  Keys const erased_keys(keys.begin(), keys.begin() + shape.distinct / 2);
  map.erase(exec, to_view(erased_keys));
  for (Key const key : erased_keys) expected.erase(key);
  EXPECT_EQ(map.size(exec), expected.size());

  map.accumulate(exec, key_view, row_view, Kohash::Min{});
  apply_serially(expected, keys, rows, take_minimum);
  EXPECT_TRUE(entries_match(get_contents(map), expected));
}

TEST_P(VectorMapBulk, DuplicateKeysStoreOneCompleteRow) {
  RowView<> const rows("test", n, shape.width);
  write_rows(rows, generate<Row>(n, [&](double i) { return Row(shape.width, i); }));
  auto const expect_complete_rows = [&] {
    for (auto const& [key, row] : get_contents(map)) {
      ASSERT_EQ(row, Row(shape.width, row[0]));
      ASSERT_EQ(keys.at(static_cast<std::size_t>(row[0])), key);
    }
  };
  map.insert(exec, key_view, rows);
  expect_complete_rows();
  Kokkos::deep_copy(rows, -1);
  map.insert_or_assign(exec, key_view, rows);
  write_rows(rows, generate<Row>(n, [&](double i) { return Row(shape.width, i); }));
  map.insert(exec, key_view, rows);
  for (auto const& entry : get_contents(map)) ASSERT_EQ(entry.second, Row(shape.width, -1));
  map.insert_or_assign(exec, key_view, rows);
  expect_complete_rows();
}

TEST_P(VectorMapBulk, InOrderMatchesSerialLoopBitwise) {
  auto const numbers = make_mixed_magnitudes(n * shape.width, 3);
  Rows const rows = generate<Row>(n, [&](std::size_t i) {
    return Row(numbers.data() + i * shape.width, numbers.data() + (i + 1) * shape.width);
  });
  auto const row_view = to_rows(rows);
  map.insert(exec, key_view, row_view, InOrder{});
  apply_serially(expected, keys, rows, keep_existing);
  map.accumulate(exec, key_view, row_view, InOrder{});
  apply_serially(expected, keys, rows, add_values);
  EXPECT_TRUE(entries_match(get_contents(map), expected));
  map.insert_or_assign(exec, key_view, row_view, InOrder{});
  apply_serially(expected, keys, rows, replace_existing);

  auto const entries = map.entries(exec, InOrder{});
  EXPECT_TRUE(entries_match(to_rows_by_key(entries), expected));
  Keys const stored_keys = to_vector(entries.keys);
  EXPECT_EQ(stored_keys, sorted(stored_keys));
}

INSTANTIATE_TEST_SUITE_P(Shapes, VectorMapBulk,
                         testing::Values(Shape{1, 30'000, false}, Shape{3, 2, false},
                                         Shape{3, 1000, true}, Shape{16, 8000, false}));

class VectorMapCalls : public testing::Test {
 protected:
  using Limits = std::numeric_limits<Key>;
  Exec const exec{};
  VectorMap const map{exec, "factors", 16, 2};
  Keys const keys{0, -1, Limits::min(), Limits::max()};
  View<Key> const key_view = to_view(keys);
  Rows const rows{{1, 2}, {3, 4}, {5, 6}, {7, 8}};

  template <class Matrix>
  void check_round_trip(Matrix const& view) const {
    map.clear(exec);
    write_rows(view, rows);
    map.insert(exec, key_view, view);
    map.accumulate(exec, key_view, typename Matrix::const_type(view));
    map.find(exec, to_view(Keys{-1, 9, 0, Limits::min()}), view, -7);
    EXPECT_EQ(read_rows(view), (Rows{{6, 8}, {-7, -7}, {2, 4}, {10, 12}}));
  }
};

TEST_F(VectorMapCalls, AcceptsAnyLayout) {
  check_round_trip(RowView<Kokkos::LayoutRight>("test", 4, 2));
  check_round_trip(RowView<Kokkos::LayoutLeft>("test", 4, 2));
  Kokkos::View<double***, Kokkos::LayoutRight, ViewMemory> const block("test", 4, 2, 3);
  check_round_trip(
      RowView<Kokkos::LayoutStride>(Kokkos::subview(block, Kokkos::ALL, Kokkos::ALL, 1)));
}

TEST_F(VectorMapCalls, CopiesRowsAndCountsKeys) {
  auto const source = to_rows({{1, 2}});
  for (int i = 0; i < 3; ++i) map.accumulate(exec, to_view(Keys{-4}), source);
  EXPECT_EQ(read_rows(source), (Rows{{1, 2}}));
  Kokkos::deep_copy(source, 9);
  EXPECT_EQ(get_contents(map), (RowsByKey{{-4, {3, 6}}}));
  EXPECT_EQ(map.size(exec), 1U);
  View<bool> const found("test", 2);
  map.contains(exec, to_view(Keys{4, -4}), found);
  EXPECT_EQ(to_vector(found), (std::vector<bool>{false, true}));
}

TEST_F(VectorMapCalls, MismatchedExtentsThrowWithoutSideEffects) {
  map.insert(exec, key_view, to_rows(rows));
  RowsByKey const before = get_contents(map);
  for (Rows const& input_rows : {Rows(4, Row(1, 1)), Rows(4, Row(3, 1)), Rows(5, Row(2, 1))}) {
    auto const wrong = to_rows(input_rows);
    EXPECT_TRUE(throws_with_message("factors", [&] { map.insert(exec, key_view, wrong); }));
    EXPECT_TRUE(
        throws_with_message("factors", [&] { map.insert_or_assign(exec, key_view, wrong); }));
    EXPECT_TRUE(throws_with_message("factors", [&] { map.accumulate(exec, key_view, wrong); }));
    EXPECT_TRUE(throws_with_message("factors", [&] { map.find(exec, key_view, wrong, 0); }));
  }
  EXPECT_TRUE(entries_match(get_contents(map), before));
  EXPECT_TRUE(throws_with_message("width", [&] { VectorMap(exec, "none", 1, 0); }));
  EXPECT_TRUE(
      throws_with_message("huge", [&] { VectorMap(exec, "huge", std::size_t{1} << 40, 1 << 30); }));
}

TEST_F(VectorMapCalls, KeyOutsideRangeIsSkippedAndReported) {
  VectorMap const ranged(exec, "ranged", 4, 2, Kohash::KeyRange{-1, 0});
  EXPECT_TRUE(
      throws_with_message("KeyRange", [&] { ranged.accumulate(exec, key_view, to_rows(rows)); }));
  EXPECT_EQ(get_contents(ranged), (RowsByKey{{0, {1, 2}}, {-1, {3, 4}}}));
}

TEST_F(VectorMapCalls, EmptyBatchesAndTablesAreValid) {
  VectorMap const none(exec, "none", 0, 2);
  none.accumulate(exec, View<Key>(), RowView<>());
  EXPECT_EQ(none.entries(exec, InOrder{}).values.extent(0), 0U);
  auto const out = to_rows(rows);
  none.find(exec, key_view, out, 0);
  EXPECT_EQ(read_rows(out), Rows(4, Row(2, 0)));
  EXPECT_EQ(VectorMap().width(), 0U);
}

TEST_F(VectorMapCalls, CopyAliasesAndDeepCopyIsIndependent) {
  map.insert(exec, key_view, to_rows(rows));
  RowsByKey const before = get_contents(map);
  auto const mirror = Kohash::create_mirror_view(map);
  Kohash::deep_copy(exec, mirror, map);
  EXPECT_EQ(mirror.const_ref().find(-1)[1], 4);
  VectorMap const other(exec, "other", 1, 5);
  Kohash::deep_copy(exec, other, mirror);
  VectorMap(map).clear(exec);
  EXPECT_EQ(map.size(exec), 0U);
  EXPECT_EQ(other.width(), 2U);
  EXPECT_TRUE(entries_match(get_contents(other), before));
}

}  // namespace
}  // namespace KohashTest
