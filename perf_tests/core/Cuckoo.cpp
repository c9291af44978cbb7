#include <libcuckoo/cuckoohash_map.hh>
#include <optional>

#include "core/Table.hpp"

namespace bench::core {
namespace {

/// Finds, and updates on one thread, go through a locked table, which takes no lock for each key.
template <class Base>
class CuckooMap : public Base {
 public:
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  using Map = libcuckoo::cuckoohash_map<typename Base::Key, Value, CheapHash>;

  /// The extra capacity avoids the long cuckoo paths of a nearly full table.
  explicit CuckooMap(TableConfig const& config) : map_(config.capacity * 4 / 3) {}

  void clear() override { get_locked_table().clear(); }
  void insert(typename Base::Keys const& keys, typename Base::Values const& values) override {
    update(keys.size(), [&](auto& map, std::size_t i) { map.insert(keys(i), values(i)); });
  }
  void find(typename Base::Keys const& keys, typename Base::Found const& found) override {
    auto const& map = get_locked_table();
    auto const end = map.end();
    for_each_index<Exec>(keys.size(), [&](std::size_t i) {
      auto const entry = map.find(keys(i));
      found(i) = entry != end ? entry->second : missing_value<Value>;
    });
  }
  void erase(typename Base::Keys const& keys) override {
    update(keys.size(), [&](auto& map, std::size_t i) { map.erase(keys(i)); });
  }
  std::size_t size() override { return map_.size(); }

 private:
  typename Map::locked_table& get_locked_table() {
    return locked_ ? *locked_ : locked_.emplace(map_.lock_table());
  }

  template <class Body>
  void update(std::size_t size, Body const& body) {
    if (get_thread_count<Exec>() == 1) {
      auto& map = get_locked_table();
      for (std::size_t i = 0; i < size; ++i) body(map, i);
    } else {
      locked_.reset();
      for_each_index<Exec>(size, [&](std::size_t i) { body(map_, i); });
    }
  }

  Map map_;
  std::optional<typename Map::locked_table> locked_;
};

bool const is_registered = for_each_table([](auto table) {
  register_implementation<CuckooMap<typename decltype(table)::type>>(
      make_registrations("libcuckoo", {"bulk"}));
});

}  // namespace
}  // namespace bench::core
