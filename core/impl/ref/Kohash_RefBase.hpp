// What the refs of all tables share.
#ifndef KOHASH_REFBASE_HPP
#define KOHASH_REFBASE_HPP

#include "../../Kohash_InsertResult.hpp"
#include "../../Kohash_Options.hpp"
#include "../platform/Kohash_IntrusivePtr.hpp"
#include "../probing/Kohash_KeyOperations.hpp"
#include "Kohash_RefArgument.hpp"

namespace Kohash::Impl {

/// What a table gives to a new ref. A default-constructed one is an empty table with no slots.
template <class Value>
struct RefHandle {
  Storage<Value> const* table = nullptr;  ///< the device descriptor, which outlives growth
  IntrusivePtr<true> state;
};

KOHASH_FAST_PATH Kind kind_of(TableLayout const& table) {
  if (table.scheme != Scheme::Compact) return Kind::Perfect;
  return table.probe_parameters.step_increment == 0 ? Kind::Linear : Kind::Quadratic;
}

/// Aborts if an update failed. Returns whether it inserted the key.
KOHASH_FAST_PATH bool require_success(Status status) {
  if (KOHASH_UNLIKELY(status >= Status::Full))
    abort_kernel(status == Status::Full
                     ? "Kohash: the table is full. Call reserve before the kernel, or use a try_ "
                       "operation and handle Status::Full.\n"
                     : "Kohash: invalid update: the key is NaN or outside the KeyRange, the value "
                       "is the EmptyValue, or the row has the wrong width. Correct it, or use a "
                       "try_ operation.\n");
  return status == Status::Inserted;
}

template <class Key, class Value, class Hasher>
class RefBase {
 public:
  using key_type = Key;
  using size_type = std::size_t;

  RefBase() = default;
  KOKKOS_FUNCTION explicit RefBase(RefHandle<Value> handle)
      : handle_(static_cast<RefHandle<Value>&&>(handle)) {}

  KOHASH_FAST_PATH bool contains(Argument<Key> key) const {
    return visit(false, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      return slots.find(key, slots.compute_position(key)) != invalid_slot_id;
    });
  }

  /// The index of the key's slot. If the key is absent, valid_at of the result is false.
  KOHASH_FAST_PATH size_type find_slot(Argument<Key> key) const {
    return visit(size_type{invalid_slot_id}, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      U64 const slot_id = slots.find(key, slots.compute_position(key));
      return slot_id == invalid_slot_id ? invalid_slot_id : slots.to_slot_index(slot_id);
    });
  }

  KOHASH_FAST_PATH Kind kind() const { return is_bound() ? kind_of(table()) : Kind::Quadratic; }

  /// Prefetches the memory that an operation on this key will need. Does nothing on a GPU.
  KOHASH_FAST_PATH void prefetch([[maybe_unused]] Argument<Key> key) const {
#if !KOHASH_ON_DEVICE
    visit(false, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      slots.prefetch_slot(slots.compute_position(key));
      return true;
    });
#endif
  }

  /// The bound of slot indices. key_at(i) and value_at(i) need valid_at(i).
  KOHASH_FAST_PATH size_type slots() const { return is_bound() ? table().slots : 0; }
  KOHASH_FAST_PATH bool valid_at(size_type i) const {
    return i < slots() && with_slots<Key, Hasher, true>(table(), [&](auto const& all) {
             return all.is_occupied(all.to_slot_id(i));
           });
  }
  KOHASH_FAST_PATH Key key_at(size_type i) const {
    KOHASH_ASSERT(i < slots());
    if constexpr (BucketLayout<Key, Value>::has_key_tail) acquire_fence(table().slot_data);
    return with_slots<Key, Hasher, true>(
        table(), [&](auto const& all) { return all.key_at(all.to_slot_id(i)); });
  }

 protected:
  using ValuePointer = Element<Value>*;
  using Result = Kohash::InsertResult<std::conditional_t<has_value<Value>, Element<Value>, void>>;

  KOHASH_FAST_PATH bool is_bound() const { return KOHASH_LIKELY(handle_.table != nullptr); }
  KOHASH_FAST_PATH Storage<Value> const& table() const { return *handle_.table; }

  /// Returns functor(the table's slots), or `if_unbound` for a default-constructed ref.
  template <class T, class Functor>
  KOHASH_FAST_PATH T visit(T const& if_unbound, Functor const& functor) const {
    if (!is_bound()) return if_unbound;
    return with_slots<Key, Hasher, true>(table(), functor);
  }

  KOHASH_FAST_PATH ValuePointer get_value_pointer(size_type i) const {
    KOHASH_ASSERT(i < slots());
    return with_slots<Key, Hasher, true>(table(), [&](auto const& all) KOHASH_FAST_LAMBDA {
      return acquire_pointer(all, all.to_slot_id(i));
    });
  }

  KOHASH_FAST_PATH ValuePointer find_value_pointer(Key const& key) const {
    return visit<ValuePointer>(nullptr, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      U64 const slot_id = slots.find(key, slots.compute_position(key));
      return slot_id == invalid_slot_id ? nullptr : acquire_pointer(slots, slot_id);
    });
  }

  KOHASH_FAST_PATH Element<Value> find_value(Key const& key, Element<Value> const& missing) const {
    return visit(missing, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      return slots.find_value(key, slots.compute_position(key), missing);
    });
  }

  template <bool returns_status = true, class Accessor, class UpdateOp>
  KOHASH_FAST_PATH Status apply(Key const& key, Accessor const& value,
                                UpdateOp const& update_op) const {
    return visit(Status::Full, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      using Slots = std::decay_t<decltype(slots)>;
      constexpr AccessMode mode = returns_status
                                      ? AccessMode::Concurrent
                                      : ignore_status<Slots, UpdateOp>(AccessMode::Concurrent);
      return update_and_count(slots, key, value, update_op, mode).status;
    });
  }

  template <class Accessor>
  KOHASH_FAST_PATH Result insert_and_locate(Key const& key, Accessor const& value) const {
    return visit(Result{Status::Full}, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      auto const [slot_id, status] =
          update_and_count(slots, key, value, InsertIfAbsent{}, AccessMode::Concurrent);
      if (KOHASH_UNLIKELY(status >= Status::Full)) return Result{status};
      return Result{status, status == Status::Inserted, slots.to_slot_index(slot_id),
                    has_value<Value> ? acquire_pointer(slots, slot_id) : nullptr};
    });
  }

  KOHASH_FAST_PATH Result require_result(Result const& result) const {
    require_success(result.status);
    // Where the abort returns, the caller goes on to access the slot.
    if (KOHASH_UNLIKELY(result.status >= Status::Full) && is_bound())
      return {result.status, false, 0, has_value<Value> ? get_value_pointer(0) : nullptr};
    return result;
  }

  KOHASH_FAST_PATH bool remove(Key const& key) const {
    return visit(false, [&](auto const& slots) KOHASH_FAST_LAMBDA {
      U64 const hash_position = slots.compute_position(key);
      bool const is_erased = Impl::erase(slots, key, hash_position, AccessMode::Concurrent);
      if (is_erased && slots.scheme == Scheme::Compact)
        count_erased(*slots.table.header, 1, hash_position);
      return is_erased;
    });
  }

 private:
  template <class Slots, class Accessor, class UpdateOp>
  KOHASH_FAST_PATH static SlotResult update_and_count(Slots const& slots, Key const& key,
                                                      Accessor const& value,
                                                      UpdateOp const& update_op, AccessMode mode) {
    U64 const hash_position = slots.compute_position(key);
    SlotResult const result = update(slots, key, hash_position, value, update_op, mode);
    count_if_inserted(slots, result.status, hash_position);
    return result;
  }

  /// A pointer through which plain loads see the value, even if this kernel inserted it.
  template <class Slots>
  KOHASH_FAST_PATH static ValuePointer acquire_pointer(Slots const& slots, U64 slot_id) {
    Byte* const value = slots.value_at(slot_id);
    if constexpr (!Slots::loads_value_with_key) acquire_value<Value>(value);
    return reinterpret_cast<ValuePointer>(value);
  }

  RefHandle<Value> handle_;
};

}  // namespace Kohash::Impl

#endif
