// RAII wrappers of the C interface.
#ifndef KOHASH_TEST_HASHFACTORY_SUPPORT_HPP
#define KOHASH_TEST_HASHFACTORY_SUPPORT_HPP

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "HashFactory.h"

using Ints = std::vector<int>;
using Factory = std::unique_ptr<intintHash_Factory, decltype(&intintHash_DestroyFactory)>;
using Table = std::unique_ptr<intintHash_Table, decltype(&intintHash_DestroyTable)>;

inline constexpr int sentinel = -5;
/// What an output holds before a query.
inline constexpr int preset = -77;

inline Factory make_factory(int types, cl_context* context = nullptr,
                            cl_command_queue* queue = nullptr) {
  int empty = sentinel;
  return {intintHash_CreateFactory(types, &empty, 0, context, queue), intintHash_DestroyFactory};
}

inline Table make_table(Factory const& factory, int types, std::size_t range, std::size_t entries,
                        float load = 0.3F) {
  return {intintHash_CreateTable(factory.get(), types, range, entries, load),
          intintHash_DestroyTable};
}

/// The table outlives its factory.
inline Table make_table(int kind, std::size_t range, std::size_t entries, float load = 0.3F) {
  return make_table(make_factory(kind), kind, range, entries, load);
}

inline int insert(Table const& table, Ints keys, Ints values, bool overwrite = true) {
  auto const call = overwrite ? intintHash_Insert : intintHash_InsertNoOverwrite;
  return call(table.get(), keys.size(), keys.data(), values.data());
}

inline int insert_single(Table const& table, int key, int value, bool overwrite = true) {
  auto const call = overwrite ? intintHash_InsertSingle : intintHash_InsertSingleNoOverwrite;
  return call(table.get(), key, value);
}

inline Ints query(Table const& table, Ints keys) {
  Ints out(keys.size(), preset);
  EXPECT_EQ(intintHash_Query(table.get(), keys.size(), keys.data(), out.data()), 0);
  return out;
}

inline int query_single(Table const& table, int key) {
  int out = preset;
  EXPECT_EQ(intintHash_QuerySingle(table.get(), key, &out), 0);
  return out;
}

inline Ints make_sequence(int count, int first = 0) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// What `work` prints on stderr.
template <class Work>
std::string capture_stderr(Work const& work) {
  testing::internal::CaptureStderr();
  work();
  return testing::internal::GetCapturedStderr();
}

inline long count_lines(std::string const& text) {
  return std::count(text.begin(), text.end(), '\n');
}

#ifdef HAVE_OPENCL
inline constexpr int built_kinds = HASH_ALL_HASHES;
#else
inline constexpr int built_kinds = HASH_ALL_C_HASHES | HASH_ALL_OPENMP_HASHES;
#endif

/// A suite's parameter: each kind in a mask that this build has.
inline auto get_kinds(int mask) {
  Ints kinds;
  for (int kind = 1; kind <= mask; kind *= 2)
    if ((kind & mask & built_kinds) != 0) kinds.push_back(kind);
  return testing::ValuesIn(kinds);
}

/// Every test that needs a device has OpenCL in its name.
inline std::string get_kind_name(testing::TestParamInfo<int> const& info) {
  return ((info.param & HASH_ALL_CL_HASHES) != 0 ? "OpenCL" : "Host") + std::to_string(info.param);
}

#endif
