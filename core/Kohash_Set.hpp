#ifndef KOHASH_SET_HPP
#define KOHASH_SET_HPP

#include "impl/table/Kohash_TableBase.hpp"

namespace Kohash {

template <class Key, class Hasher = Hash<Key>>
using ConstSetRef = Impl::RefBase<Key, Impl::NoValue, Hasher>;

/// A Set as kernels use it: a key at a time.
template <class Key, class Hasher = Hash<Key>>
class SetRef : public ConstSetRef<Key, Hasher> {
 public:
  using Impl::RefBase<Key, Impl::NoValue, Hasher>::RefBase;

  KOHASH_FAST_PATH Status try_insert(Impl::Argument<Key> key) const {
    return this->apply(key, Impl::ConstantAccessor<Impl::NoValue>{}, Impl::InsertIfAbsent{});
  }
  /// True if this call added the key. Aborts where try_insert would return Full or Invalid.
  KOHASH_FAST_PATH bool insert(Impl::Argument<Key> key) const {
    return Impl::require_success(try_insert(key));
  }
  KOHASH_FAST_PATH InsertResult<void> try_find_or_insert(Impl::Argument<Key> key) const {
    return this->insert_and_locate(key, Impl::ConstantAccessor<Impl::NoValue>{});
  }
  /// As insert, and also returns the key's slot.
  KOHASH_FAST_PATH InsertResult<void> find_or_insert(Impl::Argument<Key> key) const {
    return this->require_result(try_find_or_insert(key));
  }
  /// True if this call removed the key.
  KOHASH_FAST_PATH bool erase(Impl::Argument<Key> key) const { return this->remove(key); }
};

/// A Map without values. See docs/map.md.
template <class Key, class Space = Kokkos::DefaultExecutionSpace, class Hasher = Hash<Key>>
class Set : public Impl::Table<Key, Impl::NoValue, typename Space::memory_space, Hasher> {
  using Base = Impl::Table<Key, Impl::NoValue, typename Space::memory_space, Hasher>;

 public:
  using host_mirror_type = Set<Key, Impl::MirrorSpace<Space>, Hasher>;
  using ref_type = SetRef<Key, Hasher>;
  using const_ref_type = ConstSetRef<Key, Hasher>;

  Set() = default;

  /// `capacity` keys are guaranteed to fit. The options are those of Kohash_Options.hpp.
  template <class Exec, class... Options>
  Set(Exec const& exec, std::string const& label, std::size_t capacity = 16,
      Options const&... options)
      : Base(exec, label, capacity, Impl::Options<Key, Impl::NoValue>(label, options...)) {}

  template <class Exec, class Keys>
  void insert(Exec const& exec, Keys const& keys, InOrder /*makes no difference*/ = {}) const {
    Impl::ProfilingRegion const region("Kohash::insert");
    if constexpr (Impl::require_views<Keys>())
      this->update(exec, keys, Impl::NoValues{}, Impl::InsertIfAbsent{});
  }
  KOHASH_REJECT_SINGLE_KEY_CALL(insert, First const&)

  using Base::entries;
  using Base::erase;
  using Base::erase_if;
  using Base::for_each;
  using Base::shrink_to_fit;

  ref_type ref() const { return ref_type(this->make_ref_handle()); }
  const_ref_type const_ref() const { return const_ref_type(this->make_const_ref_handle()); }
};

}  // namespace Kohash

#endif
