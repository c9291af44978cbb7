// An Index as kernels use it: a key at a time. See docs/index.md.
#ifndef KOHASH_INDEXREF_HPP
#define KOHASH_INDEXREF_HPP

#include "impl/ref/Kohash_IdAllocator.hpp"
#include "impl/ref/Kohash_RefBase.hpp"

namespace Kohash {

template <class Key, class Id = std::int64_t, class Hasher = Hash<Key>>
class ConstIndexRef : protected Impl::RefBase<Key, Id, Hasher> {
 public:
  using key_type = Key;
  using mapped_type = Id;

  ConstIndexRef() = default;
  ConstIndexRef(Impl::RefHandle<Id> handle, Impl::IdAllocator<Key, Id>* id_allocator)
      : Impl::RefBase<Key, Id, Hasher>(std::move(handle)), id_allocator_(id_allocator) {}

  KOHASH_FAST_PATH void prefetch([[maybe_unused]] Impl::Argument<Key> key) const {
#if !KOHASH_ON_DEVICE
    if constexpr (Impl::supports_ranges<Key>) {
      if (!this->is_bound()) return;
      Impl::RangeTable const& ranges = id_allocator_->ranges;
      auto const ordinal = static_cast<Impl::U64>(key);
      if (ordinal - ranges.main_range.first_key < ranges.main_range.length) return;
      if (ranges.slot_count != 0)
        __builtin_prefetch(ranges.slots + ranges.compute_home_index(ordinal));
    }
    Impl::RefBase<Key, Id, Hasher>::prefetch(key);
#endif
  }

  /// -1 if the key is absent.
  KOHASH_FAST_PATH Id find(Impl::Argument<Key> key) const {
    Id id = Impl::invalid_id<Id>;
    return find_in_ranges(key, id) ? id : this->find_value(key, Id{Impl::invalid_id<Id>});
  }
  KOHASH_FAST_PATH bool contains(Impl::Argument<Key> key) const {
    Id id = Impl::invalid_id<Id>;
    return find_in_ranges(key, id) || Impl::RefBase<Key, Id, Hasher>::contains(key);
  }

 protected:
  KOHASH_FAST_PATH bool find_in_ranges(Key const& key, Id& id) const {
    return this->is_bound() && id_allocator_->find_in_ranges(key, id);
  }
  KOHASH_FAST_PATH Impl::NewId<Key, Id> get_new_id_accessor() const { return {id_allocator_}; }

 private:
  Impl::IdAllocator<Key, Id>* id_allocator_ = nullptr;
};

/// What an IndexRef's find_or_insert returns.
template <class Id>
struct IndexInsertResult {
  Status status;
  bool inserted;  ///< whether this call added the key
  Id id;          ///< -1 after `Full` or `Invalid`
};

/// Where a try_ operation returns Full or Invalid, its form without try_ aborts.
template <class Key, class Id = std::int64_t, class Hasher = Hash<Key>>
class IndexRef : public ConstIndexRef<Key, Id, Hasher> {
 public:
  using ConstIndexRef<Key, Id, Hasher>::ConstIndexRef;

  KOHASH_FAST_PATH IndexInsertResult<Id> try_find_or_insert(Impl::Argument<Key> key) const {
    Id id = Impl::invalid_id<Id>;
    if (this->find_in_ranges(key, id)) return {Status::Existing, false, id};
    auto const result = this->insert_and_locate(key, this->get_new_id_accessor());
    return {result.status, result.inserted, result.value != nullptr ? *result.value : id};
  }
  KOHASH_FAST_PATH Status try_insert(Impl::Argument<Key> key) const {
    return try_find_or_insert(key).status;
  }

  /// The key's id, which is new if the key was absent.
  KOHASH_FAST_PATH IndexInsertResult<Id> find_or_insert(Impl::Argument<Key> key) const {
    auto const result = try_find_or_insert(key);
    Impl::require_success(result.status);
    return result;
  }
  /// True if this call added the key.
  KOHASH_FAST_PATH bool insert(Impl::Argument<Key> key) const {
    return find_or_insert(key).inserted;
  }
};

}  // namespace Kohash

#endif
