#include <Eigen/SparseCore>

#include "sparse/Jobs.hpp"

namespace bench::sparse {
namespace {

/// Adapts the arrays to the triplet iterator of Eigen, without a copy.
struct TripletIterator {
  int const* rows;
  int const* columns;
  double const* values;
  std::size_t i;

  int row() const { return rows[i]; }
  int col() const { return columns[i]; }
  double value() const { return values[i]; }
  TripletIterator const* operator->() const { return this; }
  void operator++() { ++i; }
  bool operator!=(TripletIterator const& other) const { return i != other.i; }
  bool operator==(TripletIterator const& other) const { return i == other.i; }
};

template <class Exec>
AssembledMatrix<Exec> set_from_triplets(LocalTriples<Exec> const& triples) {
  auto const matrix =
      std::make_shared<Eigen::SparseMatrix<double, Eigen::RowMajor>>(triples.order, triples.order);
  TripletIterator const begin{triples.rows.data(), triples.columns.data(), triples.values.data(),
                              0};
  TripletIterator end = begin;
  end.i = triples.values.size();
  matrix->setFromTriplets(begin, end);
  return {make_square_matrix<Exec>(Array<Exec, int>(matrix->outerIndexPtr(), triples.order + 1),
                                   Array<Exec, int>(matrix->innerIndexPtr(), matrix->nonZeros()),
                                   Array<Exec, double>(matrix->valuePtr(), matrix->nonZeros())),
          {},
          matrix};
}

bool const is_registered = for_each_space([](auto space) {
  add_job("assemble-local", "eigen", set_from_triplets<typename decltype(space)::type>);
});

}  // namespace
}  // namespace bench::sparse
