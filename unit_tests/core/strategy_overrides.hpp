// Forces or disables strategies, and reports which ones ran.
#ifndef KOHASH_TEST_STRATEGY_OVERRIDES_HPP
#define KOHASH_TEST_STRATEGY_OVERRIDES_HPP

#include "../gpu_devices.hpp"
#include "support.hpp"

namespace KohashTest {

using Kohash::Impl::Strategy;
using Kohash::Impl::StrategySet;

inline constexpr bool is_gpu = !Kohash::Support::is_cpu<KernelExec>;

inline char const* get_name(Strategy strategy) {
  return Kohash::Impl::strategy_names[static_cast<int>(strategy)];
}

/// Adds a strategy to strategy_overrides.forced or .disabled until the end of the scope.
class ScopedOverride {
 public:
  ScopedOverride(StrategySet& set, Strategy strategy) : set_(set), previous_(set) {
    set.insert(strategy);
  }
  ScopedOverride(ScopedOverride const&) = delete;
  ScopedOverride& operator=(ScopedOverride const&) = delete;
  ~ScopedOverride() { set_ = previous_; }

 private:
  StrategySet& set_;
  StrategySet previous_;
};

/// Whether the table's last bulk update or erase ran the strategy.
template <class Table>
bool has_run(Table const& table, Strategy strategy) {
  return StrategySet{Kohash::Impl::Access::get_state(table).last_strategy_mask}.contains(strategy);
}

/// Expects that the last bulk call ran the strategy. The default choice depends on the limits of a
/// GPU, so this checks only GPUs with at most 50 MiB of cache whose limits are not forced.
template <class Table>
void expect_gpu_strategy([[maybe_unused]] Table const& table, [[maybe_unused]] Strategy strategy) {
  if constexpr (is_gpu) {
    if (forced_gpu_device == nullptr &&
        Kohash::Impl::get_device_limits(KernelExec{}).l2_cache_bytes <= (50 << 20)) {
      EXPECT_TRUE(has_run(table, strategy)) << get_name(strategy) << " did not run";
    }
  }
}

}  // namespace KohashTest

#endif
