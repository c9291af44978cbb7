#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <algorithm>
#include <type_traits>

#include "core/Mesh.hpp"

namespace bench::core {
namespace {

struct alignas(8) PaddedCell : Cell {
  std::uint32_t padding = 0;
};

/// UnorderedMap reads a stored key 8 bytes at a time, which on a GPU requires 8-byte alignment.
template <class Base, class Key = typename Base::Key>
using StoredKey =
    std::conditional_t<is_gpu<typename Base::Exec> && std::is_same_v<Key, Cell>, PaddedCell, Key>;

template <class Base, class Hash>
class UnorderedMap : public Base {
 public:
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  using Keys = typename Base::Keys;
  using Values = typename Base::Values;
  using Key = StoredKey<Base>;
  using Map = Kokkos::UnorderedMap<Key, Value, Exec, Hash>;

  struct Finder {
    Map map;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(typename Base::Key const& key) const {
      auto const slot = map.find(Key{key});  // valid_at would cost another access
      return slot != Kokkos::UnorderedMapInvalidIndex ? map.value_at(slot)
                                                      : Value{missing_value<Value>};
    }
  };

  explicit UnorderedMap(TableConfig const& config)
      : capacity_(config.capacity), map_(static_cast<std::uint32_t>(capacity_)) {}

  Finder get_finder() const { return {map_}; }

  bool fit_capacity(Keys const& keys, Values const& values) override {
    return !can_fail ||
           insert_with_growth(keys, values, std::max<std::size_t>(4 * keys.size(), 1'000'000));
  }
  void clear() override { map_.clear(); }
  void insert(Keys const& keys, Values const& values) override {
    if (can_fail) {  // the capacity that fit_capacity found may not suffice for another order
      insert_with_growth(keys, values, 4 * capacity_);
    } else {
      insert_once(keys, values);
    }
  }
  void find(Keys const& keys, typename Base::Found const& found) override {
    auto const find_value = get_finder();
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { found(i) = find_value(keys(i)); });
  }
  void erase(Keys const& keys) override {
    map_.begin_erase();
    auto const map = map_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { map.erase(Key{keys(i)}); });
    map_.end_erase();
  }
  std::size_t size() override { return map_.size(); }

  void insert_once(Keys const& keys, Values const& values) {
    auto const map = map_;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { map.insert(Key{keys(i)}, values(i)); });
  }

 private:
  /// An insert searches for a free slot only near its hash position. With an identity hash that
  /// neighbourhood can be full while the map is not.
  static constexpr bool can_fail = std::is_same_v<Hash, IdentityHash>;

  void reallocate(std::size_t capacity_hint) {
    map_ = Map();
    map_ = Map(static_cast<std::uint32_t>(capacity_hint));
  }

  /// Inserts into an empty map, and retries in a larger one after a failure. Returns false if that
  /// would exceed `max_capacity`.
  bool insert_with_growth(Keys const& keys, Values const& values, std::size_t max_capacity) {
    for (insert_once(keys, values); map_.failed_insert(); insert_once(keys, values)) {
      capacity_ += capacity_ / 2;
      if (capacity_ > max_capacity) return false;
      reallocate(capacity_);
      // Dense runs of keys need a slot for each hash list. The constructor adds a sixth to its
      // argument, and rounds up to a multiple of 128.
      reallocate((std::size_t{map_.hash_capacity()} - 128) * 6 / 7);
    }
    return true;
  }

  std::size_t capacity_;
  Map map_;
};

template <class Base>
void register_tables() {
  auto const all = make_registrations(
      "UnorderedMap", {"bulk", "ref", "ref-prefetch", "scaling", "load80", "load80-ref"});
  register_implementation<UnorderedMap<Base, Kokkos::pod_hash<StoredKey<Base>>>>(all,
                                                                                 "default hash");
  register_implementation<UnorderedMap<Base, CheapHash32>>(all, "cheap hash");
  register_implementation<UnorderedMap<Base, IdentityHash>>(all, "identity hash");
}

template <class Base>
void register_mesh_tables() {
  Registration const best{"mesh", "UnorderedMap"};
  register_implementation<WithStencil<UnorderedMap<Base, Kokkos::pod_hash<typename Base::Key>>>>(
      {best, {"mesh", "floor-default-hash"}}, "default hash");
  register_implementation<WithStencil<UnorderedMap<Base, CheapHash32>>>({best}, "cheap hash");
  register_implementation<WithStencil<UnorderedMap<Base, IdentityHash>>>({best}, "identity hash");
}

bool register_all() {
  if constexpr (is_gpu<Device>) register_tables<Table4<Host>>();
  for_each_mesh_table([](auto table) { register_mesh_tables<typename decltype(table)::type>(); });
  return for_each_table([](auto table) { register_tables<typename decltype(table)::type>(); });
}

bool const is_registered = register_all();

}  // namespace
}  // namespace bench::core
