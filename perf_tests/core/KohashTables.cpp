// Kohash's implementations: the only file of the suite that includes the library.
#include <Kohash.hpp>

#include "core/IdTable.hpp"
#include "core/Mesh.hpp"

namespace bench::core {
namespace {

template <class Base>
using Map = Kohash::Map<typename Base::Key, typename Base::Value, typename Base::Exec>;

template <class Base>
using MakeMap = Map<Base> (*)(TableConfig const&);

template <class Base, class... Options>
Map<Base> make_map(TableConfig const& config, Options... options) {
  return Map<Base>(typename Base::Exec(), "Kohash::bench::map", config.capacity, options...);
}

template <class Base>
class MapOwner : public Base {
 public:
  MapOwner(TableConfig const& config, MakeMap<Base> make) : map_(make(config)) {}

  void clear() override { map_.clear(typename Base::Exec()); }
  std::size_t size() override { return map_.size(typename Base::Exec()); }

 protected:
  Map<Base>& get_map() { return map_; }

 private:
  Map<Base> map_;
};

template <class Base>
class BulkCalls : public MapOwner<Base> {
 public:
  using Exec = typename Base::Exec;
  using MapOwner<Base>::MapOwner;

  void insert(typename Base::Keys const& keys, typename Base::Values const& values) override {
    this->get_map().insert(Exec(), keys, values);
  }
  void find(typename Base::Keys const& keys, typename Base::Found const& found) override {
    this->get_map().find(Exec(), keys, found, missing_value<typename Base::Value>);
  }
  void erase(typename Base::Keys const& keys) override { this->get_map().erase(Exec(), keys); }
};

/// Calls a ref once per key, in kernels that a user would write. A `prefetch_distance` of 0
/// disables prefetching.
template <class Base, std::size_t prefetch_distance = 0>
class RefCalls : public MapOwner<Base> {
 public:
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;
  using Keys = typename Base::Keys;
  using MapOwner<Base>::MapOwner;

  struct Finder {
    decltype(std::declval<Map<Base>&>().const_ref()) ref;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(typename Base::Key const& key) const {
      return ref.find(key, Value{missing_value<Value>});
    }
  };

  Finder get_finder() { return {this->get_map().const_ref()}; }

  template <class Ref>
  KOKKOS_FORCEINLINE_FUNCTION static auto prefetch_and_get_key(Ref const& ref, Keys const& keys,
                                                               std::size_t i) {
    if (prefetch_distance != 0 && i + prefetch_distance < keys.size())
      ref.prefetch(keys(i + prefetch_distance));
    return keys(i);
  }

  void insert(Keys const& keys, typename Base::Values const& values) override {
    auto const ref = this->get_map().ref();
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          ref.insert(prefetch_and_get_key(ref, keys, i), values(i));
        });
  }
  void find(Keys const& keys, typename Base::Found const& found) override {
    auto const ref = this->get_map().const_ref();
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) {
          found(i) = ref.find(prefetch_and_get_key(ref, keys, i), Value{missing_value<Value>});
        });
  }
  void erase(Keys const& keys) override {
    auto const ref = this->get_map().ref();
    for_each_index<Exec>(
        keys.size(),
        KOKKOS_LAMBDA(std::size_t i) { ref.erase(prefetch_and_get_key(ref, keys, i)); });
  }
};

template <class Exec>
class IndexRefCalls : public IdTable<Exec> {
 public:
  using Keys = typename IdTable<Exec>::Keys;
  using Ids = typename IdTable<Exec>::Ids;

  explicit IndexRefCalls(Keys const& keys) : index_(Exec(), "Kohash::bench::index") {
    index_.insert(Exec(), keys, allocate<Exec, int>(keys.size()), Kohash::InOrder{});
  }

  void find(Keys const& keys, Ids const& ids) override {
    auto const ref = index_.const_ref();
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { ids(i) = ref.find(keys(i)); });
  }

 private:
  Kohash::Index<std::int64_t, int, Exec> index_;
};

template <class Base>
void register_mesh_table() {
  MakeMap<Base> const make_default = make_map<Base>;
  register_implementation<WithStencil<RefCalls<Base>>>(make_registrations(kohash, {"mesh"}), "",
                                                       make_default);
}

template <class Base>
void register_bulk_and_ref(std::string const& family, MakeMap<Base> make) {
  register_implementation<BulkCalls<Base>>(make_registrations(kohash, {family}), "", make);
  register_implementation<RefCalls<Base>>(make_registrations(kohash, {family + "-ref"}), "", make);
}

template <class Base>
void register_perfect_tables() {
  register_bulk_and_ref<Base>("perfect-bits", [](TableConfig const& config) {
    return make_map<Base>(config, Kohash::KeyRange{std::size_t{0}, config.key_range - 1},
                          Kohash::Perfect{});
  });
  register_bulk_and_ref<Base>("perfect-empty", [](TableConfig const& config) {
    return make_map<Base>(config, Kohash::KeyRange{std::size_t{0}, config.key_range - 1},
                          Kohash::Perfect{},
                          Kohash::EmptyValue{missing_value<typename Base::Value>});
  });
}

template <class Base>
void register_tables() {
  MakeMap<Base> const make_default = [](TableConfig const& config) {
    return make_map<Base>(config);
  };
  MakeMap<Base> const make_load90 = [](TableConfig const& config) {
    return make_map<Base>(config, Kohash::Load{0.9});
  };
  register_implementation<BulkCalls<Base>>(
      {{"bulk", kohash}, {"scaling", kohash}, {"load90", "floor-default-load"}}, "", make_default);
  register_implementation<RefCalls<Base>>(make_registrations(kohash, {"ref"}), "", make_default);
  register_implementation<RefCalls<Base, 24>>(make_registrations(kohash, {"ref-prefetch"}), "",
                                              make_default);
  register_implementation<BulkCalls<Base>>(make_registrations(kohash, {"load90"}), "", make_load90);
  register_bulk_and_ref<Base>("load80", [](TableConfig const& config) {
    return make_map<Base>(config, Kohash::Load{0.8});
  });
  if constexpr (sizeof(typename Base::Key) == 4) register_perfect_tables<Base>();
}

bool register_all() {
  if constexpr (is_gpu<Device>) {
    MakeMap<Table4<Host>> const make_default = make_map<Table4<Host>>;
    register_implementation<BulkCalls<Table4<Host>>>(make_registrations(kohash, {"scaling"}), "",
                                                     make_default);
  }
  for_each_mesh_table([](auto table) { register_mesh_table<typename decltype(table)::type>(); });
  for_each_space([](auto space) {
    register_implementation<IndexRefCalls<typename decltype(space)::type>>(
        make_registrations(kohash, {"index"}));
  });
  return for_each_table([](auto table) { register_tables<typename decltype(table)::type>(); });
}

bool const is_registered = register_all();

}  // namespace
}  // namespace bench::core
