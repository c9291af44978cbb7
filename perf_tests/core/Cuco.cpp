#include "harness/Cuco.hpp"

#include "core/Mesh.hpp"

namespace bench::core {
namespace {

template <class Base, class Setting>
class CucoMap : public Base {
 public:
  using Key = typename Base::Key;
  using Value = typename Base::Value;
  using Map = typename Setting::template Map<Key, Value>;

  CucoMap(TableConfig const& config, double load)
      : map_(get_cuco_slot_count(config.capacity, load), cuco::empty_key<Key>(missing_value<Key>),
             cuco::empty_value<Value>(missing_value<Value>),
             cuco::erased_key<Key>(missing_value<Key> - 1), {}, {}, {}, {}, {}, stream_) {}

  void clear() override { map_.clear_async(stream_); }
  void insert(typename Base::Keys const& keys, typename Base::Values const& values) override {
    auto const pairs = make_cuco_pairs(keys.data(), values.data());
    map_.insert_async(pairs, pairs + keys.size(), stream_);
  }
  void find(typename Base::Keys const& keys, typename Base::Found const& found) override {
    map_.find_async(keys.data(), keys.data() + keys.size(), found.data(), stream_);
  }
  void erase(typename Base::Keys const& keys) override {
    map_.erase_async(keys.data(), keys.data() + keys.size(), stream_);
  }
  std::size_t size() override { return map_.size(stream_); }

 protected:
  Map const& get_map() const { return map_; }

 private:
  cuda::stream_ref stream_ = get_cuco_stream();
  Map map_;
};

/// Adds a finder, which uses cuco's device ref. `Setting` must have one thread per key.
template <class Base, class Setting>
class CucoMapWithFinder : public CucoMap<Base, Setting> {
 public:
  using Value = typename Base::Value;
  using CucoMap<Base, Setting>::CucoMap;

  struct Finder {
    typename CucoMap<Base, Setting>::Map::template ref_type<cuco::find_tag> ref;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()([[maybe_unused]] typename Base::Key key) const {
#ifdef __CUDA_ARCH__  // the ref has only device functions
      auto const entry = ref.find(key);
      if (entry != ref.end()) return entry->second;
#endif
      return Value{missing_value<Value>};
    }
  };

  Finder get_finder() const { return {this->get_map().ref(cuco::find)}; }
};

/// Starts a probe at the key's identity hash. Linear probing would be quadratic where runs of keys
/// overlap, so the step is a second, mixing hash.
template <int Slots>
struct IdentitySetting {
  template <class Key, class Value>
  using Map = CucoMapType<Key, Value, cuco::double_hashing<1, IdentityHash, CucoHash<Key>>, Slots>;

  static std::string make_name(double load) {
    return "identity hash, " + CucoSetting<1, Slots, true>::make_name(load);
  }
};

template <class Base, class Setting>
void register_setting() {
  using Map = CucoMap<Base, Setting>;
  register_implementation<Map>(make_registrations("cuco", {"bulk", "ref"}), Setting::make_name(0.5),
                               0.5);
  register_implementation<Map>(make_registrations("cuco", {"load80", "load80-ref"}),
                               Setting::make_name(0.8), 0.8);
}

template <class Base>
bool register_settings() {
  constexpr int sector = 16 / sizeof(typename Base::Key);  // the slots in 32 bytes
  register_setting<Base, CucoSetting<1, 1>>();
  register_setting<Base, CucoSetting<1, sector>>();
  register_setting<Base, CucoSetting<2, sector / 2>>();
  register_setting<Base, CucoSetting<4, 1>>();
  register_setting<Base, CucoSetting<2, 2, true>>();
  register_setting<Base, CucoSetting<4, 2, true>>();
  return true;
}

template <class Base, class... Settings>
bool register_mesh_settings() {
  (register_implementation<WithStencil<CucoMapWithFinder<Base, Settings>>>(
       make_registrations("cuco", {"mesh"}), Settings::make_name(0.5), 0.5),
   ...);
  return true;
}

template <class Encoding>
bool register_mesh_tables() {
  return register_mesh_settings<MeshTable<Device, Encoding>, CucoSetting<1, 1>, CucoSetting<1, 2>,
                                IdentitySetting<1>, IdentitySetting<2>>();
}

bool const is_registered =
    register_mesh_tables<RowMajorEncoding>() && register_mesh_tables<MortonEncoding>() &&
    register_settings<Table4<Device>>() && register_settings<Table8<Device>>();

}  // namespace
}  // namespace bench::core
