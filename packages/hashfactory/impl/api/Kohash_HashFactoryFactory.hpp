// What a client's factory handle points to. It knows which class each kind of table has.
#ifndef KOHASH_HASHFACTORYFACTORY_HPP
#define KOHASH_HASHFACTORYFACTORY_HPP

#include <cstdint>
#include <limits>

#include "../tables/Kohash_HashFactoryCompactTable.hpp"
#include "../tables/Kohash_HashFactoryPerfectTable.hpp"
#include "Kohash_HashFactoryDevice.hpp"

namespace Kohash::HashFactory {

template <class Key, class Value>
class Factory {
  static constexpr bool has_perfect = std::is_integral_v<Key>;
  /// A plain perfect table keeps a short integer in a long one, which leaves an unused value to
  /// mark absent keys. Presence bits would cost each Single insert an atomic on a shared word.
  static constexpr bool widens = std::is_integral_v<Value> && sizeof(Value) < sizeof(std::int64_t);
  using Wide = std::conditional_t<widens, std::int64_t, Value>;

  using PlainTable = PerfectTable<Key, Value, Wide, widens>;
  using SentinelTable = PerfectTable<Key, Value, Value, true>;

 public:
  Factory(int types, Value const* empty, std::size_t local_size, cl_context const* context,
          cl_command_queue const* queue)
      : kinds_(types == 0 ? HASH_ALL_C_HASHES : types & HASH_ALL_HASHES) {
    if (empty != nullptr)
      empty_ = *empty;
    else
      kinds_ &= ~HASH_SENTINEL_PERFECT_HASHES;
    if (!has_perfect) kinds_ &= HASH_COMPACT_HASHES;
    bool const has_host_kinds = (kinds_ & ~HASH_ALL_CL_HASHES) != 0;
    if ((kinds_ & HASH_ALL_CL_HASHES) != 0 &&
        !device_.open(local_size, context, queue, has_host_kinds))
      kinds_ &= ~HASH_ALL_CL_HASHES;
    require(kinds_ != 0,
            "none of these types can be made; sentinel kinds need an emptyValue, and CL kinds a "
            "build with OpenCL");
    if (has_host_kinds) start_kokkos();
  }

  Table<Key, Value>* make_table(int types, std::size_t key_range, std::size_t entries,
                                float load) const {
    TableConfig const config = select_table_config(kinds_, types, key_range, entries, load);
    auto const is = [&](int mask) { return (config.kind & mask) != 0; };
    if constexpr (has_perfect)
      require(!is(HASH_PERFECT_HASHES) || key_range <= std::size_t{std::numeric_limits<Key>::max()},
              "keyRange exceeds the maximum of the key type; pass a smaller one, or 0 for a "
              "compact table");
    if (is(HASH_ALL_CL_HASHES))
      return device_.make_table(config, is(HASH_SENTINEL_PERFECT_HASHES) ? empty_ : std::nullopt);
    require_kokkos();
    if constexpr (has_perfect) {
      if (is(HASH_SENTINEL_PERFECT_HASHES)) return new SentinelTable(config, empty_);
      if (is(HASH_NOSENTINEL_PERFECT_HASHES)) return new PlainTable(config, get_unused_value());
    }
    return new CompactTable<Key, Value>(config);
  }

  /// Calls `functor` with the table as its own class, which is quicker than a virtual call. Calls
  /// `fallback` if it is null or on a device.
  template <class Functor, class Fallback>
  static int with_host_table(Table<Key, Value>* table, Functor const& functor,
                             Fallback const& fallback) {
    int const kind = table != nullptr ? table->kind() & ~HASH_ALL_CL_HASHES : 0;
    if constexpr (has_perfect) {
      if ((kind & HASH_SENTINEL_PERFECT_HASHES) != 0)
        return functor(static_cast<SentinelTable&>(*table));
      if ((kind & HASH_NOSENTINEL_PERFECT_HASHES) != 0)
        return functor(static_cast<PlainTable&>(*table));
    }
    return kind != 0 ? functor(static_cast<CompactTable<Key, Value>&>(*table)) : fallback();
  }

 private:
  static std::optional<Wide> get_unused_value() {
    if constexpr (widens) return std::numeric_limits<Wide>::min();
    return std::nullopt;
  }

  int kinds_;
  std::optional<Value> empty_;
  Device<Key, Value> device_;
};

}  // namespace Kohash::HashFactory

#endif
