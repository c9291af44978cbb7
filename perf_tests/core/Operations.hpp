// Times a table's build, finds and erase.
#ifndef KOHASH_BENCH_CORE_OPERATIONS_HPP
#define KOHASH_BENCH_CORE_OPERATIONS_HPP

#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/Checks.hpp"

namespace bench::core {

/// Times one implementation's operations on one table.
template <class Table>
class Operations {
 public:
  Operations(Session& session, Workload<Table> const& work,
             Implementation<Table> const& implementation)
      : session_(session),
        work_(work),
        setting_(implementation.setting),
        table_(implementation.make(work.config)),
        content_(work),
        round_(work.keys.size(), work.size()),
        has_capacity_(
            table_->fit_capacity(round_.get_slice(work.keys), round_.get_slice(work.values))) {}

  void build(std::vector<ResultId> const& result_ids) {
    measure(result_ids, {work_.size(), [&] { round_.advance(); }, [&] { rebuild(); },
                         [&] { return content_.contains_all(*table_); }});
  }

  /// Looks up the workload's hits if `stored`, and otherwise its misses.
  void find(std::vector<ResultId> const& result_ids, bool stored) {
    find(result_ids, stored ? work_.hits : work_.misses, work_.hits);
  }

  /// Looks up `keys`. The table contains keys(i) if and only if it equals stored_keys(i).
  void find(std::vector<ResultId> const& result_ids, typename Table::Keys const& keys,
            typename Table::Keys const& stored_keys) {
    using Exec = typename Table::Exec;
    if (result_ids.empty()) return;
    auto const found =
        allocate<Exec, typename Table::Value>(get_find_batch_size<Exec>(session_, work_.size()));
    Kokkos::deep_copy(found, missing_value<typename Table::Value> - 1);
    SliceCursor batch(keys.size(), found.size());

    auto const prepare = [&] {
      get_filled_table();
      batch.advance();
    };
    auto const check = [&] {
      return check_found<Table>(batch.get_slice(keys), found, batch.get_slice(stored_keys));
    };
    measure(result_ids,
            {found.size(), prepare, [&] { table_->find(batch.get_slice(keys), found); }, check});
  }

  void erase(std::vector<ResultId> const& result_ids) {
    auto const prepare = [&] {
      round_.advance();
      get_filled_table();
      filled_ = false;
    };
    measure(result_ids,
            {work_.size(), prepare, [&] { table_->erase(round_.get_slice(work_.hits)); },
             [&] { return content_.is_empty(*table_); }});
  }

  Table& get_filled_table() {
    if (!filled_) rebuild();
    return *table_;
  }

  void measure(std::vector<ResultId> const& result_ids, TimedWork const& work) {
    if (has_capacity_) {
      session_.measure(result_ids, work, setting_);
    } else if (!result_ids.empty()) {
      session_.add_note(result_ids[0].case_name, "skipped " + result_ids[0].implementation + ", " +
                                                     setting_ +
                                                     ": inserts fail at its maximum capacity");
    }
  }

 private:
  void rebuild() {
    table_->clear();
    table_->insert(round_.get_slice(work_.keys), round_.get_slice(work_.values));
    filled_ = true;
  }

  Session& session_;
  Workload<Table> const& work_;
  std::string setting_;
  std::unique_ptr<Table> table_;
  ContentCheck<Table> content_;
  SliceCursor round_;
  bool has_capacity_;
  bool filled_ = false;
};

inline std::vector<std::string> make_operation_names(std::string const& workload) {
  return {"build/" + workload, "hit/" + workload, "miss/" + workload, "erase/" + workload};
}

/// Times every implementation that is registered in `families`, except the `excluded` peers and
/// settings. Only `half_miss_families` have the operation half-miss.
template <class Table>
void time_operations(Session& session, std::vector<std::string> const& families,
                     std::string const& name, Workload<Table> const& work,
                     std::set<std::string> const& excluded = {},
                     std::vector<std::string> const& half_miss_families = {}) {
  typename Table::Keys half_misses;
  for (auto const& implementation : get_implementations<Table>()) {
    auto const& peer = implementation.registrations.front().name;
    if (excluded.count(peer) != 0 || excluded.count(implementation.setting) != 0) continue;
    auto const build = implementation.select_result_ids(session, families, "build/" + name);
    auto const hit = implementation.select_result_ids(session, families, "hit/" + name);
    auto const miss = implementation.select_result_ids(session, families, "miss/" + name);
    auto const erase = implementation.select_result_ids(session, families, "erase/" + name);
    auto const half_miss =
        implementation.select_result_ids(session, half_miss_families, "half-miss/" + name);
    if (build.empty() && hit.empty() && miss.empty() && erase.empty() && half_miss.empty())
      continue;
    if (!half_miss.empty() && half_misses.size() == 0) half_misses = work.make_half_misses();

    Operations<Table> operations(session, work, implementation);
    operations.build(build);
    operations.find(hit, true);
    operations.find(miss, false);
    operations.find(half_miss, half_misses, work.hits);
    operations.erase(erase);
  }
}

/// Makes the table of Kohash's implementation in `family`.
template <class Table>
std::unique_ptr<Table> make_kohash_table(std::string const& family, TableConfig const& config) {
  for (auto const& implementation : get_implementations<Table>()) {
    for (auto const& registration : implementation.registrations) {
      if (registration.family == family && registration.name == kohash)
        return implementation.make(config);
    }
  }
  throw std::logic_error("Kohash is not registered in the family " + family);
}

}  // namespace bench::core

#endif
