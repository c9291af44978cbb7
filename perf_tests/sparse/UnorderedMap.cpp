// Local ids for the peers from Kokkos::UnorderedMap, and re-assembly with them by sumIntoValues.
#include <Kokkos_UnorderedMap.hpp>

#include "harness/HugePages.hpp"
#include "harness/Keys.hpp"
#include "sparse/Jobs.hpp"

namespace bench::sparse {
namespace {

template <class Exec>
using IdMap = Kokkos::UnorderedMap<std::int64_t, int, typename Exec::device_type, CheapHash32>;

template <class Exec>
Renumbered<Exec> renumber_in(IdMap<Exec> const& map, GlobalTriples<Exec> const& global) {
  std::size_t const n = global.values.size();
  Renumbered<Exec> const local{{global.order, allocate_huge_pages<Exec, int>(n),
                                allocate_huge_pages<Exec, int>(n), global.values},
                               allocate<Exec, std::int64_t>(global.order)};
  Array<Exec, int> const count("Kohash::bench::count", 1);
  for_each_index<Exec>(
      n, KOKKOS_LAMBDA(std::size_t i) {
        auto const result = map.insert(global.rows(i));
        local.triples.rows(i) = static_cast<int>(result.index());
        if (!result.success()) return;
        int const id = fetch_add<Exec>(count(0), 1);
        map.value_at(result.index()) = id;
        local.ids(id) = global.rows(i);
      });
  for_each_index<Exec>(
      n, KOKKOS_LAMBDA(std::size_t i) {
        local.triples.rows(i) = map.value_at(local.triples.rows(i));
        local.triples.columns(i) = map.value_at(map.find(global.columns(i)));
      });
  return local;
}

template <class Exec>
Renumbered<Exec> renumber(GlobalTriples<Exec> const& global) {
  return renumber_in<Exec>(IdMap<Exec>(global.order + global.order / 4), global);
}

/// `local_id(cell * corners + corner)` gives a node's row.
template <class Exec, class LocalId>
void sum_into(Matrix<Exec> const& matrix, Cells<Exec> const& cells, LocalId const& local_id) {
  int const k = cells.corners;
  auto const values = cells.triples.values;
  Kokkos::deep_copy(Exec(), matrix.values, 0.0);
  for_each_index<Exec>(
      cells.nodes.size() / k, KOKKOS_LAMBDA(std::size_t cell) {
        int nodes[8];
        for (int i = 0; i < k; ++i) nodes[i] = local_id(cell * k + i);
        for (int i = 0; i < k; ++i)
          matrix.sumIntoValues(nodes[i], nodes, k, &values((cell * k + i) * k), true,
                               !is_serial<Exec>);
      });
}

template <class Exec>
struct FindLocalId {
  IdMap<Exec> map;
  Array<Exec, std::int64_t> nodes;
  KOKKOS_FUNCTION int operator()(std::size_t i) const { return map.value_at(map.find(nodes(i))); }
};

/// With `caches_local_ids`, the cells' local ids are found in advance.
template <class Exec, bool caches_local_ids>
Work<Exec> reassemble(Cells<Exec> const& cells) {
  int const order = cells.triples.order;
  FindLocalId<Exec> const find_local_id{IdMap<Exec>(order + order / 4), cells.nodes};
  auto const local = renumber_in<Exec>(find_local_id.map, cells.triples);
  auto assembled = assemble_untimed<Exec>(local.triples);
  assembled.ids = local.ids;
  auto const local_ids = allocate<Exec, int>(cells.nodes.size());
  for_each_index<Exec>(
      local_ids.size(), KOKKOS_LAMBDA(std::size_t i) { local_ids(i) = find_local_id(i); });
  return [=] {
    caches_local_ids ? sum_into(assembled.matrix, cells, local_ids)
                     : sum_into(assembled.matrix, cells, find_local_id);
    return assembled;
  };
}

bool const is_registered = for_each_space([](auto space) {
  using Exec = typename decltype(space)::type;
  add_job("assemble", "UnorderedMap", renumber<Exec>);
  add_job("again-places", "sumIntoValues", reassemble<Exec, true>);
  add_job("again-ids", "sumIntoValues", reassemble<Exec, false>);
});

}  // namespace
}  // namespace bench::sparse
