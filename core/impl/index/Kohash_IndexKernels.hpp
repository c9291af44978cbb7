// The bulk kernels of an Index.
#ifndef KOHASH_INDEXKERNELS_HPP
#define KOHASH_INDEXKERNELS_HPP

#include "../cpu/Kohash_BlockUpdate.hpp"
#include "../ref/Kohash_IdAllocator.hpp"

namespace Kohash::Impl {

/// The Update that assigns ids. A key is inserted with the id -1, which its inserter then replaces,
/// so that threads can allocate ids together. An item that reads -1 is looked up again later.
///
/// In order and in parallel it runs twice. First item i proposes the id size + i for a new key, and
/// the minimum proposal is kept. Once a scan has ranked those, the second pass commits the ids.
template <class Key, class Id, class Ids>
struct AssignIds {
  static constexpr char const* name = "assign_ids";
  enum class Pass { Allocate, Propose, Commit };
  IdAllocator<Key, Id>* id_allocator;
  Ids ids;
  Pass pass;
  U64 size;  ///< before the batch

  template <class Slots>
  KOHASH_FAST_PATH Status operator()(Slots const& slots, U64 item, Key const& key,
                                     U64 hash_position, AccessMode mode) const {
    if (pass == Pass::Commit) {
      if (U64 const slot_id = slots.find(key, hash_position); slot_id != invalid_slot_id)
        commit_id(slots.value_at(slot_id), item);
      return Status::Existing;
    }
    Id id = invalid_id<Id>;
    SlotResult result{invalid_slot_id, Status::Existing};
    if (!id_allocator->find_in_ranges(key, id)) {
      WarpConvergence convergence;  // threads that allocate together share one atomic operation
      result = slots.find_or_insert(key, hash_position, ConstantAccessor<Id>{id}, mode);
      convergence.reconverge();
      if (result.status < Status::Full)
        id = get_id(slots.value_at(result.slot_id), result.status, item, mode);
    }
    ids[item] = id;
    return result.status;
  }

  KOHASH_FAST_PATH Id get_id(Byte* stored, Status status, U64 item, AccessMode mode) const {
    if (pass == Pass::Propose) return propose_id(stored, item, mode);
    if (status == Status::Existing) return read_published<Id>(stored);
    Id const id = id_allocator->allocate_ids(1);
    store(stored, to_word(id));
    return id;
  }

  /// Returns the lowest proposal, or -1 if a concurrent thread may yet make a lower one.
  KOHASH_FAST_PATH Id propose_id(Byte* stored, U64 item, AccessMode mode) const {
    using Unsigned = Word<sizeof(Id)>;
    auto const proposal = static_cast<Unsigned>(size + item);
    bool const is_concurrent = mode == AccessMode::Concurrent;
    auto expected = load_published<Unsigned>(stored);
    while (proposal < expected)
      if (compare_exchange(stored, expected, proposal, is_concurrent))
        return is_concurrent ? Id{invalid_id<Id>} : static_cast<Id>(proposal);
    return static_cast<Id>(expected);
  }

  /// On entry, a key's first item has its id, and its later items have -1.
  KOHASH_FAST_PATH void commit_id(Byte* stored, U64 item) const {
    if (static_cast<Id>(ids[item]) == invalid_id<Id>)
      ids[item] = read_element<Id>(stored);
    else
      store(stored, to_word(static_cast<Id>(ids[item])));
  }
};

template <class Id>
struct InvalidIds {
  KOHASH_FAST_PATH ConstantAccessor<Id> operator()(U64 /*j*/) const { return {invalid_id<Id>}; }
};

/// Allocates a whole block's ids at once.
template <class Key, class Id, class Ids, class Slots>
class BlockUpdate<AssignIds<Key, Id, Ids>, Slots> {
  using Update = AssignIds<Key, Id, Ids>;
  using Pass = typename Update::Pass;

 public:
  AccessMode const access_mode;

  BlockUpdate(Update const& update, Slots const& slots, UpdateSchedule const& schedule,
              AggregationMemory const& /*memory*/, U64 /*worker_index*/)
      : access_mode(schedule.access_mode),
        update_(update),
        slots_(slots),
        positions_(schedule.positions) {}

  bool begin(IndexRange /*range*/) const { return update_.id_allocator->ranges.is_empty(); }
  InvalidIds<Id> get_values(IndexRange /*range*/) const { return {}; }

  __attribute__((noinline)) U32 finish(IndexRange range, BlockInserter const& inserter) const {
    Update const update = update_;
    Slots const slots = slots_;
    if (KeyMask const inserted = inserter.inserted; inserted != 0) {
      bool const allocates = update.pass == Pass::Allocate;
      Id next = allocates ? update.id_allocator->allocate_ids(popcount(inserted)) : Id{};
      for_each_bit(inserted, [&](U64 j) {
        auto const id =
            allocates ? next++ : static_cast<Id>(update.size + positions_[range.first + j]);
        store(slots.value_at(inserter.slot_ids[j]), to_word(id));
      });
    }
    if (inserter.invalid == 0 && update.pass != Pass::Commit) {
      for_each_item(positions_, range, [&](U64 j, U64 item) KOHASH_FAST_LAMBDA {
        update.ids[item] = read_published<Id>(slots.value_at(inserter.slot_ids[j]));
      });
      return 0;
    }
    for_each_item(positions_, range, [&](U64 j, U64 item) KOHASH_FAST_LAMBDA {
      if (KOHASH_UNLIKELY(inserter.slot_ids[j] == invalid_slot_id))
        update.ids[item] = invalid_id<Id>;
      else if (KOHASH_UNLIKELY(update.pass == Pass::Commit))
        update.commit_id(slots.value_at(inserter.slot_ids[j]), item);
      else
        update.ids[item] = read_published<Id>(slots.value_at(inserter.slot_ids[j]));
    });
    return 0;
  }

 private:
  Update const& update_;
  Slots slots_;
  Positions positions_;
};

/// Erases the keys with proposed ids, if memory runs out between the two passes.
template <class Key, class Id, class Hasher, class Keys>
struct RollbackKernel {
  static constexpr char const* name = "roll_back";
  Storage<Id> table;
  Keys keys;
  U64 size;

  KOKKOS_FUNCTION void operator()(U64 i) const {
    Key const key = keys[i];
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      U64 const hash_position = slots.compute_position(key);
      U64 const slot_id = slots.find(key, hash_position);
      if (slot_id != invalid_slot_id &&
          static_cast<U64>(read_element<Id>(slots.value_at(slot_id))) >= size &&
          slots.erase_slot(key, hash_position, slot_id, AccessMode::Concurrent) &&
          table.scheme == Scheme::Compact)
        count_erased(*table.header, 1, hash_position);
    });
  }
};

/// A GPU's second pass: each new key's first item stores its id.
template <class Key, class Id, class Hasher, class Keys, class Ids>
struct CommitIdsKernel {
  static constexpr char const* name = "assign_ids";
  Storage<Id> table;
  Keys keys;
  Ids ids;
  U64 size;

  KOKKOS_FUNCTION void operator()(U64 i) const {
    auto const id = static_cast<Id>(ids[i]);
    if (id == invalid_id<Id> || static_cast<U64>(id) < size) return;
    Key const key = keys[i];
    with_slots<Key, Hasher>(table, [&](auto const& slots) {
      store(slots.value_at(slots.find(key, slots.compute_position(key))), to_word(id));
    });
  }
};

/// The scan between the two passes.
template <class Key, class Id, class Ids>
struct RankKernel {
  static constexpr char const* name = "rank";
  using value_type = U64;
  IdAllocator<Key, Id>* id_allocator;
  Ids ids;
  U64 size;
  U64 items;

  KOKKOS_FUNCTION void operator()(U64 i, U64& rank, bool last_pass) const {
    auto const id = static_cast<U64>(ids[i]);
    bool const is_first = id == size + i;
    if (last_pass && id >= size) ids[i] = is_first ? static_cast<Id>(size + rank) : invalid_id<Id>;
    rank += is_first;
    if (last_pass && i + 1 == items) id_allocator->size = size + rank;
  }
};

/// Looks keys up one by one, in the ranges and then in the table.
template <class Ref, class Keys, class Out>
struct FindIdsKernel {
  static constexpr char const* name = "find";
  using Id = typename Ref::mapped_type;
  Ref ref;
  Lanes workers;
  Keys keys;
  Out out;
  bool only_invalid_ids;  ///< skips every item whose id is not -1
  bool should_prefetch;

  KOKKOS_FUNCTION void operator()(U64 worker_index) const {
    StridedRange const range = workers.span(worker_index);
    constexpr U64 prefetch_distance = 32;
    bool const prefetches = !KOHASH_ON_DEVICE && should_prefetch;
    for (U64 i = range.begin; i < range.end; i += range.step()) {
      if (prefetches && i + prefetch_distance < range.end)
        ref.prefetch(keys[i + prefetch_distance]);
      if constexpr (std::is_same_v<Out, Output<bool>>)
        out[i] = ref.contains(keys[i]);
      else if (!only_invalid_ids || static_cast<Id>(out[i]) == invalid_id<Id>)
        out[i] = ref.find(keys[i]);
    }
  }
};

/// Writes keys[id] for each single key.
template <class Key, class Id>
struct EmitKeyById {
  Key* keys;

  template <class Slots>
  KOHASH_FAST_PATH void operator()(U64 /*position*/, Slots const& slots, U64 slot_id) const {
    ::new (static_cast<void*>(keys + read_element<Id>(slots.value_at(slot_id))))
        Key(slots.key_at(slot_id));
  }
};

}  // namespace Kohash::Impl

#endif
