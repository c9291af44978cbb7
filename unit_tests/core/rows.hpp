// Rows of doubles on the host, in Views of any layout, and in a serial reference table.
#ifndef KOHASH_TEST_ROWS_HPP
#define KOHASH_TEST_ROWS_HPP

#include <cmath>
#include <map>

#include "support.hpp"

namespace KohashTest {

using Key = std::int64_t;
using Keys = std::vector<Key>;
using Row = std::vector<double>;
using Rows = std::vector<Row>;
using RowsByKey = std::map<Key, Row>;
using VectorMap = Kohash::VectorMap<Key, double, Exec>;

template <class Layout = Kokkos::LayoutRight>
using RowView = Kokkos::View<double**, Layout, ViewMemory>;

/// A host buffer as large as the memory that a rank-2 View spans. A strided View's span() may
/// extend past its last element, and past the allocation.
template <class Matrix>
std::vector<double> make_host_buffer(Matrix const& view) {
  if (view.size() == 0) return {};
  return std::vector<double>((view.extent(0) - 1) * view.stride(0) +
                             (view.extent(1) - 1) * view.stride(1) + 1);
}

template <class Matrix>
double& get_element(std::vector<double>& buffer, Matrix const& view, std::size_t i, std::size_t j) {
  return buffer[i * view.stride(0) + j * view.stride(1)];
}

template <class Matrix>
void write_rows(Matrix const& view, Rows const& rows) {
  auto buffer = make_host_buffer(view);
  for (std::size_t i = 0; i < rows.size(); ++i)
    for (std::size_t j = 0; j < view.extent(1); ++j) get_element(buffer, view, i, j) = rows[i][j];
  copy_elements<ViewMemory, Kokkos::HostSpace>(view.data(), buffer.data(), buffer.size());
}

template <class Matrix>
Rows read_rows(Matrix const& view) {
  auto buffer = make_host_buffer(view);
  copy_elements<Kokkos::HostSpace, ViewMemory>(buffer.data(), view.data(), buffer.size());
  Rows rows(view.extent(0), Row(view.extent(1)));
  for (std::size_t i = 0; i < rows.size(); ++i)
    for (std::size_t j = 0; j < view.extent(1); ++j) rows[i][j] = get_element(buffer, view, i, j);
  return rows;
}

inline RowView<> to_rows(Rows const& rows) {
  RowView<> view("test", rows.size(), rows.front().size());
  write_rows(view, rows);
  return view;
}

/// Small integers, whose sums are exact in any order.
inline Rows make_integer_rows(std::size_t n, std::size_t width, std::uint64_t seed) {
  auto random = make_random_engine(seed);
  Rows rows(n, Row(width));
  for (Row& row : rows)
    for (double& x : row) x = static_cast<double>(random() % 199) - 99;
  return rows;
}

/// Numbers of many magnitudes, whose sums depend on their order.
inline std::vector<double> make_mixed_magnitudes(std::size_t n, std::uint64_t seed) {
  auto random = make_random_engine(seed);
  return generate<double>(n, [&](std::size_t /*i*/) {
    auto const bits = static_cast<std::int64_t>(random());
    return std::ldexp(static_cast<double>(bits), static_cast<int>(bits & 31) - 80);
  });
}

/// n random samples of `distinct` keys, which are spread over the key type's whole range.
inline Keys make_scattered_keys(std::size_t n, std::size_t distinct, std::uint64_t seed) {
  Keys keys = generate_random(n, distinct, seed);
  for (Key& key : keys) key = static_cast<Key>(key * 0x9E3779B97F4A7C15U);
  return keys;
}

/// The distinct keys, in the order of their first occurrences.
template <class T>
std::vector<T> deduplicate_in_order(std::vector<T> const& keys) {
  std::map<T, bool> seen;
  std::vector<T> distinct;
  for (T const& key : keys)
    if (seen.emplace(key, true).second) distinct.push_back(key);
  return distinct;
}

inline double keep_existing(double existing, double /*operand*/) { return existing; }
inline double replace_existing(double /*existing*/, double operand) { return operand; }
inline double add_values(double existing, double operand) { return existing + operand; }
inline double take_minimum(double existing, double operand) { return std::min(existing, operand); }

inline void apply_serially(RowsByKey& table, Keys const& keys, Rows const& rows,
                           double (*combine)(double, double)) {
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (auto const [entry, is_new] = table.try_emplace(keys[i], rows[i]); !is_new)
      for (std::size_t j = 0; j < rows[i].size(); ++j)
        entry->second[j] = combine(entry->second[j], rows[i][j]);
}

template <class Entries>
RowsByKey to_rows_by_key(Entries const& entries) {
  Keys const keys = to_vector(entries.keys);
  RowsByKey table;
  apply_serially(table, keys, read_rows(entries.values), keep_existing);
  EXPECT_EQ(table.size(), keys.size()) << "a key is listed twice";
  return table;
}

inline RowsByKey get_contents(VectorMap const& map) { return to_rows_by_key(map.entries(Exec{})); }

}  // namespace KohashTest

#endif
