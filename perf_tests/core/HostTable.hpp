// The adapter for host libraries.
#ifndef KOHASH_BENCH_CORE_HOST_TABLE_HPP
#define KOHASH_BENCH_CORE_HOST_TABLE_HPP

#include "core/Table.hpp"

namespace bench::core {

template <class Map, class Value>
struct HostFinder {
  Map const* map;

  template <class Key>
  Value operator()(Key const& key) const {
    Value value{};
    map->find(&key, &value, 1);
    return value;
  }
};

/// Drives a host library's map. `Peer<Key, Value>` is constructed from a capacity and works on
/// arrays. Finds run on all threads; updates do if `Peer::concurrent` is true.
template <class Base, template <class, class> class Peer>
class HostTable : public Base {
 public:
  using Exec = typename Base::Exec;
  using Map = Peer<typename Base::Key, typename Base::Value>;

  explicit HostTable(TableConfig const& config) : map_(config.capacity) {}

  HostFinder<Map, typename Base::Value> get_finder() const { return {&map_}; }

  void clear() override { map_.clear(); }
  void insert(typename Base::Keys const& keys, typename Base::Values const& values) override {
    update(keys.size(), [&](std::size_t begin, std::size_t end) {
      map_.insert(keys.data() + begin, values.data() + begin, end - begin);
    });
  }
  void find(typename Base::Keys const& keys, typename Base::Found const& found) override {
    for_each_thread_range<Exec>(keys.size(), [&](std::size_t begin, std::size_t end) {
      map_.find(keys.data() + begin, found.data() + begin, end - begin);
    });
  }
  void erase(typename Base::Keys const& keys) override {
    update(keys.size(), [&](std::size_t begin, std::size_t end) {
      map_.erase(keys.data() + begin, end - begin);
    });
  }
  std::size_t size() override { return map_.size(); }

 private:
  template <class Body>
  static void update(std::size_t size, Body const& body) {
    if constexpr (Map::concurrent) {
      for_each_thread_range<Exec>(size, body);
    } else {
      body(0, size);
    }
  }

  Map map_;
};

template <template <class, class> class Peer>
bool register_host_peer(char const* name, Registrations const& more_registrations = {}) {
  auto registrations = make_registrations(name, {"bulk"});
  registrations.insert(registrations.end(), more_registrations.begin(), more_registrations.end());
  return for_each_table([&](auto table) {
    register_implementation<HostTable<typename decltype(table)::type, Peer>>(registrations);
  });
}

}  // namespace bench::core

#endif
