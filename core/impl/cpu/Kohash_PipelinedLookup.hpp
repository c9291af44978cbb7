// A CPU's bulk find, contains and erase on a compact table: blocks of keys are searched together,
// and process_block then applies the LookupOp to each. It returns how many keys it erased.
#ifndef KOHASH_PIPELINEDLOOKUP_HPP
#define KOHASH_PIPELINEDLOOKUP_HPP

#include "../batch/Kohash_RowViews.hpp"
#include "Kohash_BlockProbe.hpp"
#include "Kohash_PrefetchPipeline.hpp"

namespace Kohash::Impl {

/// For a LookupOp with no faster form.
template <class LookupOp, class Slots, class Key>
U32 process_block(LookupOp const& op, Slots const& slots, KeyBlock<Key> const& block) {
  U32 erased_count = 0;
  for_each_key(block, [&](U64 j) {
    erased_count += op.process_key(slots, block.first + j, block.key(j), block.hash_positions[j]);
  });
  return erased_count;
}

template <class Out, class Value, class Slots, class Key>
U32 process_block(FindOp<Out, Value> const& op, Slots const slots, KeyBlock<Key> const& block) {
  Out const out = op.out.from(block.first);
  Value const missing = op.missing;
  if (block.found == 0) {
    for_each_key(block, [&](U64 j) { out[j] = missing; });
  } else {
    for_each_key(block,
                 [&](U64 j) { out[j] = read_element<Value>(slots.value_at(block.slot_ids[j])); });
    for_each_bit(block.all() & ~block.found, [&](U64 j) { out[j] = missing; });
  }
  return 0;
}

template <class Out, class Value, class Slots, class Key>
U32 process_block(FindIfPresentOp<Out, Value> const& op, Slots const slots,
                  KeyBlock<Key> const& block) {
  Out const out = op.out.from(block.first);
  for_each_bit(block.found, [&](U64 j) KOHASH_FAST_LAMBDA {
    out[j] = read_element<Value>(slots.value_at(block.slot_ids[j]));
  });
  return 0;
}

template <class Scalar, class Stored, class Slots, class Key>
U32 process_block(FindRowOp<Scalar, Stored> const& op, Slots const slots,
                  KeyBlock<Key> const& block) {
  for (U64 j = 0; j < block.count; ++j) {
    if (slots.table.should_prefetch) prefetch_rows(slots, block.slot_ids, block.found, j);
    op.write(slots, block.first + j,
             (block.found >> j & 1) != 0 ? block.slot_ids[j] : invalid_slot_id);
  }
  return 0;
}

template <class Out, class Slots, class Key>
U32 process_block(ContainsOp<Out> const& op, Slots const /*slots*/, KeyBlock<Key> const& block) {
  Out const out = op.out.from(block.first);
  for_each_key(block, [&, found = block.found](U64 j) { out[j] = (found >> j & 1) != 0; });
  return 0;
}

template <class Slots, class Key>
U32 process_block(EraseOp const& op, Slots const slots, KeyBlock<Key> const& block) {
  using L = typename Slots::L;
  KeyMask const in_last_slot = get_zero_mask(block.count, [&](U64 j) KOHASH_FAST_LAMBDA {
    return U32(block.slot_ids[j] % Slots::slot_ids_per_group) ^ (L::slots - 1) * L::bit_stride;
  });
  KeyMask const needs_counts = block.found & (block.displaced_mask | in_last_slot);
  if (slots.table.should_prefetch)
    for_each_bit(needs_counts, [&](U64 j) {
      slots.prefetch_counts(block.slot_ids[j] / Slots::slot_ids_per_group);
    });
  U32 erased_count = 0;
  auto const erase_in_home_buckets = [&](AccessMode mode) KOHASH_FAST_LAMBDA {
    for_each_bit(block.found & ~needs_counts, [&](U64 j) KOHASH_FAST_LAMBDA {
      erased_count += slots.get_slot(block.slot_ids[j], block.empty_sentinels[j])
                          .try_remove(PackedKey<Key>(block.key(j)), KOHASH_SLOT_EMPTY, mode);
    });
  };
  op.access_mode == AccessMode::Exclusive ? erase_in_home_buckets(AccessMode::Exclusive)
                                          : erase_in_home_buckets(AccessMode::Concurrent);
  for_each_bit(needs_counts, [&](U64 j) KOHASH_FAST_LAMBDA {
    erased_count +=
        slots.erase_slot(block.key(j), block.hash_positions[j], block.slot_ids[j], op.access_mode);
  });
  return erased_count;
}

template <class Key, class Value, class Hasher, class Keys, class LookupOp>
struct PipelinedLookupKernel {
  static constexpr char const* name = LookupOp::name;
  Storage<Value> table;
  Lanes workers;
  Keys keys;
  LookupOp lookup_op;

  void operator()(U64 worker_index) const {
    CompactSlots<Key, Value, Hasher> const slots(table);
    PrefetchPipeline<Key, Value, Hasher, Keys> pipeline(table, keys, {},
                                                        workers.span(worker_index));
    U64 const block_count = pipeline.get_block_count();
    // In a large table, each step of a probe comes one block after its prefetch.
    U64 const depth = pipeline.get_depth();
    U64 erased_count = 0;
    for (U64 b = 0; b < block_count + depth; ++b) {
      if (b < block_count) {
        KeyBlock<Key>& block = pipeline.advance_to(b);
        probe_home_buckets<void>(slots, block, pipeline.get_prefetch_ids(b));
        if (depth == 0) {
          resolve_by_counts(slots, block);
        } else {
          for_each_bit(block.pending_mask, [&](U64 j) {
            slots.prefetch_counts(get_home_bucket(block.hash_positions[j]));
          });
          if constexpr (decltype(slots)::has_distant_values)
            for_each_bit(block.found, [&](U64 j) { slots.prefetch_value(block.slot_ids[j]); });
        }
      }
      for (U64 age = 1; age < depth; ++age) {
        KeyBlock<Key>& block = pipeline[b - age];
        if (b - age >= block_count || block.pending_mask == 0) continue;
        age == 1 ? resolve_by_counts(slots, block) : probe_one_step(slots, block);
        prefetch_next_step(slots, block);
      }
      if (b < depth) continue;
      KeyBlock<Key>& block = pipeline[b - depth];
      while (block.pending_mask != 0) probe_one_step(slots, block);
      erased_count += process_block(lookup_op, slots, block);
    }
    if (erased_count != 0) count_erased(*table.header, erased_count, 0);
  }
};

}  // namespace Kohash::Impl

#endif
