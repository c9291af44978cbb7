// The bulk kernels as the host calls them, independent of the table's C++ types. A call is
// asynchronous unless it returns a result.
#ifndef KOHASH_OPENCLLAUNCHES_HPP
#define KOHASH_OPENCLLAUNCHES_HPP

#include <impl/batch/Kohash_ProbeLengths.hpp>

#include "../codegen/Kohash_OpenCLPrograms.hpp"
#include "../runtime/Kohash_OpenCLStaging.hpp"

namespace Kohash::Impl {

/// A table, and the definitions with which kernels on it are compiled.
struct DeviceTable {
  OpenCL const& exec;
  std::string const& label;
  TableLayout const& layout;
  DeviceMemory const& memory;
  std::string const& definitions;
};

/// Which updates of a batch each worker applies, like the core's UpdateSchedule.
struct DeviceSchedule {
  Lanes workers;
  AccessMode access_mode;
  U64 first = 0;
  DeviceMemory order{};
  DeviceMemory partition_offsets{};
  DeviceMemory resume_indices{};
  bool resume = false;
  U64 remaining_capacity = ~U64{0};
  bool is_rehash = false;  ///< if so, the EmptyValue is stored like any other
};

/// With OpenCLMapping::Runs, each worker gets at least `grain` items.
Lanes share_out(OpenCL const& exec, U64 items, U64 grain, U64 max_worker_count = U64{1} << 30);

void write_descriptor(DeviceTable const& table, bool has_empty_value, void const* empty_value,
                      std::size_t empty_value_bytes);

void launch_clear(DeviceTable const& table);

/// Copies the entries of a range of slots to those outputs that have memory. Returns their number.
U64 list_entries(DeviceTable const& table, U64 first_slot, U64 slots, DeviceMemory const& keys = {},
                 DeviceMemory const& values = {}, bool by_id = false);

ProbeLengths measure_probes(DeviceTable const& table);

/// Moves the entries into an empty table of sufficient capacity, and fences.
void launch_rehash(DeviceTable const& from, DeviceTable const& to, U64 key_bytes, U64 value_bytes,
                   U64 elements);

void launch_look_up(DeviceTable const& table, DeviceLookupOp lookup_op, Lanes workers,
                    DeviceColumn const& keys, DeviceColumn const& out, void const* missing,
                    std::size_t missing_bytes);

void launch_update(DeviceTable const& table, DeviceUpdateOp update_op,
                   DeviceSchedule const& schedule, DeviceColumn const& keys,
                   DeviceColumn const& values);

U64 estimate_distinct(DeviceTable const& table, DeviceColumn const& keys, U64 n,
                      Buffer<OpenCLSpace>& sketch);

/// Splits `length` items from `first` on among workers with disjoint keys, keeping their order.
DeviceSchedule partition_by_key(DeviceTable const& table, DeviceColumn const& keys, U64 first,
                                U64 length, U64 partition_count, Buffer<OpenCLSpace>& counts,
                                Buffer<OpenCLSpace>& order, Buffer<OpenCLSpace>& spare_order,
                                Buffer<OpenCLSpace>& partition_offsets);

/// How many `ranks` rank_ids needs for n keys.
U64 get_rank_buffer_size(OpenCL const& exec, U64 n);
/// Replaces the provisional ids, which `ids` holds for the n keys, by dense ones from `size` on.
void rank_ids(DeviceTable const& table, DeviceColumn const& keys, DeviceColumn const& ids, U64 n,
              U64 size, DeviceMemory const& ranks);

}  // namespace Kohash::Impl

#endif
