// What all copies of an UnorderedMap share, and the host calls on it.
#ifndef KOHASH_UNORDEREDMAPSTATE_HPP
#define KOHASH_UNORDEREDMAPSTATE_HPP

#include <vector>

#include "../../Kohash_Copy.hpp"
#include "Kohash_UnorderedMapRefs.hpp"
#include "Kohash_UnorderedMapSizing.hpp"

namespace Kohash::Impl {

/// Programs rely on the global fences of Kokkos::UnorderedMap's host calls, so these have them too.
/// ExternalValue is the value type of an ExternalValueRef, or NoValue.
template <class Table, class ExternalValue, class Device>
class UnorderedMapState : public RefCounted {
  using Exec = typename Device::execution_space;
  using Memory = typename Device::memory_space;
  using Backend = typename std::decay_t<decltype(Access::get_state(Table()))>::Backend;

 public:
  /// An empty table. `properties` is a label, or a result of Kokkos::view_alloc.
  template <class Properties>
  UnorderedMapState(Properties const& properties, U64 slot_count, UnorderedMapSizing const& sizing)
      : flags_(properties) {
    std::string const label = flags_.label().empty() ? "UnorderedMap" : flags_.label();
    if (slot_count > ~U32{0})
      throw_error(label, {"the requested capacity needs ", slot_count,
                          " slots, but an UnorderedMap has 32-bit indices; use Kohash::Map"});
    Exec const exec;
    table_ = Table(exec, label, sizing.to_table_capacity(slot_count));
    // A program may expect capacity() keys to fit, so the table must accept any load.
    auto& state = Access::get_state(table_);
    state.table.capacity = sizing.get_max_size(table_.slots());
    Backend::update_device_descriptor(exec, state, state.device_descriptor);
    if constexpr (has_value<ExternalValue>) external_values_.resize(table_.slots());
    wait_for(exec);
  }

  bool is_view_tracking_enabled() const override { return is_copy_counted(flags_); }

  Table const& get_table() const { return table_; }
  UnorderedMapFlags* get_flags_pointer() const { return flags_.data(); }
  std::vector<ExternalValue>* get_external_values() { return &external_values_; }
  std::string get_label() const { return flags_.label(); }

  UnorderedMapFlags read_flags() const {
    Kokkos::fence();
    return read_back<Memory>(Exec{}, flags_.data());
  }
  void write_flags(UnorderedMapFlags const& flags) const {
    copy_object<Memory, Kokkos::HostSpace>(Exec{}, flags_.data(), &flags);
  }

  U64 get_size() const {
    Kokkos::fence();
    return table_.size(Exec{});
  }

  void clear() const {
    Kokkos::fence();
    table_.clear(Exec{});
    write_flags({});
  }

  /// Inserts the `size` entries of `source` into this empty table.
  void insert_all(UnorderedMapState const& source, U64 size) const {
    if (size == 0) return;
    auto& state = Access::get_state(table_);
    Backend::rehash(Exec{}, Access::get_state(source.table_), state);
    state.set_exact_size(size);
    UnorderedMapFlags const flags = source.read_flags();
    write_flags({0, 0, flags.max_ordinal, flags.gap_ordinal_bound});
  }

  template <class SourceState>
  void copy_from(SourceState const& source) {
    UnorderedMapFlags const flags = source.read_flags();
    Kohash::deep_copy(Exec{}, table_, source.table_);
    external_values_ = source.external_values_;
    write_flags(flags);
  }

 private:
  template <class, class, class>
  friend class UnorderedMapState;
  Kokkos::View<UnorderedMapFlags, Device> flags_;
  Table table_;
  std::vector<ExternalValue> external_values_;
};

}  // namespace Kohash::Impl

#endif
