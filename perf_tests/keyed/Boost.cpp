#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <memory>
#include <vector>

#include "harness/Arena.hpp"
#include "keyed/Indexes.hpp"
#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

/// Only a map that is used again has its memory touched in advance.
template <class Key, class Mapped>
struct FlatMap {
  Arena<Key, Mapped> arena;
  boost::unordered_flat_map<Key, Mapped, CheapHash, std::equal_to<Key>,
                            typename Arena<Key, Mapped>::Allocator>
      map;

  FlatMap(std::size_t capacity, Lifetime lifetime)
      : arena(lifetime == Lifetime::Reused ? capacity : 0), map(arena.get_allocator()) {
    map.reserve(capacity);
  }
};

// One thread's partial sums. The three shard types have add(key, row), for_each(visit), clear(),
// size().

template <class Key, class Value>
struct KeyShard {
  boost::unordered_flat_set<Key, CheapHash> set;

  KeyShard(JobConfig const& config, Lifetime /*lifetime*/) { set.reserve(config.keys); }
  void clear() { set.clear(); }
  std::size_t size() const { return set.size(); }
  void add(Key key, Value const* /*row*/) { set.insert(key); }
  template <class Visit>
  void for_each(Visit const& visit) const {
    Value const unused{};
    for (Key const key : set) visit(key, &unused);
  }
};

template <class Key, class Value>
struct ScalarShard : FlatMap<Key, Value> {
  ScalarShard(JobConfig const& config, Lifetime lifetime)
      : FlatMap<Key, Value>(config.keys, lifetime) {}
  void clear() { this->map.clear(); }
  std::size_t size() const { return this->map.size(); }
  void add(Key key, Value const* row) { this->map[key] += *row; }
  template <class Visit>
  void for_each(Visit const& visit) const {
    for (auto const& [key, value] : this->map) visit(key, &value);
  }
};

template <class Key, class Value>
struct RowShard : FlatMap<Key, std::size_t> {
  std::size_t width;
  std::vector<Value> rows;

  RowShard(JobConfig const& config, Lifetime lifetime)
      : FlatMap<Key, std::size_t>(config.keys, lifetime),
        width(config.width),
        rows(config.keys * width) {}
  void clear() { this->map.clear(); }
  std::size_t size() const { return this->map.size(); }
  void add(Key key, Value const* row) {
    auto const [entry, is_new] = this->map.try_emplace(key, size() * width);
    Value* const sum = &rows[entry->second];
    if (is_new) {
      std::copy_n(row, width, sum);
    } else {
      std::transform(row, row + width, sum, sum, std::plus<>());
    }
  }
  template <class Visit>
  void for_each(Visit const& visit) const {
    for (auto const& [key, start] : this->map) visit(key, &rows[start]);
  }
};

/// A map for each thread, merged in pairs.
template <class Base, template <class, class> class ShardOf>
class MapPerThread {
 public:
  using Exec = typename Base::Exec;
  using Key = typename Base::Key;
  using Value = typename Base::Value;
  using Shard = ShardOf<Key, Value>;

  MapPerThread(JobConfig const& config, Lifetime lifetime)
      : width_(config.width), shards_(get_thread_count<Exec>()) {
    for_each_index<Exec>(shards_.size(), [&](std::size_t t) {
      shards_[t] = std::make_unique<Shard>(config, lifetime);
    });
  }

  void clear() {
    for_each_index<Exec>(shards_.size(), [&](std::size_t t) { shards_[t]->clear(); });
  }
  void accumulate(typename Base::Batch const& batch) {
    std::size_t const threads = shards_.size();
    for_each_index<Exec>(threads, [&](std::size_t t) {
      add_all(*shards_[t], batch.keys.data(), batch.values.data(), width_,
              batch.keys.size() * t / threads, batch.keys.size() * (t + 1) / threads);
    });
    for (std::size_t step = 1; step < threads; step *= 2) {
      for_each_index<Exec>(threads, [&](std::size_t t) {
        if (t % (2 * step) != 0 || t + step >= threads) return;
        shards_[t + step]->for_each([&](Key key, Value const* row) { shards_[t]->add(key, row); });
      });
    }
  }
  Entries<Base> entries() const {
    auto const keys = allocate<Exec, Key>(shards_[0]->size());
    auto const values = allocate<Exec, Value>(keys.size() * width_);
    std::size_t next = 0;
    shards_[0]->for_each([&](Key key, Value const* row) {
      for (std::size_t c = 0; c < width_; ++c) values(next * width_ + c) = row[c];
      keys(next++) = key;
    });
    return {keys, values};
  }

 private:
  /// Flattened, because GCC would leave the map's look-up a call, which doubles its time.
  __attribute__((flatten, noinline)) static void add_all(Shard& shard, Key const* keys,
                                                         Value const* values, std::size_t width,
                                                         std::size_t begin, std::size_t end) {
    for (auto i = begin; i < end; ++i) shard.add(keys[i], values + i * width);
  }

  std::size_t width_;
  std::vector<std::unique_ptr<Shard>> shards_;
};

/// Inserts on one thread, and finds on all.
template <class Base>
struct IndexEngine : FlatMap<typename Base::Key, std::int64_t> {
  using Exec = typename Base::Exec;
  Array<Exec, typename Base::Key> keys_by_id;

  explicit IndexEngine(std::size_t capacity)
      : IndexEngine::FlatMap(capacity, Lifetime::Reused),
        keys_by_id("Kohash::bench::by_id", capacity) {}

  void insert(typename Base::Keys const& batch, Ids<Exec> const& ids) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      auto const [entry, is_new] = this->map.try_emplace(batch(i), this->map.size());
      if (is_new) keys_by_id(entry->second) = batch(i);
      ids(i) = entry->second;
    }
  }
  void find(typename Base::Keys const& batch, Ids<Exec> const& ids) const {
    for_each_index<Exec>(batch.size(), [&](std::size_t i) {
      auto const entry = this->map.find(batch(i));
      ids(i) = entry != this->map.end() ? entry->second : -1;
    });
  }
  typename Base::Keys keys() const { return slice(keys_by_id, 0, this->map.size()); }
};

bool const is_registered = for_each_space([](auto space) {
  using NarrowJob = Job4<typename decltype(space)::type>;
  using Base = Job8<typename decltype(space)::type>;
  std::string const name = "boost-per-thread";
  register_implementation<Accumulate<NarrowJob, MapPerThread<NarrowJob, ScalarShard>>>(
      make_registrations(name, {"sum"}));
  register_implementation<Accumulate<Base, MapPerThread<Base, ScalarShard>>>(
      make_registrations(name, {"sum", "hot"}));
  register_implementation<Accumulate<Base, MapPerThread<Base, RowShard>>>(
      make_registrations(name, {"rows"}));
  register_implementation<OneShot<Base, MapPerThread<Base, ScalarShard>>>(
      make_registrations(name, {"reduce"}));
  register_implementation<OneShot<Base, MapPerThread<Base, KeyShard>>>(
      make_registrations(name, {"unique"}));
  register_index<Base, IndexEngine<Base>>("boost-flat");
});

}  // namespace
}  // namespace bench::keyed
