// HashFactory's device functions and Range kernels.
#include "opencl/support.hpp"

namespace KohashTest {
namespace {

// A client's source, which comes first, with names that the table's source must leave to it.
constexpr char const* client_source = R"(
typedef float real;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define hashval(j, i) hash[(j) + (i)]
#define two_to_the(n) (1u << (n))
__constant int prime = 7;
int mix_hash(int), get_next_bucket(int);
int intintHash_InsertSingle(__global char*, int, int);
int intintHash_InsertSingleNoOverwrite(__global char*, int, int);
int intintHash_QuerySingle(__global char*, int, __global int*);
int intintHash_Insert(__global char*, unsigned int, __global int*, __global int*);

__kernel void call_serially(__global char* table, int n, int call, __global int* keys,
                      __global int* values, __global int* get_exit_codes) {
  if (get_global_id(0) != 0) return;
  if (call == 3) get_exit_codes[0] = intintHash_Insert(table, n, keys, values);
  for (int i = 0; i < n && call != 3; ++i)
    get_exit_codes[i] = call == 0   ? intintHash_InsertSingle(table, keys[i], values[i])
               : call == 1 ? intintHash_InsertSingleNoOverwrite(table, keys[i], values[i])
                           : intintHash_QuerySingle(table, keys[i], values + i);
}
)";

constexpr char const* constants = R"(
#if HASH_EXIT_CODE_MAX_ENTRIES_EXCEEDED != -6 || HASH_SEARCH_CODE_EMPTY != 2 || \
    HASH_BUCKET_STATUS_LOCK != -3 || HASH_REPORT_END != 2 || IDENTITY_PERFECT_CL_HASH_ID != 16 || \
    IDENTITY_SENTINEL_PERFECT_CL_HASH_ID != 32 || LCG_LINEAR_OPEN_COMPACT_CL_HASH_ID != 64 || \
    LCG_QUADRATIC_OPEN_COMPACT_CL_HASH_ID != 128
#error a constant is wrong
#endif
)";

enum Code { Normal = -1, Error = -2, Overwrite = -3, Absent = -4, Cycle = -5, OutOfBounds = -7 };
enum Call { Insert, InsertNoOverwrite, Query, InsertBatch };

Kohash::OpenCLKernel make_kernel(char const* name) {
  static std::string const source =
      client_source + Kohash::hash_factory_source<int, int>("intintHash_") +
      Kohash::opencl_source<Kohash::Set<long, OpenCL>>("other_") + constants;
  return {OpenCL(), source, name};
}

template <class Table>
Ints get_exit_codes(Table const& table, Call call, Ints const& keys, Ints const& values) {
  auto const out = to_buffer(Ints(call == InsertBatch ? 1 : keys.size()));
  make_kernel("call_serially")
      .run(OpenCL(), 1, table, static_cast<int>(keys.size()), call, to_buffer(keys),
           to_buffer(values), out);
  return read(out);
}

/// In the order of their ids.
std::vector<IntMap> make_all_kinds() {
  OpenCL const exec;
  Kohash::KeyRange const range{0, 99};
  return {IntMap(exec, "bitmap", 0, range, Kohash::Perfect{}),
          IntMap(exec, "sentinel", 0, range, Kohash::Perfect{}, Kohash::EmptyValue{-5}),
          IntMap(exec, "linear", 100, Kohash::Linear{}, Kohash::NoGrowth{}),
          IntMap(exec, "quadratic", 100, Kohash::Quadratic{}, Kohash::NoGrowth{})};
}

TEST(HashFactory, TheFirstIntIsTheKindsId) {
  int id = 16;
  for (IntMap const& map : make_all_kinds()) {
    map.clear(OpenCL());
    EXPECT_EQ(read(OpenCLBuffer<int>(Kohash::opencl_buffer(map), 1)), Ints{id});
    id *= 2;
  }
  auto const no_table = to_buffer(Ints(2000, 3));
  for (Call const call : {Insert, InsertNoOverwrite, Query, InsertBatch})
    EXPECT_EQ(get_exit_codes(no_table, call, {1}, {1}), Ints{Error});
}

TEST(HashFactory, TheSourceBuildsWithoutWarnings) {
  OpenCL const exec;
  cl_program program = Kohash::opencl_build(exec.context(), exec.device(),
                                            Kohash::hash_factory_source<int, int>("intintHash_"));
  std::string log(1 << 16, ' ');
  clGetProgramBuildInfo(program, exec.device(), CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                        nullptr);
  clReleaseProgram(program);
  EXPECT_EQ(log.find("warning"), std::string::npos) << log.c_str();
}

TEST(HashFactory, FunctionsReturnExitCodes) {
  for (IntMap const& map : make_all_kinds()) {
    SCOPED_TRACE(map.label());
    EXPECT_EQ(get_exit_codes(map, Insert, {0, 99, 0}, {1, -1, 3}),
              (Ints{Normal, Normal, Overwrite}));
    EXPECT_EQ(get_exit_codes(map, InsertNoOverwrite, {0, 5}, {9, 9}), (Ints{Overwrite, Normal}));
    EXPECT_EQ(get_exit_codes(map, Query, {0, 1, -1}, {0, 0, 0}), (Ints{Normal, Absent, Absent}));
    EXPECT_EQ(get_exit_codes(map, InsertBatch, {5, 6}, {7, 8}), Ints{Overwrite});
    EXPECT_EQ(find_values(map, {0, 99, 5, 6, 7}, 0), (Ints{3, -1, 7, 8, 0}));
    int const outside = map.kind() == Kohash::Kind::Perfect ? OutOfBounds : Normal;
    EXPECT_EQ(get_exit_codes(map, Insert, {100, -1}, {1, 1}), Ints(2, outside));
  }
}

TEST(HashFactory, EmptyValueErasesAndFullTableReturnsCycle) {
  auto const maps = make_all_kinds();
  EXPECT_EQ(get_exit_codes(maps[1], Insert, {1, 2, 1, 1, 100}, {1, 2, -5, -5, -5}),
            (Ints{Normal, Normal, Overwrite, Normal, OutOfBounds}));
  EXPECT_EQ(get_exit_codes(maps[1], InsertNoOverwrite, {2, 3}, {-5, -5}),
            (Ints{Overwrite, Normal}));
  EXPECT_EQ(find_values(maps[1], {1, 2, 3}, 0), (Ints{0, 2, 0}));

  Ints const given = get_exit_codes(maps[3], Insert, make_sequence<int>(300), Ints(300, 1));
  EXPECT_GE(count(given, Normal), 100U);
  EXPECT_EQ(count(given, Normal), maps[3].size(OpenCL()));
  EXPECT_EQ(count(given, Cycle), 300 - count(given, Normal));

  EXPECT_EQ(Kohash::take_hash_factory_refusals(OpenCL(), maps[1]).invalid, 1U);
  EXPECT_EQ(Kohash::take_hash_factory_refusals(OpenCL(), maps[3]).full, count(given, Cycle));
  EXPECT_EQ(Kohash::take_hash_factory_refusals(OpenCL(), maps[3]).full, 0U);
}

TEST(HashFactory, RangeKernelsTakeOneOrSeveralKeysAnItem) {
  OpenCL const exec;
  auto const keys = to_buffer(make_sequence<int>(60));
  auto const all = [](int value) { return to_buffer(Ints(60, value)); };
  for (IntMap const& map : make_all_kinds()) {
    SCOPED_TRACE(map.label());
    make_kernel("intintHash_RangeInsert").run(exec, 5, map, 5U, 4U, keys, all(1));
    make_kernel("intintHash_RangeInsertSingle").run(exec, 10, map, 10U, keys, all(2));
    make_kernel("intintHash_RangeInsertNoOverwrite").run(exec, 10, map, 10U, 3U, keys, all(3));
    make_kernel("intintHash_RangeInsertSingleNoOverwrite").run(exec, 40, map, 40U, keys, all(4));
    auto const one_each = all(0);
    auto const five_each = all(0);
    make_kernel("intintHash_RangeQuerySingle").run(exec, 60, map, 60U, keys, one_each);
    make_kernel("intintHash_RangeQuery").run(exec, 12, map, 12U, 5U, keys, five_each);
    Ints const by_tens = {2, 1, 3, 4, 0, 0};
    EXPECT_EQ(read(one_each), generate<int>(60, [&](int i) { return by_tens[i / 10]; }));
    EXPECT_EQ(read(five_each), read(one_each));
    EXPECT_EQ(map.size(exec), 40U);
  }
}

}  // namespace
}  // namespace KohashTest
