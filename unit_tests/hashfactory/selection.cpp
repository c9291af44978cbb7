// Which kind a factory makes.
#include <cmath>

#include "support.hpp"

namespace {

constexpr int c_kinds = HASH_ALL_C_HASHES;
constexpr int openmp = HASH_ALL_OPENMP_HASHES;
constexpr int no_kind = 0;

struct Case {
  int factory_kinds, requested_kinds;
  std::size_t range, entries;
  float load;
  int kind;
};

void expect_kinds(std::vector<Case> const& cases) {
  for (Case const& c : cases) {
    SCOPED_TRACE("case " + std::to_string(&c - cases.data()));
    int kind = no_kind;
    std::string const printed = capture_stderr([&] {
      Table const table =
          make_table(make_factory(c.factory_kinds), c.requested_kinds, c.range, c.entries, c.load);
      if (table) kind = intintHash_GetTableType(table.get());
    });
    EXPECT_EQ(kind, c.kind);
    if (c.kind == no_kind) {
      EXPECT_EQ(count_lines(printed), 1);
    }
  }
}

TEST(Selection, ADenseRangeIsPerfect) {
  expect_kinds({{0, 0, 3999, 100, 0.5F, 2},
                {0, 0, 4000, 100, 0.5F, 8},
                {0, 1 | 8, 3999, 100, 0.5F, 1},
                {0, 1 | 8, 4000, 100, 0.5F, 8},
                {0, 0, 199, 3, 0.3F, 2},
                {0, 0, 100'000, 0, 0.5F, 2}});
}

TEST(Selection, SparseRangeIsPerfectOnlyWithoutCompactKinds) {
  expect_kinds({{0, 2, 100'000, 10, 0.5F, 2},
                {0, 1 | 2, 100'000, 10, 0.5F, 1},
                {0, 2 | 4, 100'000, 10, 0.5F, 4}});
}

TEST(Selection, AHighLoadIsLinear) {
  expect_kinds({{0, 0, 0, 100, 0.5F, 8},
                {0, 0, 0, 100, 0.51F, 4},
                {0, 0, 0, 100, 1, 4},
                {0, 8, 0, 100, 0.9F, 8},
                {0, 4, 0, 100, 0.1F, 4}});
}

TEST(Selection, AnUnusableLoadBecomesTheDefault) {
  for (float const load : {0.0F, -1.0F, 0.0008F, 1.01F, NAN, INFINITY})
    expect_kinds({{0, 0, 6659, 100, load, 2}, {0, 0, 6660, 100, load, 8}});
  expect_kinds({{0, 0, 20'000, 1, HASH_MIN_LOAD_FACTOR, 2}});
}

TEST(Selection, AnUnknownRangeIsCompact) {
  expect_kinds({{0, 0, 0, 0, 0.3F, 8}, {0, HASH_PERFECT_HASHES, 0, 10, 0.3F, no_kind}});
}

TEST(Selection, TakesTheHighestIdThatBothMasksHave) {
  expect_kinds({{c_kinds | openmp, 0, 10, 10, 0.3F, 512},
                {c_kinds | openmp, c_kinds, 10, 10, 0.3F, 2},
                {c_kinds | openmp, 2 | 256, 10, 10, 0.3F, 2},
                {c_kinds, -1, 10, 10, 0.3F, 2},
                {openmp, HASH_COMPACT_HASHES, 10, 10, 0.3F, 2048},
                {c_kinds, openmp, 10, 10, 0.3F, no_kind},
                {c_kinds, 1 << 12, 10, 10, 0.3F, no_kind}});
}

TEST(Selection, RejectsOversizedTables) {
  expect_kinds({{0, 2, std::size_t{1} << 32, 10, 0.3F, no_kind},
                {0, 1, SIZE_MAX, 10, 0.3F, no_kind},
                {0, 8, 0, SIZE_MAX, 0.3F, no_kind},
                {0, 0, std::size_t{1} << 32, 10, 0.3F, 8},
                {0, 0, 10, SIZE_MAX, 0.3F, 2}});
}

TEST(Selection, OnlySentinelKindsNeedAnEmptyValue) {
  Factory const factory(intintHash_CreateFactory(0, nullptr, 0, nullptr, nullptr),
                        intintHash_DestroyFactory);
  EXPECT_EQ(intintHash_GetTableType(make_table(factory, 0, 10, 10).get()), 1);
  capture_stderr([&] {
    EXPECT_FALSE(make_table(factory, 2, 10, 10));
    EXPECT_FALSE(
        intintHash_CreateFactory(HASH_SENTINEL_PERFECT_HASHES, nullptr, 0, nullptr, nullptr));
  });
}

#ifdef HAVE_OPENCL
TEST(Selection, WithOpenCLAMaskMayNotSpanAllBackEnds) {
  expect_kinds({{-1, 0, 10, 10, 0.3F, 2},
                {-1, HASH_ALL_HASHES, 10, 10, 0.3F, no_kind},
                {-1, HASH_PERFECT_HASHES, 10, 10, 0.3F, no_kind},
                {-1, 1 | 64 | 1024, 0, 10, 0.3F, 1024},
                {c_kinds | HASH_ALL_CL_HASHES, 0, 10, 10, 0.3F, 32}});
}
#else
TEST(Selection, TheDeviceKindsDropOut) {
  expect_kinds({{-1, 0, 10, 10, 0.3F, 512}, {-1, HASH_ALL_CL_HASHES, 10, 10, 0.3F, no_kind}});
  capture_stderr([] { EXPECT_FALSE(make_factory(HASH_ALL_CL_HASHES)); });
}
#endif

}  // namespace
