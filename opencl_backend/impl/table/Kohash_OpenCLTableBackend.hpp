// The core's TableBackend on OpenCL: the launches that work on a whole table.
#ifndef KOHASH_OPENCLTABLEBACKEND_HPP
#define KOHASH_OPENCLTABLEBACKEND_HPP

#include <algorithm>
#include <impl/table/Kohash_TableBase.hpp>
#include <vector>

#include "../codegen/Kohash_OpenCLDefinitions.hpp"
#include "Kohash_OpenCLLaunches.hpp"

namespace Kohash::Impl {

template <>
inline constexpr bool is_host_accessible<OpenCLSpace> = false;

/// A batch's keys, and the definitions that say what type they have.
struct DeviceKeys {
  DeviceColumn column;
  std::string const* definitions;
};

template <class Key, class Value, class Hasher>
struct TableBackend<Key, Value, Hasher, OpenCLSpace> {
  using TableAllocation = Allocation<Value, OpenCLSpace>;
  using Bytes = Buffer<OpenCLSpace>;
  using T = Element<Value>;
  static constexpr bool has_refs = false;

  template <class Exec>
  static constexpr void check_exec() {
    static_assert(std::is_same_v<Exec, OpenCL>,
                  "Kohash: a table in OpenCLSpace takes a Kohash::OpenCL as the first argument");
  }

  static OpenCL get_accessible_instance(OpenCL const& exec) { return exec; }
  template <class Exec>
  static Exec get_copy_instance(Exec const& exec) {
    check_exec<Exec>();
    return exec;
  }

  static DeviceTable get_device_table(
      OpenCL const& exec, TableAllocation const& allocation,
      std::string const& types = get_definitions<Key, Value, Hasher>()) {
    return {exec, allocation.label, allocation.table, allocation.memory, types};
  }

  // Kernels find everything through the descriptor, so there are no pointers and no second
  // descriptor.
  static void set_pointers(TableAllocation& allocation) {
    allocation.table.header = nullptr;
    allocation.table.slot_data = allocation.table.metadata = nullptr;
  }
  static void allocate_device_descriptor(OpenCL const& /*exec*/, std::string const& /*label*/,
                                         Bytes& /*descriptor*/) {}

  static void update_device_descriptor(OpenCL const& exec, TableAllocation const& allocation,
                                       Bytes const& /*descriptor*/ = {}) {
    write_descriptor(get_device_table(exec, allocation), allocation.table.has_empty_value,
                     &allocation.table.empty_value, sizeof(T));
  }

  static void copy_device_descriptor(OpenCL const& exec, TableAllocation const& allocation,
                                     Bytes const& /*descriptor*/) {
    update_device_descriptor(exec, allocation);
    exec.fence(allocation.label);
  }

  static void clear(OpenCL const& exec, TableAllocation const& allocation, bool is_uninitialized) {
    if (is_uninitialized) update_device_descriptor(exec, allocation);
    launch_clear(get_device_table(exec, allocation));
    // A driver may allocate only now, and a failure must show before the old memory is freed.
    if (is_uninitialized) exec.fence(allocation.label);
  }

  static void rehash(OpenCL const& exec, TableAllocation const& from, TableAllocation const& to) {
    launch_rehash(get_device_table(exec, from), get_device_table(exec, to), sizeof(Key), sizeof(T),
                  from.table.elements());
  }

  static Header header(OpenCL const& exec, TableAllocation const& allocation) {
    Header copy;
    allocation.memory.read(exec, allocation.label, 0, sizeof copy, &copy);
    return copy;
  }

  static void set_flags(OpenCL const& exec, TableAllocation const& allocation,
                        StatusFlags const& flags) {
    allocation.memory.write(exec, allocation.label, offsetof(Header, flags), sizeof flags, &flags);
  }

  static U64 count_perfect(OpenCL const& exec, TableAllocation const& allocation) {
    return list_entries(get_device_table(exec, allocation), 0, allocation.table.slots);
  }

  static U64 estimate_distinct(OpenCL const& exec, TableAllocation const& allocation,
                               DeviceKeys const& keys, U64 n, Bytes& sketch) {
    return Impl::estimate_distinct(get_device_table(exec, allocation, *keys.definitions),
                                   keys.column, n, sketch);
  }

  static ProbeLengths probe_lengths(OpenCL const& exec, TableAllocation const& allocation) {
    return measure_probes(get_device_table(exec, allocation));
  }

  /// Returns host Views. Sorts on the host.
  template <bool sorted>
  static auto entries(OpenCL const& exec, TableAllocation const& allocation, U64 size) {
    auto result = allocate_entries<Key, Kokkos::HostSpace>(
        Kokkos::DefaultHostExecutionSpace(), allocation.label, allocation.table, size);
    Key* const keys = get_data_as<Key>(result.keys);
    T* const values = get_value_data<Value>(result);
    copy_entries(exec, allocation, size, keys, values, false);
    if constexpr (sorted) {
      std::vector<SortKey> const order = sort_by_key(keys, size);
      permute(keys, sizeof(Key), order);
      if (values != nullptr) permute(values, sizeof(T) * allocation.table.elements(), order);
    }
    return result;
  }

  /// `values` may be null.
  static void copy_entries(OpenCL const& exec, TableAllocation const& allocation, U64 size,
                           Key* keys, T* values, bool by_id) {
    U64 const value_bytes = values == nullptr ? 0 : size * allocation.table.elements() * sizeof(T);
    Staging for_keys(exec, allocation.label);
    Staging for_values(exec, allocation.label);
    list_entries(get_device_table(exec, allocation), 0, allocation.table.slots,
                 for_keys.stage({keys, size * sizeof(Key)}, ArgumentAccess::WriteDiscard),
                 for_values.stage({values, value_bytes}, ArgumentAccess::WriteDiscard), by_id);
    for_keys.finish();
    for_values.finish();
  }

 private:
  struct SortKey {
    U64 top_digits;  ///< decide most comparisons without loading the key
    U64 item;
  };

  /// Launches nothing, since any host thread may be the caller.
  static std::vector<SortKey> sort_by_key(Key const* keys, U64 n) {
    KeyDigit<Key> const digit_of{keys};
    constexpr U32 digits = KeyDigit<Key>::digits;
    std::vector<SortKey> order(n);
    for (U64 i = 0; i < n; ++i) {
      order[i].item = i;
      for (U32 k = 1; k <= min(digits, 8U); ++k)
        order[i].top_digits = order[i].top_digits << 8 | digit_of(i, digits - k);
    }
    std::sort(order.begin(), order.end(), [&](SortKey const& a, SortKey const& b) {
      if (a.top_digits != b.top_digits) return a.top_digits < b.top_digits;
      U32 digit = digits - 1;
      while (digit > 0 && digit_of(a.item, digit) == digit_of(b.item, digit)) --digit;
      return digit_of(a.item, digit) < digit_of(b.item, digit);
    });
    return order;
  }

  static void permute(void* items, U64 item_bytes, std::vector<SortKey> const& order) {
    auto* const bytes = static_cast<Byte*>(items);
    std::vector<Byte> const before(bytes, bytes + order.size() * item_bytes);
    for (U64 i = 0; i < order.size(); ++i)
      memcpy(bytes + i * item_bytes, &before[order[i].item * item_bytes], item_bytes);
  }
};

}  // namespace Kohash::Impl

#endif
