// The growth loop of a bulk update on any back end. It also reports invalid updates.
//
// A batch starts even if it may not fit. A worker that finds the table full saves its resume index
// and stops; the table grows, and the workers resume. So each update is applied once, and the table
// grows with the number of distinct keys, not with the length of the batch.
#ifndef KOHASH_GROWTH_HPP
#define KOHASH_GROWTH_HPP

#include "Kohash_TableState.hpp"

namespace Kohash::Impl {

/// Serves one batch of item_count keys, which may be applied in several ranges.
template <class Key, class Value, class Hasher, class Memory, class Exec, class Keys>
class Growth {
  using Backend = TableBackend<Key, Value, Hasher, Memory>;

 public:
  Growth(TableState<Key, Value, Hasher, Memory>& state, Exec const& exec, Keys const& keys,
         U64 item_count)
      : state_(state), exec_(exec), keys_(keys), item_count_(item_count) {}

  /// Whether new_key_count keys are guaranteed to fit. Fences only if the cached size cannot tell.
  bool has_capacity_for(U64 new_key_count) {
    if (state_.table.scheme != Scheme::Compact) return true;
    auto const fits = [&] {
      return state_.size_upper_bound + new_key_count <= state_.table.capacity;
    };
    if (state_.has_mutable_ref.load(std::memory_order_relaxed) ||
        (!fits() && !state_.is_size_exact.load(std::memory_order_relaxed)))
      read_header();
    return fits();
  }

  /// Grows an empty table directly to the batch's distinct keys, if they clearly do not fit. That
  /// takes a pass over the keys, so a table does it only once.
  void presize_empty_table() {
    U64 const capacity = state_.table.capacity;
    if (state_.was_estimated || !state_.options.may_grow || may_be_invalid() ||
        has_capacity_for(item_count_) || state_.size_upper_bound != 0)
      return;
    if (U64 const distinct = estimate_distinct(); distinct > 2 * capacity + 16)
      state_.allocate_empty(exec_, distinct);
  }

  /// Calls launch_workers(workers, resume_indices, remaining_capacity, is_resumed) until the
  /// workers' items are applied. If those may not fit, there are at most max_resumable_workers
  /// workers, and resume_indices has an element for each. A worker may stop once it has inserted
  /// more than remaining_capacity keys, and if is_resumed, it continues at its resume index.
  template <class LaunchWorkers>
  void run(Lanes workers, U64 max_resumable_workers, LaunchWorkers const& launch_workers) {
    if (workers.items == 0) return;
    bool const may_need_growth = !has_capacity_for(workers.items);
    if (may_need_growth && is_overfull()) grow();
    size_before_ = min(size_before_, state_.size_upper_bound);
    auto& buffer = state_.workspace.resume_indices;
    std::decay_t<decltype(buffer.template reuse<U64>(exec_, state_.label, 0))> resume_indices{};
    if (may_need_growth) {
      workers.count = min(workers.count, max_resumable_workers);
      resume_indices = buffer.template reuse<U64>(exec_, state_.label, workers.count);
    }
    for (bool is_resumed = false, needs_growth = true; needs_growth; is_resumed = true) {
      bool const is_limited = may_need_growth && state_.options.may_grow;
      launch_workers(workers, resume_indices,
                     is_limited ? state_.table.capacity - state_.size_upper_bound : ~U64{0},
                     is_resumed);
      state_.set_size_upper_bound(state_.size_upper_bound + workers.items);
      if (!may_need_growth && !may_be_invalid()) return;
      needs_growth = read_header();
      if (needs_growth || is_overfull()) grow();
    }
  }

  /// Call this after a kernel that was launched without `run`, and inserted no key.
  void finish_pass() {
    state_.invalidate_exact_size();
    if (may_be_invalid()) read_header();
  }

  /// For one of two passes over the same items, so that invalid updates count once.
  template <class Pass>
  void ignore_invalid_updates(Pass const& pass) {
    U64 const previous_count = invalid_count_;
    pass();
    invalid_count_ = previous_count;
  }

  void throw_if_invalid() const {
    if (invalid_count_ == 0) return;
    throw_error<InvalidUpdates>(
        state_.label,
        {state_.call_name, ": ", invalid_count_, " of ", item_count_,
         " updates had a key that is NaN or outside the KeyRange, or would store the EmptyValue. ",
         "The others were applied. Filter them out, or change the option"});
  }

 private:
  bool is_overfull() const {
    return state_.options.may_grow && state_.size_upper_bound > state_.table.capacity;
  }

  bool may_be_invalid() const {
    return Codec<Key>::has_float || state_.options.has_range || state_.options.has_empty_value;
  }

  /// Fences, and reads the size and the invalid updates. Returns whether a worker needs growth.
  KOHASH_NOINLINE bool read_header() {
    Header const header = Backend::header(exec_, state_);
    StatusFlags const& flags = header.flags;
    state_.set_exact_size(state_.table.scheme == Scheme::Compact ? size_of(header) : 0);
    invalid_count_ += flags.invalid;
    // In a user's kernel, an insert may set the flag just after an erase has made it false.
    U32 const is_over_capacity =
        state_.size_upper_bound > state_.table.capacity ? flags.is_over_capacity : 0;
    if (flags.invalid != 0 || flags.needs_growth != 0 || flags.is_over_capacity != is_over_capacity)
      Backend::set_flags(exec_, state_, StatusFlags{0, 0, is_over_capacity});
    return flags.needs_growth != 0;
  }

  KOHASH_NOINLINE void grow() {
    U64 const size = state_.size_upper_bound;
    if (!state_.options.may_grow)
      throw_error<TableFull>(
          state_.label,
          {state_.call_name, ": the table is full at ", size,
           " keys, and only part of the batch was applied. Call reserve first, or drop NoGrowth"});
    U64 capacity = max<U64>(2 * state_.table.capacity, max<U64>(size + size / 4, 16));
    size_before_ = min(size_before_, size);
    if (!has_estimate_ && size_before_ + item_count_ > capacity)
      capacity = max(capacity, size_before_ + estimate_distinct());
    state_.reallocate(exec_, capacity, size);
  }

  U64 estimate_distinct() {
    has_estimate_ = state_.was_estimated = true;
    return min(item_count_, Backend::estimate_distinct(exec_, state_, keys_, item_count_,
                                                       state_.workspace.sketch));
  }

  TableState<Key, Value, Hasher, Memory>& state_;
  Exec const& exec_;
  Keys keys_;
  U64 item_count_;
  U64 invalid_count_ = 0;
  U64 size_before_ = ~U64{0};  ///< keys in the table before the batch
  bool has_estimate_ = false;
};

}  // namespace Kohash::Impl

#endif
