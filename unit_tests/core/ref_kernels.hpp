// Kernels that use a Map's or a Set's ref a key at a time.
#ifndef KOHASH_TEST_REF_KERNELS_HPP
#define KOHASH_TEST_REF_KERNELS_HPP

#include <optional>

#include "any_table.hpp"

namespace KohashTest {

template <class Table>
struct UpdateByRef {
  typename Table::ref_type ref;
  Operation operation;
  bool use_try_variant;
  View<typename Table::key_type> keys;
  View<typename ValuesOf<Table>::type> values;
  View<Status> statuses;

  KOKKOS_FUNCTION void operator()(int i) const {
    auto const& key = get_elements(keys)[i];
    if (operation == Operation::Erase) {
      statuses(i) = ref.erase(key) ? Status::Inserted : Status::Existing;
    } else if constexpr (ValuesOf<Table>::exist) {
      auto const& value = get_elements(values)[i];
      if (use_try_variant) {
        if (operation == Operation::Insert) statuses(i) = ref.try_insert(key, value);
        if (operation == Operation::Assign) statuses(i) = ref.try_insert_or_assign(key, value);
        if (operation == Operation::Accumulate) statuses(i) = ref.try_accumulate(key, value);
      } else {
        if (operation == Operation::Insert) ref.insert(key, value);
        if (operation == Operation::Assign) ref.insert_or_assign(key, value);
        if (operation == Operation::Accumulate) ref.accumulate(key, value);
      }
    } else if (use_try_variant) {
      statuses(i) = ref.try_insert(key);
    } else {
      ref.insert(key);
    }
  }
};

template <class Table>
struct FindByRef {
  using Value = typename ValuesOf<Table>::type;
  typename Table::const_ref_type ref;
  Value missing;
  View<typename Table::key_type> keys;
  View<bool> found;
  View<Value> values;
  View<Value> pointees;

  KOKKOS_FUNCTION void operator()(int i) const {
    found(i) = ref.contains(get_elements(keys)[i]);
    if constexpr (ValuesOf<Table>::exist) {
      get_elements(values)[i] = ref.find(get_elements(keys)[i], missing);
      Value const* const pointer = ref.find_ptr(get_elements(keys)[i]);
      get_elements(pointees)[i] = pointer != nullptr ? *pointer : missing;
    }
  }
};

/// Iteration in place.
template <class Table>
struct ReadSlots {
  typename Table::const_ref_type ref;
  View<bool> valid;
  View<typename Table::key_type> keys;
  View<typename ValuesOf<Table>::type> values;

  KOKKOS_FUNCTION void operator()(int i) const {
    valid(i) = ref.valid_at(i);
    if (!valid(i)) return;
    get_elements(keys)[i] = ref.key_at(i);
    if constexpr (ValuesOf<Table>::exist) get_elements(values)[i] = ref.value_at(i);
  }
};

/// Runs those kernels. The ref for updates is taken once, at its first use.
template <class Table>
class RefKernels {
  using Keys = View<typename Table::key_type>;
  using Value = typename ValuesOf<Table>::type;

 public:
  void update(Table const& table, Operation operation, bool use_try_variant, Keys const& keys,
              View<Value> const& values, View<Status> const& statuses) {
    if (!ref_) ref_ = table.ref();
    run_kernel(keys.size(),
               UpdateByRef<Table>{*ref_, operation, use_try_variant, keys, values, statuses});
  }

  static void find(Table const& table, Value const& missing, Keys const& keys,
                   View<bool> const& found, View<Value> const& values,
                   View<Value> const& pointees) {
    run_kernel(keys.size(),
               FindByRef<Table>{table.const_ref(), missing, keys, found, values, pointees});
  }

  static void read_slots(Table const& table, View<bool> const& valid, Keys const& keys,
                         View<Value> const& values) {
    run_kernel(keys.size(), ReadSlots<Table>{table.const_ref(), valid, keys, values});
  }

 private:
  std::optional<typename Table::ref_type> ref_;
};

}  // namespace KohashTest

#endif
