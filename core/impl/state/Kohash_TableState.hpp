// What all copies of a table share: its memory, and the calls that replace or rewrite it whole.
#ifndef KOHASH_TABLESTATE_HPP
#define KOHASH_TABLESTATE_HPP

#include <atomic>
#include <memory>
#include <utility>

#include "../platform/Kohash_IntrusivePtr.hpp"
#include "Kohash_TableBackend.hpp"
#include "Kohash_TableOptions.hpp"

namespace Kohash::Impl {

/// A table above these limits has the flags should_prefetch and has_long_probes.
struct PrefetchThresholds {
  U64 table_bytes;
  U64 load_percent;
};

template <class Key, class Value, class Hasher, class Memory>
struct TableState : RefCounted, Allocation<Value, Memory> {
  using Backend = TableBackend<Key, Value, Hasher, Memory>;
  using Allocation<Value, Memory>::device_descriptor;
  using Allocation<Value, Memory>::label;
  using Allocation<Value, Memory>::memory;
  using Allocation<Value, Memory>::table;

  Options<Key, Value> options;
  PrefetchThresholds prefetch_thresholds;
  /// Temporary memory of bulk updates, kept for the next.
  struct {
    Buffer<Memory> resume_indices, sketch, counts, lists, thread_caches, bins;
  } workspace;
  /// An Index's further state, which must live as long as the table and its refs.
  std::unique_ptr<RefCounted> index_state;
  Buffer<Memory> index_memory;

  /// A compact table has no more keys than this, unless it `has_mutable_ref`.
  U64 size_upper_bound = 0;
  std::atomic<bool> has_mutable_ref{false};
  std::atomic<bool> is_size_exact{false};
  U64 bulk_erase_count = 0;    ///< the keys passed to erase since rebuild_if_degraded last checked
  bool was_estimated = false;  ///< whether the distinct keys of any batch were estimated
  char const* call_name = "insert";  ///< of the running bulk update, for its errors
  /// For tests: a bit for each Strategy that the last bulk update or erase ran.
  U32 last_strategy_mask = 0;

  KOHASH_NOINLINE TableState(std::string const& name, Options<Key, Value> const& table_options,
                             PrefetchThresholds thresholds)
      : options(table_options), prefetch_thresholds(thresholds) {
    label = name;
    table.empty_value = options.empty_value;
    table.has_empty_value = options.has_empty_value;
  }

  bool is_view_tracking_enabled() const override {
    if constexpr (Backend::has_refs) return is_copy_counted(device_descriptor.view());
    return true;
  }

  U64 bytes() const {
    auto const& w = workspace;
    return memory.bytes() + device_descriptor.bytes() + w.resume_indices.bytes() +
           w.sketch.bytes() + w.counts.bytes() + w.lists.bytes() + w.thread_caches.bytes() +
           w.bins.bytes();
  }

  void set_exact_size(U64 size) {
    size_upper_bound = size;
    is_size_exact.store(true, std::memory_order_relaxed);
  }
  void invalidate_exact_size() { is_size_exact.store(false, std::memory_order_relaxed); }
  void set_size_upper_bound(U64 bound) {
    size_upper_bound = bound;
    invalidate_exact_size();
  }

  /// Replaces the memory by that of an empty table for `capacity` keys.
  template <class Exec>
  KOHASH_NOINLINE void allocate_empty(Exec const& exec, U64 capacity) {
    adopt(exec, make_allocation(exec, capacity), 0);
  }

  /// Moves the table's `size` entries into new memory for `capacity` keys.
  template <class Exec>
  KOHASH_NOINLINE void reallocate(Exec const& exec, U64 capacity, U64 size) {
    Allocation<Value, Memory> next = make_allocation(exec, capacity);
    if (size != 0) {
      Backend::rehash(exec, *this, next);
      if (U64 const moved_count = count_entries(exec, next); moved_count != size)
        throw_error(label, {"rehash: moved ", moved_count, " of ", size,
                            " entries; the table is unchanged. Hasher must return the same value ",
                            "for equal keys, and no kernel may update a growing table"});
    }
    adopt(exec, std::move(next), size);
  }

  /// In a dense table, keys that are inserted after erases overflow far, and lengthen every miss. A
  /// rehash after capacity / 4 erases takes amortized constant time for each.
  template <class Exec>
  void rebuild_if_degraded(Exec const& exec) {
    U64 const min_erased_count = table.capacity / 4 + 1;
    if (table.scheme != Scheme::Compact || options.load <= max_sparse_load || !options.may_grow ||
        (!has_mutable_ref && bulk_erase_count < min_erased_count))
      return;
    bulk_erase_count = 0;
    Header const header = Backend::header(exec, *this);
    U64 const size = size_of(header);
    if (sum_shards(header, true) >= min_erased_count && size <= table.capacity &&
        double(size) > max_sparse_load * double(table.slots))
      reallocate(exec, table.capacity, size);
  }

  /// Fences exec, which need not have access to this table's memory.
  template <class Exec, class FromMemory>
  void copy_from(Exec const& exec, TableState<Key, Value, Hasher, FromMemory> const& from) {
    auto const& copy_exec = Backend::get_copy_instance(exec);
    Backend::allocate_device_descriptor(copy_exec, label, device_descriptor);
    Buffer<Memory> const next = memory.bytes() == from.memory.bytes()
                                    ? memory
                                    : Buffer<Memory>(copy_exec, label, from.memory.bytes());
    copy_bytes(exec, next, from.memory);
    options = from.options;
    table = from.table;
    Buffer<Memory> const old = std::exchange(memory, next);  // freed after the fence
    Backend::set_pointers(*this);
    Backend::copy_device_descriptor(copy_exec, *this, device_descriptor);
    set_size_upper_bound(from.has_mutable_ref ? table.capacity + 1 : from.size_upper_bound);
  }

  template <class Exec>
  void clear(Exec const& exec) {
    Backend::clear(exec, *this, false);
    set_exact_size(0);
  }

  /// Fences exec.
  template <class Exec>
  U64 size(Exec const& exec) const {
    return count_entries(exec, *this);
  }

 private:
  template <class Exec>
  KOHASH_NOINLINE static U64 count_entries(Exec const& exec,
                                           Allocation<Value, Memory> const& allocation) {
    return allocation.table.scheme == Scheme::Compact ? size_of(Backend::header(exec, allocation))
                                                      : Backend::count_perfect(exec, allocation);
  }

  template <class Exec>
  KOHASH_NOINLINE Allocation<Value, Memory> make_allocation(Exec const& exec, U64 capacity) {
    Allocation<Value, Memory> next{label, table, {}, {}};
    static_cast<TableLayout&>(next.table) =
        compute_layout(label, options, slot_traits<Key, Value>, capacity);
    next.table.should_prefetch = next.table.end_offset > prefetch_thresholds.table_bytes;
    next.table.has_long_probes =
        100 * next.table.capacity > prefetch_thresholds.load_percent * next.table.slots;
    Backend::allocate_device_descriptor(exec, label, device_descriptor);
    next.memory = Buffer<Memory>(exec, label, next.table.allocation_bytes());
    Backend::set_pointers(next);
    Backend::clear(exec, next, true);
    return next;
  }

  template <class Exec>
  KOHASH_NOINLINE void adopt(Exec const& exec, Allocation<Value, Memory>&& next, U64 size) {
    std::swap(table, next.table);
    std::swap(memory, next.memory);
    set_exact_size(size);
    Backend::update_device_descriptor(exec, *this, device_descriptor);
    if (next.memory.bytes() != 0) wait_for(exec);  // kernels may still use the old memory
  }
};

}  // namespace Kohash::Impl

#endif
