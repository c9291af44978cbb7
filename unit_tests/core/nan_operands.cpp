// An absent key takes its first operand, even a NaN, which the identity of Min or Max would
// replace.
#include <cmath>

#include "support.hpp"

namespace KohashTest {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t row_width = 3;

using Map = Kohash::Map<std::int64_t, double, Exec>;
using VectorMap = Kohash::VectorMap<std::int64_t, double, Exec>;
using Rows = Kokkos::View<double**, Kokkos::LayoutRight, ViewMemory>;

/// Each key of 0 ... key_count - 1 is followed by `repeat_count` copies of the key key_count, which
/// leads a bulk call to aggregate locally. Keys below key_count have one operand, a NaN.
struct Batch {
  std::size_t key_count;
  std::size_t repeat_count;

  std::size_t size() const { return key_count * (1 + repeat_count); }
  std::size_t get_key(std::size_t i) const {
    return i % (1 + repeat_count) == 0 ? i / (1 + repeat_count) : key_count;
  }
  View<std::int64_t> make_keys() const {
    return to_view(generate<std::int64_t>(size(), [&](std::size_t i) { return get_key(i); }));
  }
  View<double> make_operands(std::size_t width = 1) const {
    return to_view(generate<double>(
        size() * width, [&](std::size_t i) { return get_key(i / width) < key_count ? nan : 1; }));
  }
};

constexpr Batch batches[] = {
    {1, 0}, {100, 0}, {2 * parallel_batch_size, 0}, {100, 4000}, {parallel_batch_size / 10, 19}};

template <class Table, class... Width>
std::vector<Table> make_tables(std::size_t key_count, Width... width) {
  Kohash::KeyRange const range{0, key_count};
  std::vector<Table> tables{Table(Exec{}, "growing", 1, width...),
                            Table(Exec{}, "reserved", key_count + 1, width...),
                            Table(Exec{}, "bitmap", key_count, width..., range, Kohash::Perfect{})};
  if constexpr (sizeof...(Width) == 0)
    tables.emplace_back(Exec{}, "empty value", key_count, range, Kohash::Perfect{},
                        Kohash::EmptyValue{-1.0});
  return tables;
}

testing::AssertionResult are_all_nan(std::vector<double> const& values, std::size_t width = 1) {
  for (std::size_t i = 0; i < values.size(); ++i)
    if (!std::isnan(values[i]))
      return testing::AssertionFailure() << "key " << i / width << " has " << values[i];
  return testing::AssertionSuccess();
}

std::string describe_case(Batch const& batch, std::string const& label) {
  return label + ", " + std::to_string(batch.key_count) + " keys in " +
         std::to_string(batch.size()) + " items";
}

template <class... Order>
void expect_nan_in_bulk(Order... order) {
  for (Batch const& batch : batches) {
    auto const keys = batch.make_keys();
    auto const operands = batch.make_operands();
    for (Map const& map : make_tables<Map>(batch.key_count)) {
      map.accumulate(Exec{}, keys, operands, Kohash::Min{}, order...);
      EXPECT_TRUE(are_all_nan(find_values(map, make_sequence(batch.key_count), 0)))
          << describe_case(batch, map.label());
    }
  }
}

TEST(NanOperand, IsStoredByBulkAccumulate) { expect_nan_in_bulk(); }
TEST(NanOperand, IsStoredByInOrderAccumulate) { expect_nan_in_bulk(Kohash::InOrder{}); }

template <class... Order>
void expect_nan_in_rows(Order... order) {
  for (Batch const& batch : batches) {
    auto const keys = batch.make_keys();
    auto const operands = batch.make_operands(row_width);
    auto const distinct_keys = to_view(make_sequence(batch.key_count));
    Rows const rows("test", batch.key_count, row_width);
    for (VectorMap const& map : make_tables<VectorMap>(batch.key_count, row_width)) {
      map.accumulate(Exec{}, keys, Rows(operands.data(), batch.size(), row_width), Kohash::Max{},
                     order...);
      map.find(Exec{}, distinct_keys, rows, 0);
      EXPECT_TRUE(are_all_nan(to_vector(rows), row_width)) << describe_case(batch, map.label());
    }
  }
}

TEST(NanOperand, IsStoredByBulkAccumulateOfRows) { expect_nan_in_rows(); }
TEST(NanOperand, IsStoredByInOrderAccumulateOfRows) { expect_nan_in_rows(Kohash::InOrder{}); }

template <class Table, class Operand>
std::vector<double> accumulate_by_ref(Table const& table, Operand const& operand) {
  auto const ref = table.ref(Exec{}, Kohash::Min{});
  View<double> const values("test", 1);
  run_kernel(
      1, KOKKOS_LAMBDA(int key) {
        ref.accumulate(key, operand);
        values(key) = *ref.find_ptr(key);
      });
  return to_vector(values);
}

TEST(NanOperand, IsStoredByRef) {
  for (Map const& map : make_tables<Map>(1))
    EXPECT_TRUE(are_all_nan(accumulate_by_ref(map, nan))) << map.label();
  Kokkos::Array<double, row_width> const row{{nan, nan, nan}};
  for (VectorMap const& map : make_tables<VectorMap>(1, row_width))
    EXPECT_TRUE(are_all_nan(accumulate_by_ref(map, row))) << map.label();
}

/// Returns the value in a thread's table, and that in a team's.
std::vector<double> accumulate_in_scratch(double operand) {
  using Table = Kohash::ScratchMap<int, double, Kohash::Min>;
  using Policy = Kokkos::TeamPolicy<Exec>;
  View<double> const values("test", 2);
  Kokkos::parallel_for(
      "test", Policy(2, 1).set_scratch_size(0, Kokkos::PerTeam(Table::bytes(4))),
      KOKKOS_LAMBDA(Policy::member_type const& team) {
        void* const memory = team.team_scratch(0).get_shmem(Table::bytes(4));
        Table const table = team.league_rank() == 0 ? Table(memory, 4) : Table(team, memory, 4);
        table.accumulate(1, operand);
        values(team.league_rank()) = table.find(1, 0);
      });
  return to_vector(values);
}

TEST(NanOperand, IsStoredByScratchMap) { EXPECT_TRUE(are_all_nan(accumulate_in_scratch(nan))); }

}  // namespace
}  // namespace KohashTest
