// Programs that were written for Kokkos::UnorderedMap, compiled with it and with Kohash's.
#include <string>

#include "harness/Registry.hpp"
#include "ports/AtomMap.hpp"
#include "ports/ColumnMap.hpp"
#include "ports/NodeGraph.hpp"
#include "ports/OctreeNeighbours.hpp"

namespace bench::ports {
namespace {

template <template <class, class, class> class Table, class Problem>
void measure(Session& session, ResultId const& result_id, Problem const& problem) {
  if (!session.is_selected(result_id)) return;
  typename Problem::template Solver<Table> solver{problem};
  TimedWork const work{problem.item_count, [] {}, [&] { solver.run(); },
                       [&] { return problem.check(); }};
  session.measure({result_id}, work);
}

template <class Problem>
void run_case(Session& session, std::string const& name) {
  if (!session.is_selected(name)) return;
  Problem const problem;
  measure<KohashTable>(session, {name, kohash}, problem);
  measure<KokkosTable>(session, {name, "UnorderedMap"}, problem);
  measure<RefTable>(session, {name, "floor: Map ref"}, problem);
  session.finish_cases();
}

void run_suite(Session& session) {
  run_on_each_space(session, [&](auto space) {
    using Exec = typename decltype(space)::type;
    run_case<NodeGraph<Exec>>(session, "program/node-graph");
    run_case<OctreeNeighbours<Exec>>(session, "program/octree-neighbours");
    run_case<AtomMap<Exec>>(session, "program/atom-map");
    run_case<ColumnMap<Exec>>(session, "program/column-map");
  });
}

bool const added = register_suite("ports", run_suite);

}  // namespace
}  // namespace bench::ports
