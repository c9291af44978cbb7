// Copies a table's entries out into compact Views.
#ifndef KOHASH_RETRIEVEALL_HPP
#define KOHASH_RETRIEVEALL_HPP

#include "../primitives/Kohash_RadixSort.hpp"
#include "Kohash_BatchViews.hpp"
#include "Kohash_TableKernels.hpp"

namespace Kohash {

/// What `entries` returns: values(i), or row i of it, belongs to keys(i).
template <class Keys, class Values = void>
struct Entries {
  Keys keys;
  Values values;
};
template <class Keys>
struct Entries<Keys, void> {
  Keys keys;
};

namespace Impl {

template <class Key, class Value>
struct EmitEntry {
  Key* keys;
  Element<Value>* values;  ///< row-major; null to omit the values

  template <class Slots>
  KOHASH_FAST_PATH void operator()(U64 position, Slots const& slots, U64 slot_id) const {
    ::new (static_cast<void*>(keys + position)) Key(slots.key_at(slot_id));
    if (values == nullptr) return;
    StoredValue<Value> const value{slots.value_at(slot_id)};
    for (U32 j = 0, n = slots.table.elements(); j < n; ++j)
      ::new (static_cast<void*>(values + position * n + j)) Element<Value>(value(j));
  }
};

/// Calls emit(position, slots, slot_id) for each entry; positions are consecutive from 0.
template <class Key, class Hasher, class Exec, class Value, class Emit>
void for_each_entry(Exec const& exec, Storage<Value> const& table, Emit const& emit) {
  launch_scan(exec, count_groups(table), EntriesKernel<Key, Value, Hasher, Emit>{table, emit});
}

/// Orders integers and enums by value, and other keys by their bytes.
template <class Key>
struct KeyDigit {
  static constexpr U32 digits = Codec<Key>::bytes;
  Key const* keys;
  KOHASH_FAST_PATH Byte operator()(U64 i, U32 digit) const {
    bool const has_sign_bit = is_signed_integer<Underlying<Key>> && digit + 1 == digits;
    return PackedKey<Key>(keys[i]).bytes[digit] ^ (has_sign_bit ? 0x80 : 0);
  }
};

template <class Key, class Value, class Hasher>
struct SortedEntriesKernel {
  static constexpr char const* name = "entries";
  Storage<Value> table;
  Key const* keys;
  SortedItems order;
  EmitEntry<Key, Value> emit;

  KOKKOS_FUNCTION void operator()(U64 position) const {
    Key const key = keys[order.item(position)];
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      emit(position, slots, slots.find(key, slots.compute_position(key)));
    });
  }
};

template <class Key, class Memory, class Exec, class Value>
auto allocate_entries(Exec const& exec, std::string const& label,
                      [[maybe_unused]] Storage<Value> const& table, U64 size) {
  using Keys = ResultView<Key, Memory>;
  Keys const keys = allocate<Keys>(exec, label + "::keys", size);
  if constexpr (std::is_same_v<Value, NoValue>) {
    return Entries<Keys>{keys};
  } else if constexpr (Elements<Value>::is_row) {
    using Rows = Kokkos::View<ViewElement<Element<Value>>**, Kokkos::LayoutRight, Memory>;
    return Entries<Keys, Rows>{keys, allocate<Rows>(exec, label + "::values", size, table.width)};
  } else {
    using Values = ResultView<Value, Memory>;
    return Entries<Keys, Values>{keys, allocate<Values>(exec, label + "::values", size)};
  }
}

/// Null for a set's entries.
template <class Value, class Keys, class Values>
Element<Value>* get_value_data([[maybe_unused]] Entries<Keys, Values> const& entries) {
  if constexpr (std::is_void_v<Values>)
    return nullptr;
  else
    return get_data_as<Element<Value>>(entries.values);
}

template <class Key, class Hasher, class Memory, bool is_sorted, class Exec, class Value>
auto list_entries(Exec const& exec, std::string const& label, Storage<Value> const& table,
                  U64 size) {
  using Emit = EmitEntry<Key, Value>;
  auto entries = allocate_entries<Key, Memory>(exec, label, table, size);
  Emit const emit{get_data_as<Key>(entries.keys), get_value_data<Value>(entries)};
  if constexpr (is_sorted) {
    Buffer<Memory> const unsorted(exec, label, size * sizeof(Key));
    Buffer<Memory> workspace;
    Key* const unsorted_keys = unsorted.template data<Key>();
    for_each_entry<Key, Hasher>(exec, table, Emit{unsorted_keys, nullptr});
    SortedItems const order = sort_stably(exec, label, workspace, size, KeyDigit<Key>::digits,
                                          KeyDigit<Key>{unsorted_keys});
    launch(exec, size, SortedEntriesKernel<Key, Value, Hasher>{table, unsorted_keys, order, emit});
    wait_for(exec);
  } else {
    for_each_entry<Key, Hasher>(exec, table, emit);
  }
  return entries;
}

}  // namespace Impl
}  // namespace Kohash

#endif
