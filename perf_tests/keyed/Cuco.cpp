#include "harness/Cuco.hpp"

#include <cuco/utility/reduction_functors.cuh>

#include "keyed/Sums.hpp"

CUCO_DECLARE_BITWISE_COMPARABLE(double)

namespace bench::keyed {
namespace {

/// The empty value is the sum's identity, which lets insert_or_apply add without waiting.
template <class Base, class Setting>
class InsertOrApply {
 public:
  using Key = typename Base::Key;
  using Value = typename Base::Value;

  InsertOrApply(JobConfig const& config, Lifetime /*lifetime*/, double load)
      : map_(get_cuco_slot_count(config.keys, load), cuco::empty_key<Key>(static_cast<Key>(-1)),
             cuco::empty_value<Value>(0), {}, {}, {}, {}, {}, stream_) {}

  void clear() { map_.clear_async(stream_); }
  void accumulate(typename Base::Batch const& batch) {
    auto const pairs = make_cuco_pairs(batch.keys.data(), batch.values.data());
    map_.insert_or_apply_async(pairs, pairs + batch.keys.size(), Value{0}, cuco::reduce::plus{},
                               stream_);
  }
  Entries<Base> entries() const {
    auto const keys = allocate<Device, Key>(map_.size(stream_));
    auto const values = allocate<Device, Value>(keys.size());
    map_.retrieve_all(keys.data(), values.data(), stream_);
    return {keys, values};
  }

 private:
  cuda::stream_ref stream_ = get_cuco_stream();
  typename Setting::template Map<Key, Value> map_;
};

template <class Base, class Setting>
void register_setting(double load) {
  register_implementation<Accumulate<Base, InsertOrApply<Base, Setting>>>(
      make_registrations("cuco", {"sum", "hot"}), Setting::make_name(load), load);
}

/// With one thread for a key, cuco pre-aggregates in shared memory.
template <class Base>
bool register_settings() {
  register_setting<Base, CucoSetting<1, 1>>(0.5);
  register_setting<Base, CucoSetting<1, 1>>(0.25);
  register_setting<Base, CucoSetting<1, 2>>(0.5);
  register_setting<Base, CucoSetting<2, 2>>(0.5);
  return true;
}

bool const is_registered = register_settings<Job4<Device>>() && register_settings<Job8<Device>>();

}  // namespace
}  // namespace bench::keyed
