// Checks of a table and of its finds.
#ifndef KOHASH_BENCH_CORE_CHECKS_HPP
#define KOHASH_BENCH_CORE_CHECKS_HPP

#include <algorithm>

#include "core/Workload.hpp"

namespace bench::core {

/// Whether found(i) is the value of keys(i) where keys(i) equals stored_keys(i), and
/// `missing_value` elsewhere. `stored_keys` may be empty. Overwrites `found`, so that the next find
/// must write it.
template <class Table>
bool check_found(typename Table::Keys const& keys, typename Table::Found const& found,
                 typename Table::Keys const& stored_keys) {
  using Value = typename Table::Value;
  auto const count_mismatch = KOKKOS_LAMBDA(std::size_t i) {
    bool const is_stored = i < stored_keys.size() && keys(i) == stored_keys(i);
    bool const differs =
        found(i) != (is_stored ? get_expected_value<Value>(keys(i)) : Value{missing_value<Value>});
    found(i) = missing_value<Value> - 1;
    return differs ? 1U : 0U;
  };
  return parallel_sum<typename Table::Exec>(keys.size(), count_mismatch) == 0;
}

/// Whether `actual` equals `expected`. Overwrites `actual`, so that the next run must write it.
template <class Exec, class Actual, class Expected>
bool check_equal(Actual const& actual, Expected const& expected) {
  auto const count_mismatch = KOKKOS_LAMBDA(std::size_t i) {
    bool const differs = actual(i) != expected(i);
    actual(i) = static_cast<typename Actual::value_type>(-2);
    return differs ? 1U : 0U;
  };
  return parallel_sum<Exec>(actual.size(), count_mismatch) == 0;
}

/// Checks a table after an update: its size, and a sample of the keys.
template <class Table>
class ContentCheck {
 public:
  explicit ContentCheck(Workload<Table> const& work)
      : size_(work.size()),
        sample_(slice(work.hits, 0, std::min<std::size_t>(size_, 10'000))),
        found_(allocate<typename Table::Exec, typename Table::Value>(sample_.size())) {}

  bool contains_all(Table& table) const {
    return table.size() == size_ && check_sample(table, true);
  }
  bool is_empty(Table& table) const { return table.size() == 0 && check_sample(table, false); }

 private:
  bool check_sample(Table& table, bool stored) const {
    table.find(sample_, found_);
    return check_found<Table>(sample_, found_, stored ? sample_ : typename Table::Keys());
  }

  std::size_t size_;
  typename Table::Keys sample_;
  typename Table::Found found_;
};

}  // namespace bench::core

#endif
