// Growth, memory and small calls.
#ifndef KOHASH_BENCH_CORE_OVERHEADS_HPP
#define KOHASH_BENCH_CORE_OVERHEADS_HPP

#include <iomanip>
#include <sstream>

#include "core/Operations.hpp"
#include "harness/Allocations.hpp"

namespace bench::core {

/// Times builds from capacity 0 and from a reserved table. Both times include the allocation.
template <class Table>
void time_growth(Session& session, std::string const& name, Workload<Table> const& work) {
  ContentCheck<Table> const content(work);
  SliceCursor round(work.keys.size(), work.size());
  std::unique_ptr<Table> table;

  auto const build = [&](std::size_t capacity, std::size_t batches) {
    auto const prepare = [&] {
      table.reset();
      round.advance();
    };
    auto const run = [&, capacity, batches] {
      table = make_kohash_table<Table>("bulk", {capacity, 0});
      SliceCursor batch(work.size(), work.size() / batches);
      for (std::size_t i = 0; i < batches; ++i, batch.advance()) {
        table->insert(batch.get_slice(round.get_slice(work.keys)),
                      batch.get_slice(round.get_slice(work.values)));
      }
    };
    return TimedWork{work.size(), prepare, run, [&] { return content.contains_all(*table); }};
  };

  auto const one_batch_case = "grow/1-batch/" + name;
  auto const hundred_batch_case = "grow/100-batches/" + name;
  session.measure({{one_batch_case, kohash}}, build(0, 1));
  session.measure({{hundred_batch_case, kohash}}, build(0, 100));
  session.measure({{one_batch_case, "floor-reserved"}, {hundred_batch_case, "floor-reserved"}},
                  build(work.size(), 1));
  session.measure({{hundred_batch_case, "floor-reserved-batches"}}, build(work.size(), 100));
}

/// Reports a table's memory relative to its payload, and the allocations in a clear and refill.
template <class Table>
void report_memory(Session& session, std::string const& family, std::string const& case_name,
                   Workload<Table> const& work) {
  if (!session.is_selected(case_name)) return;
  std::unique_ptr<Table> table;
  auto const rebuild = [&] {
    table->clear();
    table->insert(slice(work.keys, 0, work.size()), slice(work.values, 0, work.size()));
    Kokkos::fence();
  };
  auto const reserved =
      track_allocations([&] { table = make_kohash_table<Table>(family, work.config); });
  auto const first = track_allocations(rebuild);
  auto const second = track_allocations(rebuild);

  auto const payload = static_cast<double>(
      work.size() * (sizeof(typename Table::Key) + sizeof(typename Table::Value)));
  auto const ratio = [&](std::int64_t extra) {
    return static_cast<double>(reserved.live_bytes + extra) / payload;
  };
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << ratio(0) << "x the payload when reserved, "
       << ratio(first.live_bytes) << "x when filled, " << ratio(first.peak_bytes)
       << "x at the peak; " << second.count << " allocations in a clear and refill";
  session.add_note(case_name, text.str());
}

inline constexpr std::size_t small_batch_size = 16;

struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(std::size_t /*i*/) const {}
};

/// Times bulk calls on 16 keys each, against as many empty kernels.
template <class Table>
void time_small_calls(Session& session) {
  using Exec = typename Table::Exec;
  constexpr std::size_t calls = 256;
  auto const name = Workload<Table>::make_name(Pattern::Random, small_batch_size);
  if (!is_any_selected(session, {"small"}, {"insert/" + name, "hit/" + name})) return;

  auto const work = Workload<Table>::make(Pattern::Random, small_batch_size * calls);
  auto const table = make_kohash_table<Table>("bulk", work.config);
  auto const found = allocate<Exec, typename Table::Value>(work.size());
  ContentCheck<Table> const content(work);
  SliceCursor round(work.keys.size(), work.size());

  // The subviews are created outside the timed region.
  std::vector<typename Table::Keys> keys(calls);
  std::vector<typename Table::Keys> hits(calls);
  std::vector<typename Table::Values> values(calls);
  std::vector<typename Table::Found> outputs(calls);
  auto const prepare_empty_table = [&] {
    round.advance();
    SliceCursor call(work.size(), small_batch_size);
    for (std::size_t i = 0; i < calls; ++i, call.advance()) {
      keys[i] = call.get_slice(round.get_slice(work.keys));
      hits[i] = call.get_slice(round.get_slice(work.hits));
      values[i] = call.get_slice(round.get_slice(work.values));
      outputs[i] = call.get_slice(found);
    }
    table->clear();
  };
  auto const insert = [&] {
    for (std::size_t i = 0; i < calls; ++i) table->insert(keys[i], values[i]);
  };
  auto const prepare_full_table = [&] {
    prepare_empty_table();
    insert();
  };
  auto const find = [&] {
    for (std::size_t i = 0; i < calls; ++i) table->find(hits[i], outputs[i]);
  };
  auto const launch = [&] {
    for (std::size_t i = 0; i < calls; ++i) for_each_index<Exec>(small_batch_size, EmptyKernel{});
  };

  auto const insert_case = "small/insert/" + name;
  auto const find_case = "small/hit/" + name;
  session.measure({{insert_case, kohash}}, {work.size(), prepare_empty_table, insert,
                                            [&] { return content.contains_all(*table); }});
  session.measure({{find_case, kohash}}, {work.size(), prepare_full_table, find, [&] {
                                            auto const round_keys = round.get_slice(work.hits);
                                            return check_found<Table>(round_keys, found,
                                                                      round_keys);
                                          }});
  session.measure({{insert_case, "floor-empty-kernel"}, {find_case, "floor-empty-kernel"}},
                  {work.size(), [] {}, launch, [] { return true; }});  // it has no result
  session.finish_cases();
}

}  // namespace bench::core

#endif
