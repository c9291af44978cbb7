// Rows by key, as is usual in Kokkos codes: an UnorderedMap's slot is the row of a rank-2 View.
#ifndef KOHASH_FACTORS_UNORDEREDMAPROWS_HPP
#define KOHASH_FACTORS_UNORDEREDMAPROWS_HPP

#include <Kokkos_UnorderedMap.hpp>
#include <stdexcept>

#include "Descent.hpp"

namespace factors {

class UnorderedMapRows {
 public:
  UnorderedMapRows(Exec const& /*exec*/, char const* /*label*/, std::size_t capacity,
                   std::size_t width)
      : map_(2 * capacity), stored_("Kohash::factors::stored", map_.capacity(), width) {}

  void insert(Exec const& exec, Ids const& ids, Rows const& rows) const {
    for_each_row(
        exec, ids, KOKKOS_CLASS_LAMBDA(int i) {
          auto const result = map_.insert(ids(i));
          if (!result.success()) return;
          for (int k = 0; k < width(); ++k) stored_(result.index(), k) = rows(i, k);
        });
    if (map_.failed_insert()) throw std::runtime_error("an insert into UnorderedMap failed");
  }

  void find(Exec const& exec, Ids const& ids, Rows const& rows, double missing) const {
    for_each_row(
        exec, ids, KOKKOS_CLASS_LAMBDA(int i) {
          auto const slot = map_.find(ids(i));
          bool const found = slot < map_.capacity();
          for (int k = 0; k < width(); ++k) rows(i, k) = found ? stored_(slot, k) : missing;
        });
  }

  /// Every id must be stored already.
  void accumulate(Exec const& exec, Ids const& ids, Rows const& rows) const {
    bool const is_serial = exec.concurrency() == 1;
    for_each_row(
        exec, ids, KOKKOS_CLASS_LAMBDA(int i) {
          double* const row = &stored_(map_.find(ids(i)), 0);
          if (is_serial)
            for (int k = 0; k < width(); ++k) row[k] += rows(i, k);
          else
            for (int k = 0; k < width(); ++k) Kokkos::atomic_add(row + k, rows(i, k));
        });
  }

 private:
  KOKKOS_FUNCTION int width() const { return stored_.extent_int(1); }

  template <class Kernel>
  static void for_each_row(Exec const& exec, Ids const& ids, Kernel const& kernel) {
    Kokkos::parallel_for("Kohash::factors::UnorderedMap",
                         Kokkos::RangePolicy<Exec>(exec, 0, ids.size()), kernel);
  }

  Kokkos::UnorderedMap<std::int64_t, void, Exec> map_;
  Rows stored_;
};

}  // namespace factors

#endif
