// Assembles OpenCL programs from the kernel files and from definitions of the core's C++ types.
#include <algorithm>
#include <cctype>

#include <impl/batch/Kohash_HyperLogLog.hpp>

#include "Programs.hh"
#include "impl/codegen/Kohash_OpenCLDefinitions.hpp"

namespace Kohash::Impl {
namespace {

#include "Kernels.inc"

std::string make_common_source() {
  auto const to_integer = [](auto enumerator) { return static_cast<U64>(enumerator); };
  using Failures = HashFactoryRefusals;
  static_assert(offsetof(Shard::Counter, by_others) == 8 && sizeof(Shard::Counter) == 16);
  constexpr U64 layout = offsetof(Descriptor, layout);
  constexpr U64 flags = offsetof(Header, flags);
  constexpr U64 shard = offsetof(Header, shards);
  return "#ifndef KOHASH_COMMON_CL\n#define KOHASH_COMMON_CL\n" +
         make_defines("KOHASH_", {{"INSERTED", to_integer(Status::Inserted)},
                                  {"EXISTING", to_integer(Status::Existing)},
                                  {"FULL", to_integer(Status::Full)},
                                  {"INVALID", to_integer(Status::Invalid)},
                                  {"FIND", to_integer(DeviceLookupOp::Find)},
                                  {"FIND_IF_PRESENT", to_integer(DeviceLookupOp::FindIfPresent)},
                                  {"CONTAINS", to_integer(DeviceLookupOp::Contains)},
                                  {"ERASE", to_integer(DeviceLookupOp::Erase)},
                                  {"INSERT_IF_ABSENT", to_integer(DeviceUpdateOp::InsertIfAbsent)},
                                  {"INSERT_OR_ASSIGN", to_integer(DeviceUpdateOp::InsertOrAssign)},
                                  {"ACCUMULATE", to_integer(DeviceUpdateOp::Accumulate)},
                                  {"EXCLUSIVE", to_integer(AccessMode::Exclusive)},
                                  {"DISJOINT_KEYS", to_integer(AccessMode::DisjointKeys)},
                                  {"SHARED_KEYS", to_integer(AccessMode::SharedKeys)},
                                  {"CONCURRENT", to_integer(AccessMode::Concurrent)},
                                  {"COMPACT", to_integer(Scheme::Compact)},
                                  {"BITMAP", to_integer(Scheme::Bitmap)},
                                  {"SENTINEL", to_integer(Scheme::Sentinel)},
                                  {"BITMAP_ID", to_integer(KindId::Bitmap)},
                                  {"SENTINEL_ID", to_integer(KindId::Sentinel)},
                                  {"LINEAR_ID", to_integer(KindId::Linear)},
                                  {"QUADRATIC_ID", to_integer(KindId::Quadratic)},
                                  {"SHARD_COUNT", Header::shard_count},
                                  {"SHARD_BYTES", sizeof(Shard)},
                                  {"BUCKETS_PER_VERSION", buckets_per_version},
                                  {"SKETCH_BITS", HyperLogLog::index_bits}}) +
         make_defines(
             "KOHASH_AT_",
             {{"KIND_ID", offsetof(Descriptor, kind_id)},
              {"HAS_EMPTY_VALUE", offsetof(Descriptor, has_empty_value)},
              {"PROBE_PARAMETERS", layout + offsetof(TableLayout, probe_parameters)},
              {"SCHEME", layout + offsetof(TableLayout, scheme)},
              {"WIDTH", layout + offsetof(TableLayout, width)},
              {"FIRST_KEY", layout + offsetof(TableLayout, first_key)},
              {"KEY_SPAN", layout + offsetof(TableLayout, key_span)},
              {"CAPACITY", layout + offsetof(TableLayout, capacity)},
              {"SLOTS", layout + offsetof(TableLayout, slots)},
              {"METADATA_OFFSET", layout + offsetof(TableLayout, metadata_offset)},
              {"LOCKS_OFFSET", layout + offsetof(TableLayout, locks_offset)},
              {"VERSIONS_OFFSET", layout + offsetof(TableLayout, versions_offset)},
              {"ROWS_OFFSET", layout + offsetof(TableLayout, rows_offset)},
              {"END_OFFSET", layout + offsetof(TableLayout, end_offset)},
              {"FLAGS", flags},
              {"INVALID", flags + offsetof(StatusFlags, invalid)},
              {"NEEDS_GROWTH", flags + offsetof(StatusFlags, needs_growth)},
              {"IS_OVER_CAPACITY", flags + offsetof(StatusFlags, is_over_capacity)},
              {"INSERTED_COUNTER", shard + offsetof(Shard, inserted)},
              {"ERASED_COUNTER", shard + offsetof(Shard, erased)},
              {"FULL_INSERT_COUNT", failed_insert_counts_offset + offsetof(Failures, full)},
              {"INVALID_INSERT_COUNT", failed_insert_counts_offset + offsetof(Failures, invalid)},
              {"SLOT_DATA", sizeof(Header)}}) +
         common_cl + atomics_cl + "#endif\n";
}

std::string make_table_source(std::string const& definitions, bool is_mixed) {
  return definitions + make_defines("T_", {{"IS_MIXED", is_mixed}}) + table_cl + bucket_array_cl +
         value_operations_cl + slot_protocol_cl + open_addressing_cl + direct_addressing_cl +
         key_operations_cl;
}

bool is_identifier_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Replaces the T_ at the start of each identifier by `prefix`.
std::string replace_prefix(std::string const& prefix, std::string const& source) {
  if (prefix.empty() || std::isdigit(static_cast<unsigned char>(prefix[0])) != 0 ||
      !std::all_of(prefix.begin(), prefix.end(), is_identifier_character))
    throw Error(prefix, "opencl_source: prefix is not a C identifier, such as \"table_\"");
  std::string renamed;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (source.compare(i, 2, "T_") == 0 && (i == 0 || !is_identifier_character(source[i - 1]))) {
      renamed += prefix;
      ++i;
    } else {
      renamed += source[i];
    }
  }
  return renamed;
}

}  // namespace

std::string make_defines(char const* prefix, MacroDefinitions macros) {
  std::string text;
  for (auto const& [name, value] : macros)
    text.append("#define ").append(prefix).append(name).append(" " + std::to_string(value) + "\n");
  return text;
}

std::string make_key_codec(std::size_t key_bytes, std::size_t packed_bytes,
                           bool (*pack)(Byte const* key, Byte* packed)) {
  std::vector<Byte> packed(packed_bytes);
  auto const pack_with = [&](std::initializer_list<std::pair<std::size_t, Byte>> set_bytes) {
    std::vector<Byte> key(key_bytes);
    for (auto const& [offset, byte] : set_bytes) key[offset] = byte;
    return pack(key.data(), packed.data());
  };
  std::vector<std::size_t> origins(packed_bytes);
  std::string floats;
  for (std::size_t offset = 0; offset < key_bytes; ++offset) {
    pack_with({{offset, 1}});
    std::size_t const to = std::find(packed.begin(), packed.end(), 1) - packed.begin();
    if (to == packed_bytes) continue;  // padding
    origins[to] = offset;
    if (offset % 4 != 3) continue;
    pack_with({{offset, 0x80}});
    if (packed[to] != 0) continue;
    // The codec dropped the sign of a zero, so this byte ends a floating-point field. The top
    // bytes 7F C0 make a float a NaN, but not a double.
    bool const is_double = pack_with({{offset, 0x7F}, {offset - 1, 0xC0}});
    floats += (is_double ? " DOUBLE(" + std::to_string(offset - 7)
                         : " FLOAT(" + std::to_string(offset - 3)) +
              ")";
  }
  std::string pieces;
  for (std::size_t to = 0; to < packed_bytes;) {
    bool is_word = to % 4 == 0 && origins[to] % 4 == 0 && to + 4 <= packed_bytes;
    for (std::size_t i = 1; is_word && i < 4; ++i) is_word = origins[to + i] == origins[to] + i;
    pieces += (is_word ? " WORD(" : " BYTE(") + std::to_string(to) + ", " +
              std::to_string(origins[to]) + ")";
    to += is_word ? 4 : 1;
  }
  return "#define T_FOR_KEY_FLOATS(FLOAT, DOUBLE)" + floats +
         "\n#define T_FOR_KEY_PIECES(WORD, BYTE)" + pieces + "\n";
}

std::string make_bulk_source(KernelFile file, OpenCLMapping mapping,
                             std::string const& definitions) {
  if (file == KernelFile::Scans) return scan_cl;
  bool const in_runs = mapping == OpenCLMapping::Runs;
  std::string source = make_defines("KOHASH_", {{"RUNS", in_runs},
                                                {"DIGIT_BITS", get_digit_bits(mapping)},
                                                {"MAX_GROUP_SIZE", max_bulk_group_size}}) +
                       (in_runs ? "" : "#define KOHASH_PORTABLE\n") + make_common_source() +
                       make_table_source(definitions, false) + key_loop_cl;
  if (!in_runs) source += row_jobs_cl;
  if (file == KernelFile::TableOperations)
    return source + table_kernels_cl + (in_runs ? "" : rehash_cl);
  if (in_runs) source += prefetch_pipeline_cl;
  return file == KernelFile::Lookups ? source + lookups_cl
                                     : source + block_insert_cl + updates_cl + key_kernels_cl;
}

std::string make_user_source(std::string const& prefix, std::string const& definitions,
                             bool is_writable, bool for_hash_factory) {
  return "\n" + make_common_source() +
         replace_prefix(prefix, make_table_source(definitions, is_writable) + ref_cl +
                                    (for_hash_factory ? hash_factory_cl : ""));
}

}  // namespace Kohash::Impl
