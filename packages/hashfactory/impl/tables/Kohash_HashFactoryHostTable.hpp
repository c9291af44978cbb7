// What the C and OpenMP kinds share: a Map for batches, and its ref for Single calls.
#ifndef KOHASH_HASHFACTORYHOSTTABLE_HPP
#define KOHASH_HASHFACTORYHOSTTABLE_HPP

#include <Kohash_Map.hpp>

#include "../common/Kohash_HashFactoryRuntime.hpp"
#include "Kohash_HashFactoryTable.hpp"

namespace Kohash::HashFactory {

/// A Value to which a wider Stored can be assigned.
template <class Value, class Stored>
struct Narrowed {
  Narrowed() = default;
  KOKKOS_FUNCTION Narrowed(Stored stored) : value(static_cast<Value>(stored)) {}
  Value value;
};

/// The output of a bulk find in a table that widens each Value to a Stored, so that narrowing it
/// again loses nothing.
template <class Stored, class Value>
auto make_output_view(Value* out, std::size_t n) {
  using Element = std::conditional_t<std::is_same_v<Stored, Value>, Value, Narrowed<Value, Stored>>;
  return make_host_view(reinterpret_cast<Element*>(out), n);
}

/// `Stored` is the type in which the Map holds a value.
template <class Key, class Value, class Stored = Value>
class HostTable : public Table<Key, Value> {
  using Storage = Map<Key, Stored, Kokkos::HostSpace>;

 public:
  HostTable(TableConfig const& config, std::optional<Stored> const& empty)
      : Table<Key, Value>(config), empty_(empty) {
    run_on_instance(min_parallel_keys,
                    [&](auto const& exec) { map_ = make_map<Storage>(exec, config, empty); });
    ref_ = map_.ref();
  }

  void query(std::size_t n, Key const* keys, Value* out) override {
    if (should_launch(n))
      run_on_instance(n, [&](auto const& exec) {
        map_.find(exec, make_host_view(keys, n), make_output_view<Stored>(out, n));
      });
    else
      for_each_key(n, keys, [&](std::size_t i) { find_value(keys[i], out + i); });
  }

  /// A batch is idempotent, so the bulk call and the per-key loop can complete each other's work:
  /// only the first grows the table, and only the second erases a key for the empty value.
  InsertFailures insert(std::size_t n, Key const* keys, Value const* values,
                        bool overwrite) override {
    if (!should_launch(n)) {
      InsertFailures const failures = insert_each(n, keys, values, overwrite);
      if (failures.full == 0 || !may_launch()) return failures;
    }
    try {
      if (has_serial || is_threaded())
        insert_all(make_host_view(keys, n), make_host_view(values, n), overwrite);
      else if constexpr (!has_serial)
        insert_all(make_host_view(keys, n), make_host_view(values, n), overwrite, InOrder{});
      return {};
    } catch (InvalidUpdates const&) {
      return insert_each(n, keys, values, overwrite);
    }
  }

 protected:
  void clear() override {
    require_kokkos();
    run_on_instance(map_.slots() / 16, [&](auto const& exec) { map_.clear(exec); });
  }

  __attribute__((always_inline)) void find_value(Key const& key, Value* out) const {
    Stored const* const found = ref_.find_ptr(key);
    if (found == nullptr) return;
    if constexpr (std::is_scalar_v<Stored> && sizeof(Stored) <= 8) {
      Stored value;  // another thread may be overwriting it
      __atomic_load(found, &value, __ATOMIC_RELAXED);
      *out = static_cast<Value>(value);
    } else {
      *out = *found;
    }
  }

  __attribute__((always_inline)) Status insert_value(Key const& key, Value const& value,
                                                     bool overwrite) const {
    return overwrite ? ref_.try_insert_or_assign(key, value) : ref_.try_insert(key, value);
  }

  __attribute__((noinline)) InsertFailures insert_each(std::size_t n, Key const* keys,
                                                       Value const* values, bool overwrite) const {
    InsertFailures failures;
    for_each_key(n, keys, [&](std::size_t i) {
      Status const status = insert_value(keys[i], values[i], overwrite);
      failures.full += status == Status::Full;
      if (status != Status::Invalid) return;
      if (!is_valid_key(keys[i]))
        ++failures.invalid;
      else if (overwrite)
        ref_.erase(keys[i]);
    });
    return failures;
  }

  bool exceeds_prefetch_threshold() const { return map_.bytes() > (std::size_t{2} << 20); }

  typename Storage::ref_type ref_;
  std::optional<Stored> empty_;
  Storage map_;

 private:
  static bool may_launch() { return Kokkos::is_initialized() && !in_parallel_region(); }
  static bool should_launch(std::size_t n) { return n >= 64 && may_launch(); }

  /// Calls functor(i) for each key, with prefetching if the table exceeds a core's caches.
  template <class Functor>
  void for_each_key(std::size_t n, Key const* keys, Functor const& functor) const {
    std::size_t const end = n > 1 && exceeds_prefetch_threshold() ? n : 0;
    for (std::size_t i = 0, prefetched_count = 0; i < n; ++i) {
      for (; prefetched_count < std::min(i + 16, end); ++prefetched_count)
        ref_.prefetch(keys[prefetched_count]);
      functor(i);
    }
  }

  bool is_threaded() const { return (this->kind() & HASH_ALL_OPENMP_HASHES) != 0; }

  /// A smaller batch takes less time than waking the threads.
  static constexpr std::size_t min_parallel_keys = 2048;

  template <class Work>
  void run_on_instance(std::size_t keys, Work const& work) const {
    auto const finish = [&](auto const& exec) {
      ScopedDisableDynamicThreads const fixed_team_size;
      work(exec);
      exec.fence();
    };
    if (is_threaded() && (keys >= min_parallel_keys || !has_serial) && !in_parallel_region())
      finish(ParallelSpace());
    else if constexpr (has_serial)
      finish(get_serial_instance());
    else
      run_outside_parallel_region([&] { finish(get_serial_instance()); });
  }

  template <class Keys, class Values, class... Order>
  void insert_all(Keys const& keys, Values const& values, bool overwrite, Order... order) const {
    run_on_instance(keys.size(), [&](auto const& exec) {
      if (overwrite)
        map_.insert_or_assign(exec, keys, values, order...);
      else
        map_.insert(exec, keys, values, order...);
    });
  }

  /// If the key of an invalid update is valid, its value was the empty value.
  bool is_valid_key([[maybe_unused]] Key const& key) const {
    if constexpr (std::is_integral_v<Key>) return this->is_in_range(key);
    return false;
  }
};

}  // namespace Kohash::HashFactory

#endif
