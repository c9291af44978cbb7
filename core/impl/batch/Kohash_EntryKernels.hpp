// The kernels that give each entry of a table to a user's functor.
#ifndef KOHASH_ENTRYKERNELS_HPP
#define KOHASH_ENTRYKERNELS_HPP

#include "../../Kohash_RowSpan.hpp"
#include "Kohash_TableKernels.hpp"

namespace Kohash::Impl {

/// Returns functor(key), functor(key, value) or functor(key, row). The value or the row has
/// elements of type Accessed, which is Element<Value> with or without const.
KOHASH_ANY_CALLEE
template <class Accessed, class Slots, class Key, class Functor>
KOHASH_FAST_PATH auto call_with_entry([[maybe_unused]] Slots const& slots,
                                      [[maybe_unused]] U64 slot_id, Key const& key,
                                      Functor const& functor) {
  using Value = typename Slots::value_type;
  if constexpr (!has_value<Value>) {
    return functor(key);
  } else {
    auto* const value = reinterpret_cast<Accessed*>(slots.value_at(slot_id));
    if constexpr (Elements<Value>::is_row)
      return functor(key, RowSpan<Accessed>(value, slots.table.width));
    else
      return functor(key, *value);
  }
}

template <class Functor>
struct ForEachOp {
  static constexpr char const* name = "for_each";
  Functor functor;

  template <class Slots>
  KOHASH_FAST_PATH void operator()(Slots const& slots, U64 slot_id) const {
    call_with_entry<Element<typename Slots::value_type>>(slots, slot_id, slots.key_at(slot_id),
                                                         functor);
  }
};

template <class Predicate>
struct EraseIfOp {
  static constexpr char const* name = "erase_if";
  Predicate predicate;

  template <class Slots>
  KOHASH_FAST_PATH void operator()(Slots const& slots, U64 slot_id) const {
    auto const key = slots.key_at(slot_id);
    if (!call_with_entry<Element<typename Slots::value_type> const>(slots, slot_id, key, predicate))
      return;
    U64 const hash_position = slots.compute_position(key);
    slots.erase_slot(key, hash_position, slot_id, AccessMode::DisjointKeys);
    if constexpr (Slots::scheme == Scheme::Compact)
      count_erased(*slots.table.header, 1, hash_position);
  }
};

/// Calls entry_op(slots, slot_id) for each entry. Each group of slots belongs to one worker.
template <class Key, class Value, class Hasher, class EntryOp>
struct EntryKernel {
  static constexpr char const* name = EntryOp::name;
  Storage<Value> storage;
  Lanes workers;
  EntryOp entry_op;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    Storage<Value> const table = storage;  // no store can alias a copy, so it stays in registers
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      StridedRange const groups = workers.span(worker_index);
      for (U64 group = groups.begin; group < groups.end; group += groups.step())
        for_each_slot(slots, group, slots.occupied(group),
                      [&](U64 slot_id) KOHASH_FAST_LAMBDA { entry_op(slots, slot_id); });
    });
  }
};

template <class Key, class Hasher, class Exec, class Value, class EntryOp>
void launch_for_entries(Exec const& exec, Storage<Value> const& table, EntryOp const& entry_op) {
  constexpr U64 grain = 64;  // few groups, because a user's functor may be expensive
  Lanes const workers = share_out(exec, count_groups(table), grain);
  launch(exec, workers.count, EntryKernel<Key, Value, Hasher, EntryOp>{table, workers, entry_op});
}

}  // namespace Kohash::Impl

#endif
