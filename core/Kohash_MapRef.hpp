// A Map as kernels use it: a key at a time. One kernel may mix any operations. See docs/map.md.
#ifndef KOHASH_MAPREF_HPP
#define KOHASH_MAPREF_HPP

#include "impl/ref/Kohash_RefBase.hpp"

namespace Kohash {

template <class Key, class Value, class Hasher = Hash<Key>>
class ConstMapRef : public Impl::RefBase<Key, Value, Hasher> {
 public:
  using mapped_type = Value;
  using Impl::RefBase<Key, Value, Hasher>::RefBase;

  KOHASH_FAST_PATH Value find(Impl::Argument<Key> key, Impl::Argument<Value> missing) const {
    return this->find_value(key, missing);
  }
  /// Null if the key is absent. Valid until the key is erased, or the table cleared or grown.
  KOHASH_FAST_PATH Value const* find_ptr(Impl::Argument<Key> key) const {
    return this->find_value_pointer(key);
  }
  KOHASH_FAST_PATH Value const& value_at(std::size_t i) const {
    return *this->get_value_pointer(i);
  }
};

/// Where a try_ operation returns Full or Invalid, its form without try_ aborts.
template <class Key, class Value, class Hasher = Hash<Key>, class Op = Sum>
class MapRef : public ConstMapRef<Key, Value, Hasher> {
 public:
  MapRef() = default;
  MapRef(Impl::RefHandle<Value> handle, Op const& op)
      : ConstMapRef<Key, Value, Hasher>(std::move(handle)), op_(op) {}

  KOHASH_FAST_PATH Status try_insert(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    return this->apply(key, Accessor{value}, Impl::InsertIfAbsent{});
  }
  KOHASH_FAST_PATH Status try_insert_or_assign(Impl::Argument<Key> key,
                                               Impl::Argument<Value> value) const {
    return this->apply(key, Accessor{value}, Impl::InsertOrAssign{});
  }
  KOHASH_FAST_PATH Status try_accumulate(Impl::Argument<Key> key,
                                         Impl::Argument<Value> value) const {
    return this->apply(key, Accessor{value}, op_);
  }
  KOHASH_FAST_PATH InsertResult<Value> try_find_or_insert(
      Impl::Argument<Key> key, Impl::Argument<Value> initial_value) const {
    return this->insert_and_locate(key, Accessor{initial_value});
  }

  /// True if this call added the key. An existing key keeps its value.
  KOHASH_FAST_PATH bool insert(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    return Impl::require_success(try_insert(key, value));
  }
  KOHASH_FAST_PATH void insert_or_assign(Impl::Argument<Key> key,
                                         Impl::Argument<Value> value) const {
    Impl::require_success(
        this->template apply<false>(key, Accessor{value}, Impl::InsertOrAssign{}));
  }
  /// Combines `value` into the key's. An absent key takes `value`.
  KOHASH_FAST_PATH void accumulate(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    Impl::require_success(try_accumulate(key, value));
  }
  /// As insert, and also returns the key's slot and its stored value.
  KOHASH_FAST_PATH InsertResult<Value> find_or_insert(Impl::Argument<Key> key,
                                                      Impl::Argument<Value> initial_value) const {
    return this->require_result(try_find_or_insert(key, initial_value));
  }
  /// True if this call removed the key.
  KOHASH_FAST_PATH bool erase(Impl::Argument<Key> key) const { return this->remove(key); }

  KOHASH_FAST_PATH Value* find_ptr(Impl::Argument<Key> key) const {
    return this->find_value_pointer(key);
  }
  KOHASH_FAST_PATH Value& value_at(std::size_t i) const { return *this->get_value_pointer(i); }

 private:
  using Accessor = Impl::ConstantAccessor<Value>;
  Op op_;
};

}  // namespace Kohash

#endif
