// Rows, and keys that have padding, two zeros and NaN.
#ifndef KOHASH_TEST_DISTRIBUTED_ROWS_HPP
#define KOHASH_TEST_DISTRIBUTED_ROWS_HPP

#include "support.hpp"

namespace KohashTest {

struct Point {
  double x;
  signed char level;
};

}  // namespace KohashTest

template <>
struct Kohash::KeyFields<KohashTest::Point>
    : Kohash::Fields<&KohashTest::Point::x, &KohashTest::Point::level> {};

namespace KohashTest {

class Rows : public testing::Test {
 protected:
  using Table = Kohash::DistributedVectorMap<Point, float>;
  using Matrix = Kokkos::View<float**, Kokkos::LayoutLeft, Memory>;
  static constexpr std::size_t width = 3;

  /// Row i holds 1, 2 and 3 times value i.
  static std::vector<float> make_columns(Values const& values) {
    std::vector<float> all;
    for (std::size_t j = 1; j <= width; ++j)
      for (double const value : values) all.push_back(static_cast<float>(value * j));
    return all;
  }

  void add(std::vector<Point> const& keys, Values const& values) {
    auto const flat = to_view(make_columns(values));
    table.accumulate(exec, to_view(keys), Matrix(flat.data(), values.size(), width));
  }

  /// An absent key has zeros.
  void expect_rows(std::vector<Point> const& keys, Values const& values) {
    Matrix const found("found", keys.size(), width);
    Kokkos::deep_copy(found, 99);
    table.find(exec, to_view(keys), found, get_rank() == 0 ? 0.0F : -0.0F);
    EXPECT_EQ(to_vector(found), make_columns(values));
  }

  Exec exec;
  Table table{exec, MPI_COMM_WORLD, "rows", 0, width, Kohash::RoundBytes{8000}};
};

TEST_F(Rows, AreSummedElementByElement) {
  Batch const batch = mixed.make_batch(get_rank(), 1);
  Reference reference;
  mixed.for_each_item(1, true, [&](Key key, double value) { reference[key] += value; });
  std::vector<Point> keys;
  Values sums;
  for (Key const key : batch.keys) {
    keys.push_back({static_cast<double>(key), 1});
    sums.push_back(reference[key]);
  }
  add(keys, batch.values);
  expect_rows(keys, sums);
  EXPECT_EQ(table.size(exec), reference.size());
  EXPECT_EQ(table.width(), width);

  auto const flat = to_view(make_columns(batch.values));
  table.accumulate(exec, table.plan(exec, to_view(keys)), Matrix(flat.data(), keys.size(), width),
                   Kohash::InOrder{});
  for (double& sum : sums) sum *= 2;
  expect_rows(keys, sums);
}

TEST_F(Rows, MismatchedWidthThrows) {
  Matrix const rows("rows", 1, is_last_rank() ? width + 1 : width);
  auto const keys = to_view(std::vector<Point>{{1, 1}});
  // A single rank gets the core table's message.
  std::string const text =
      get_rank_count() == 1 ? "width" : "extent(1) is 4, expected the table's width 3";
  expect_error(text, [&] { table.accumulate(exec, keys, rows); });
  expect_error(text, [&] { table.find(exec, keys, rows, 0); });
  expect_error("width is 536870912",
               [&] { Table(exec, MPI_COMM_WORLD, "", 0, std::size_t{1} << 29); });
  expect_error("width is 18446744073709551615",
               [&] { Table(exec, MPI_COMM_WORLD, "", 0, ~std::size_t{0}); });
  if (get_rank_count() > 1)
    expect_error("different calls", [&] { Table(exec, MPI_COMM_WORLD, "", 0, rows.extent(1)); });
  EXPECT_EQ(table.size(exec), 0U);
}

TEST_F(Rows, SignedZerosAreOneKeyAndNaNIsInvalid) {
  std::vector<Point> keys{{0.0, 1}, {-0.0, 1}, {0.0, 2}};
  Values values{1, 2, 4};
  if (is_last_rank()) {
    keys.push_back({std::nan(""), 1});
    values.push_back(8);
  }
  expect_error("NaN", [&] { add(keys, values); });
  Values sums{3.0 * get_rank_count(), 3.0 * get_rank_count(), 4.0 * get_rank_count()};
  sums.resize(keys.size());
  expect_rows(keys, sums);
  EXPECT_EQ(table.size(exec), 2U);
}

}  // namespace KohashTest

#endif
