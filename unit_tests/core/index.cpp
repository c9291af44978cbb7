// Index: dense ids, and ranges of consecutive keys.
#include <limits>
#include <tuple>

#include "checked_index.hpp"

namespace KohashTest {
namespace {

using Kohash::InOrder;

template <class Integer>
class IndexOf : public testing::Test {
 protected:
  using Checked = CheckedIndex<Integer, Integer>;
  using Keys = std::vector<Integer>;
  Exec const exec{};

  static Keys make_range(std::size_t n, std::int64_t first) {
    return make_sequence<Integer>(n, first);
  }
  static Keys generate_keys(std::size_t n, std::uint64_t bound) {
    return generate_random<Integer>(n, bound, bound);
  }
  /// The first n row-major ids of a box with rows of row_length keys.
  static Keys make_rows(std::int64_t n, std::int64_t first, int row_length, int row_stride) {
    return generate<Integer>(
        n, [=](std::int64_t i) { return first + i / row_length * row_stride + i % row_length; });
  }
};
using Integers = testing::Types<int, std::int64_t>;
TYPED_TEST_SUITE(IndexOf, Integers, );

TYPED_TEST(IndexOf, IdsAreDenseAndStableThroughGrowth) {
  using Limits = std::numeric_limits<TypeParam>;
  typename TestFixture::Checked checked;
  checked.find({0, 1});
  checked.insert({});
  checked.insert({0, -1, Limits::min(), Limits::max(), -1});
  checked.insert(this->generate_keys(100'000, 20'000));
  checked.find(this->make_range(3000, -100));
  checked.clear();
  checked.find({0, 1});
  checked.insert(this->generate_keys(70'000, 3));
}

TYPED_TEST(IndexOf, InOrderAssignsIdsByFirstOccurrence) {
  using Subject = typename TestFixture::Checked;
  for (Subject checked : {Subject(), Subject(0, Kohash::KeyRange{0, 9999}, Kohash::Perfect{})}) {
    checked.insert(this->generate_keys(100, 50), InOrder{});
    checked.insert(this->generate_keys(300'000, 4000), InOrder{});
    checked.find(this->make_range(5000, -100));
  }
}

// One thread keeps the ids that it assigned. Three or more, and a GPU, erase their proposed ids.
TYPED_TEST(IndexOf, FailedInOrderInsertLeavesDenseIds) {
  typename TestFixture::Checked checked(1000, Kohash::NoGrowth{});
  checked.insert({-3, -1, -2}, InOrder{});
  auto const keys = concatenate<TypeParam>({-1, -2}, this->generate_keys(300'000, 1'000'000));
  EXPECT_THROW(checked.insert(keys, InOrder{}), Kohash::TableFull);
  checked.record_inserted(to_vector(checked.index.keys(this->exec)), true);
  checked.find(keys);
}

TYPED_TEST(IndexOf, RefsAssignOneIdPerKey) {
  typename TestFixture::Checked checked(5000);
  checked.insert_by_ref(this->generate_keys(20'000, 5000));
  checked.insert(this->make_range(8000, -500));
  checked.find(this->make_range(9000, -600));
}

TYPED_TEST(IndexOf, RangesSupportAnyOffsetAndDuplicates) {
  using Limits = std::numeric_limits<TypeParam>;
  auto const base = this->make_range(1024, 0);
  for (auto const& keys :
       {base, this->make_range(1000, -517), this->make_range(500, Limits::min()),
        this->make_range(500, Limits::max() - 499), concatenate(base, base),
        concatenate(base, {40}), concatenate({40}, base),
        concatenate(base, this->make_range(20, 1020)), concatenate(this->make_range(20, -19), base),
        concatenate(this->make_rows(80, -99, 40, 39), base), concatenate(base, {-3, -3}),
        concatenate(this->make_range(700, 5003), concatenate({-9, 2000}, base))}) {
    typename TestFixture::Checked checked;
    checked.insert(keys, InOrder{});
    checked.find(concatenate(keys, this->make_range(1700, -600)));
  }
}

TYPED_TEST(IndexOf, RangesTakeLittleMemoryAndCoexistWithSingleKeys) {
  std::size_t const n = 70'001;
  typename TestFixture::Checked checked;
  checked.insert(this->make_range(n, -13));
  if (is_kokkos) {  // an Index on OpenCL keeps no ranges
    EXPECT_LT(checked.index.bytes(), n / 4);
  }
  checked.insert(this->generate_keys(100'000, n + 500), InOrder{});
  checked.insert(this->generate_keys(70'000, n + 1000));
  checked.index.reserve(this->exec, n + 3000);
  checked.insert_by_ref(this->make_range(3000, n - 1000));
  checked.find(this->make_range(5000, n - 2000));
  checked.clear();
  checked.find(this->make_range(100, 0));
  checked.insert(this->make_range(1000, 64), InOrder{});
}

TYPED_TEST(IndexOf, RowsOfAnyLengthAreStoredAsRanges) {
  for (int const row_length : {16, 31, 64, 215}) {
    SCOPED_TRACE(row_length);
    typename TestFixture::Checked checked;
    checked.insert(this->make_rows(70'001, -1000, row_length, row_length + 3), InOrder{});
    if (is_kokkos) {
      EXPECT_LT(checked.index.bytes(), 4 * 70'001U);
    }
    checked.find(this->make_range(5000, -1100));
    checked.find(this->make_range(20'000, 65'000));
  }
}

// Single keys would take at least 8 bytes each.
TYPED_TEST(IndexOf, EveryBatchAddsRanges) {
  int const n = 70'001;
  typename TestFixture::Checked checked(100);
  checked.insert_by_ref({7, 3 * n, -5});
  auto const insert_and_check = [&](char const* description, auto const& keys) {
    SCOPED_TRACE(description);
    checked.insert(keys, InOrder{});
    checked.find(make_sequence<TypeParam>(n / 2, -n, 23));
    if (is_kokkos) {
      EXPECT_LT(checked.index.bytes(), checked.index.size(this->exec));
    }
  };
  insert_and_check("contains an existing key", this->make_range(n, 0));
  insert_and_check("extends the main range", this->make_range(n, n));
  insert_and_check("has no new key", this->make_range(n, 5));
  insert_and_check("replaces the main range", this->make_range(3 * n, 4 * n));
  insert_and_check("overlaps and has duplicates",
                   concatenate(this->make_range(n, 6 * n + 9), this->make_range(n, 6 * n + 999)));
  insert_and_check("has rows", this->make_rows(n, 8 * n, 200, 300));
}

TYPED_TEST(IndexOf, FirstBatchWithDuplicatesAddsRanges) {
  typename TestFixture::Checked checked;
  checked.insert(this->make_rows(100'000, -7, 5000, 2500), InOrder{});
  checked.find(this->make_range(60'000, -100));
  if (is_kokkos) {
    EXPECT_LT(checked.index.bytes(), checked.index.size(this->exec));
  }
}

TYPED_TEST(IndexOf, RandomSequencesMatchTheReference) {
  auto random = make_random_engine(1);
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    // Sequences often overlap below a small bound, and rarely below a large one.
    int const key_bound = 4000 << trial % 4 * 4;
    typename TestFixture::Checked checked;
    for (int batch = 0; batch < 3; ++batch) {
      typename TestFixture::Keys keys;
      while (keys.size() < 1500) {
        auto const length = 1 + random() % (random() % 2 == 0 ? 20 : 200);
        keys = concatenate(keys, this->make_range(length, int(random() % key_bound) - 2000));
      }
      checked.insert(keys, InOrder{});
      for (auto& key : keys) key += 1;
      checked.find(keys);
    }
  }
}

TYPED_TEST(IndexOf, FailedInsertOfRangesLeavesDenseIds) {
  typename TestFixture::Checked checked(100, Kohash::NoGrowth{});
  checked.insert({-3, -1, -2}, InOrder{});
  auto const keys =
      concatenate(this->make_range(70'000, 0), make_sequence<TypeParam>(5000, 100'000, 3));
  EXPECT_THROW(checked.insert(keys, InOrder{}), Kohash::TableFull);
  checked.record_inserted(to_vector(checked.index.keys(this->exec)), true);
  checked.find(keys);
}

TYPED_TEST(IndexOf, ClearedIndexAcceptsNewRanges) {
  typename TestFixture::Checked checked;
  for (int const first : {0, 100, -4000}) {
    checked.clear();
    checked.insert(this->make_range(2000, first));
    checked.find(this->make_range(7000, -4500));
  }
}

TYPED_TEST(IndexOf, DeepCopyIsIndependent) {
  for (auto const& keys : {this->make_range(1000, 7), this->make_rows(1000, 7, 50, 90),
                           this->generate_keys(1000, 600)}) {
    typename TestFixture::Checked checked;
    checked.insert(keys);
    auto const mirror = Kohash::create_mirror_view(checked.index);
    Kohash::deep_copy(this->exec, mirror, checked.index);
    EXPECT_EQ(to_vector(checked.index.keys(this->exec)).at(mirror.const_ref().find(keys[99])),
              keys[99]);
    auto copy = checked;
    copy.index = {};
    Kohash::deep_copy(this->exec, copy.index, mirror);
    checked.clear();
    checked.insert(this->make_range(1000, 5000));
    copy.insert(this->make_range(200, 900));
    copy.find(this->make_range(6000, 0));
    Kohash::deep_copy(this->exec, copy.index, checked.index);
    checked.index = copy.index;
    checked.find(this->make_range(6000, 0));
  }
}

TYPED_TEST(IndexOf, KeysOutsideTheRangeGetNoId) {
  auto const check = [&](auto kind, auto... order) {
    typename TestFixture::Checked checked(0, Kohash::KeyRange{-5, 99}, kind);
    auto const valid = this->generate_keys(100'000, 100);
    auto const keys = to_view(concatenate(concatenate({100}, valid), {-6}));
    View<TypeParam> const ids("test", keys.size());
    EXPECT_TRUE(throws_with_message(
        "2 of", [&] { checked.index.insert(this->exec, keys, ids, order...); }));
    checked.record_inserted(valid, sizeof...(order) != 0);
    EXPECT_EQ(count(to_vector(ids), -1), 2U);
    checked.find(this->make_range(200, -50));
  };
  check(Kohash::Perfect{});
  check(Kohash::Perfect{}, InOrder{});
  check(Kohash::Compact{});
  check(Kohash::Compact{}, InOrder{});
}

TYPED_TEST(IndexOf, IdsThatOverlapKeysAtAnOffsetThrow) {
  typename TestFixture::Checked checked;
  auto const elements = to_view(this->make_range(21'000, 0));
  auto const front = Kokkos::subview(elements, std::make_pair(0, 20'000));
  auto const back = Kokkos::subview(elements, std::make_pair(1000, 21'000));
  EXPECT_TRUE(
      throws_with_message("overlaps", [&] { checked.index.insert(this->exec, front, back); }));
  EXPECT_TRUE(
      throws_with_message("overlaps", [&] { checked.index.insert(this->exec, back, front); }));
  EXPECT_EQ(checked.index.size(this->exec), 0U);
  EXPECT_EQ(to_vector(elements), this->make_range(21'000, 0));
}

TYPED_TEST(IndexOf, StatisticsCountKeysInRanges) {
  typename TestFixture::Checked checked;
  checked.insert(
      concatenate(this->make_range(10'000, 500'000), make_sequence<TypeParam>(10, 0, 7)));
  Kohash::Statistics const statistics = checked.index.statistics(this->exec);
  EXPECT_EQ(statistics.size, 10'010U);
  EXPECT_EQ(statistics.bytes, checked.index.bytes());
  EXPECT_GE(statistics.slots, statistics.size);
  EXPECT_GE(statistics.mean_probe_length, 1);
  EXPECT_LE(statistics.mean_probe_length, 1.3);
}

TYPED_TEST(IndexOf, InvalidArgumentsThrowWithoutSideEffects) {
  typename TestFixture::Checked checked;
  auto const keys = to_view(this->make_range(5, 0));
  View<TypeParam> const too_few("test", 4);
  EXPECT_TRUE(throws_with_message("ids", [&] { checked.index.insert(this->exec, keys, too_few); }));
  EXPECT_TRUE(throws_with_message("ids", [&] { checked.index.find(this->exec, keys, too_few); }));
  EXPECT_TRUE(throws_with_message("ids overlaps keys",
                                  [&] { checked.index.insert(this->exec, keys, keys); }));
  EXPECT_EQ(checked.index.size(this->exec), 0U);
  EXPECT_TRUE(throws_with_message("EmptyValue",
                                  [] { typename TestFixture::Checked(1, Kohash::EmptyValue{0}); }));
}

#ifndef KOHASH_TEST_OPENCL  // whose refs and arguments are of other kinds
using IntIndex = Kohash::Index<int, int, Exec>;

/// Like an application's class, which is copied whole into its kernels.
struct TryInsertKernel {
  using Teams = Kokkos::TeamPolicy<Exec>;
  IntIndex index;
  IntIndex::ref_type ref;
  View<int> keys;
  View<Status> statuses;

  KOKKOS_FUNCTION void operator()(Teams::member_type const& team) const {
    int const i = team.league_rank();
    Kokkos::single(Kokkos::PerTeam(team), [&] { statuses(i) = ref.try_insert(keys(i)); });
  }

  std::vector<Status> try_insert(std::vector<int> const& input_keys) {
    keys = to_view(input_keys);
    statuses = View<Status>("test", input_keys.size());
    Kokkos::parallel_for("test", Teams(static_cast<int>(input_keys.size()), 1), *this);
    return to_vector(statuses);
  }
};

TEST(IndexRefs, InsertUpToCapacityAndRemainderAfterReserve) {
  for (std::size_t const n : {1, 7, 128, 1000}) {
    TryInsertKernel kernel;
    kernel.index = IntIndex(Exec{}, "index", n);
    kernel.ref = kernel.index.ref();
    IntIndex const copy = kernel.index;
    EXPECT_EQ(count(kernel.try_insert(std::vector<int>(10'000, 0)), Status::Inserted), 1U);
    EXPECT_EQ(count(kernel.try_insert(make_sequence<int>(n)), Status::Inserted), n - 1);

    auto const keys = make_sequence<int>(100 * n);
    std::size_t const full_count = count(kernel.try_insert(keys), Status::Full);
    EXPECT_EQ(copy.size(Exec{}) + full_count, keys.size());
    copy.reserve(Exec{}, keys.size());
    EXPECT_EQ(count(kernel.try_insert(keys), Status::Inserted), full_count);
    EXPECT_EQ(sorted(to_vector(kernel.index.keys(Exec{}))), keys);
  }
}

// With step 1 the keys are stored as a range, and with step 7 as single keys.
TEST(IndexArguments, AcceptStridedConstAndUnmanagedViews) {
  constexpr int n = 1000;
  using Matrix = Kokkos::View<int**, Kokkos::LayoutRight, ViewMemory>;
  for (int const step : {1, 7}) {
    auto const elements = to_view(generate<int>(3 * n, [=](int i) { return i / 3 * step - 99; }));
    Matrix const matrix(elements.data(), n, 3);
    auto const keys = Kokkos::subview(Matrix::const_type(matrix), Kokkos::ALL, 0);
    IntIndex const index(Exec{}, "index");
    index.insert(Exec{}, keys, Kokkos::subview(matrix, Kokkos::ALL, 1), InOrder{});
    index.find(Exec{}, keys, Kokkos::subview(matrix, Kokkos::ALL, 2));
    EXPECT_EQ(to_vector(elements),
              generate<int>(3 * n, [=](int i) { return i % 3 == 0 ? i / 3 * step - 99 : i / 3; }));
  }
}
#endif

struct Face {
  int a, b, c;
  bool operator<(Face const& o) const { return std::tie(a, b, c) < std::tie(o.a, o.b, o.c); }
  bool operator==(Face const& o) const { return std::tie(a, b, c) == std::tie(o.a, o.b, o.c); }
};

TEST(IndexOfStructs, EqualKeysHaveOneId) {
  auto const generate_faces = [](std::size_t n, std::uint64_t bound) {
    return convert_all<int, Face>(generate_random<int>(n, bound, 1), [](int const& i) {
      return Face{i % 7, i / 7 % 11, i / 77};
    });
  };
  CheckedIndex<Face, int> checked;
  checked.insert(generate_faces(70'000, 1000));
  checked.insert(generate_faces(100'000, 3000), InOrder{});
  checked.find(generate_faces(1000, 6000));
}

}  // namespace
}  // namespace KohashTest
