#include <absl/container/flat_hash_map.h>

#include <optional>

#include "core/HostTable.hpp"
#include "harness/Arena.hpp"

namespace bench::core {
namespace {

template <class Key, class Value>
class AbseilMap {
 public:
  static constexpr bool concurrent = false;

  explicit AbseilMap(std::size_t capacity) : capacity_(capacity), arena_(capacity) { clear(); }

  /// Abseil's own clear frees the reserved memory. The arena makes a new one as cheap as a clear.
  void clear() {
    map_.reset();
    arena_.reset();
    map_.emplace(arena_.get_allocator()).reserve(capacity_);
  }
  std::size_t size() const { return map_->size(); }

  void insert(Key const* keys, Value const* values, std::size_t count) {
    for_each_key(keys, count, [&](std::size_t i) { map_->try_emplace(keys[i], values[i]); });
  }
  void find(Key const* keys, Value* found, std::size_t count) const {
    for_each_key(keys, count, [&](std::size_t i) {
      auto const entry = map_->find(keys[i]);
      found[i] = entry != map_->end() ? entry->second : missing_value<Value>;
    });
  }
  void erase(Key const* keys, std::size_t count) {
    for_each_key(keys, count, [&](std::size_t i) { map_->erase(keys[i]); });
  }

 private:
  /// Prefetches, unless the table is small enough to stay in the cache.
  template <class Body>
  void for_each_key(Key const* keys, std::size_t count, Body const& body) const {
    constexpr std::size_t prefetch_distance = 16;
    constexpr std::size_t max_cached_keys = 100'000;
    std::size_t i = 0;
    for (; capacity_ > max_cached_keys && i + prefetch_distance < count; ++i) {
      map_->prefetch(keys[i + prefetch_distance]);
      body(i);
    }
    for (; i < count; ++i) body(i);
  }

  std::size_t capacity_;
  Arena<Key, Value> arena_;
  std::optional<absl::flat_hash_map<Key, Value, CheapHash, std::equal_to<Key>,
                                    typename Arena<Key, Value>::Allocator>>
      map_;
};

bool const is_registered = register_host_peer<AbseilMap>("abseil");

}  // namespace
}  // namespace bench::core
