// The bulk find, contains and erase that take one key at a time: on a GPU, and on a CPU's perfect
// table.
//
// A LookupOp has a `name`. Its process_key handles one item, and returns how many keys it erased.
#ifndef KOHASH_LOOKUPKERNEL_HPP
#define KOHASH_LOOKUPKERNEL_HPP

#include "../probing/Kohash_KeyOperations.hpp"
#include "Kohash_KeyLoop.hpp"

namespace Kohash::Impl {

template <class Out, class Value>
struct FindOp {
  static constexpr char const* name = "find";
  Out out;
  Value missing;

  template <class Slots, class Key>
  KOHASH_FAST_PATH U32 process_key(Slots const& slots, U64 item, Key const& key,
                                   U64 hash_position) const {
    out[item] = slots.find_value(key, hash_position, missing);
    return 0;
  }
};

/// Leaves the output of an absent key unchanged.
template <class Out, class Value>
struct FindIfPresentOp {
  static constexpr char const* name = "find";
  Out out;

  template <class Slots, class Key>
  KOHASH_FAST_PATH U32 process_key(Slots const& slots, U64 item, Key const& key,
                                   U64 hash_position) const {
    if (U64 const slot_id = slots.find(key, hash_position); slot_id != invalid_slot_id)
      out[item] = read_element<Value>(slots.value_at(slot_id));
    return 0;
  }
};

template <class Out>
struct ContainsOp {
  static constexpr char const* name = "contains";
  Out out;

  template <class Slots, class Key>
  KOHASH_FAST_PATH U32 process_key(Slots const& slots, U64 item, Key const& key,
                                   U64 hash_position) const {
    out[item] = slots.find(key, hash_position) != invalid_slot_id;
    return 0;
  }
};

struct EraseOp {
  static constexpr char const* name = "erase";
  AccessMode access_mode;

  template <class Slots, class Key>
  KOHASH_FAST_PATH U32 process_key(Slots const& slots, U64 /*item*/, Key const& key,
                                   U64 hash_position) const {
    return erase(slots, key, hash_position, access_mode);
  }
};

template <class Key, class Value, class Hasher, class Keys, class LookupOp>
struct LookupKernel {
  static constexpr char const* name = LookupOp::name;
  Storage<Value> table;
  Lanes workers;
  Keys keys;
  LookupOp lookup_op;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    LookupKernel const local = *this;  // no store can alias a copy, so it stays in registers
    with_key_loop_slots<Key, Hasher>(local.table, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      auto const get_key = [&](U64 item) KOHASH_FAST_LAMBDA { return local.keys[item]; };
      for_each_key_position(
          slots, workers.span(worker_index), get_key, [&](U64 item) KOHASH_FAST_LAMBDA {
            Key const key = get_key(item);
            U64 const hash_position = slots.compute_position(key);
            if (local.lookup_op.process_key(slots, item, key, hash_position) != 0 &&
                slots.scheme == Scheme::Compact)
              count_erased(*table.header, 1, hash_position);
            return true;
          });
    });
  }
};

}  // namespace Kohash::Impl

#endif
