// Comparisons whose failures name the key, and random numbers whose seed a failing test prints.
#ifndef KOHASH_TEST_ASSERTIONS_HPP
#define KOHASH_TEST_ASSERTIONS_HPP

#include <gtest/gtest.h>
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace KohashTest {

/// Prints the seeds that a test has used, after each of its failures.
class SeedPrinter : public testing::EmptyTestEventListener {
 public:
  void add_seed(std::uint64_t seed) { seeds_.push_back(seed); }

 private:
  void OnTestEnd(testing::TestInfo const& /*test*/) override { seeds_.clear(); }
  void OnTestPartResult(testing::TestPartResult const& result) override {
    if (result.failed() && !seeds_.empty())
      std::printf("Seeds, in order of use: %s\n", testing::PrintToString(seeds_).c_str());
  }

  std::vector<std::uint64_t> seeds_;
};

inline SeedPrinter* const seed_printer = [] {
  auto* const printer = new SeedPrinter;  // GoogleTest takes ownership
  testing::UnitTest::GetInstance()->listeners().Append(printer);
  return printer;
}();

inline std::mt19937_64 make_random_engine(std::uint64_t seed) {
  seed_printer->add_seed(seed);
  return std::mt19937_64(seed);
}

/// Whether actual[i], the result for keys[i], equals expected[i] for every i.
template <class Key, class Value>
testing::AssertionResult values_match(std::vector<Key> const& keys,
                                      std::vector<Value> const& actual,
                                      std::vector<Value> const& expected) {
  using testing::PrintToString;
  if (actual.size() != keys.size() || expected.size() != keys.size())
    return testing::AssertionFailure() << actual.size() << " actual and " << expected.size()
                                       << " expected values for " << keys.size() << " keys";
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (!(actual[i] == expected[i]))
      return testing::AssertionFailure()
             << "key " << PrintToString(keys[i]) << " at index " << i << " has "
             << PrintToString(actual[i]) << ", expected " << PrintToString(expected[i]);
  return testing::AssertionSuccess();
}

/// Whether two ranges of (key, value) pairs, each sorted by key, are equal.
template <class Entries>
testing::AssertionResult entries_match(Entries const& actual, Entries const& expected) {
  auto const [actual_entry, expected_entry] =
      std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
  if (actual_entry == actual.end() && expected_entry == expected.end())
    return testing::AssertionSuccess();
  auto const format_entry = [](Entries const& entries, auto entry) {
    return entry == entries.end() ? std::string("the end") : testing::PrintToString(*entry);
  };
  return testing::AssertionFailure()
         << "the first differing (key, value) is " << format_entry(actual, actual_entry)
         << ", expected " << format_entry(expected, expected_entry);
}

}  // namespace KohashTest

#endif
