// The CL kinds. The table never grows, because clients keep its buffer as a kernel argument. Every
// call waits for the queue: a client may free its arrays, or exit, as soon as one returns.
#ifndef KOHASH_HASHFACTORYDEVICETABLE_HPP
#define KOHASH_HASHFACTORYDEVICETABLE_HPP

#include <Kohash_OpenCL.hpp>
#include <atomic>
#include <cmath>
#include <memory>
#include <mutex>
#include <vector>

#include "../common/Kohash_HashFactoryRuntime.hpp"
#include "Kohash_HashFactoryTable.hpp"

namespace Kohash::HashFactory {

template <class Key, class Value>
class DeviceTable final : public Table<Key, Value> {
  using Storage = Map<Key, Value, OpenCLSpace>;

 public:
  DeviceTable(OpenCL const& exec, TableConfig const& config, std::optional<Value> const& empty)
      : Table<Key, Value>(config),
        exec_(exec),
        empty_(empty),
        map_(make_map<Storage>(exec, config, empty, NoGrowth{})),
        buffer_(opencl_buffer(map_)) {
    exec_.fence();
  }

  ~DeviceTable() override {
    call_guarded("DestroyTable", false, [&] { return begin_call().owns_lock(); });
  }

  cl_mem* buffer() override {
    is_buffer_exposed_ = true;
    return &buffer_;
  }

  void query(std::size_t n, Key const* keys, Value* out) override {
    if (n != 0) find(make_host_view(keys, n), make_host_view(out, n));
  }

  void query_buffer(std::size_t n, cl_mem keys, cl_mem out) override {
    if (n != 0) find(OpenCLBuffer<Key>(keys, n), OpenCLBuffer<Value>(out, n));
  }

  InsertFailures insert(std::size_t n, Key const* keys, Value const* values,
                        bool overwrite) override {
    auto const lock = begin_call();
    if (n == 0 || try_insert(make_host_view(keys, n), make_host_view(values, n), overwrite))
      return {};
    return finish(n, keys, values, overwrite);
  }

  InsertFailures insert_buffer(std::size_t n, cl_mem keys, cl_mem values, bool overwrite) override {
    if (n == 0) return {};
    auto const lock = begin_call();
    OpenCLBuffer<Key> const device_keys(keys, n);
    OpenCLBuffer<Value> const device_values(values, n);
    if (try_insert(device_keys, device_values, overwrite)) return {};
    auto const host_keys = std::make_unique<Key[]>(n);
    auto const host_values = std::make_unique<Value[]>(n);
    device_keys.read(exec_, host_keys.get());
    device_values.read(exec_, host_values.get());
    return finish(n, host_keys.get(), host_values.get(), overwrite);
  }

 private:
  /// Locks the table, and reports the failed inserts of the client's kernels since the last call.
  std::unique_lock<std::mutex> begin_call() {
    std::unique_lock lock(mutex_);
    if (is_buffer_exposed_) {
      auto const failures = take_hash_factory_refusals(exec_, map_);
      this->report_failures("an insert in a kernel", {failures.full, failures.invalid}, 0);
    }
    return lock;
  }

  void clear() override {
    auto const lock = begin_call();
    map_.clear(exec_);
    exec_.fence();
  }

  template <class Keys, class Out>
  void find(Keys const& keys, Out const& out) {
    auto const lock = begin_call();
    map_.find(exec_, keys, out);
    exec_.fence();
  }

  /// Returns false if some updates were not applied.
  template <class Keys, class Values>
  bool try_insert(Keys const& keys, Values const& values, bool overwrite) const try {
    if (overwrite)
      map_.insert_or_assign(exec_, keys, values);
    else
      map_.insert(exec_, keys, values);
    exec_.fence();
    return true;
  } catch (InvalidUpdates const&) {
    return false;
  } catch (TableFull const&) {
    return false;
  }

  /// Completes a batch for which try_insert failed, and counts the keys that cannot be stored.
  InsertFailures finish(std::size_t n, Key const* keys, Value const* values, bool overwrite) const {
    if constexpr (std::is_integral_v<Key>)
      if (map_.kind() == Kind::Perfect) return finish_perfect(n, keys, values, overwrite);
    return finish_compact(n, keys, values, overwrite);
  }

  /// The bulk call skipped the empty value, which in HashFactory erases its key.
  InsertFailures finish_perfect(std::size_t n, Key const* keys, Value const* values,
                                bool overwrite) const {
    InsertFailures failures;
    std::vector<Key> erased_keys;
    for (std::size_t i = 0; i < n; ++i) {
      if (!this->is_in_range(keys[i]))
        ++failures.invalid;
      else if (overwrite && empty_ && is_empty_value(values[i], *empty_))
        erased_keys.push_back(keys[i]);
    }
    if (!erased_keys.empty())
      map_.erase(exec_, make_host_view<Key const>(erased_keys.data(), erased_keys.size()));
    return failures;
  }

  /// A full table stops a batch early, perhaps before keys that it holds have their new values.
  InsertFailures finish_compact(std::size_t n, Key const* keys, Value const* values,
                                bool overwrite) const {
    auto const is_stored = std::make_unique<bool[]>(n);
    map_.contains(exec_, make_host_view(keys, n), make_host_view(is_stored.get(), n));
    InsertFailures failures;
    auto const stored_keys = std::make_unique<Key[]>(n);
    auto const stored_values = std::make_unique<Value[]>(n);
    std::size_t count = 0;
    for (std::size_t i = 0; i < n; ++i) {
      stored_keys[count] = keys[i];
      stored_values[count] = values[i];
      if (is_stored[i])
        ++count;
      else
        ++(std::isnan(keys[i]) ? failures.invalid : failures.full);
    }
    if (overwrite && count != 0)
      map_.insert_or_assign(exec_, make_host_view<Key const>(stored_keys.get(), count),
                            make_host_view<Value const>(stored_values.get(), count));
    return failures;
  }

  OpenCL exec_;
  std::optional<Value> empty_;
  Storage map_;
  cl_mem buffer_;
  std::atomic<bool> is_buffer_exposed_{false};  ///< whether the client has requested the buffer
  std::mutex mutex_;                            ///< Single calls may come from several threads
};

}  // namespace Kohash::HashFactory

#endif
