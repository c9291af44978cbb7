// The cases of the suite `sparse`.
#include <Kokkos_Timer.hpp>
#include <algorithm>
#include <limits>

#include "harness/Registry.hpp"
#include "sparse/Workload.hpp"

namespace bench::sparse {
namespace {

struct Mesh {
  int dimensions;
  std::size_t rows;

  Grid grid() const { return Grid::from_node_count(dimensions, rows); }
  std::string name(std::string const& order) const {
    return (dimensions == 2 ? "quad/" : "hex/") + order + '/' + format_count(rows);
  }
};

/// Times the implementations of one case, and checks each one's matrix.
template <class Exec>
class Case {
 public:
  Case(Session& session, std::string name, std::size_t triple_count, std::uint64_t expected)
      : session_(session),
        name_(std::move(name)),
        triple_count_(triple_count),
        expected_(expected) {}

  /// coo2crs takes microseconds a triple, so it skips the large cases, and on a GPU it runs only in
  /// the full grid.
  bool is_selected(std::string const& implementation) const {
    bool const is_fast_enough =
        triple_count_ <= 1'000'000 && (!is_gpu<Exec> || session_.is_full_grid());
    return (implementation != "coo2crs" || is_fast_enough) &&
           session_.is_selected({name_, implementation});
  }

  void time(std::string const& implementation, Work<Exec> const& work) const {
    if (!is_selected(implementation)) return;
    AssembledMatrix<Exec> assembled;
    session_.measure({{name_, implementation}},
                     {triple_count_, [&] { assembled = {}; }, [&] { assembled = work(); },
                      [&] { return compute_checksum(assembled) == expected_; }});
  }

 private:
  Session& session_;
  std::string name_;
  std::size_t triple_count_;
  std::uint64_t expected_;
};

/// Peers take only local ids. They get them from the map that is fastest on this input.
template <class Exec>
Renumber<Exec>* find_fastest_renumbering(GlobalTriples<Exec> const& triples) {
  Renumber<Exec>* fastest = nullptr;
  double min_seconds = std::numeric_limits<double>::infinity();
  int const run_count = triples.values.size() < 1'000'000 ? 5 : 1;
  for (auto const& job : get_jobs<Renumber<Exec>>()) {
    for (int run = 0; run < run_count; ++run) {
      Kokkos::Timer const timer;
      job.call(triples);
      Kokkos::fence();
      double const seconds = timer.seconds();
      if (seconds < min_seconds) fastest = job.call;
      min_seconds = std::min(min_seconds, seconds);
    }
  }
  return fastest;
}

template <class Exec>
void time_local(Session& session, std::string const& name, LocalTriples<Exec> const& triples) {
  if (!session.is_selected(name)) return;
  Case<Exec> const timed_case(session, name, triples.values.size(), compute_checksum(triples));
  for (auto const& job : get_jobs<AssembleLocal<Exec>>())
    timed_case.time(job.name, [&] { return job.call(triples); });
}

template <class Exec>
void time_global(Session& session, std::string const& name, GlobalTriples<Exec> const& triples) {
  if (!session.is_selected(name)) return;
  Case<Exec> const timed_case(session, name, triples.values.size(), compute_checksum(triples));
  for (auto const& job : get_jobs<AssembleGlobal<Exec>>()) {
    if (job.family != name.substr(0, name.find('/'))) continue;
    timed_case.time(job.name, [&] { return job.call(triples); });
  }
  Renumber<Exec>* renumber = nullptr;
  for (auto const& job : get_jobs<AssembleLocal<Exec>>()) {
    if (job.name == kohash || !timed_case.is_selected(job.name)) continue;
    if (renumber == nullptr) renumber = find_fastest_renumbering(triples);
    timed_case.time(job.name, [&] {
      auto const local = renumber(triples);
      auto assembled = job.call(local.triples);
      assembled.ids = local.ids;
      return assembled;
    });
  }
}

template <class Exec>
void time_reassembly(Session& session, std::string const& family, std::string const& mesh_name,
                     Cells<Exec> const& cells) {
  auto const name = make_case_name(family, mesh_name);
  if (!session.is_selected(name)) return;
  Case<Exec> const timed_case(session, name, cells.triples.values.size(),
                              compute_checksum(cells.triples));
  for (auto const& job : get_jobs<Reassemble<Exec>>())
    if (job.family == family && timed_case.is_selected(job.name))
      timed_case.time(job.name, job.call(cells));

  ResultId const floor{name, "floor-first-assembly"};
  auto const first =
      session.get_kohash_ns(make_case_name("assemble", mesh_name), Exec().concurrency());
  if (first && session.is_selected(floor)) session.record(floor, *first);
}

template <class Exec>
void run_assembly_cases(Session& session, Mesh mesh, Order order, std::string const& order_name) {
  auto const mesh_name = mesh.name(order_name);
  std::vector<std::string> first_families{"assemble"};
  if (session.is_full_grid()) first_families.emplace_back("assemble-in-order");
  std::vector<std::string> later_families{"again"};
  if (order != Order::ShuffledTriples)
    later_families.insert(later_families.end(), {"again-places", "again-ids"});
  bool const is_local_selected = session.is_selected(make_case_name("assemble-local", mesh_name));
  bool const is_first_selected = is_any_selected(session, first_families, {mesh_name});
  bool const is_later_selected = is_any_selected(session, later_families, {mesh_name});
  if (!is_local_selected && !is_first_selected && !is_later_selected) return;

  auto triples = make_triples<Exec>(mesh.grid(), order);
  time_local(session, make_case_name("assemble-local", mesh_name), triples);
  if (is_first_selected || is_later_selected) {
    auto const cells = scatter_ids(mesh.grid(), std::exchange(triples, {}));
    for (auto const& family : first_families)
      time_global(session, make_case_name(family, mesh_name), cells.triples);
    for (auto const& family : later_families) time_reassembly(session, family, mesh_name, cells);
  }
  session.finish_cases();
}

template <class Exec>
void run_contraction_case(Session& session, Mesh mesh, bool shuffled, bool has_pair_aggregates) {
  auto const name = (has_pair_aggregates ? "contract/pairs/" : "contract/blocks/") +
                    mesh.name(shuffled ? "shuffled" : "ordered");
  if (!session.is_selected(name)) return;
  auto const input = make_aggregation<Exec>(mesh.grid(), shuffled, has_pair_aggregates);
  Case<Exec> const timed_case(session, name, input.fine.nnz(),
                              compute_checksum(make_coarse_triples(input)));
  for (auto const& job : get_jobs<Contract<Exec>>())
    if (timed_case.is_selected(job.name)) timed_case.time(job.name, job.call(input));
  for (auto const& job : get_jobs<AssembleLocal<Exec>>())
    if (job.name != kohash)
      timed_case.time(job.name, [&] { return job.call(make_coarse_triples(input)); });
  session.finish_cases();
}

template <class Exec>
void run_cases(Session& session) {
  std::vector<Mesh> meshes{{2, 10'000}, {3, 10'000}, {2, 500'000}, {3, 125'000}};
  if (session.is_full_grid()) meshes.insert(meshes.end(), {{2, 10'000'000}, {3, 2'000'000}});
  for (Mesh const mesh : meshes) {
    run_assembly_cases<Exec>(session, mesh, Order::Ordered, "ordered");
    run_assembly_cases<Exec>(session, mesh, Order::ShuffledCells, "shuffled");
    if (mesh.dimensions == 2)
      run_assembly_cases<Exec>(session, mesh, Order::ShuffledTriples, "random");
    for (bool const shuffled : {false, true})
      for (bool const has_pair_aggregates : {true, false})
        run_contraction_case<Exec>(session, mesh, shuffled, has_pair_aggregates);
  }
}

void run_suite(Session& session) {
  run_on_each_space(session,
                    [&](auto space) { run_cases<typename decltype(space)::type>(session); });
}

bool const is_registered = register_suite("sparse", run_suite);

}  // namespace
}  // namespace bench::sparse
