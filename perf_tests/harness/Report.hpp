// The table, the summary and the CSV file.
#ifndef KOHASH_BENCH_HARNESS_REPORT_HPP
#define KOHASH_BENCH_HARNESS_REPORT_HPP

#include <cstddef>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace bench {

/// The implementation that all others are compared with.
inline constexpr char const* kohash = "Kohash";

/// One case on one number of threads, with each implementation's minimum time per key.
struct Row {
  std::string suite;
  std::string summary_group;
  std::string name;
  int threads;
  std::optional<double> kohash_ns;
  std::map<std::string, double> peer_ns;
};

void print_table_header(std::ostream& out);
void print_table_row(std::ostream& out, Row const& row);
void print_summary(std::ostream& out, std::vector<Row> const& rows);

void write_csv_header(std::ostream& out);
/// Writes a line for each peer. If `no_peers`, writes one line whose peer columns are empty.
void write_csv_rows(std::ostream& out, Row const& row, bool no_peers);

/// Prints the machine, the build and the peers' versions.
void print_environment(std::ostream& out);

}  // namespace bench

#endif
