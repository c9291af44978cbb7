// The bulk update that takes one key at a time: on a GPU, and on a CPU's perfect table.
//
// An Update has a `name`, and update(slots, item, key, hash_position, access_mode) applies one
// item.
#ifndef KOHASH_UPDATEKERNEL_HPP
#define KOHASH_UPDATEKERNEL_HPP

#include "Kohash_KeyLoop.hpp"
#include "Kohash_UpdateSchedule.hpp"

namespace Kohash::Impl {

/// The Update of insert, insert_or_assign and accumulate.
template <class Values, class UpdateOp>
struct ValueUpdate {
  static constexpr char const* name = std::is_same_v<UpdateOp, InsertIfAbsent> ? "insert"
                                      : std::is_same_v<UpdateOp, InsertOrAssign>
                                          ? "insert_or_assign"
                                          : "accumulate";
  Values values;
  UpdateOp update_op;

  template <class Slots, class Key>
  KOHASH_FAST_PATH Status operator()(Slots const& slots, U64 item, Key const& key,
                                     U64 hash_position, AccessMode access_mode) const {
    AccessMode const mode = relax_access_mode<typename Slots::value_type, UpdateOp>(access_mode);
    return update(slots, key, hash_position, values[item], update_op,
                  ignore_status<Slots, UpdateOp>(mode))
        .status;
  }
};

/// Applies the positions of `range`, and returns where it stopped. It takes copies, which no store
/// can alias, so that they stay in registers.
template <class Slots, class Keys, class Update>
KOHASH_FAST_PATH U64 update_each_key(Slots const& slots, UpdateSchedule const& schedule,
                                     StridedRange const range, Positions const positions,
                                     Keys const keys, Update const update, AccessMode access_mode) {
  auto const get_key = [&](U64 position) KOHASH_FAST_LAMBDA { return keys[positions[position]]; };
  return for_each_key_position(slots, range, get_key, [&](U64 position) KOHASH_FAST_LAMBDA {
    if (schedule.must_stop(*slots.table.header)) return false;
    U64 const item = positions[position];
    auto const key = keys[item];
    U64 const hash_position = slots.compute_position(key);
    return count_update(slots, update(slots, item, key, hash_position, access_mode), hash_position);
  });
}

template <class Key, class Value, class Hasher, class Keys, class Update>
struct UpdateKernel {
  static constexpr char const* name = Update::name;
  Storage<Value> table;
  UpdateSchedule schedule;
  Keys keys;
  Update update;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    StridedRange const range = schedule.span(worker_index);
    Storage<Value> const local_table = table;
    U64 stop = range.end;
    with_key_loop_slots<Key, Hasher>(local_table, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      if (!KOHASH_ON_DEVICE && schedule.access_mode == AccessMode::Exclusive)
        stop = update_each_key(slots, schedule, range, {nullptr, schedule.positions.first}, keys,
                               update, AccessMode::Exclusive);
      else
        stop = update_each_key(slots, schedule, range, schedule.positions, keys, update,
                               schedule.access_mode);
    });
    schedule.save_resume_index(*table.header, worker_index, stop, range.end);
  }
};

}  // namespace Kohash::Impl

#endif
