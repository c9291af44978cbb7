#include "harness/Session.hpp"

#include <algorithm>
#include <iostream>
#include <map>
#include <stdexcept>

namespace bench {
namespace {

auto& get_suites() {
  static std::map<std::string, void (*)(Session&)> suites;
  return suites;
}

/// A plus between digits is literal, as in the case name `4+4`.
std::regex parse_pattern(std::string const& pattern) try {
  return std::regex(std::regex_replace(pattern, std::regex(R"((\d)\+(?=\d))"), R"($1\+)"));
} catch (std::regex_error const& error) {
  throw std::invalid_argument("'" + pattern + "' is not a regular expression: " + error.what());
}

std::regex parse_filter(std::string const& filter) {
  return parse_pattern(get_suites().count(filter) != 0 ? '^' + filter + '/' : filter);
}

}  // namespace

bool register_suite(char const* name, void (*run)(Session&)) {
  return get_suites().emplace(name, run).second;
}

std::string format_count(std::size_t count) {
  if (count % 1'000'000 == 0) return std::to_string(count / 1'000'000) + 'M';
  if (count % 1'000 == 0) return std::to_string(count / 1'000) + 'K';
  return std::to_string(count);
}

Session::Session(Options const& options)
    : options_(options),
      filter_(parse_filter(options.filter)),
      peers_(parse_pattern(options.peers)) {}

bool Session::run() {
  for (auto const& [name, run_suite] : get_suites()) {
    suite_ = name;
    get_summary_group_ = nullptr;
    run_suite(*this);
    finish_cases();
  }
  if (matched_.empty()) {
    throw std::invalid_argument("no case matches the filter '" + options_.filter +
                                "'; --list prints the cases, and --full adds more");
  }
  if (!notes_.empty()) std::cout << '\n';
  for (auto const& note : notes_) std::cout << note << '\n';
  print_summary(std::cout, rows_);
  for (auto const& failure : failures_) std::cerr << "WRONG RESULT: " << failure << '\n';
  return failures_.empty();
}

/// Called at the first matching case, so that a mistyped filter overwrites no file.
void Session::start_output() {
  if (!options_.csv.empty()) {
    csv_.open(options_.csv);
    if (!csv_) throw std::runtime_error("cannot write to " + options_.csv);
    csv_.exceptions(std::ios::badbit);
    write_csv_header(csv_);
  }
  print_environment(std::cout);
  print_table_header(std::cout);
  std::cout.flush();
}

void Session::set_concurrency(int threads, bool gpu) {
  threads_ = threads;
  gpu_ = gpu;
}

bool Session::is_selected(std::string const& case_name) {
  if (options_.threads != 0 && options_.threads != threads_) return false;
  auto const path = suite_ + '/' + case_name;
  if (!std::regex_search(path, filter_)) return false;

  if (matched_.empty() && !options_.list) start_output();
  if (matched_.insert(path).second && options_.list) std::cout << path << '\n';
  return !options_.list;
}

bool Session::is_selected(ResultId const& result_id) {
  return is_selected(result_id.case_name) &&
         (result_id.implementation == kohash ||
          (!options_.no_peers && std::regex_search(result_id.implementation, peers_)));
}

void Session::measure(std::vector<ResultId> result_ids, TimedWork const& work,
                      std::string const& setting) {
  auto const is_excluded = [this](ResultId const& result_id) { return !is_selected(result_id); };
  result_ids.erase(std::remove_if(result_ids.begin(), result_ids.end(), is_excluded),
                   result_ids.end());
  if (result_ids.empty()) return;

  auto const title = suite_ + '/' + result_ids[0].case_name + " on " + std::to_string(threads_) +
                     ", " + result_ids[0].implementation + (setting.empty() ? "" : ", " + setting);
  auto const ns = measure_ns_per_key(work, gpu_ ? gpu_min_seconds : host_min_seconds);
  if (!ns) {
    failures_.push_back(title);
    return;
  }
  if (options_.verbose) std::cerr << title << ": " << *ns << " ns\n";
  for (auto const& result_id : result_ids) record(result_id, *ns);
}

Row* Session::find_row(std::string const& case_name, int threads) {
  auto const row = std::find_if(rows_.begin(), rows_.end(), [&](Row const& other) {
    return other.suite == suite_ && other.name == case_name && other.threads == threads;
  });
  return row != rows_.end() ? &*row : nullptr;
}

std::optional<double> Session::get_kohash_ns(std::string const& case_name, int threads) {
  Row const* const row = find_row(case_name, threads);
  return row != nullptr ? row->kohash_ns : std::nullopt;
}

void Session::record(ResultId const& result_id, double ns) {
  Row* row = find_row(result_id.case_name, threads_);
  if (row == nullptr) {
    auto const group = get_summary_group_ != nullptr
                           ? suite_ + ", " + get_summary_group_(result_id.case_name)
                           : suite_;
    row = &rows_.emplace_back(Row{suite_, group, result_id.case_name, threads_, {}, {}});
  }
  if (result_id.implementation == kohash) {
    row->kohash_ns = std::min(ns, row->kohash_ns.value_or(ns));
  } else {
    double& best = row->peer_ns.emplace(result_id.implementation, ns).first->second;
    best = std::min(best, ns);
  }
}

void Session::add_note(std::string const& case_name, std::string const& text) {
  notes_.push_back(suite_ + '/' + case_name + " on " + std::to_string(threads_) + ": " + text);
}

void Session::finish_cases() {
  for (; finished_rows_ < rows_.size(); ++finished_rows_) {
    print_table_row(std::cout, rows_[finished_rows_]);
    if (csv_.is_open()) write_csv_rows(csv_, rows_[finished_rows_], options_.no_peers);
  }
  std::cout.flush();
  if (csv_.is_open()) csv_.flush();
}

}  // namespace bench
