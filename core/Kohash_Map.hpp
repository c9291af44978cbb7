#ifndef KOHASH_MAP_HPP
#define KOHASH_MAP_HPP

#include "Kohash_MapRef.hpp"
#include "Kohash_Set.hpp"
#include "impl/table/Kohash_MapBase.hpp"

namespace Kohash {

/// A table from keys to values. Like a View, a copy is the same table. Bulk calls run on the
/// instance passed; updates grow the table as needed. See docs/map.md.
template <class Key, class Value, class Space = Kokkos::DefaultExecutionSpace,
          class Hasher = Hash<Key>>
class Map : public Impl::MapBase<Key, Value, typename Space::memory_space, Hasher, MapRef> {
  using Base = Impl::MapBase<Key, Value, typename Space::memory_space, Hasher, MapRef>;

 public:
  using mapped_type = Value;
  using host_mirror_type = Map<Key, Value, Impl::MirrorSpace<Space>, Hasher>;
  using const_ref_type = ConstMapRef<Key, Value, Hasher>;

  Map() = default;

  /// `capacity` keys are guaranteed to fit. The options are those of Kohash_Options.hpp.
  template <class Exec, class... Options>
  Map(Exec const& exec, std::string const& label, std::size_t capacity = 16,
      Options const&... options)
      : Base(exec, label, capacity, Impl::Options<Key, Value>(label, options...)) {}

  using Base::find;

  /// Sets out(i) to the value of keys(i), and leaves it unchanged if the key is absent.
  template <class Exec, class Keys, class Out>
  void find(Exec const& exec, Keys const& keys, Out const& out) const {
    Impl::ProfilingRegion const region("Kohash::find");
    if constexpr (Impl::require_views<Keys, Out>()) {
      auto const table = this->prepare_find(exec, keys, out);
      Base::Batches::find_stored(exec, Impl::Access::get_state(table), keys, out);
    }
  }

  const_ref_type const_ref() const { return const_ref_type(this->make_const_ref_handle()); }
};

/// Kokkos::UnorderedMap declares a set with Value = void. The base class prevents follow-on errors.
template <class Key, class Space, class Hasher>
class Map<Key, void, Space, Hasher> : public Set<Key, Space, Hasher> {
  static_assert(Impl::always_false<Key>, "Kohash::Map: Value cannot be void; use Kohash::Set<Key>");

 public:
  using Set<Key, Space, Hasher>::Set;
};

}  // namespace Kohash

#endif
