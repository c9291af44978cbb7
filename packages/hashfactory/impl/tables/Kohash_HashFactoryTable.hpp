// What a client's table handle points to.
#ifndef KOHASH_HASHFACTORYTABLE_HPP
#define KOHASH_HASHFACTORYTABLE_HPP

#include <Kohash_Options.hpp>
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

#include "../common/Kohash_HashFactoryErrors.hpp"
#include "../common/Kohash_HashFactoryHandles.hpp"
#include "../common/Kohash_HashFactorySelection.hpp"

namespace Kohash::HashFactory {

/// How many keys of a call were not stored.
struct InsertFailures {
  std::size_t full = 0;
  std::size_t invalid = 0;
};

/// The part that does not depend on the types. The calls that are not noexcept throw on failure.
class AnyTable {
 public:
  explicit AnyTable(TableConfig const& config) : config_(config) {}
  AnyTable(AnyTable const&) = delete;
  AnyTable& operator=(AnyTable const&) = delete;
  virtual ~AnyTable() = default;

  int kind() const { return config_.kind; }

  /// For a perfect table.
  template <class Key>
  bool is_in_range(Key key) const {
    return static_cast<std::size_t>(key) <= config_.key_range;
  }

  void empty();

  /// 0 if all `n` keys were stored. Otherwise reports the failure, and returns its exit code. `n`
  /// is 0 if it is not known.
  int report_failures(char const* call, InsertFailures failures, std::size_t n) noexcept;

  // These throw, unless the table is on a device.
  virtual cl_mem* buffer();
  virtual void query_buffer(std::size_t n, cl_mem keys, cl_mem out);
  virtual InsertFailures insert_buffer(std::size_t n, cl_mem keys, cl_mem values, bool overwrite);

 private:
  virtual void clear() = 0;

  TableConfig config_;
  PrintedCodes printed_{0};
};

template <class Key, class Value>
class Table : public AnyTable {
 public:
  using AnyTable::AnyTable;

  virtual void query(std::size_t n, Key const* keys, Value* out) = 0;
  virtual InsertFailures insert(std::size_t n, Key const* keys, Value const* values,
                                bool overwrite) = 0;
};

/// Whether a value is a sentinel table's empty one. Like the core, it compares bytes.
template <class Value>
bool is_empty_value(Value const& value, Value const& empty) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a NaN may be the empty value
  return std::memcmp(&value, &empty, sizeof value) == 0;
}

/// Filled to its capacity, a compact table still has short probes.
inline constexpr double max_load = 0.9;
/// For clients that give no numEntries.
inline constexpr std::size_t min_capacity = 64;

/// The core's table for a kind. Only a sentinel kind has an `empty` value.
template <class Map, class Exec, class... Options>
Map make_map(Exec const& exec, TableConfig const& config,
             std::optional<typename Map::mapped_type> const& empty, Options const&... options) {
  std::string const label = "HashFactory";
  if constexpr (std::is_integral_v<typename Map::key_type>) {
    KeyRange const range{0, config.key_range};
    if (empty) return Map(exec, label, 0, Perfect{}, range, EmptyValue{*empty}, options...);
    if ((config.kind & HASH_PERFECT_HASHES) != 0)
      return Map(exec, label, 0, Perfect{}, range, options...);
  }
  std::size_t const capacity = std::max(config.capacity, min_capacity);
  if ((config.kind & HASH_LINEAR_COMPACT_HASHES) != 0)
    return Map(exec, label, capacity, Linear{}, Load{max_load}, options...);
  return Map(exec, label, capacity, Quadratic{}, Load{max_load}, options...);
}

}  // namespace Kohash::HashFactory

#endif
