#include "harness/Report.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <set>
#include <utility>

namespace bench {
namespace {

constexpr int case_width = 54;
constexpr std::size_t max_worst_cases = 5;

struct Ratio {
  double value;
  std::string description;
  bool operator<(Ratio const& other) const { return value < other.value; }
};
using Ratios = std::vector<Ratio>;

bool is_floor(std::string const& peer) { return peer.rfind("floor", 0) == 0; }

/// Peers from the fastest to the slowest, then floors.
std::vector<std::pair<std::string, double>> rank_peers(Row const& row) {
  std::vector<std::pair<std::string, double>> peers(row.peer_ns.begin(), row.peer_ns.end());
  std::sort(peers.begin(), peers.end(), [](auto const& a, auto const& b) {
    return std::pair(is_floor(a.first), a.second) < std::pair(is_floor(b.first), b.second);
  });
  return peers;
}

double compute_geometric_mean(Ratios const& ratios) {
  double sum = 0;
  for (auto const& ratio : ratios) sum += std::log(ratio.value);
  return std::exp(sum / static_cast<double>(ratios.size()));
}

void print_overall(std::ostream& out, Ratios ratios) {
  if (ratios.empty()) return;
  std::sort(ratios.begin(), ratios.end());
  auto const slower_count = std::count_if(ratios.begin(), ratios.end(),
                                          [](Ratio const& ratio) { return ratio.value < 1; });
  out << "  speedup vs. each case's fastest peer: geometric mean " << compute_geometric_mean(ratios)
      << "x; " << slower_count << " of " << ratios.size() << " cases slower\n";
  ratios.resize(std::min(ratios.size(), max_worst_cases));
  for (auto const& ratio : ratios)
    out << "    worst: " << ratio.value << "x " << ratio.description << '\n';
}

void print_group(std::ostream& out, std::string const& group, std::vector<Row> const& rows) {
  Ratios overall;
  std::map<std::string, Ratios> by_family;
  for (auto const& row : rows) {
    if (row.summary_group != group || !row.kohash_ns) continue;
    auto const family = row.name.substr(0, row.name.find('/')) + " vs. ";
    auto const description = row.name + " on " + std::to_string(row.threads) + ", vs. ";
    auto const peers = rank_peers(row);
    for (auto const& [peer, ns] : peers) {
      Ratio const ratio{ns / *row.kohash_ns, description + peer};
      by_family[family + peer].push_back(ratio);
      if (!is_floor(peer) && peer == peers.front().first) {
        by_family[family + "the fastest peer"].push_back(ratio);
        overall.push_back(ratio);
      }
    }
  }
  if (by_family.empty()) return;

  out << "\nSuite " << group << '\n' << std::fixed << std::setprecision(2);
  print_overall(out, overall);
  for (auto const& [title, ratios] : by_family) {
    auto const& worst = *std::min_element(ratios.begin(), ratios.end());
    out << "  " << title << ": mean " << compute_geometric_mean(ratios) << "x, worst "
        << worst.value << "x (" << worst.description << ")\n";
  }
}

}  // namespace

void print_table_header(std::ostream& out) {
  out << "\nA ratio is the peer's time divided by Kohash's: above 1, Kohash is faster.\n"
      << std::left << std::setw(case_width) << "case"
      << "threads    ns/key  ratios, fastest peer first\n";
}

void print_table_row(std::ostream& out, Row const& row) {
  if (!row.kohash_ns) return;
  out << std::left << std::setw(case_width) << row.suite + '/' + row.name << std::right
      << std::setw(7) << row.threads << std::fixed << std::setprecision(3) << std::setw(10)
      << *row.kohash_ns << std::setprecision(2);
  for (auto const& [peer, ns] : rank_peers(row)) out << "  " << peer << ' ' << ns / *row.kohash_ns;
  out << '\n';
}

void print_summary(std::ostream& out, std::vector<Row> const& rows) {
  std::set<std::string> groups;
  for (auto const& row : rows) groups.insert(row.summary_group);
  for (auto const& group : groups) print_group(out, group, rows);
}

void write_csv_header(std::ostream& out) {
  out << "suite,case,threads,kohash_ns,peer,peer_ns,ratio\n";
}

void write_csv_rows(std::ostream& out, Row const& row, bool no_peers) {
  if (!row.kohash_ns) return;
  auto const write_case = [&]() -> std::ostream& {
    return out << row.suite << ',' << row.name << ',' << row.threads << ',' << *row.kohash_ns;
  };
  if (no_peers) write_case() << ",,,\n";
  for (auto const& [peer, ns] : rank_peers(row)) {
    write_case() << ',' << peer << ',' << ns << ',' << ns / *row.kohash_ns << '\n';
  }
}

}  // namespace bench
