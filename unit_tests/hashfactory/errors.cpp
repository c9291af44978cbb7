// Bad arguments, error reporting, and the calls that need no table.
#include <climits>
#include <cstdint>
#include <functional>
#include <thread>

#include "support.hpp"

namespace {

TEST(Errors, EachBadCallGivesACodeAMessageAndALine) {
  Table const owner = make_table(LCG_LINEAR_OPEN_COMPACT_HASH_ID, 0, 10);
  intintHash_Table* const table = owner.get();
  int number = 0;
  auto* const mem = reinterpret_cast<cl_mem>(&number);
  auto const code_for = [](auto const* result) { return result ? 0 : HASH_EXIT_CODE_ERROR; };
  std::vector<std::pair<std::string, std::function<int()>>> const calls{
      {"CreateFactory", [&] { return code_for(make_factory(1 << 12).get()); }},
      {"CreateTable", [&] { return code_for(intintHash_CreateTable(nullptr, 0, 1, 1, 1)); }},
      {"DestroyFactory", [] { return intintHash_DestroyFactory(nullptr); }},
      {"DestroyTable", [] { return intintHash_DestroyTable(nullptr); }},
      {"SetupTable", [] { return intintHash_SetupTable(nullptr); }},
      {"EmptyTable", [] { return intintHash_EmptyTable(nullptr); }},
      {"GetTableType", [] { return intintHash_GetTableType(nullptr); }},
      {"QuerySingle", [&] { return intintHash_QuerySingle(nullptr, 1, &number); }},
      {"QuerySingle", [&] { return intintHash_QuerySingle(table, 1, nullptr); }},
      {"InsertSingle", [] { return intintHash_InsertSingle(nullptr, 1, 1); }},
      {"InsertSingleNoOverwrite", [] { return intintHash_InsertSingleNoOverwrite(nullptr, 1, 1); }},
      {"Query", [&] { return intintHash_Query(table, 1, &number, nullptr); }},
      {"Insert", [&] { return intintHash_Insert(table, 1, nullptr, &number); }},
      {"Insert", [&] { return intintHash_Insert(table, SIZE_MAX, &number, &number); }},
      {"InsertNoOverwrite",
       [&] { return intintHash_InsertNoOverwrite(nullptr, 0, &number, &number); }},
      {"GetTableDataBuffer", [&] { return code_for(intintHash_GetTableDataBuffer(table)); }},
      {"GetTableDataBufferPtr", [&] { return code_for(intintHash_GetTableDataBufferPtr(table)); }},
      {"BufferQuery", [&] { return intintHash_BufferQuery(table, 1, mem, mem); }},
      {"BufferInsert", [&] { return intintHash_BufferInsert(table, 1, mem, mem); }},
      {"BufferInsertNoOverwrite",
       [&] { return intintHash_BufferInsertNoOverwrite(table, 1, mem, mem); }}};
  CLHash_Init("client");
  for (auto const& call : calls) {
    SCOPED_TRACE(call.first);
    std::string const printed =
        capture_stderr([&] { EXPECT_EQ(call.second(), HASH_EXIT_CODE_ERROR); });
    std::string const message = Hash_GetLastError();
    EXPECT_EQ(message.rfind("intintHash_" + call.first + ": ", 0), 0U) << message;
    EXPECT_EQ(printed, "client: " + message + '\n');
  }
}

TEST(Errors, PrintingCanBeTurnedOff) {
  Hash_SetErrorPrinting(0);
  EXPECT_EQ(capture_stderr([] { intintHash_EmptyTable(nullptr); }), "");
  EXPECT_STREQ(Hash_GetLastError(), "intintHash_EmptyTable: the table is NULL");
  Hash_SetErrorPrinting(1);
  EXPECT_NE(capture_stderr([] { intintHash_EmptyTable(nullptr); }), "");
  std::thread([] { EXPECT_EQ(Hash_GetLastError(), nullptr); }).join();
}

TEST(Errors, EmptyTableResetsPrintedCodes) {
  Table const table = make_table(IDENTITY_PERFECT_HASH_ID, 10, 10);
  auto const count_printed_failures = [&] {
    return count_lines(capture_stderr([&] { insert_single(table, 11, 0); }));
  };
  EXPECT_EQ(count_printed_failures(), 1);
  EXPECT_EQ(count_printed_failures(), 0);
  intintHash_EmptyTable(table.get());
  EXPECT_EQ(count_printed_failures(), 1);
}

TEST(ErrorsDeathTest, HandleErrorExits) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";  // a forked child has no threads
  EXPECT_EQ(CLHash_Utilities_HandleError(0, "mine", "clFinish"), nullptr);
  EXPECT_EXIT(CLHash_Utilities_HandleError(-5, "mine", "clFinish"), testing::ExitedWithCode(1),
              "mine at .*errors.cpp:[0-9]+: clFinish returned .*-5");
}

TEST(ExitCodes, HaveNames) {
  std::vector<std::string> names;
  for (int code = 0; code >= -7; --code) names.emplace_back(Hash_ExitCodeString(code));
  EXPECT_EQ(names, (std::vector<std::string>{"Unknown", "Normal", "Error", "Overwrite",
                                             "Key Does Not Exist", "Cycle",
                                             "Maximum Number Of Entries Exceeded", "Unknown"}));
  EXPECT_STREQ(Hash_ExitCodeString(INT_MIN), "Unknown");
  testing::internal::CaptureStdout();
  Hash_ExitCodeDebug(HASH_EXIT_CODE_NORMAL);
  Hash_ExitCodeDebug(HASH_EXIT_CODE_CYCLE);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "HashExitCode: Cycle\n");
}

TEST(ProthPrimes, AreTheNearestOnEachSide) {
  Ints const primes{3,   5,   13,  17,  41,  97,  113, 193, 241,
                    257, 353, 449, 577, 641, 673, 769, 929, 1153};
  for (int n = 4; n < primes.back(); ++n) {
    auto const above = std::upper_bound(primes.begin(), primes.end(), n);
    EXPECT_EQ(largestProthPrimeUnder(n), above[-1]) << n;
    EXPECT_EQ(smallestProthPrimeAbove(n), above[0]) << n;
  }
  for (int const n : {INT_MIN, 0, 3}) {
    EXPECT_EQ(largestProthPrimeUnder(n), n);
    EXPECT_EQ(smallestProthPrimeAbove(n), n);
  }
  int const last = largestProthPrimeUnder(INT_MAX);
  EXPECT_EQ(last, 32'766 * 65'536 + 1);
  capture_stderr([&] { EXPECT_EQ(smallestProthPrimeAbove(last), HASH_EXIT_CODE_ERROR); });
}

}  // namespace
