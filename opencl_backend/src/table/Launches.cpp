#include <algorithm>

#include <impl/batch/Kohash_HyperLogLog.hpp>
#include <impl/dispatch/Kohash_SelectStrategy.hpp>

#include "../codegen/Programs.hh"
#include "impl/table/Kohash_OpenCLLaunches.hpp"

namespace Kohash::Impl {
namespace {

struct RawBytes {
  void const* bytes;
  std::size_t count;
};

// Every number that a bulk kernel takes is a ulong.
using Arguments = std::vector<KernelArgument>;
void add_argument(Arguments& all, U64 const& number) {
  all.push_back({nullptr, &number, sizeof number});
}
void add_argument(Arguments& all, RawBytes const& raw) {
  all.push_back({nullptr, raw.bytes, raw.count});
}
void add_argument(Arguments& all, DeviceMemory const& memory) {
  all.push_back({&memory, nullptr, 0});
}
void add_argument(Arguments& all, DeviceColumn const& column) {
  add_argument(all, column.memory);
  for (U64 const* const number : {&column.first, &column.stride, &column.step})
    add_argument(all, *number);
}
template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
void add_argument(Arguments& all, Number const& number) = delete;  // the ulong would be a temporary

void check_device(DeviceTable const& table) {
  OpenCLDevice const& device = table.exec.info();
  char const* const missing_feature =
      !device.has_64_bit_atomics ? "64-bit atomics (cl_khr_int64_base_atomics)"
      : !device.is_little_endian ? "the host's byte order"
      : !device.has_doubles && table.definitions.find("double") != std::string::npos
          ? "doubles (cl_khr_fp64)"
          : nullptr;
  if (missing_feature != nullptr)
    throw OpenCLError(table.label, device.name + " lacks " + missing_feature +
                                       ", which this table needs; use another device");
}

/// Whether a subgroup of work items processes each row.
bool uses_row_subgroups(DeviceTable const& table) {
  return table.layout.width > 1 && table.exec.mapping() == OpenCLMapping::ItemPerKey;
}

/// The number of work items that a row kernel launches for `workers` workers.
U64 get_row_item_count(DeviceTable const& table, U64 workers) {
  return max(workers, min(workers * std::clamp<U64>(table.layout.width / 64, 1, 32), U64{1} << 30));
}

template <class... Parameters>
void launch(DeviceTable const& table, KernelFile file, char const* kernel, U64 items,
            Parameters const&... parameters) {
  if (items == 0) return;
  OpenCLMapping const mapping = table.exec.mapping();
  std::string key = {'\0',
                     static_cast<char>(file)};  // a user's source is its own key, and has no NUL
  if (file != KernelFile::Scans) (key += static_cast<char>(mapping)) += table.definitions;
  auto const source = [&] {
    check_device(table);
    return make_bulk_source(file, mapping, table.definitions);
  };
  Arguments arguments;
  (add_argument(arguments, parameters), ...);
  enqueue(table.exec, table.label, key, source, kernel, items,
          mapping == OpenCLMapping::Runs ? 1 : min(table.exec.local_size(), max_bulk_group_size),
          arguments);
}

/// On a GPU, a worker processes at least `min_bytes` of the table. The default amortizes one atomic
/// on a shared counter.
U64 get_pass_worker_count(DeviceTable const& table, U64 slots, U64 min_bytes = 512) {
  U64 const slot_bytes = 1 + table.layout.end_offset / table.layout.slots;
  U64 const max_worker_count = min(1 + slots * slot_bytes / min_bytes, max_gpu_worker_count);
  return share_out(table.exec, slots, 1 + (U64{1} << 20) / slot_bytes, max_worker_count).count;
}

/// Device memory that starts as a copy of `object`.
template <class T>
DeviceMemory copy_to_device(DeviceTable const& table, T const& object) {
  return {table.exec, table.label, sizeof object, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
          &object};
}

template <class T>
T read_object(DeviceTable const& table, DeviceMemory const& memory) {
  T object;
  memory.read(table.exec, table.label, 0, sizeof object, &object);
  return object;
}

/// The number of words that a scan of n counts needs, including the counts.
U64 get_scan_buffer_size(U64 n) { return n + n / 16 + 16; }

/// Replaces each of n counts, from `first` on, by the sum of those before it.
void run_exclusive_scan(DeviceTable const& table, DeviceMemory const& counts, U64 n,
                        U64 first = 0) {
  U64 const workers = table.exec.mapping() == OpenCLMapping::Runs ? 1 : ceil_div(n, 32);
  auto const pass = [&](U64 is_final_pass) {
    launch(table, KernelFile::Scans, "kohash_scan", workers, counts, first, n, workers,
           is_final_pass);
  };
  if (workers > 1) {
    pass(0);
    run_exclusive_scan(table, counts, workers, first + n);
  }
  pass(1);
}

U64 get_rank_worker_count(OpenCL const& exec, U64 n) {
  return share_out(exec, n, 4096, min(ceil_div(n, 8), 4 * max_gpu_worker_count)).count;
}

KindId get_kind_id(TableLayout const& layout) {
  if (layout.scheme == Scheme::Compact)
    return layout.probe_parameters.step_increment == 0 ? KindId::Linear : KindId::Quadratic;
  return layout.scheme == Scheme::Bitmap ? KindId::Bitmap : KindId::Sentinel;
}

}  // namespace

Lanes share_out(OpenCL const& exec, U64 items, U64 grain, U64 max_worker_count) {
  if (exec.mapping() == OpenCLMapping::ItemPerKey) return {items, min(items, max_worker_count)};
  return {items, std::clamp<U64>(items / grain, min<U64>(items, 1), exec.info().compute_units)};
}

void write_descriptor(DeviceTable const& table, bool has_empty_value, void const* empty_value,
                      std::size_t empty_value_bytes) {
  Descriptor const descriptor{static_cast<U32>(get_kind_id(table.layout)), has_empty_value,
                              table.layout};
  // Copied through buffers, because a write from the host would fence the queue.
  table.memory.copy(table.exec, table.label, 0, sizeof descriptor,
                    copy_to_device(table, descriptor), 0);
  table.memory.copy(
      table.exec, table.label, sizeof(Header) + table.layout.end_offset, empty_value_bytes,
      {table.exec, table.label, empty_value_bytes, CL_MEM_COPY_HOST_PTR, empty_value}, 0);
}

void launch_clear(DeviceTable const& table) {
  U64 const workers = get_pass_worker_count(table, table.layout.slots, 16);
  launch(table, KernelFile::TableOperations, "kohash_clear", workers, table.memory, workers);
}

U64 list_entries(DeviceTable const& table, U64 first_slot, U64 slots, DeviceMemory const& keys,
                 DeviceMemory const& values, bool by_id) {
  DeviceMemory const total = copy_to_device(table, U64{0});
  U64 const workers = get_pass_worker_count(table, slots);
  launch(table, KernelFile::TableOperations, "kohash_entries", workers, table.memory, first_slot,
         slots, workers, total, keys, values, U64{by_id});
  return read_object<U64>(table, total);
}

ProbeLengths measure_probes(DeviceTable const& table) {
  DeviceMemory const lengths = copy_to_device(table, ProbeLengths{});
  U64 const workers = get_pass_worker_count(table, table.layout.slots);
  launch(table, KernelFile::TableOperations, "kohash_probe_lengths", workers, table.memory, workers,
         lengths);
  return read_object<ProbeLengths>(table, lengths);
}

void launch_rehash(DeviceTable const& from, DeviceTable const& to, U64 key_bytes, U64 value_bytes,
                   U64 elements) {
  U64 const slots = from.layout.slots;
  if (to.exec.mapping() == OpenCLMapping::ItemPerKey) {
    U64 const workers = share_out(to.exec, slots, 1).count;
    launch(to, KernelFile::TableOperations, "kohash_rehash", get_row_item_count(to, workers),
           from.memory, to.memory, workers);
    return to.exec.fence(to.label);
  }
  constexpr U64 max_chunk_bytes = U64{16} << 20;
  U64 const chunk = min(slots, 1 + max_chunk_bytes / (key_bytes + value_bytes * elements));
  DeviceColumn const keys{{to.exec, to.label, chunk * key_bytes}};
  DeviceColumn const values{{to.exec, to.label, chunk * value_bytes * elements}, 0, elements};
  for (U64 first = 0; first < slots; first += chunk) {
    U64 const n = list_entries(from, first, min(chunk, slots - first), keys.memory, values.memory);
    Lanes const workers = share_out(to.exec, n, get_update_grain(to.layout));
    DeviceSchedule schedule{workers,
                            workers.count == 1 ? AccessMode::Exclusive : AccessMode::DisjointKeys};
    schedule.is_rehash = true;
    launch_update(to, DeviceUpdateOp::InsertIfAbsent, schedule, keys, values);
  }
  to.exec.fence(to.label);
}

void launch_look_up(DeviceTable const& table, DeviceLookupOp lookup_op, Lanes workers,
                    DeviceColumn const& keys, DeviceColumn const& out, void const* missing,
                    std::size_t missing_bytes) {
  bool const by_rows = uses_row_subgroups(table) && lookup_op != DeviceLookupOp::Contains &&
                       lookup_op != DeviceLookupOp::Erase;
  launch(table, KernelFile::Lookups, by_rows ? "kohash_look_up_rows" : "kohash_look_up",
         by_rows ? get_row_item_count(table, workers.count) : workers.count, table.memory,
         workers.items, workers.count, static_cast<U64>(lookup_op), keys, out,
         RawBytes{missing, missing_bytes});
}

void launch_update(DeviceTable const& table, DeviceUpdateOp update_op,
                   DeviceSchedule const& schedule, DeviceColumn const& keys,
                   DeviceColumn const& values) {
  bool const by_rows = uses_row_subgroups(table) && schedule.access_mode != AccessMode::Exclusive &&
                       schedule.partition_offsets.bytes() == 0;
  launch(table, KernelFile::Updates, by_rows ? "kohash_update_rows" : "kohash_update",
         by_rows ? get_row_item_count(table, schedule.workers.count) : schedule.workers.count,
         table.memory, schedule.workers.items, schedule.workers.count, static_cast<U64>(update_op),
         keys, values, schedule.first, schedule.order, schedule.partition_offsets,
         static_cast<U64>(schedule.access_mode), schedule.remaining_capacity,
         schedule.resume_indices, U64{schedule.resume}, U64{schedule.is_rehash});
}

U64 estimate_distinct(DeviceTable const& table, DeviceColumn const& keys, U64 n,
                      Buffer<OpenCLSpace>& sketch) {
  HyperLogLog const empty_sketch{};
  DeviceMemory const& memory = sketch.reuse<HyperLogLog>(table.exec, table.label, 1);
  memory.write(table.exec, table.label, 0, sizeof empty_sketch, &empty_sketch);
  U64 const workers = share_out(table.exec, n, U64{1} << 16, max_gpu_worker_count).count;
  launch(table, KernelFile::Updates, "kohash_count_distinct", workers, table.memory, n, workers,
         keys, memory);
  return static_cast<U64>(read_object<HyperLogLog>(table, memory).estimate() * HyperLogLog::margin);
}

DeviceSchedule partition_by_key(DeviceTable const& table, DeviceColumn const& keys, U64 first,
                                U64 length, U64 partition_count, Buffer<OpenCLSpace>& counts,
                                Buffer<OpenCLSpace>& order, Buffer<OpenCLSpace>& spare_order,
                                Buffer<OpenCLSpace>& partition_offsets) {
  OpenCL const& exec = table.exec;
  U64 const bits = get_digit_bits(exec.mapping());
  U64 const max_digit_count = min(partition_count, U64{1} << bits);
  U64 const workers = share_out(exec, length, 2048, ceil_div(length, 2 * max_digit_count)).count;
  DeviceMemory const& offsets =
      counts.reuse<U64>(exec, table.label, get_scan_buffer_size(workers * max_digit_count));
  DeviceSchedule schedule{{length, partition_count}, AccessMode::DisjointKeys, first};
  for (U64 shift = 0; (partition_count - 1) >> shift != 0; shift += bits) {
    U64 const digits = min(max_digit_count, 1 + ((partition_count - 1) >> shift));
    auto const pass = [&](DeviceMemory const& to) {
      launch(table, KernelFile::Updates, "kohash_partition", workers, table.memory, length, workers,
             keys, first, partition_count, shift, digits, offsets, schedule.order, to);
    };
    DeviceMemory const& sorted =
        (shift / bits % 2 == 0 ? order : spare_order).reuse<U32>(exec, table.label, length);
    pass({});
    run_exclusive_scan(table, offsets, workers * digits);
    pass(sorted);
    schedule.order = sorted;
  }
  schedule.partition_offsets = partition_offsets.reuse<U32>(exec, table.label, partition_count + 1);
  launch(table, KernelFile::Updates, "kohash_find_partition_offsets", partition_count + 1,
         table.memory, length, keys, first, partition_count, schedule.order,
         schedule.partition_offsets);
  return schedule;
}

U64 get_rank_buffer_size(OpenCL const& exec, U64 n) {
  return get_scan_buffer_size(get_rank_worker_count(exec, n));
}

void rank_ids(DeviceTable const& table, DeviceColumn const& keys, DeviceColumn const& ids, U64 n,
              U64 size, DeviceMemory const& ranks) {
  U64 const workers = get_rank_worker_count(table.exec, n);
  auto const pass = [&](U64 is_final_pass) {
    launch(table, KernelFile::Updates, "kohash_rank", workers, table.memory, n, workers, keys, ids,
           size, ranks, is_final_pass);
  };
  pass(0);
  run_exclusive_scan(table, ranks, workers);
  pass(1);
}

}  // namespace Kohash::Impl
