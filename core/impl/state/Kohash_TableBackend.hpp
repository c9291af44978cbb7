// The launches that work on a whole table. TableState and Growth decide what happens and when; this
// class, which an adapter specializes for its memory space along with Buffer, does it.
#ifndef KOHASH_TABLEBACKEND_HPP
#define KOHASH_TABLEBACKEND_HPP

#include "../batch/Kohash_HyperLogLog.hpp"
#include "../batch/Kohash_ProbeLengths.hpp"
#include "../batch/Kohash_RetrieveAll.hpp"
#include "../batch/Kohash_TableKernels.hpp"
#include "../platform/Kohash_Buffer.hpp"
#include "Kohash_Rehash.hpp"

namespace Kohash::Impl {

/// A table's memory, and its layout.
template <class Value, class Memory>
struct Allocation {
  std::string label;
  Storage<Value> table{};
  Buffer<Memory> memory;
  /// A copy of `table` at a fixed address. Refs read that, and so stay valid through growth.
  Buffer<Memory> device_descriptor;
};

template <class T>
struct StoreKernel {
  static constexpr char const* name = "update_descriptor";
  T value;
  T* to;
  KOKKOS_FUNCTION void operator()(U64 /*worker_index*/) const { *to = value; }
};

template <class Key, class Value, class Hasher, class Memory>
struct TableBackend {
  using TableAllocation = Allocation<Value, Memory>;
  static constexpr bool has_refs = true;

  template <class Exec>
  static constexpr void check_exec() {
    static_assert(Kokkos::is_execution_space<Exec>::value,
                  "Kohash: the first argument is an execution space instance");
    static_assert(Kokkos::SpaceAccessibility<Exec, Memory>::accessible,
                  "Kohash: exec cannot access the table's memory");
  }

  /// An instance that can launch on this memory.
  template <class Exec>
  static auto get_accessible_instance(Exec const& /*exec*/) {
    return typename Memory::execution_space{};
  }

  /// An instance that can allocate and copy this memory: exec, unless that is an adapter's.
  template <class Exec>
  static auto get_copy_instance(Exec const& exec) {
    if constexpr (Kokkos::is_execution_space<Exec>::value)
      return exec;
    else
      return get_accessible_instance(exec);
  }

  static void set_pointers(TableAllocation& allocation) {
    allocation.table.header = allocation.memory.template data<Header>();
    allocation.table.slot_data = allocation.memory.data() + sizeof(Header);
    allocation.table.metadata = allocation.table.slot_data + allocation.table.metadata_offset;
  }

  template <class Exec>
  static void allocate_device_descriptor(Exec const& exec, std::string const& label,
                                         Buffer<Memory>& device_descriptor) {
    device_descriptor.template reuse<Storage<Value>>(exec, label, 1);
  }

  /// Tells the user's kernels of a change to `allocation.table`.
  template <class Exec>
  static void update_device_descriptor(Exec const& exec, TableAllocation const& allocation,
                                       Buffer<Memory> const& device_descriptor) {
    launch(exec, 1,
           StoreKernel<Storage<Value>>{allocation.table,
                                       device_descriptor.template data<Storage<Value>>()});
  }

  /// update_device_descriptor after a copy. Fences exec, which need not have access to the memory.
  template <class Exec>
  static void copy_device_descriptor(Exec const& exec, TableAllocation const& allocation,
                                     Buffer<Memory> const& device_descriptor) {
    copy_object<Memory, Kokkos::HostSpace>(exec, device_descriptor.template data<Storage<Value>>(),
                                           &allocation.table);
  }

  template <class Exec>
  static void clear(Exec const& exec, TableAllocation const& allocation, bool is_uninitialized) {
    Lanes workers = share_out_groups(exec, allocation.table);
    if constexpr (!is_cpu<Exec>) {
      workers.count = min(max<U64>(workers.count / 4, 256), U64{1} << 26);
      workers.count *= allocation.table.scheme == Scheme::Compact
                           ? BucketArray<Key, Value, Hasher>::clear_parts
                       : allocation.table.scheme == Scheme::Bitmap
                           ? PerfectSlots<Key, Value, Scheme::Bitmap>::clear_parts
                           : PerfectSlots<Key, Value, Scheme::Sentinel>::clear_parts;
    }
    launch(exec, workers.count,
           ClearKernel<Key, Value, Hasher>{allocation.table, workers, is_uninitialized});
  }

  template <class Exec>
  static void rehash(Exec const& exec, TableAllocation const& from, TableAllocation const& to) {
    Lanes const workers = share_out_groups(exec, from.table);
    launch(exec, workers.count, RehashKernel<Key, Value, Hasher>{from.table, to.table, workers});
  }

  // The functions below fence exec, except `entries` if it is not sorted.

  template <class Exec>
  static Header header(Exec const& exec, TableAllocation const& allocation) {
    return read_back<Memory>(exec, allocation.table.header);
  }

  template <class Exec>
  static void set_flags(Exec const& exec, TableAllocation const& allocation,
                        StatusFlags const& flags) {
    copy_object<Memory, Kokkos::HostSpace>(exec, &allocation.table.header->flags, &flags);
  }

  template <class Exec>
  static U64 count_perfect([[maybe_unused]] Exec const& exec,
                           [[maybe_unused]] TableAllocation const& allocation) {
    if constexpr (is_ordinal<Key>)
      return launch_sum(exec, count_groups(allocation.table),
                        EntriesKernel<Key, Value, Hasher, EmitNothing>{allocation.table, {}});
    else
      return 0;
  }

  template <class Exec, class Keys>
  static U64 estimate_distinct(Exec const& exec, TableAllocation const& allocation,
                               Keys const& keys, U64 n, Buffer<Memory>& sketch) {
    return count_distinct<CompactSlots<Key, Value, Hasher>, Memory>(
        exec, allocation.table, keys, n,
        sketch.template reuse<HyperLogLog>(exec, allocation.label, 1));
  }

  template <class Exec>
  static ProbeLengths probe_lengths(Exec const& exec, TableAllocation const& allocation) {
    return measure_probes<Key, Hasher>(exec, allocation.table);
  }

  template <bool sorted, class Exec>
  static auto entries(Exec const& exec, TableAllocation const& allocation, U64 size) {
    return list_entries<Key, Hasher, Memory, sorted>(exec, allocation.label, allocation.table,
                                                     size);
  }
};

}  // namespace Kohash::Impl

#endif
