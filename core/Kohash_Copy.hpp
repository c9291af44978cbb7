// Moves tables between memory spaces, as Kokkos moves Views.
#ifndef KOHASH_COPY_HPP
#define KOHASH_COPY_HPP

#include "impl/table/Kohash_TableBase.hpp"

namespace Kohash {
namespace Impl {

struct Transfer {
  /// Gives `to` a new state with the label and the options of `from`, and no memory yet.
  template <class To, class From>
  static void copy_options(To& to, From const& from) {
    to.state_ = IntrusivePtr<false>(
        new typename To::State(from.label(), from.get_state().options, get_prefetch_thresholds()));
  }

  template <class To, class From>
  static void mirror(To& to, From const& from) {
    Kokkos::DefaultHostExecutionSpace const host;
    copy_options(to, from);
    to.get_state().allocate_empty(host, from.capacity());
    to.start_empty(host);
    wait_for(host);
  }

  template <class Exec, class To, class From>
  static void copy(Exec const& exec, To const& to, From const& from) {
    if (static_cast<RefCounted const*>(&to.get_state()) == &from.get_state())
      wait_for(exec);
    else
      to.copy_from(exec, from);
  }

  /// The copy of a default-constructed table. exec need not have access to `to`.
  template <class Exec, class To>
  static void copy_empty(Exec const& exec, To const& to) {
    using Backend = typename To::TableOperations;
    wait_for(exec);
    if (!to.is_allocated()) return;
    auto const accessible = Backend::get_accessible_instance(Backend::get_copy_instance(exec));
    to.clear(accessible);
    wait_for(accessible);
  }
};

}  // namespace Impl

/// The table itself if the host can access it; otherwise an empty one in host memory, with the same
/// options and capacity.
template <class Table>
typename Table::host_mirror_type create_mirror_view(Table const& table) {
  Impl::ProfilingRegion const region("Kohash::create_mirror_view");
  if constexpr (std::is_same_v<typename Table::host_mirror_type, Table>) {
    return table;
  } else {
    typename Table::host_mirror_type mirror;
    if (table.is_allocated()) Impl::Transfer::mirror(mirror, table);
    return mirror;
  }
}

/// Makes `destination` a separate table with the contents, options and capacity of `source`. It
/// keeps its label, and its copies and refs see the change. Fences exec.
template <class Exec, class To, class From, class = typename std::decay_t<To>::const_ref_type>
void deep_copy(Exec const& exec, To&& destination, From const& source) {
  static_assert(
      std::is_same_v<typename std::decay_t<To>::const_ref_type, typename From::const_ref_type>,
      "Kohash::deep_copy: the tables may differ in their space only");
  Impl::ProfilingRegion const region("Kohash::deep_copy");
  if (!source.is_allocated()) return Impl::Transfer::copy_empty(exec, destination);
  if constexpr (!std::is_const_v<std::remove_reference_t<To>>) {
    if (!destination.is_allocated()) {
      std::decay_t<To> copy;
      Impl::Transfer::copy_options(copy, source);
      Impl::Transfer::copy(exec, copy, source);
      destination = copy;
      return;
    }
  }
  Impl::Transfer::copy(exec, destination, source);
}

}  // namespace Kohash

#endif
