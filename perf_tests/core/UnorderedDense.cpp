#include <ankerl/unordered_dense.h>

#include "core/HostTable.hpp"
#include "harness/Arena.hpp"

namespace bench::core {
namespace {

template <class Key, class Value>
class DenseMap {
 public:
  static constexpr bool concurrent = false;

  explicit DenseMap(std::size_t capacity)
      : arena_(capacity), map_(typename Map::allocator_type(arena_.get_allocator())) {
    map_.reserve(capacity);
  }

  void clear() { map_.clear(); }
  std::size_t size() const { return map_.size(); }

  void insert(Key const* keys, Value const* values, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map_.try_emplace(keys[i], values[i]);
  }
  void find(Key const* keys, Value* found, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
      auto const entry = map_.find(keys[i]);
      found[i] = entry != map_.end() ? entry->second : missing_value<Value>;
    }
  }
  void erase(Key const* keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) map_.erase(keys[i]);
  }

 private:
  using Map = ankerl::unordered_dense::pmr::map<Key, Value, CheapHash>;

  Arena<Key, Value> arena_;
  Map map_;
};

bool const is_registered = register_host_peer<DenseMap>("unordered_dense");

}  // namespace
}  // namespace bench::core
