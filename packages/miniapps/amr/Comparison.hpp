// Runs one job with each kind of table, and prints their times and memory.
#ifndef KOHASH_AMR_COMPARISON_HPP
#define KOHASH_AMR_COMPARISON_HPP

#include <Kohash_CellTable.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "UnorderedMapTable.hpp"

namespace amr {

inline constexpr double mebibyte = 1 << 20;

/// job(table) writes to `output`, which must be equal for all tables.
template <class Output, class Job>
class Comparison {
 public:
  Comparison(Output const& output, Job const& job, int repetitions)
      : output_(output), job_(job), repetitions_(repetitions) {}

  /// Skips a perfect table that needs more than `available_bytes` for mesh_count meshes. Throws if
  /// the outputs of two tables differ.
  template <int dim>
  void run(Kohash::AmrGrid<dim> const& grid, double available_bytes, int mesh_count = 1) {
    time_table("UnorderedMap, default hash", UnorderedMapTable<MurmurHash>());
    try_time_table("UnorderedMap, runs of 64", UnorderedMapTable<LocalHash<6>>());
    try_time_table("UnorderedMap, identity", UnorderedMapTable<LocalHash<32>>());
    Result const baseline =
        *std::min_element(results_.begin(), results_.end(),
                          [](Result const& a, Result const& b) { return a.seconds < b.seconds; });

    using Table = Kohash::CellTable<>;
    time_table("Kohash compact", Table(Kohash::Hashing::Compact));
    double const required_bytes = Table::perfect_bytes(grid, mesh_count);
    if (required_bytes <= available_bytes)
      try_time_table("Kohash perfect", Table(Kohash::Hashing::Perfect));
    else
      std::printf("Skipping Kohash perfect: it needs %.0f MiB, and --memory leaves %.0f MiB.\n",
                  required_bytes / mebibyte, available_bytes / mebibyte);
    print_results(baseline);
  }

 private:
  struct Result {
    char const* table;
    double first_seconds;  ///< with the allocation
    double seconds;        ///< the fastest of the later calls
    double bytes;
  };

  template <class Table>
  void time_table(char const* name, Table table) {
    auto const time_once = [&] {
      Kokkos::deep_copy(output_, -1);
      Kokkos::Timer const timer;
      job_(table);
      Kokkos::DefaultExecutionSpace().fence();
      return timer.seconds();
    };
    Result result{name, time_once(), HUGE_VAL, 0};
    check_output(name);
    for (int i = 0; i < repetitions_; ++i) result.seconds = std::min(result.seconds, time_once());
    check_output(name);
    result.bytes = table.bytes();
    results_.push_back(result);
  }

  /// For the tables that may not fit.
  template <class Table>
  void try_time_table(char const* name, Table table) {
    try {
      time_table(name, std::move(table));
    } catch (Kohash::Error const& error) {
      std::printf("Skipping %s: %s.\n", name, error.what());
    }
  }

  /// A correct neighbour or field value is never negative.
  void check_output(char const* name) {
    auto const output = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), output_);
    if (expected_.empty()) expected_.assign(output.data(), output.data() + output.size());
    for (std::size_t cell = 0; cell < output.extent(0); ++cell)
      for (std::size_t column = 0; column < output.extent(1); ++column) {
        auto const& value = output(cell, column);
        if (value < 0 || value != expected_[&value - output.data()])
          throw std::runtime_error(std::string(name) + " gave no result, or a different one, " +
                                   "for cell " + std::to_string(cell));
      }
  }

  void print_results(Result const& baseline) const {
    std::printf("%-26s %10s %10s %8s %8s %10s %8s\n", "table", "first ms", "later ms", "ns/cell",
                "speed", "MiB", "memory");
    for (Result const& result : results_)
      std::printf("%-26s %10.2f %10.2f %8.2f %7.2fx %10.1f %7.2fx\n", result.table,
                  result.first_seconds * 1e3, result.seconds * 1e3,
                  result.seconds * 1e9 / output_.extent(0), baseline.seconds / result.seconds,
                  result.bytes / mebibyte, result.bytes / baseline.bytes);
    std::printf("All %zu tables agree on every cell.\n", results_.size());
  }

  Output output_;
  Job job_;
  int repetitions_;
  std::vector<typename Output::value_type> expected_;
  std::vector<Result> results_;
};

}  // namespace amr

#endif
