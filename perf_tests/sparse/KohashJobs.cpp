#include <Kohash_Sparse.hpp>

#include "sparse/Jobs.hpp"

namespace bench::sparse {
namespace {

template <class Exec>
using Assembly = Kohash::Assembly<Matrix<Exec>>;

template <class Exec>
AssembledMatrix<Exec> assemble_local(LocalTriples<Exec> const& triples) {
  auto const assembly = std::make_shared<Assembly<Exec>>(
      Kohash::assemble<Matrix<Exec>>(Exec(), triples.rows, triples.columns, triples.values,
                                     Kohash::LocalIds{triples.order, triples.order}));
  return {assembly->matrix(), {}, assembly};
}

template <class Exec, class... Order>
AssembledMatrix<Exec> assemble_global(GlobalTriples<Exec> const& triples) {
  auto const assembly = std::make_shared<Assembly<Exec>>(Kohash::assemble<Matrix<Exec>>(
      Exec(), triples.rows, triples.columns, triples.values, Order{}...));
  return {assembly->matrix(), assembly->row_index().keys(Exec()), assembly};
}

/// `make_add(assembly)` gives the function that adds all cells.
template <class Exec, class MakeAdd>
Work<Exec> reassemble(Cells<Exec> const& cells, MakeAdd const& make_add) {
  auto assembled = assemble_global<Exec>(cells.triples);
  auto const& assembly = *static_cast<Assembly<Exec> const*>(assembled.owner.get());
  return [assembled, &assembly, add = make_add(assembly)] {
    assembly.zero(Exec());
    add();
    return assembled;
  };
}

template <class Exec>
Work<Exec> reassemble_in_bulk(Cells<Exec> const& cells) {
  return reassemble(cells, [&](Assembly<Exec> const& assembly) {
    return [&] { assembly.add(Exec(), cells.triples.values); };
  });
}

template <class Exec>
void add_by_value_index(typename Assembly<Exec>::ref_type const& ref,
                        Array<Exec, int> const& value_indices, Cells<Exec> const& cells) {
  std::size_t const block = cells.corners * cells.corners;
  auto const values = cells.triples.values;
  for_each_index<Exec>(
      values.size() / block, KOKKOS_LAMBDA(std::size_t cell) {
        for (std::size_t i = cell * block; i < (cell + 1) * block; ++i)
          ref.add_at(value_indices(i), values(i));
      });
}

template <class Exec>
Work<Exec> reassemble_by_value_index(Cells<Exec> const& cells) {
  return reassemble(cells, [&](Assembly<Exec> const& assembly) {
    return [&, value_indices = assembly.places(Exec())] {
      add_by_value_index<Exec>(assembly.ref(Exec()), value_indices, cells);
    };
  });
}

template <class Exec>
void add_by_ids(typename Assembly<Exec>::ref_type const& ref, Cells<Exec> const& cells) {
  int const k = cells.corners;
  auto const nodes = cells.nodes;
  auto const values = cells.triples.values;
  for_each_index<Exec>(
      nodes.size() / k, KOKKOS_LAMBDA(std::size_t cell) {
        ref.add_block(&nodes(cell * k), k, &nodes(cell * k), k, &values(cell * k * k));
      });
}

template <class Exec>
Work<Exec> reassemble_by_ids(Cells<Exec> const& cells) {
  return reassemble(cells, [&](Assembly<Exec> const& assembly) {
    return [&] { add_by_ids<Exec>(assembly.ref(Exec()), cells); };
  });
}

template <class Exec>
Work<Exec> contract(Aggregation<Exec> const& input) {
  return [&] {
    return AssembledMatrix<Exec>{
        Kohash::contract(Exec(), input.fine, input.aggregates, input.count)};
  };
}

bool const is_registered = for_each_space([](auto space) {
  using Exec = typename decltype(space)::type;
  add_job("assemble-local", kohash, assemble_local<Exec>);
  add_job<AssembleGlobal<Exec>>("assemble", kohash, assemble_global<Exec>);
  add_job<AssembleGlobal<Exec>>("assemble-in-order", kohash,
                                assemble_global<Exec, Kohash::InOrder>);
  add_job("again", kohash, reassemble_in_bulk<Exec>);
  add_job("again-places", kohash, reassemble_by_value_index<Exec>);
  add_job("again-ids", kohash, reassemble_by_ids<Exec>);
  add_job("contract", kohash, contract<Exec>);
});

}  // namespace
}  // namespace bench::sparse
