// A table built on either side is read on the other, whatever its keys, hash and operation.
#include <cmath>
#include <cstring>

#include "opencl/support.hpp"

namespace KohashTest {

struct Cell {
  std::int8_t level;
  double x;
  float time;
};

struct CellHash {
  KOKKOS_FUNCTION std::uint64_t operator()(Cell const& key) const {
    return key.level + static_cast<std::int64_t>(key.x) / 2;
  }
  static char const* opencl_source() { return "return key.level + (long)key.x / 2;"; }
};

/// Too wide for one atomic, and cannot be combined part by part.
struct Nearest {
  std::int64_t distance, id;
  bool operator==(Nearest const& o) const { return distance == o.distance && id == o.id; }
};

struct Nearer {
  KOKKOS_FUNCTION Nearest operator()(Nearest const& a, Nearest const& b) const {
    return a.distance < b.distance || (a.distance == b.distance && a.id < b.id) ? a : b;
  }
  static Nearest identity() { return {INT64_MAX, 0}; }
  static char const* opencl_source() {
    return "return a.distance < b.distance || (a.distance == b.distance && a.id < b.id) ? a : b;";
  }
};

}  // namespace KohashTest

template <>
struct Kohash::KeyFields<KohashTest::Cell>
    : Kohash::Fields<&KohashTest::Cell::level, &KohashTest::Cell::x, &KohashTest::Cell::time> {};
template <>
struct Kohash::OpenCLFields<KohashTest::Cell> {
  static constexpr char const* source = "char level; double x; float time;";
};
template <>
struct Kohash::OpenCLFields<KohashTest::Nearest> {
  static constexpr char const* source = "long distance, id;";
};

namespace KohashTest {
namespace {

/// The keys first ... first + n - 1, with `garbage` in their padding and this sign of zero.
View<Cell> make_cells(std::size_t n, int first, int garbage, double zero) {
  std::vector<Cell> keys(n);
  std::memset(static_cast<void*>(keys.data()), garbage, n * sizeof(Cell));
  for (Cell& key : keys) {
    key.level = static_cast<std::int8_t>(first % 3 - 1);
    int const column = first / 6;
    key.x = column == 0 ? zero : column;
    key.time = static_cast<float>(first / 3 % 2 == 0 ? zero : 0.5);
    ++first;
  }
  return to_view(keys);
}

TEST(Interoperability, AgreeOnPaddingZerosAHashAndAWideOperation) {
  constexpr std::size_t n = 300;
  OpenCL const exec;
  KernelExec const host;
  auto const make_values = [](std::int64_t distance) {
    return generate<Nearest>(n, [=](std::int64_t i) { return Nearest{distance, i}; });
  };
  Kohash::Map<Cell, Nearest, OpenCL, CellHash> const map(exec, "cells", 1, Kohash::Load{0.95},
                                                         Kohash::EmptyValue<Nearest>{{-1, 0}});
  map.accumulate(exec, make_cells(n, 0, 0xAB, 0.0), to_view(make_values(9)), Nearer{});
  map.accumulate(exec, make_cells(n, 0, 0x17, -0.0), to_view(make_values(5)), Nearer{});
  EXPECT_EQ(map.size(exec), n);

  auto const mirror = make_accessible_copy(map);
  View<Nearest> const out("test", n);
  mirror.find(host, make_cells(n, 0, 0x55, -0.0), out, {});
  EXPECT_EQ(to_vector(out), make_values(5));
  mirror.insert(host, make_cells(n, n, 0, 0.0), to_view(make_values(7)));
  Kohash::deep_copy(exec, map, mirror);
  map.find(exec, make_cells(n, n, 0x66, 0.0), out, {});
  EXPECT_EQ(to_vector(out), make_values(7));

  auto const nan_keys = make_cells(n, 0, 0, 0.0);
  nan_keys(1).x = NAN;
  nan_keys(2).time = -NAN;
  EXPECT_TRUE(throws_with_message("accumulate: 3 of 300", [&] {
    map.accumulate(exec, nan_keys, to_view(make_values(-1)), Nearer{});
  }));
  EXPECT_EQ(map.size(exec), 2 * n);
}

TEST(Interoperability, AgreeOnEveryKindOfTable) {
  OpenCL const exec;
  KernelExec const host;
  Kohash::KeyRange const range{-100, 899};
  auto const keys = to_view(make_sequence<int>(500, -100));
  auto const later = to_view(make_sequence<int>(500, 400));
  for (IntMap const& map : {IntMap(exec, "bitmap", 1000, range),
                            IntMap(exec, "empty", 1000, range, Kohash::EmptyValue{-999}),
                            IntMap(exec, "linear", 1000, Kohash::Linear{}, Kohash::Load{1}),
                            IntMap(exec, "quadratic", 1000, Kohash::Load{1})}) {
    SCOPED_TRACE(map.label());
    map.insert(exec, later, later);
    auto const mirror = make_accessible_copy(map);
    mirror.insert(host, keys, keys);
    mirror.erase(host, to_view(make_sequence<int>(250, 400)));
    IntMap back;
    Kohash::deep_copy(exec, back, mirror);
    Kohash::deep_copy(exec, map, back);
    map.erase(exec, to_view(make_sequence<int>(250, 650)));
    auto const left = map.entries(exec, Kohash::InOrder{});
    EXPECT_EQ(to_vector(left.keys), to_vector(keys));
    EXPECT_EQ(to_vector(left.values), to_vector(keys));
    EXPECT_EQ(make_accessible_copy(map).size(host), 500U);
  }
}

TEST(Interoperability, AgreeOnAnIndexWithRuns) {
  OpenCL const exec;
  KernelExec const host;
  Kohash::Index<int, int, Kokkos::HostSpace> const on_host_index(host, "runs");
  auto const keys = to_view(make_sequence<int>(400, 7));
  View<int> const ids("test", 400);
  on_host_index.insert(host, keys, ids);
  ASSERT_LT(Kohash::Impl::Access::get_state(on_host_index).size(host), 100U) << "no runs";

  Kohash::Index<int, int, OpenCL> index;
  Kohash::deep_copy(exec, index, on_host_index);
  EXPECT_EQ(to_vector(index.keys(exec)), to_vector(keys));
  index.insert(exec, to_view(make_sequence<int>(400, 207)), ids);
  EXPECT_EQ(to_vector(ids), make_sequence<int>(400, 200));
  EXPECT_EQ(make_accessible_copy(index).const_ref().find(606), 599);
}

TEST(Interoperability, SortedEntriesHaveTheHostsKeyOrder) {
  enum class Level : short {};
  OpenCL const exec;
  Kohash::Set<Level, OpenCL> const set(exec, "levels");
  auto const ascending = generate<Level>(9, [](int i) { return (i - 4) * 100; });
  set.insert(exec, to_view(ascending));
  EXPECT_EQ(to_vector(set.entries(exec, Kohash::InOrder{}).keys), ascending);
  EXPECT_EQ(to_vector(make_accessible_copy(set).entries(KernelExec{}, Kohash::InOrder{}).keys),
            ascending);
}

constexpr char const* deposit_source = R"(
__kernel void deposit(__global void* most, __global void* rows, __global float const* row,
                      __global int* statuses) {
  int const i = get_global_id(0);
  statuses[i] = most_accumulate(most, i % 4, -1 - i);
  if (rows_accumulate(rows, i % 2, row) >= KOHASH_FULL || !rows_contains(rows, i % 2))
    statuses[i] = -1;
}
)";

TEST(OwnKernels, AccumulateWithTheirOperationAndOnRows) {
  using Rows = Kohash::VectorMap<short, float, OpenCL>;
  OpenCL const exec = OpenCL().with_local_size(16);
  IntMap const most(exec, "most", 0, Kohash::KeyRange{0, 3}, Kohash::Perfect{});
  Rows const rows(exec, "rows", 2, 3);
  Kohash::OpenCLKernel const deposit(exec,
                                     Kohash::opencl_source<IntMap>("most_", Kohash::Max{}) +
                                         Kohash::opencl_source<Rows>("rows_") + deposit_source,
                                     "deposit");
  auto const row = to_buffer<float>({1, 2, 3});
  OpenCLBuffer<int> const statuses(exec, 64);
  deposit.run(exec, 64, Kohash::opencl_buffer(exec, most, Kohash::Max{}), rows, row, statuses);
  EXPECT_EQ(count(read(statuses), static_cast<int>(Status::Inserted)), 4U);
  EXPECT_EQ(find_values(most, {0, 1, 2, 3}, 0), (Ints{-1, -2, -3, -4}));

  // Passed as it is, the table serves the same operation.
  deposit.run(exec, 64, most, rows, row, statuses);
  EXPECT_EQ(read(statuses), Ints(64, static_cast<int>(Status::Existing)));
  OpenCLBuffer<float> const out(exec, 6);
  rows.find(exec, to_buffer<short>({1, 2}), out.rows(3), -1);
  EXPECT_EQ(read(out), (std::vector<float>{64, 128, 192, -1, -1, -1}));
}

TEST(Operations, MatchTheHost) {
  OpenCL const exec;
  auto const keys = to_view(generate_random<int>(1000, 50, 1));
  auto const values = to_view(generate<int>(1000, [](int i) { return i * 7919 % 4001 - 2000; }));
  auto const expect_same = [&](auto op) {
    IntMap const map(exec, "device", 0, Kohash::KeyRange{0, 49}, Kohash::Perfect{});
    auto const on_the_host = Kohash::create_mirror_view(map);
    map.accumulate(exec, keys, values, op);
    auto const ref = on_the_host.ref(KernelExec{}, op);
    for (int i = 0; i < 1000; ++i) ref.accumulate(keys(i), values(i));
    EXPECT_EQ(find_values(map, make_sequence<int>(50), 0),
              generate<int>(50, [&](int key) { return ref.find(key, 0); }));
  };
  expect_same(Kohash::Min{});
  expect_same(Kohash::BitOr{});
}

}  // namespace
}  // namespace KohashTest
