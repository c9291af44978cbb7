// Rank-2 Views as the input and output of bulk calls.
#ifndef KOHASH_ROWVIEWS_HPP
#define KOHASH_ROWVIEWS_HPP

#include "Kohash_BatchViews.hpp"
#include "Kohash_LookupKernel.hpp"

namespace Kohash::Impl {

template <class Scalar, class Stored>
struct InputRows {
  Stored const* data;
  U64 row_stride;
  U64 element_stride;

  struct RowAccessor {
    Input<Scalar, Stored> elements;
    KOHASH_FAST_PATH Scalar operator()(U64 j) const { return elements[j]; }
  };
  KOHASH_FAST_PATH RowAccessor operator[](U64 i) const {
    return {{data + i * row_stride, element_stride}};
  }
  /// The hardware prefetches long rows by itself.
  KOHASH_FAST_PATH void prefetch_items(U64 first, U64 count) const {
    U64 const row_bytes = row_stride * sizeof(Stored);
    if (element_stride == 1 && row_bytes <= 256)
      prefetch_range(data, first * row_bytes, count * row_bytes);
  }
};

template <class Scalar, class Stored>
struct FindRowOp {
  static constexpr char const* name = "find";
  Stored* data;
  U64 row_stride;
  U64 element_stride;
  Scalar missing;

  template <class Slots, class Key>
  KOHASH_FAST_PATH U32 process_key(Slots const& slots, U64 i, Key const& key,
                                   U64 hash_position) const {
    write(slots, i, slots.find(key, hash_position));
    return 0;
  }

  template <class Slots>
  KOHASH_FAST_PATH void write(Slots const& slots, U64 i, U64 slot_id, U32 part = 0,
                              U32 parts = 1) const {
    Output<Stored> const out{data + i * row_stride, element_stride};
    U64 const width = slots.table.width;
    if (slot_id == invalid_slot_id) {
      for (U64 j = part; j < width; j += parts) out[j] = missing;
    } else {
      StoredValue<Row<Scalar>> const row{slots.value_at(slot_id)};
      for (U64 j = part; j < width; j += parts) out[j] = row(j);
    }
  }
};

/// On a GPU, several threads look for each key, and share its row.
template <class Key, class Value, class Hasher, class Keys, class LookupOp>
struct FindRowsKernel {
  static constexpr char const* name = "find";
  Storage<Value> table;
  Keys keys;
  LookupOp lookup_op;
  U32 part_bits;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    U32 const parts = U32{1} << part_bits;
    Key const key = keys[worker_index >> part_bits];
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      lookup_op.write(slots, worker_index >> part_bits,
                      slots.find(key, slots.compute_position(key)), worker_index & (parts - 1),
                      parts);
    });
  }
};

template <class Key, class Hasher, class Exec, class Value, class Keys, class LookupOp>
void find_rows_in_parts(Exec const& exec, Storage<Value> const& table, Keys const& keys, U64 n,
                        LookupOp const& lookup_op) {
  U32 const part_bits = min<U32>(bit_width(table.width / 8), 5);  // about four elements each
  launch(exec, n << part_bits,
         FindRowsKernel<Key, Value, Hasher, Keys, LookupOp>{table, keys, lookup_op, part_bits});
}

}  // namespace Kohash::Impl

#endif
