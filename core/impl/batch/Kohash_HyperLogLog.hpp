// Estimates how many distinct keys a batch has (HyperLogLog), so that a table grows once, to fit.
#ifndef KOHASH_HYPERLOGLOG_HPP
#define KOHASH_HYPERLOGLOG_HPP

#include <cmath>

#include "../platform/Kohash_Buffer.hpp"
#include "../platform/Kohash_WorkPartition.hpp"
#include "../probing/Kohash_OpenAddressing.hpp"

namespace Kohash::Impl {

struct HyperLogLog {
  static constexpr U32 index_bits = 12;
  static constexpr U32 registers = 1U << index_bits;
  /// Three standard errors.
  static constexpr double margin = 1.05;
  /// Keys for each CPU thread. The first few for each register mostly write it, and so contend.
  static constexpr U64 grain = U64{16} * registers;

  /// For each class of hashes, the lowest that has been seen, complemented so that 0 means none.
  U32 lowest[registers];

  double estimate() const {
    double harmonic = 0;
    double zero_count = 0;
    for (U32 const entry : lowest) {
      zero_count += entry == 0 ? 1 : 0;
      harmonic += entry == 0 ? 1 : std::ldexp(1.0, std::ilogb(double(~entry | 1)) - 32);
    }
    double const raw = 0.7213 * registers * registers / harmonic;
    return raw < 2.5 * registers && zero_count > 0 ? registers * std::log(registers / zero_count)
                                                   : raw;
  }
};

template <class Slots, class Table, class Keys>
struct HyperLogLogKernel {
  static constexpr char const* name = "count_distinct";
  Table table;
  Lanes workers;
  Keys keys;
  HyperLogLog* sketch;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    StridedRange const span = workers.span(worker_index);
    for (U64 i = span.begin; i < span.end; i += span.step()) {
      U64 const hash = sketch_hash(Slots(table).hash(keys[i]));
      U32* const entry = &sketch->lowest[hash >> (64 - HyperLogLog::index_bits)];
      U32 const candidate = ~static_cast<U32>(hash >> (32 - HyperLogLog::index_bits));
      U32 expected = load_cached<U32>(entry);
      while (KOHASH_UNLIKELY(candidate > expected) &&
             !compare_exchange(entry, expected, candidate)) {
      }
    }
  }
};

/// Estimates the number of distinct keys, times HyperLogLog::margin. Fences exec.
template <class Slots, class Memory, class Exec, class Table, class Keys>
U64 count_distinct(Exec const& exec, Table const& table, Keys const& keys, U64 n,
                   HyperLogLog* sketch) {
  HyperLogLog const empty_sketch{};
  copy_object<Memory, Kokkos::HostSpace>(exec, sketch, &empty_sketch);
  Lanes const workers = share_out(exec, n, HyperLogLog::grain, max_gpu_worker_count);
  launch(exec, workers.count, HyperLogLogKernel<Slots, Table, Keys>{table, workers, keys, sketch});
  return static_cast<U64>(read_back<Memory>(exec, sketch).estimate() * HyperLogLog::margin);
}

}  // namespace Kohash::Impl

#endif
