// What all copies of a MultiMap share: its Index, its arrays, and the calls that replace those.
#ifndef KOHASH_MULTIMAPSTATE_HPP
#define KOHASH_MULTIMAPSTATE_HPP

#include "../table/Kohash_TableBase.hpp"
#include "Kohash_MultiMapKernels.hpp"

namespace Kohash::Impl {

template <class Index, class Value>
struct MultiMapState : RefCounted {
  using Memory = typename Index::memory_space;
  /// Kokkos before 4.4 has no subview of a View of Kokkos::Array, so there a derived class is
  /// stored.
  using Values = std::conditional_t<
      std::is_same_v<typename ResultView<Value, Memory>::pointer_type, ViewElement<Value>*>,
      ResultView<Value, Memory>, Kokkos::View<DefaultConstructible<Value>*, Memory>>;
  static Value* get_value_data(Values const& view) { return reinterpret_cast<Value*>(view.data()); }

  Index index;
  U64 key_count = 0;
  U64 value_count = 0;
  Kokkos::View<U32*, Memory> offsets;  ///< has at least key_count + 1 elements
  Values values;                       ///< has at least value_count elements
  Buffer<Memory> device_descriptor;    ///< a GroupedValues
  Buffer<Memory> ids;
  Buffer<Memory> sort_workspace;

  bool is_view_tracking_enabled() const override {
    return is_copy_counted(device_descriptor.view());
  }

  GroupedValues<Value> get_groups() const { return {offsets.data(), get_value_data(values)}; }

  U64 bytes() const {
    return index.bytes() + offsets.extent(0) * sizeof(U32) + values.extent(0) * sizeof(Value) +
           device_descriptor.bytes() + ids.bytes() + sort_workspace.bytes();
  }

  /// Makes the arrays long enough for these counts, and discards their contents. An array that
  /// overlaps `input` is replaced, so that the input stays intact. Fences exec if it allocates.
  template <class Exec>
  void reserve_arrays(Exec const& exec, U64 min_key_count, U64 min_value_count,
                      Footprint const& input = {}) {
    auto const reserve_array = [&](auto const& array, U64 min_length, char const* suffix) {
      U64 const length = array.extent(0);
      if (min_length <= length && !may_overlap(input, get_footprint(array))) return array;
      // The margin keeps batches that lengthen slowly from allocating each time.
      return allocate<std::decay_t<decltype(array)>>(
          exec, index.label() + suffix,
          min_length <= length ? length : max(min_length, length + length / 4));
    };
    auto next_offsets = reserve_array(offsets, min_key_count + 1, "::offsets");
    auto next_values = reserve_array(values, min_value_count, "::values");
    if (next_offsets.data() == offsets.data() && next_values.data() == values.data()) return;

    GroupedValues<Value> const groups{next_offsets.data(), get_value_data(next_values)};
    copy_object<Memory, Kokkos::HostSpace>(
        exec, device_descriptor.template reuse<GroupedValues<Value>>(exec, index.label(), 1),
        &groups);
    offsets = next_offsets;
    values = next_values;
  }

  /// Fences exec, which need not have access to the arrays.
  template <class Exec, class From>
  void copy_arrays_from(Exec const& exec, From const& from) {
    using FromMemory = typename From::Memory;
    reserve_arrays(exec, from.key_count, from.value_count);
    key_count = from.key_count;
    value_count = from.value_count;
    copy_array<Memory, FromMemory>(exec, offsets.data(), from.get_groups().offsets, key_count + 1);
    copy_array<Memory, FromMemory>(exec, get_value_data(values), from.get_groups().values,
                                   value_count);
    wait_for(exec);
  }

  /// Empties the arrays, but not the Index. exec need not have access to them.
  template <class Exec>
  void clear_arrays(Exec const& exec) {
    key_count = value_count = 0;
    reserve_arrays(exec, 0, 0);
    U32 const zero = 0;
    copy_object<Memory, Kokkos::HostSpace>(exec, offsets.data(), &zero);
  }
};

}  // namespace Kohash::Impl

#endif
