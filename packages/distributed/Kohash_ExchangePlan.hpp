#ifndef KOHASH_EXCHANGEPLAN_HPP
#define KOHASH_EXCHANGEPLAN_HPP

#include "impl/plan/Kohash_MpiPersistentPlan.hpp"

namespace Kohash {
namespace Impl::Distributed {
template <class Key, class Memory, class Hasher>
class Distributor;
}

/// Replaces a batch of keys that their owner ranks have already received, so that a call sends only
/// values. A table's `plan` builds one. It is valid for any distributed table with the same key
/// type, memory space and ranks, whatever that table's contents. Copies are shallow.
template <class Key, class Memory>
class ExchangePlan {
 public:
  using key_type = Key;
  using memory_space = Memory;

  bool is_allocated() const { return state_ != nullptr; }
  /// The length of this rank's batch.
  std::size_t size() const { return is_allocated() ? state_->combined.item_count : 0; }
  /// The memory that the plan holds on this rank.
  std::size_t bytes() const { return is_allocated() ? state_->bytes() : 0; }

 private:
  template <class, class, class>
  friend class Impl::Distributed::Distributor;

  std::shared_ptr<Impl::Distributed::PersistentPlan<Key, Memory>> state_;
};

}  // namespace Kohash

#endif
