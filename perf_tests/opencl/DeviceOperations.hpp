// Times the core suite's operations on an OpenCL device.
#ifndef KOHASH_BENCH_OPENCL_DEVICEOPERATIONS_HPP
#define KOHASH_BENCH_OPENCL_DEVICEOPERATIONS_HPP

#include <Kohash_OpenCL.hpp>

#include "core/Operations.hpp"

namespace bench::opencl {

/// A workload's array on the host and on the device.
template <class T>
struct MirroredArray {
  template <class View>
  MirroredArray(Kohash::OpenCL const& exec, View const& view)
      : host(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view)),
        device(exec, host.size()) {
    device.write(exec, host.data());
  }

  Kokkos::View<T const*, Kokkos::HostSpace> host;
  Kohash::OpenCLBuffer<T> device;
};

/// It checks results on one host thread, because idle OpenMP threads would spin on the cores that a
/// CPU device needs.
template <class Table>
class DeviceOperations {
  using Key = typename Table::Key;
  using Value = typename Table::Value;

 public:
  using Map = Kohash::Map<Key, Value, Kohash::OpenCLSpace>;

  DeviceOperations(Session& session, Kohash::OpenCL const& exec, core::Workload<Table> const& work,
                   Map map)
      : session_(session),
        exec_(exec),
        map_(std::move(map)),
        size_(work.size()),
        keys_(exec, work.keys),
        values_(exec, work.values),
        hits_(exec, work.hits),
        misses_(exec, work.misses),
        found_(exec, core::get_find_batch_size<typename Table::Exec>(session, size_)),
        found_on_host_(allocate<Host, Value>(found_.size())) {}

  void build(std::string const& name) {
    measure(
        name, size_, keys_, [] {}, [&] { rebuild(); }, [&] { return check_contents(true); });
  }

  void find(std::string const& name, bool stored) {
    auto const& keys = stored ? hits_ : misses_;
    // The check's transfers leave a GPU idle and its cache cold, which no peer's check does.
    auto const warm_up = [&] {
      build_if_empty();
      if (is_gpu<Device>) find_keys(stored ? misses_ : hits_, found_.size());
    };
    measure(
        name, found_.size(), keys, warm_up, [&] { find_keys(keys, found_.size()); },
        [&] { return check_device_results(keys, found_.size(), stored); });
  }

  void erase(std::string const& name) {
    measure(
        name, size_, hits_, [&] { build_if_empty(); },
        [&] {
          map_.erase(exec_, hits_.device.slice(first_, size_));
          filled_ = false;
        },
        [&] { return check_contents(false); });
  }

  /// Hits whose keys and results are host Views, beside the same on the device.
  void find_from_host(std::string const& name) {
    std::size_t const n = found_.size();
    measure(
        name, n, hits_, [&] { build_if_empty(); },
        [&] { map_.find(exec_, slice(hits_.host, first_, n), found_on_host_, absent); },
        [&] { return check_host_results(hits_, n, true); });
    measure(
        name, n, hits_, [&] { build_if_empty(); }, [&] { find_keys(hits_, n); },
        [&] { return check_device_results(hits_, n, true); }, "floor-resident");
  }

  /// Times a deep_copy of the table in each direction.
  void copy_to_host_and_back(std::string const& name) {
    if (!session_.is_selected(name)) return;
    auto const mirror = Kohash::create_mirror_view(map_);
    measure(
        name, size_, keys_, [&] { build_if_empty(); },
        [&] {
          Kohash::deep_copy(exec_, mirror, map_);
          Kohash::deep_copy(exec_, map_, mirror);
        },
        [&] { return check_contents(true); });
  }

 private:
  static constexpr Value absent = core::missing_value<Value>;

  /// Each run takes the next `n` of the keys, which start at first_.
  template <class Prepare, class Run, class Check>
  void measure(std::string const& name, std::size_t n, MirroredArray<Key> const& keys,
               Prepare const& prepare, Run const& run, Check const& check,
               std::string const& implementation = kohash) {
    std::size_t round = 0;
    auto const advance = [&] {
      first_ = 0;
      prepare();
      first_ = ++round % (keys.host.size() / n) * n;
      exec_.fence();
    };
    auto const run_and_wait = [&] {
      run();
      exec_.fence();
    };
    if (!session_.is_selected(ResultId{name, implementation})) return;
    advance();
    run_and_wait();  // compiles
    session_.measure({{name, implementation}}, {n, advance, run_and_wait, check});
  }

  void rebuild() {
    map_.clear(exec_);
    map_.insert(exec_, keys_.device.slice(first_, size_), values_.device.slice(first_, size_));
    filled_ = true;
  }
  void build_if_empty() {
    if (!filled_) rebuild();
  }

  void find_keys(MirroredArray<Key> const& keys, std::size_t n) {
    map_.find(exec_, keys.device.slice(first_, n), found_.slice(0, n), absent);
  }

  bool check_contents(bool all) {
    std::size_t const sample = std::min<std::size_t>(size_, 10'000);
    find_keys(hits_, sample);
    return check_device_results(hits_, sample, all) && map_.size(exec_) == (all ? size_ : 0);
  }

  bool check_device_results(MirroredArray<Key> const& keys, std::size_t n, bool stored) {
    found_.slice(0, n).read(exec_, found_on_host_.data());
    bool const is_correct = check_host_results(keys, n, stored);
    found_.slice(0, n).write(exec_, found_on_host_.data());
    return is_correct;
  }

  /// Overwrites the results, so that the next find has to write them again.
  bool check_host_results(MirroredArray<Key> const& keys, std::size_t n, bool stored) {
    bool is_correct = true;
    for (std::size_t i = 0; i < n; ++i)
      is_correct &= std::exchange(found_on_host_(i), absent - 1) ==
                    (stored ? core::get_expected_value<Value>(keys.host(first_ + i)) : absent);
    return is_correct;
  }

  Session& session_;
  Kohash::OpenCL exec_;
  Map map_;
  std::size_t size_;
  MirroredArray<Key> keys_;
  MirroredArray<Value> values_;
  MirroredArray<Key> hits_;
  MirroredArray<Key> misses_;
  Kohash::OpenCLBuffer<Value> found_;
  Array<Host, Value> found_on_host_;
  std::size_t first_ = 0;
  bool filled_ = false;
};

}  // namespace bench::opencl

#endif
