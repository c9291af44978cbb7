// The Single calls of the perfect kinds on the host. Each takes a few nanoseconds, so they are
// written to compile without a stack frame.
#ifndef KOHASH_HASHFACTORYPERFECTTABLE_HPP
#define KOHASH_HASHFACTORYPERFECTTABLE_HPP

#include "Kohash_HashFactoryHostTable.hpp"

namespace Kohash::HashFactory {

/// With `has_empty_value`, the constructor must get an empty value.
template <class Key, class Value, class Stored, bool has_empty_value>
class PerfectTable final : public HostTable<Key, Value, Stored> {
  /// Such a Map is an array with the value or the empty value of each key, and never moves. Single
  /// calls index it directly, because a ref's choice of scheme would double their instructions.
  static constexpr bool is_array =
      has_empty_value && std::is_scalar_v<Stored> && sizeof(Stored) <= 8;

 public:
  PerfectTable(TableConfig const& config, std::optional<Stored> const& empty)
      : HostTable<Key, Value, Stored>(config, empty),
        values_(is_array ? &this->ref_.value_at(0) : nullptr) {}

  int query_single(Key key, Value* out) const {
    if constexpr (is_array) {
      if (!this->is_in_range(key)) return 0;
      Stored value;  // another thread may be overwriting it
      __atomic_load(values_ + key, &value, __ATOMIC_RELAXED);
      if (!is_empty_value(value, *this->empty_)) *out = static_cast<Value>(value);
      return 0;
    } else {
      return query_by_ref(key, out);
    }
  }

  template <bool overwrite>
  int insert_single(Key key, Value value, char const* call) {
    if constexpr (is_array) {
      if (__builtin_expect(this->is_in_range(key), 1)) {
        store_value<overwrite>(values_ + key, value);
        return 0;
      }
    }
    return insert_by_ref<overwrite>(key, value, call);
  }

 private:
  /// Overwriting with the empty value erases the key.
  template <bool overwrite>
  void store_value(Stored* address, Stored value) const {
    if constexpr (overwrite) {
      __atomic_store(address, &value, __ATOMIC_RELAXED);
    } else {
      Stored expected;
      __atomic_load(address, &expected, __ATOMIC_RELAXED);
      if (is_empty_value(expected, *this->empty_))
        __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED,
                                  __ATOMIC_RELAXED);
    }
  }

  __attribute__((noinline)) int query_by_ref(Key key, Value* out) const {
    assume_perfect();
    this->find_value(key, out);
    return 0;
  }

  template <bool overwrite>
  __attribute__((noinline)) int insert_by_ref(Key key, Value value, char const* call) {
    assume_perfect();
    if (this->insert_value(key, value, overwrite) < Status::Full) return 0;
    // The key is out of range, or the value is the empty value.
    return this->report_failures(call, this->insert_each(1, &key, &value, overwrite), 1);
  }

  void assume_perfect() const {
    if (this->ref_.kind() != Kind::Perfect) __builtin_unreachable();
  }

  Stored* values_;
};

}  // namespace Kohash::HashFactory

#endif
