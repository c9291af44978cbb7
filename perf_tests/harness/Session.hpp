// Selects, times and records the cases.
#ifndef KOHASH_BENCH_HARNESS_SESSION_HPP
#define KOHASH_BENCH_HARNESS_SESSION_HPP

#include <cstddef>
#include <fstream>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "harness/Report.hpp"
#include "harness/Timing.hpp"

namespace bench {

struct Options {
  std::string filter;
  std::string peers;
  std::string csv;
  int threads = 0;  ///< 0 selects every thread count
  bool no_peers = false;
  bool full = false;
  bool list = false;
  bool verbose = false;
};

/// Identifies one time in the report. Work that several cases share is timed once.
struct ResultId {
  std::string case_name;
  std::string implementation;
};

/// One run of the program: it selects the cases, times them and reports.
class Session {
 public:
  explicit Session(Options const& options);

  /// Runs the selected cases. Returns false if any result check failed.
  bool run();

  /// Sets the thread count and the kind of device of the following cases.
  void set_concurrency(int threads, bool gpu);
  bool is_full_grid() const { return options_.full; }

  /// Splits the current suite's summary: cases with the same `get_group(case_name)` share a mean.
  void set_summary_groups(std::string (*get_group)(std::string const&)) {
    get_summary_group_ = get_group;
  }

  /// Whether the command line selects the case. Call it before generating the case's input.
  bool is_selected(std::string const& case_name);
  bool is_selected(ResultId const& result_id);

  /// Times `work` for the selected `result_ids`. Each keeps its minimum time over all settings.
  void measure(std::vector<ResultId> result_ids, TimedWork const& work,
               std::string const& setting = "");

  /// Kohash's time in a case that has run, if it has.
  std::optional<double> get_kohash_ns(std::string const& case_name, int threads);
  void record(ResultId const& result_id, double ns);

  /// Adds a line of text to the report.
  void add_note(std::string const& case_name, std::string const& text);

  /// Prints and writes the cases timed so far. Call it when they have all their implementations.
  void finish_cases();

 private:
  void start_output();
  Row* find_row(std::string const& case_name, int threads);

  Options options_;
  std::regex filter_;
  std::regex peers_;
  std::ofstream csv_;

  std::string suite_;
  std::string (*get_summary_group_)(std::string const&) = nullptr;
  int threads_ = 1;
  bool gpu_ = false;

  std::set<std::string> matched_;
  std::vector<Row> rows_;
  std::size_t finished_rows_ = 0;
  std::vector<std::string> notes_;
  std::vector<std::string> failures_;
};

/// Registers a suite. Call it from the initializer of a constant in the suite's source file.
bool register_suite(char const* name, void (*run)(Session&));

/// Formats `count` for a case's name: 16, 30K, 25M.
std::string format_count(std::size_t count);

}  // namespace bench

#endif
