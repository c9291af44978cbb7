#include <algorithm>
#include <boost/unordered/concurrent_flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "core/HostTable.hpp"
#include "core/Mesh.hpp"
#include "harness/Arena.hpp"

namespace bench::core {
namespace {

template <template <class...> class Map, class Key, class Value>
struct BoostMap {
  explicit BoostMap(std::size_t capacity) : arena(capacity), map(arena.get_allocator()) {
    map.reserve(capacity);
  }

  void clear() { map.clear(); }
  std::size_t size() const { return map.size(); }
  // Boost's insert of a range is this same loop.
  void insert(Key const* keys, Value const* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map.try_emplace(keys[i], values[i]);
  }
  void erase(Key const* keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map.erase(keys[i]);
  }

  Arena<Key, Value> arena;
  Map<Key, Value, CheapHash, std::equal_to<Key>, typename Arena<Key, Value>::Allocator> map;
};

template <class Key, class Value>
struct FlatMap : BoostMap<boost::unordered_flat_map, Key, Value> {
  static constexpr bool concurrent = false;
  using FlatMap::BoostMap::BoostMap;

  void find(Key const* keys, Value* found, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
      auto const entry = this->map.find(keys[i]);
      found[i] = entry != this->map.end() ? entry->second : missing_value<Value>;
    }
  }
};

template <class Key, class Value>
struct ConcurrentMap : BoostMap<boost::concurrent_flat_map, Key, Value> {
  static constexpr bool concurrent = true;
  using ConcurrentMap::BoostMap::BoostMap;

  /// The bulk visit reports the stored keys in order, and skips absent keys.
  void find(Key const* keys, Value* found, std::size_t count) const {
    std::size_t next = 0;
    this->map.cvisit(keys, keys + count, [&](auto const& entry) {
      while (!(keys[next] == entry.first)) found[next++] = missing_value<Value>;
      found[next++] = entry.second;
    });
    std::fill(found + next, found + count, missing_value<Value>);
  }
};

/// The serial map is not a peer of concurrent refs, so it is a floor in their families.
bool register_all() {
  for_each_mesh_table([](auto table) {
    using Base = typename decltype(table)::type;
    if constexpr (is_serial<typename Base::Exec>) {
      register_implementation<WithStencil<HostTable<Base, FlatMap>>>(
          {{"mesh", "floor-boost-flat"}});
    }
  });
  return register_host_peer<FlatMap>("boost-flat", {{"ref", "floor-boost-flat"}}) &&
         register_host_peer<ConcurrentMap>("boost-concurrent");
}

bool const is_registered = register_all();

}  // namespace
}  // namespace bench::core
