#include <oneapi/tbb/concurrent_hash_map.h>

#include "core/HostTable.hpp"

namespace bench::core {
namespace {

template <class Key, class Value>
class TbbMap {
 public:
  static constexpr bool concurrent = true;

  explicit TbbMap(std::size_t capacity) : capacity_(capacity), map_(capacity) {}

  void clear() {
    if (map_.empty()) return;
    map_.clear();  // frees the buckets too
    map_.rehash(capacity_);
  }
  std::size_t size() const { return map_.size(); }

  void insert(Key const* keys, Value const* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map_.insert({keys[i], values[i]});
  }
  void find(Key const* keys, Value* found, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
      typename Map::const_accessor entry;
      found[i] = map_.find(entry, keys[i]) ? entry->second : missing_value<Value>;
    }
  }
  void erase(Key const* keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map_.erase(keys[i]);
  }

 private:
  struct HashCompare {
    std::size_t hash(Key const& key) const { return CheapHash{}(key); }
    bool equal(Key const& a, Key const& b) const { return a == b; }
  };

  using Map = tbb::concurrent_hash_map<Key, Value, HashCompare>;

  std::size_t capacity_;
  Map map_;
};

bool const is_registered = register_host_peer<TbbMap>("tbb");

}  // namespace
}  // namespace bench::core
