// Builds a batch's SendPlan: combines duplicate keys, and sorts the keys stably by owner rank.
#ifndef KOHASH_MPISENDPLANBUILDER_HPP
#define KOHASH_MPISENDPLANBUILDER_HPP

#include <Kohash_Index.hpp>
#include <climits>

#include "Kohash_MpiDuplicateFilter.hpp"
#include "Kohash_MpiSendPlan.hpp"

namespace Kohash::Impl::Distributed {

/// `positions` holds the owner ranks between the two steps, so that each key is hashed once.
template <class Exec, class Memory, class Key, class From>
void sort_by_owner_rank(Exec const& exec, Support::Buffer<Memory>& counters, SendItems const items,
                        Input<Key, From> const keys, int rank_count, int* positions,
                        int* send_offsets) {
  Kokkos::parallel_for(
      "Kohash::distributed::owner_ranks", Range<Exec>(exec, 0, items.send_count),
      KOKKOS_LAMBDA(std::int64_t i) {
        positions[i] = compute_owner_rank(keys[items.get_representative(i)], rank_count);
      });
  static std::string const label = "distributed::counters";
  Support::counting_sort(
      exec, label, counters, items.send_count, rank_count, send_offsets,
      KOKKOS_LAMBDA(std::uint64_t i) { return positions[i]; },
      KOKKOS_LAMBDA(std::uint64_t i, int position) { positions[i] = position; });
}

/// The load before the atomic exchange avoids contention on a frequent key.
template <class Exec>
void select_representatives(Exec const& exec, SendItems const items, int* representatives) {
  fill_array(exec, representatives, items.send_count, -1);
  bool const is_single_threaded = exec.concurrency() == 1;
  Kokkos::parallel_for(
      "Kohash::distributed::select_representatives", Range<Exec>(exec, 0, items.item_count),
      KOKKOS_LAMBDA(std::int64_t item) {
        int* const representative = representatives + items.send_item_of_item[item];
        if (is_single_threaded)
          *representative = static_cast<int>(item);
        else if (*static_cast<int volatile*>(representative) < 0)
          Kokkos::atomic_exchange(representative, static_cast<int>(item));
      });
}

template <class Key, class Memory, class Hasher>
class SendPlanBuilder {
 public:
  /// Resets `plan` to one send item for each key, and combines duplicates if `should_combine`.
  template <class Exec, class Keys>
  void select_send_items(Exec const& exec, Keys const& keys, bool should_combine,
                         SendPlan<Memory>& plan) {
    plan.item_count = plan.send_count = static_cast<std::int64_t>(keys.extent(0));
    plan.schedule.reset();
    if (should_combine && plan.item_count > 1) combine_duplicates(exec, keys, plan);
  }

  /// Gives each send item its position, and writes its key to that position of send_buffer.
  template <class Exec, class Keys>
  void pack_keys(Exec const& exec, Keys const& keys, int rank_count, SendPlan<Memory>& plan,
                 Key* send_buffer) {
    int* const send_offsets = send_offsets_.reserve(exec, rank_count + 1);
    int* const positions = plan.positions.reserve(exec, plan.send_count);
    sort_by_owner_rank(exec, counters_, plan.get_send_items(), input<Key, Exec>(keys), rank_count,
                       positions, send_offsets);
    pack_representatives(exec, plan.get_send_items(), make_strided_rows(keys), send_buffer,
                         StaticWidth{});
    plan.send_offsets.resize(rank_count + 1);
    copy_bytes<Kokkos::HostSpace, Memory>(exec, plan.send_offsets.data(), send_offsets,
                                          (rank_count + 1) * sizeof(int));
    KOHASH_ASSERT(plan.send_offsets.back() == plan.send_count);
  }

  std::size_t bytes() const {
    return filter_.bytes() + distinct_keys_.bytes() + counters_.bytes() + send_offsets_.bytes();
  }

 private:
  template <class Exec, class Keys>
  void combine_duplicates(Exec const& exec, Keys const& keys, SendPlan<Memory>& plan) {
    std::size_t const item_count = plan.item_count;
    if constexpr (Support::is_cpu<Exec>)
      if (filter_.are_all_distinct(exec, input<Key, Exec>(keys), plan.item_count)) return;
    int* const send_item_of_item = plan.send_item_of_item.reserve(exec, item_count);
    try {
      // Clearing an Index that is much too large would cost more than the batch.
      if (distinct_keys_.is_allocated() && distinct_keys_.capacity() <= 16 * item_count) {
        distinct_keys_.clear(exec);
      } else {
        distinct_keys_ = {};
        distinct_keys_ = {exec, "distributed::distinct_keys",
                          std::min<std::size_t>(item_count, 1 << 16)};
      }
      distinct_keys_.insert(exec, keys, make_unmanaged_view<Memory>(send_item_of_item, item_count));
    } catch (Error const&) {
      return;  // A NaN key is an error only in an update, so its owner rank must receive it.
    }
    plan.send_count = static_cast<std::int64_t>(distinct_keys_.size(exec));
    if (plan.is_combined()) {
      int* const representatives = plan.representatives.reserve(exec, plan.send_count);
      select_representatives(exec, plan.get_send_items(), representatives);
    }
  }

  DuplicateFilter<Key, Memory> filter_;
  Index<Key, int, Memory, Hasher> distinct_keys_;
  Support::Buffer<Memory> counters_;
  TypedBuffer<int, Memory> send_offsets_;
};

}  // namespace Kohash::Impl::Distributed

#endif
