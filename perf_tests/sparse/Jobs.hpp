// The inputs of the suite `sparse`, and the registry of its implementations.
#ifndef KOHASH_BENCH_SPARSE_JOBS_HPP
#define KOHASH_BENCH_SPARSE_JOBS_HPP

#include <Kokkos_Core.hpp>
// Older versions of this header need Kokkos_Core.hpp before them.
#include <KokkosSparse_CrsMatrix.hpp>
#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/Report.hpp"
#include "harness/Spaces.hpp"

namespace bench::sparse {

template <class Exec>
using Matrix = KokkosSparse::CrsMatrix<double, int, typename Exec::device_type, void, int>;

/// The triples of a square matrix.
template <class Exec, class Id>
struct Triples {
  int order;
  Array<Exec, Id> rows;
  Array<Exec, Id> columns;
  Array<Exec, double> values;
};
template <class Exec>
using LocalTriples = Triples<Exec, int>;
template <class Exec>
using GlobalTriples = Triples<Exec, std::int64_t>;

/// Cell c has `corners` nodes, and its triples are the c-th square block of them, row by row.
template <class Exec>
struct Cells {
  int corners;
  Array<Exec, std::int64_t> nodes;
  GlobalTriples<Exec> triples;
};

template <class Exec>
struct Aggregation {
  Matrix<Exec> fine;
  Array<Exec, int> aggregates;
  int count;
};

template <class Exec>
struct AssembledMatrix {
  Matrix<Exec> matrix;
  Array<Exec, std::int64_t> ids = {};  ///< the global id of each row, if it has one
  std::shared_ptr<void> owner = {};    ///< other state of the implementation
  bool is_sorted = true;
};

template <class Exec>
struct Renumbered {
  LocalTriples<Exec> triples;
  Array<Exec, std::int64_t> ids;
};

/// The kinds of work. One that returns a function does its set-up, untimed, before it returns.
template <class Exec>
using Work = std::function<AssembledMatrix<Exec>()>;
template <class Exec>
using AssembleLocal = AssembledMatrix<Exec>(LocalTriples<Exec> const&);
template <class Exec>
using AssembleGlobal = AssembledMatrix<Exec>(GlobalTriples<Exec> const&);
template <class Exec>
using Renumber = Renumbered<Exec>(GlobalTriples<Exec> const&);
template <class Exec>
using Contract = Work<Exec>(Aggregation<Exec> const&);
/// Zeroes an assembled matrix and adds the cells again, by the method that the family names.
template <class Exec>
using Reassemble = Work<Exec>(Cells<Exec> const&);

template <class Kind>
struct Job {
  std::string family;
  std::string name;
  Kind* call;
};

template <class Kind>
std::vector<Job<Kind>>& get_jobs() {
  static std::vector<Job<Kind>> all;
  return all;
}

template <class Kind>
void add_job(std::string family, std::string name, Kind* call) {
  get_jobs<Kind>().push_back({std::move(family), std::move(name), call});
}

/// For the set-up of other work.
template <class Exec>
AssembledMatrix<Exec> assemble_untimed(LocalTriples<Exec> const& triples) {
  auto const& all = get_jobs<AssembleLocal<Exec>>();
  return std::find_if(all.begin(), all.end(), [](auto const& job) { return job.name == kohash; })
      ->call(triples);
}

/// A matrix that shares these arrays.
template <class Exec>
Matrix<Exec> make_square_matrix(Array<Exec, int> const& row_map, Array<Exec, int> const& columns,
                                Array<Exec, double> const& values) {
  int const order = static_cast<int>(row_map.size()) - 1;
  return Matrix<Exec>("Kohash::bench::matrix", order, order, static_cast<int>(values.size()),
                      values, row_map, columns);
}

}  // namespace bench::sparse

#endif
