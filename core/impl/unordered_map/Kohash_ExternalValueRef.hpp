// Values with a destructor, such as Views, which a table cannot hold in its slots. They are in a
// host array that has an element for each slot.
#ifndef KOHASH_EXTERNALVALUEREF_HPP
#define KOHASH_EXTERNALVALUEREF_HPP

#include <vector>

#include "../platform/Kohash_Synchronization.hpp"

namespace Kohash::Impl {

/// FlagRef maps each key to a U32, which is 0 until the key's inserter has assigned the value.
template <class FlagRef, class Value>
class ExternalValueRef : public FlagRef {
 public:
  using FlagRef::FlagRef;

  std::vector<Value>* values = nullptr;  ///< deep_copy may reallocate its elements

  KOHASH_ANY_CALLEE
  template <class Key>
  KOHASH_FAST_PATH auto insert(Key const& key, Value const& value) const {
    auto const result = FlagRef::insert(key, 0);
    if (result.inserted) {
      (*values)[result.slot_index] = value;
      store_release(&FlagRef::value_at(result.slot_index), U32{1});
    }
    return result;
  }

  KOHASH_FAST_PATH Value& value_at(U32 i) const {
    U32 const* const is_assigned = &FlagRef::value_at(i);
    retry_until([&]() KOHASH_FAST_LAMBDA {
      return load<U32>(is_assigned) != 0 || !this->table.valid_at(i);
    });
    acquire_fence(is_assigned);
    return (*values)[i];
  }
};

}  // namespace Kohash::Impl

#endif
