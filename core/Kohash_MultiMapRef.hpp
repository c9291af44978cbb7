// A MultiMap as kernels use it: a key at a time. See docs/multi-map.md.
#ifndef KOHASH_MULTIMAPREF_HPP
#define KOHASH_MULTIMAPREF_HPP

#include "Kohash_IndexRef.hpp"
#include "Kohash_RowSpan.hpp"
#include "impl/index/Kohash_MultiMapKernels.hpp"

namespace Kohash {

template <class Key, class Value, class Hasher = Hash<Key>>
class ConstMultiMapRef {
  using IdRef = ConstIndexRef<Key, Impl::U32, Hasher>;

 public:
  using key_type = Key;
  using mapped_type = Value;
  using size_type = std::size_t;

  ConstMultiMapRef() = default;
  ConstMultiMapRef(IdRef ids, Impl::GroupedValues<Value> const* groups, Impl::RefCounted* state)
      : ids_(std::move(ids)), groups_(groups), state_(state) {}

  /// The key's values, in the order of the batch. Empty if the key is absent.
  KOHASH_FAST_PATH RowSpan<Value const> equal_range(Impl::Argument<Key> key) const {
    Impl::U32 const id = ids_.find(key);
    if (id == Impl::invalid_id<Impl::U32>) return {};
    return {groups_->values + groups_->offsets[id], groups_->count_values(id)};
  }
  KOHASH_FAST_PATH size_type count(Impl::Argument<Key> key) const {
    return equal_range(key).size();
  }
  KOHASH_FAST_PATH bool contains(Impl::Argument<Key> key) const { return ids_.contains(key); }

  /// Prefetches the key's slot. Does nothing on a GPU.
  KOHASH_FAST_PATH void prefetch(Impl::Argument<Key> key) const { ids_.prefetch(key); }

 private:
  IdRef ids_;
  Impl::GroupedValues<Value> const* groups_ = nullptr;
  Impl::IntrusivePtr<true> state_;
};

}  // namespace Kohash

#endif
