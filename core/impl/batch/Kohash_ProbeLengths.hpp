// Measures the probe lengths of a table's keys, for `statistics`.
#ifndef KOHASH_PROBELENGTHS_HPP
#define KOHASH_PROBELENGTHS_HPP

#include "../../Kohash_Statistics.hpp"
#include "Kohash_TableKernels.hpp"

namespace Kohash::Impl {

template <class Key, class Value, class Hasher>
struct ProbeLengthKernel {
  Storage<Value> table;

  KOKKOS_FUNCTION void operator()(U64 group, U64& total, U64& longest) const {
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      for_each_slot(slots, group, slots.occupied(group), [&](U64 slot_id) {
        U64 const length = slots.probe_length(slot_id);
        total += length;
        longest = max(longest, length);
      });
    });
  }
};

struct ProbeLengths {
  U64 total = 0;
  U64 longest = 0;
};

template <class Key, class Hasher, class Exec, class Value>
ProbeLengths measure_probes(Exec const& exec, Storage<Value> const& table) {
  ProbeLengths lengths;
  Kokkos::parallel_reduce("Kohash::statistics", Range<Exec>(exec, 0, count_groups(table)),
                          ProbeLengthKernel<Key, Value, Hasher>{table}, lengths.total,
                          Kokkos::Max<U64>(lengths.longest));
  wait_for(exec);
  return lengths;
}

inline Statistics make_statistics(U64 size, U64 slots, U64 bytes, ProbeLengths const& lengths) {
  double const mean = size == 0 ? 0 : double(lengths.total) / double(size);
  double const load = slots == 0 ? 0 : double(size) / double(slots);
  return {size, slots, bytes, load, mean, lengths.longest};
}

}  // namespace Kohash::Impl

#endif
