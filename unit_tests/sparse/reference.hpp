// Random inputs, and their serial reference results in a std::map.
#ifndef KOHASH_TEST_SPARSE_REFERENCE_HPP
#define KOHASH_TEST_SPARSE_REFERENCE_HPP

#include <Kohash_Sparse.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "core/support.hpp"

namespace KohashTest {

using Id = std::int64_t;
using Matrix = KokkosSparse::CrsMatrix<double, int, Exec::device_type>;
using Assembly = Kohash::Assembly<Matrix>;
using Entries = std::map<std::pair<Id, Id>, double>;

struct Triples {
  std::vector<Id> rows;
  std::vector<Id> columns;
  std::vector<double> values;

  void append(Id row, Id column, double value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  }

  Entries compute_sums(Entries sums = {}) const {
    for (std::size_t i = 0; i < rows.size(); ++i) sums[{rows[i], columns[i]}] += values[i];
    return sums;
  }

  template <class... Options>
  Assembly assemble(Options const&... options) const {
    return Kohash::assemble<Matrix>(Exec{}, to_view(rows), to_view(columns), to_view(values),
                                    options...);
  }
};

/// Values of many magnitudes, whose sums depend on their order.
inline double generate_value(std::mt19937_64& random) {
  auto const exponent = static_cast<int>(random() % 40);
  return std::ldexp(static_cast<double>(random() % 2'000'001) / 3 - 333'333, -exponent);
}

inline Triples generate_triples(std::size_t count, Id row_count, Id column_count) {
  std::mt19937_64 random(count);
  Triples triples;
  for (std::size_t i = 0; i < count; ++i) {
    auto const row = static_cast<Id>(random() % row_count);
    auto const column = static_cast<Id>(random() % column_count);
    triples.append(row, column, generate_value(random));
  }
  return triples;
}

/// The blocks of elements that each join `corner_count` nearby nodes, with integer values.
inline Triples generate_element_triples(int element_count, int corner_count, Id node_count) {
  std::mt19937_64 random(element_count);
  Triples triples;
  for (int element = 0; element < element_count; ++element) {
    auto const first = static_cast<Id>(random() % node_count);
    auto const ids =
        generate<Id>(corner_count, [&](auto) { return (first + random() % 50) % node_count; });
    for (Id const row : ids)
      for (Id const column : ids) triples.append(row, column, static_cast<double>(random() % 100));
  }
  return triples;
}

/// Row r has r triples, which covers every algorithm that merges a row.
inline Triples generate_staircase(int row_count, Id column_count) {
  std::mt19937_64 random(row_count);
  Triples triples;
  for (int step = 0; step < row_count; ++step) {
    for (int row = step + 1; row < row_count; ++row) {
      auto const column = static_cast<Id>(random() % column_count);
      triples.append(row, column, generate_value(random));
    }
  }
  return triples;
}

/// Spreads ids over all 64 bits, and keeps the extremes among them.
inline Triples scatter_ids(Triples triples) {
  for (auto* ids : {&triples.rows, &triples.columns}) {
    for (Id& id : *ids) {
      Id const special[] = {0, -1, std::numeric_limits<Id>::min(), std::numeric_limits<Id>::max()};
      id = id < 4 ? special[id] : static_cast<Id>(std::uint64_t(id) * 0xd1342543de82ef95U);
    }
  }
  return triples;
}

/// The entries by their local ids, in storage order. Each has the value 0 unless values are given.
template <class Graph>
Triples get_stored_triples(Graph const& graph, std::vector<double> const& values = {}) {
  auto const row_map = to_vector(graph.row_map);
  auto const columns = to_vector(graph.entries);
  EXPECT_EQ(std::size_t(row_map.at(0)), 0U);
  EXPECT_EQ(std::size_t(row_map.back()), columns.size());
  Triples stored;
  for (std::size_t row = 0; row + 1 < row_map.size(); ++row)
    for (auto e = row_map[row]; e < row_map[row + 1]; ++e)
      stored.append(static_cast<Id>(row), columns.at(e), values.empty() ? 0 : values.at(e));
  return stored;
}

/// Also checks that each row's columns ascend.
inline Entries get_entries(Triples const& stored) {
  for (std::size_t i = 1; i < stored.rows.size(); ++i)
    if (stored.rows[i - 1] == stored.rows[i] && stored.columns[i - 1] >= stored.columns[i])
      ADD_FAILURE() << "row " << stored.rows[i] << " is not sorted";
  return stored.compute_sums();
}

template <class AnyMatrix>
Entries get_matrix_entries(AnyMatrix const& matrix) {
  auto const values = to_vector(matrix.values);
  return get_entries(get_stored_triples(matrix.graph, {values.begin(), values.end()}));
}

/// By global ids, if it has any.
inline Entries get_entries(Assembly const& assembly) {
  Entries local = get_matrix_entries(assembly.matrix());
  if (!assembly.row_index().is_allocated()) return local;
  auto const rows = to_vector(assembly.row_index().keys(Exec{}));
  auto const columns = to_vector(assembly.column_index().keys(Exec{}));
  Entries global;
  for (auto const& [position, value] : local)
    global[{rows.at(position.first), columns.at(position.second)}] = value;
  return global;
}

inline std::vector<Id> get_first_occurrences(std::vector<Id> const& ids,
                                             std::vector<Id> known = {}) {
  std::map<Id, bool> seen;
  for (Id const id : known) seen[id] = true;
  for (Id const id : ids)
    if (!std::exchange(seen[id], true)) known.push_back(id);
  return known;
}

}  // namespace KohashTest

#endif
