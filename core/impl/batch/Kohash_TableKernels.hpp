// Kernels that visit every slot of a table. Their items are its groups of slots.
#ifndef KOHASH_TABLEKERNELS_HPP
#define KOHASH_TABLEKERNELS_HPP

#include "../platform/Kohash_WorkPartition.hpp"
#include "../probing/Kohash_KeyOperations.hpp"

namespace Kohash::Impl {

inline U64 count_groups(TableLayout const& layout) {
  return layout.scheme == Scheme::Compact ? layout.probe_parameters.buckets
                                          : ceil_div(layout.slots, 32);
}

/// One CPU thread visits fewer bytes, from its L2 cache, in less time than several threads do.
inline constexpr U64 table_grain_bytes = U64{1} << 20;

template <class Exec>
Lanes share_out_groups(Exec const& exec, TableLayout const& layout) {
  U64 const groups = count_groups(layout);
  return share_out(exec, groups, 1 + table_grain_bytes / (1 + layout.end_offset / groups));
}

template <class Key, class Value, class Hasher>
struct ClearKernel {
  static constexpr char const* name = "clear";
  Storage<Value> storage;
  Lanes workers;  ///< on a GPU, a worker for each part of a group
  bool is_uninitialized;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    Storage<Value> const table = storage;  // no store can alias a copy, so it stays in registers
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      constexpr U32 parts = KOHASH_ON_DEVICE ? std::decay_t<decltype(slots)>::clear_parts : 1;
      slots.clear_groups(Lanes{workers.items, workers.count / parts}.span(worker_index / parts),
                         worker_index % parts, parts);
    });
    auto const set_to_zero = [&](void* words, U64 bytes) {
      StridedRange const range = Lanes{bytes / 4, workers.count}.span(worker_index);
      for (U64 i = range.begin; i < range.end; i += range.step()) static_cast<U32*>(words)[i] = 0;
    };
    U64 const first_offset = is_uninitialized ? table.locks_offset : table.versions_offset;
    set_to_zero(table.slot_data + first_offset, table.rows_offset - first_offset);
    set_to_zero(table.header, sizeof(Header));
  }
};

struct EmitNothing {
  template <class Slots>
  KOKKOS_FUNCTION void operator()(U64 /*position*/, Slots const& /*slots*/, U64 /*slot_id*/) const {
  }
};

/// Counts the entries, or, in a scan, gives each to emit(position, slots, slot_id).
template <class Key, class Value, class Hasher, class Emit>
struct EntriesKernel {
  static constexpr char const* name = std::is_same_v<Emit, EmitNothing> ? "size" : "entries";
  using value_type = U64;
  Storage<Value> table;
  Emit emit;

  KOKKOS_FUNCTION void operator()(U64 group, U64& position, bool last_pass = false) const {
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      U32 const occupied = slots.occupied(group);
      if (last_pass)
        for_each_slot(slots, group, occupied,
                      [&](U64 slot_id) { emit(position++, slots, slot_id); });
      else
        position += popcount(occupied);
    });
  }
};

}  // namespace Kohash::Impl

#endif
