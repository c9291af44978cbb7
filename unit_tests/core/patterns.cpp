// Keys, hashes and orders of work that make hash tables slow. Probes are counted, never timed.
#include "typed_table.hpp"

namespace KohashTest {
namespace {

using Set = Kohash::Set<std::int64_t, Exec>;

template <class Probing>
double measure_mean_probe_length(Ids const& keys, double load) {
  Set const set(Exec{}, "set", keys.size(), Probing{}, Kohash::Load{load});
  auto const view = to_view(keys);
  set.insert(Exec{}, view);
  Kohash::Statistics const statistics = set.statistics(Exec{});
  EXPECT_EQ(statistics.size, keys.size());
  return statistics.mean_probe_length;
}

/// Bit b of i moves to bit b * spacing.
std::int64_t spread_bits(std::int64_t i, int spacing) {
  std::int64_t code = 0;
  for (int bit = 0; i >> bit != 0; ++bit) code |= (i >> bit & 1) << bit * spacing;
  return code;
}

template <class Probing>
void expect_patterns_probe_like_random_keys(std::size_t n, int max_shift, double load) {
  double const limit =
      2 * measure_mean_probe_length<Probing>(generate_random(n, ~std::uint64_t{0}, 1), load);
  auto const slots = static_cast<std::int64_t>(Set(Exec{}, "set", n, Kohash::Load{load}).slots());
  Ids strides = {3, 1009, 1'000'003, 2'147'483'647, slots, slots / 4, slots / 8, slots / 16};
  for (int k = 0; k <= max_shift; ++k) strides.push_back(std::int64_t{1} << k);
  for (std::int64_t const stride : strides)
    EXPECT_LE(measure_mean_probe_length<Probing>(make_sequence(n, 0, stride), load), limit)
        << "stride " << stride;

  auto const expect_short_probes = [&](char const* name, auto key) {
    EXPECT_LE(measure_mean_probe_length<Probing>(generate<std::int64_t>(n, key), load), limit)
        << name;
  };
  expect_short_probes("top bits", [=](std::uint64_t i) { return i << (max_shift + 1); });
  expect_short_probes("Morton line", [](std::int64_t i) { return spread_bits(i, 3); });
  expect_short_probes("Morton plane", [](std::int64_t i) {
    return spread_bits(i % 128, 3) | spread_bits(i / 128, 3) << 1;
  });
  expect_short_probes("two halves", [](std::int64_t i) { return i % 128 | i / 128 << 32; });
}

TEST(Patterns, LinearProbeLengthMatchesRandomKeys) {
  expect_patterns_probe_like_random_keys<Kohash::Linear>(1 << 14, 49, 0.8);
}
TEST(Patterns, QuadraticProbeLengthMatchesRandomKeys) {
  expect_patterns_probe_like_random_keys<Kohash::Quadratic>(1 << 14, 49, 0.8);
}

/// Enough keys for a table that keeps runs of keys together.
constexpr std::size_t large_key_count = 1 << 18;

TEST(Patterns, ProbeLengthWithLocalityMatchesRandomKeys) {
  expect_patterns_probe_like_random_keys<Kohash::Quadratic>(large_key_count, 45, 0.7);
}

TEST(Patterns, DenseTableProbesConsecutiveKeysLikeRandomKeys) {
  auto const measure = measure_mean_probe_length<Kohash::Quadratic>;
  for (double const load : {0.9, 0.95})
    EXPECT_LE(measure(make_sequence(2 * large_key_count), load),
              2 * measure(generate_random(2 * large_key_count, ~std::uint64_t{0}, 1), load))
        << "load " << load;
}

/// The share of keys whose slot is within 4 KiB of their predecessor's.
template <class Key, class GetKey>
double measure_locality(GetKey const& get_key) {
  Kohash::Set<Key, Exec> const set(Exec{}, "set", large_key_count);
  auto const keys = generate<Key>(large_key_count, get_key);
  set.insert(Exec{}, to_view(keys));
  typename decltype(set)::host_mirror_type mirror;
  Kohash::deep_copy(Exec{}, mirror, set);
  auto const ref = mirror.const_ref();
  std::size_t near_count = 0;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    auto const distance = std::int64_t(ref.find_slot(keys[i]) - ref.find_slot(keys[i - 1]));
    near_count += std::abs(distance) * sizeof(Key) <= 4096;
  }
  return double(near_count) / double(keys.size());
}

TEST(Patterns, NeighbouringKeysHaveNeighbouringSlots) {
  EXPECT_GT(measure_locality<std::int64_t>([](std::int64_t i) { return i - 1000; }), 0.9);
  EXPECT_LT(measure_locality<std::int64_t>([](std::int64_t i) { return 64 * i; }), 0.1);
  // Three of four steps along any axis stay in a brick.
  for (int axis = 0; axis < 3; ++axis) {
    auto const get_cell = [=](int i) {
      Kokkos::Array<int, 3> cell{};
      for (int d = 0; d < 3; ++d) cell[(axis + d) % 3] = i >> 6 * d & 63;
      return cell;
    };
    EXPECT_GT((measure_locality<Kokkos::Array<int, 3>>(get_cell)), 0.6) << "axis " << axis;
  }
}

// This moves all keys to one end of the table, unless their probes leave a full region.
TEST(Patterns, ErasingInIterationOrderKeepsProbesShort) {
  constexpr std::size_t size = 100'000;
  constexpr std::size_t step = 5000;
  Kohash::Map<std::int64_t, std::int64_t, Exec> const map(Exec{}, "map", size);
  auto const insert_sequence = [&](std::size_t count, std::size_t first) {
    auto const keys = to_view(make_sequence(count, static_cast<std::int64_t>(first)));
    map.insert(Exec{}, keys, keys);
  };
  insert_sequence(size, 0);
  for (std::size_t first = size; first < 2 * size; first += step) {
    auto const stored_keys = map.entries(Exec{}).keys;
    map.erase(Exec{}, Kokkos::subview(stored_keys, std::make_pair(std::size_t{0}, step)));
    insert_sequence(step, first);
  }
  Kohash::Statistics const statistics = map.statistics(Exec{});
  EXPECT_EQ(statistics.size, size);
  EXPECT_LT(statistics.mean_probe_length, 3);
  EXPECT_LT(statistics.longest_probe, 100U);
}

TEST(Patterns, BulkUpdateRestoresProbeLengthOfDenseTableAfterChurn) {
  constexpr std::int64_t size = 10'000;
  constexpr std::int64_t step = 100;
  Set const set(Exec{}, "set", size, Kohash::Load{0.95});
  TypedTable<Set> table(set);
  table.update(Operation::Insert, ApiKind::Bulk, make_sequence(size), {});
  double const initial_length = table.statistics().mean_probe_length;
  for (std::int64_t first = 0; first < 3 * size; first += step) {
    table.update(Operation::Erase, ApiKind::Ref, make_sequence(step, first), {});
    table.update(Operation::Insert, ApiKind::Ref, make_sequence(step, first + size), {});
  }
  ASSERT_GT(table.statistics().mean_probe_length, 1.3 * initial_length);
  std::size_t const slots = table.slots();
  table.update(Operation::Insert, ApiKind::Bulk, make_sequence(1, 3 * size), {});
  EXPECT_LT(table.statistics().mean_probe_length, 1.1 * initial_length);
  EXPECT_EQ(table.slots(), slots);
  EXPECT_EQ(table.size(), std::size_t{size});
}

TEST(Patterns, BulkChurnKeepsCapacityOfDenseTableAndEraseMovesNoEntry) {
  constexpr std::int64_t size = 100'000;
  constexpr std::int64_t step = 26'000;
  Set const set(Exec{}, "set", size, Kohash::Load{0.95});
  set.insert(Exec{}, to_view(make_sequence(size)));
  for (std::int64_t first = 0; first < 3 * size; first += step) {
    set.erase(Exec{}, to_view(make_sequence(step - 1, first)));
    auto const keys_before = to_vector(set.entries(Exec{}).keys);
    set.erase(Exec{}, to_view(make_sequence(1, -1)));
    if (is_kokkos) {  // OpenCL's work items list the entries in any order
      ASSERT_EQ(to_vector(set.entries(Exec{}).keys), keys_before) << "first key " << first;
    }
    set.insert(Exec{}, to_view(make_sequence(step - 1, first + size)));
    set.erase(Exec{}, to_view(make_sequence(1, first + step - 1)));
    set.insert(Exec{}, to_view(make_sequence(1, first + step - 1 + size)));
    ASSERT_EQ(set.capacity(), std::size_t{size}) << "first key " << first;
  }
  EXPECT_EQ(set.size(Exec{}), std::size_t{size});
}

// If both tables had the same bucket order, each chunk would cluster in a few adjacent buckets.
TEST(Patterns, IterationOrderDoesNotClusterInSmallerTable) {
  constexpr std::size_t n = 500'000;
  Set const large(Exec{}, "large", n, Kohash::Linear{});
  auto const keys = to_view(make_sequence(n));
  large.insert(Exec{}, keys);
  auto const stored_keys = large.entries(Exec{}).keys;

  Set const small(Exec{}, "small", 16, Kohash::Linear{});
  for (std::size_t begin = 0, end = 100; begin < n; begin = end, end = std::min(n, end + end / 2)) {
    small.insert(Exec{}, Kokkos::subview(stored_keys, std::make_pair(begin, end)));
    ASSERT_LE(small.statistics(Exec{}).mean_probe_length, 1.5) << "after " << end << " keys";
  }
  View<bool> const found("test", n);
  small.contains(Exec{}, keys, found);
  EXPECT_EQ(count(to_vector(found), true), n);
}

TEST(Patterns, InsertEraseChurnKeepsMemoryAndProbeLength) {
  constexpr std::int64_t half = 500;
  for (ApiKind const api_kind : bulk_and_ref_apis) {
    TypedTable<Set> table(Set(Exec{}, "churn", 2 * half));
    std::size_t const slots = table.slots();
    std::size_t bytes = 0;
    for (std::int64_t first = 0; first < 1'000'000; first += half) {
      table.update(Operation::Insert, api_kind, make_sequence(half, first), {});
      table.update(Operation::Erase, api_kind, make_sequence(half, first - half), {});
      if (first == 10 * half) bytes = table.bytes();
    }
    EXPECT_EQ(table.size(), std::size_t{half});
    EXPECT_EQ(table.slots(), slots);
    EXPECT_EQ(table.bytes(), bytes);
    EXPECT_LE(table.statistics().mean_probe_length, 1.2);
  }
}

// A table that filled to its last slot would have probes about as long as itself.
TEST(Patterns, OverfullTableRejectsInsertsBeforeProbesGetLong) {
  constexpr std::size_t capacity = 10'000;
  TypedTable<Set> table(Set(Exec{}, "overfull", capacity));
  auto const statuses = table.try_update(Operation::Insert, make_sequence(100 * capacity), {});
  EXPECT_EQ(table.size() + count(statuses, Status::Full), statuses.size());
  EXPECT_GE(table.size(), capacity);
  if (is_host_space) {  // on a GPU, all threads start before is_over_capacity is set
    EXPECT_LT(table.statistics().longest_probe, 100U);
  }
}

/// 0 for every even key, and only the top bit for an odd one.
struct PoorHash {
  KOKKOS_FUNCTION std::uint64_t operator()(Words<4> const& key) const {
    return std::uint64_t{key[3]} << 63;
  }
  [[maybe_unused]] static char const* opencl_source() {
    return "return (ulong)key.parts[3] << 63;";
  }
};
using PoorHashTable = TypedTable<Kohash::Map<Words<4>, float, Exec, PoorHash>>;

TEST(PoorHashes, KernelInsertsUpToCapacity) {
  for (Hashing const hashing : {Hashing::Linear, Hashing::Quadratic})
    for (std::size_t const n : {1, 7, 128, 1000})
      for (std::int64_t const step : {1, 2}) {
        auto const table = PoorHashTable::make({hashing, n, 0, 0, true, step == 1 ? 0.0 : 1.0});
        Ids const keys = generate<std::int64_t>(4 * n, [&](std::size_t i) { return i % n * step; });
        auto const statuses = table->try_update(Operation::Accumulate, keys, Numbers(4 * n, 2));
        EXPECT_EQ(count(statuses, Status::Inserted), n);
        EXPECT_TRUE(table->find_matches(ApiKind::Bulk, make_sequence(n, 0, step), Numbers(n, 8)));
        EXPECT_EQ(table->find(ApiKind::Ref, {5000, 5001}), Numbers(2, absent_value));
      }
}

// The overflow counters of the first buckets saturate.
TEST(PoorHashes, GrowthAndErasePreserveEntries) {
  auto const table = PoorHashTable::make({Hashing::Quadratic, 1});
  table->update(Operation::Insert, ApiKind::Bulk, make_sequence(1000, 0, 2), Numbers(1000, 2));
  table->update(Operation::Erase, ApiKind::Ref, make_sequence(990, 0, 2), {});
  table->update(Operation::Accumulate, ApiKind::Bulk, make_sequence(10, 1980, 2), Numbers(10, 2));
  EXPECT_EQ(table->size(), 10U);
  EXPECT_TRUE(table->find_matches(ApiKind::Bulk, make_sequence(10, 1980, 2), Numbers(10, 4)));
}

}  // namespace
}  // namespace KohashTest
