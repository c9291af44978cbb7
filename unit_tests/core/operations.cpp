// Accumulating with each operation, and changing from one to another.
#include <cmath>
#include <functional>

#include "support.hpp"

namespace KohashTest {
namespace {

using Map = Kohash::Map<std::int64_t, std::int64_t, Exec>;
using Integers = std::vector<std::int64_t>;
constexpr std::int64_t distinct_count = 5000;

/// Has state, and an identity that is not 0.
struct ProductModulo {
  std::int64_t modulus;
  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t a, std::int64_t b) const {
    return a * b % modulus;
  }
  std::int64_t identity() const { return 1; }
  [[maybe_unused]] std::string opencl_source() const {
    return "return a * b % " + std::to_string(modulus) + ";";
  }
};

/// Too wide for one atomic, and cannot be combined part by part.
struct Nearest {
  double distance;
  std::int64_t id;
  bool operator==(Nearest const& other) const {
    return distance == other.distance && id == other.id;
  }
};
struct Nearer {
  KOKKOS_FUNCTION Nearest operator()(Nearest const& a, Nearest const& b) const {
    return a.distance < b.distance || (a.distance == b.distance && a.id < b.id) ? a : b;
  }
  Nearest identity() const { return {HUGE_VAL, 0}; }
  [[maybe_unused]] static char const* opencl_source() {
    return "double const x = as_double(a.parts[0]), y = as_double(b.parts[0]);"
           "return x < y || (x == y && a.parts[1] < b.parts[1]) ? a : b;";
  }
};

/// A compact table that must grow, one that grows into a perfect table, and both perfect schemes.
std::vector<Map> make_tables() {
  Kohash::KeyRange const range{0, distinct_count};
  return {Map(Exec{}, "compact"), Map(Exec{}, "growing", 1, range),
          Map(Exec{}, "bitmap", distinct_count, range, Kohash::Perfect{}),
          Map(Exec{}, "empty", distinct_count, range, Kohash::EmptyValue{-1'000'000'000})};
}

template <class Ref, class Key, class Value>
void accumulate_by_ref(Ref const& ref, View<Key> const& keys, View<Value> const& values) {
  run_kernel(
      keys.size(), KOKKOS_LAMBDA(int i) { ref.accumulate(keys(i), values(i)); });
}

template <class Ref>
void prefetch_by_ref(Ref const& ref, View<std::int64_t> const& keys) {
  run_kernel(
      keys.size(), KOKKOS_LAMBDA(int i) { ref.prefetch(keys(i)); });
}

TEST(Find, WithoutMissingValuePreservesOutputOfAbsentKeys) {
  for (Map const& map : make_tables()) {
    map.insert(Exec{}, to_view(make_sequence(distinct_count / 2, 0, 2)),
               to_view(make_sequence(distinct_count / 2)));
    auto const keys = to_view(make_sequence(2 * distinct_count, -100));
    auto const out = to_view(make_sequence(2 * distinct_count, -1, -1));
    prefetch_by_ref(make_accessible_copy(map).const_ref(), keys);
    map.find(Exec{}, keys, out);
    EXPECT_EQ(to_vector(out), generate<std::int64_t>(2 * distinct_count, [](std::int64_t i) {
                std::int64_t const key = i - 100;
                return key >= 0 && key < distinct_count && key % 2 == 0 ? key / 2 : -1 - i;
              }));
  }
}

/// Accumulating in bulk, through a ref and with InOrder matches a serial loop over `reference`.
template <class Table, class Value, class Op, class Reference>
void expect_matches_serial_loop(std::vector<Table> const& maps, std::vector<Value> const& values,
                                Op const& op, Reference const& reference) {
  Integers const keys = generate_random(values.size(), distinct_count, 1);
  std::vector<Value> expected(distinct_count, Value{});
  std::vector<bool> is_present(distinct_count);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    expected[keys[i]] = is_present[keys[i]] ? reference(expected[keys[i]], values[i]) : values[i];
    is_present[keys[i]] = true;
  }
  auto const key_view = to_view(keys);
  auto const value_view = to_view(values);
  for (Table const& map : maps) {
    SCOPED_TRACE(map.label());
    map.accumulate(Exec{}, key_view, value_view, op);
    EXPECT_TRUE(find_matches(map, make_sequence(distinct_count), Value{}, expected)) << "in bulk";
    map.erase(Exec{}, key_view);
    if constexpr (is_kokkos) {
      accumulate_by_ref(map.ref(Exec{}, op), key_view, value_view);
      EXPECT_TRUE(find_matches(map, make_sequence(distinct_count), Value{}, expected)) << "by ref";
    }
    map.clear(Exec{});
    map.accumulate(Exec{}, key_view, value_view, op, Kohash::InOrder{});
    EXPECT_TRUE(find_matches(map, make_sequence(distinct_count), Value{}, expected)) << "in order";
  }
}

Integers generate_operands(std::int64_t minimum, std::int64_t bound) {
  Integers operands = generate_random(parallel_batch_size, bound - minimum, 2);
  for (std::int64_t& operand : operands) operand += minimum;
  return operands;
}

TEST(Operations, Min) {
  expect_matches_serial_loop(make_tables(), generate_operands(1, 1'000'000), Kohash::Min{},
                             [](std::int64_t a, std::int64_t b) { return std::min(a, b); });
}

TEST(Operations, Max) {
  expect_matches_serial_loop(make_tables(), generate_operands(-1'000'000, -1), Kohash::Max{},
                             [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
}

TEST(Operations, BitOr) {
  Integers bits = generate_operands(0, 63);
  for (std::int64_t& bit : bits) bit = std::int64_t{1} << bit;
  expect_matches_serial_loop(make_tables(), bits, Kohash::BitOr{}, std::bit_or<>{});
}

TEST(Operations, CustomOperationWithState) {
  expect_matches_serial_loop(make_tables(), generate_operands(1, 1009), ProductModulo{1009},
                             [](std::int64_t a, std::int64_t b) { return a * b % 1009; });
}

TEST(Operations, CustomOperationOnWideValue) {
  using Wide = Kohash::Map<std::int64_t, Nearest, Exec>;
  Integers const distances = generate_operands(1, 50);
  auto const values = generate<Nearest>(parallel_batch_size, [&](std::int64_t i) {
    return Nearest{double(distances[i]), i};
  });
  std::vector<Wide> const maps = {
      Wide(Exec{}, "compact"),
      Wide(Exec{}, "bitmap", distinct_count, Kohash::KeyRange{0, distinct_count})};
  expect_matches_serial_loop(maps, values, Nearer{},
                             [](Nearest a, Nearest b) { return b.distance < a.distance ? b : a; });
}

#ifndef KOHASH_TEST_OPENCL  // which has no refs
using RefOnHost = HostOnly;

TEST_F(RefOnHost, ReportsKind) {
  EXPECT_EQ(make_tables()[0].ref().kind(), Kohash::Kind::Quadratic);
  EXPECT_EQ(make_tables()[2].ref().kind(), Kohash::Kind::Perfect);
}

TEST_F(RefOnHost, SumsArraysOfOneElement) {
  using Single = Kokkos::Array<double, 1>;
  auto const ref = Kohash::Map<int, Single, Exec>(Exec{}, "single").ref();
  for (double const operand : {2.0, 3.0}) ref.accumulate(1, Single{{operand}});
  EXPECT_EQ(ref.find(1, Single{})[0], 5);
}

TEST(Operations, RefOperationIsIndependentOfBulkOperations) {
  auto const many_keys = to_view(generate_random(parallel_batch_size, distinct_count - 10, 1));
  auto const threes = to_view(Integers(parallel_batch_size, 3));
  auto const operands_of_one_key = to_view(Integers{5, 7});
  auto const repeat_twice = [](std::int64_t key) { return to_view(Integers(2, key)); };
  for (Map const& map : make_tables()) {
    SCOPED_TRACE(map.label());
    auto const sums = map.ref();
    map.accumulate(Exec{}, many_keys, threes, Kohash::Max{});
    accumulate_by_ref(sums, repeat_twice(distinct_count - 1), operands_of_one_key);

    auto const minima = map.ref(Exec{}, Kohash::Min{});
    map.accumulate(Exec{}, many_keys, threes, Kohash::BitOr{});
    map.reserve(Exec{}, 4 * distinct_count);
    accumulate_by_ref(minima, repeat_twice(distinct_count - 2), operands_of_one_key);

    Map copy;
    Kohash::deep_copy(Exec{}, copy, map);
    for (Map const& table : {map, copy}) {
      accumulate_by_ref(table.ref(), repeat_twice(distinct_count - 3), operands_of_one_key);
      EXPECT_EQ(
          find_values(table, {0, distinct_count - 1, distinct_count - 2, distinct_count - 3}, -1),
          (Integers{3, 12, 5, 12}));
    }
  }
}

TEST(Operations, FirstOperandIsStoredExactly) {
  using Reals = Kohash::Map<double, double, Exec>;
  auto const keys = to_view<double>({1, 2, 3});
  auto const values = to_view<double>({-0.0, HUGE_VAL, -HUGE_VAL});
  auto const expect_unchanged = [&](auto op) {
    Reals const map(Exec{}, "reals");
    accumulate_by_ref(map.ref(Exec{}, op), keys, values);
    auto const found = find_values(map, {1, 2, 3}, 1);
    EXPECT_EQ(found, to_vector(values));
    EXPECT_TRUE(std::signbit(found[0]));
  };
  expect_unchanged(Kohash::Sum{});
  expect_unchanged(Kohash::Min{});
  expect_unchanged(Kohash::Max{});
}
#endif

}  // namespace
}  // namespace KohashTest
