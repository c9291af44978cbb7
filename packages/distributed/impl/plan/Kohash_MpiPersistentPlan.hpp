// The state of an ExchangePlan: what the callers and the owner ranks store about a batch's keys.
#ifndef KOHASH_MPIPERSISTENTPLAN_HPP
#define KOHASH_MPIPERSISTENTPLAN_HPP

#include <Kohash_Algorithms.hpp>
#include <memory>

#include "Kohash_MpiSendPlan.hpp"

namespace Kohash::Impl::Distributed {

/// Under InOrder every item is sent. A rank sends the items of one key consecutively, in batch
/// order, so the owner rank stores the length of each such run instead of a key for each item.
template <class Key, class Memory>
struct PersistentPlan {
  std::shared_ptr<Communicator const> comm;
  std::uint64_t serial_number = 0;  ///< equal on all ranks
  SendPlan<Memory> combined;
  TypedBuffer<Key, Memory> received_keys;  ///< this rank's stream under `combined`

  bool has_ordered_plan = false;
  SendPlan<Memory> ordered;
  TypedBuffer<std::int64_t, Memory> run_ends;  ///< of each received key, in the ordered stream

  std::size_t bytes() const {
    return combined.bytes() + received_keys.bytes() +
           (combined.is_combined() ? ordered.bytes() : 0) + run_ends.bytes();
  }
};

/// Expands each send item into the run of its items, given as `groups`. Sets run_lengths and
/// item_positions, and converts send_offsets from send items to items. `workspace` has two elements
/// for each send item.
template <class Exec, class Groups>
void expand_send_items(Exec const& exec, SendItems const items, Groups const groups,
                       int* run_lengths, int* workspace, int* send_offsets,
                       std::int64_t offset_count, int* item_positions) {
  int* const run_ends = workspace;                       // by position
  int* const group_ends = workspace + items.send_count;  // by send item
  Kokkos::parallel_for(
      "Kohash::distributed::run_lengths", Range<Exec>(exec, 0, items.send_count),
      KOKKOS_LAMBDA(std::int64_t group) {
        int const send_item = groups.keys(group);
        int const position = items.positions[send_item];
        group_ends[send_item] = static_cast<int>(groups.offsets(group + 1));
        run_ends[position] = run_lengths[position] =
            static_cast<int>(groups.offsets(group + 1) - groups.offsets(group));
      });
  scan_inclusive(exec, run_ends, items.send_count);
  Kokkos::parallel_for(
      "Kohash::distributed::item_positions", Range<Exec>(exec, 0, items.item_count),
      KOKKOS_LAMBDA(std::int64_t j) {
        std::int64_t const item = groups.permutation(j);
        int const send_item = items.send_item_of_item[item];
        item_positions[item] =
            run_ends[items.positions[send_item]] - static_cast<int>(group_ends[send_item] - j);
      });
  Kokkos::parallel_for(
      "Kohash::distributed::send_offsets", Range<Exec>(exec, 0, offset_count),
      KOKKOS_LAMBDA(std::int64_t r) {
        send_offsets[r] = send_offsets[r] == 0 ? 0 : run_ends[send_offsets[r] - 1];
      });
}

/// Also sets run_lengths[position] to the number of items in each send item of `combined`.
template <class Exec, class Memory>
SendPlan<Memory> make_ordered_plan(Exec const& exec, SendPlan<Memory> const& combined,
                                   int* run_lengths) {
  SendPlan<Memory> ordered;
  ordered.item_count = ordered.send_count = combined.item_count;
  ordered.send_offsets = combined.send_offsets;
  if (!combined.is_combined()) {
    ordered.positions = combined.positions;
    fill_array(exec, run_lengths, combined.send_count, 1);
    return ordered;
  }
  auto const groups = group_by_key(
      exec, make_unmanaged_view<Memory>(combined.send_item_of_item.data(), combined.item_count),
      InOrder{});
  TypedBuffer<int, Memory> workspace;
  TypedBuffer<int, Memory> offsets;
  std::size_t const offset_count = ordered.send_offsets.size();
  workspace.reserve(exec, 2 * combined.send_count);
  offsets.reserve(exec, offset_count);
  ordered.positions.reserve(exec, ordered.item_count);
  copy_bytes<Memory, Kokkos::HostSpace>(exec, offsets.data(), ordered.send_offsets.data(),
                                        offsets.bytes());
  expand_send_items(exec, combined.get_send_items(), groups, run_lengths, workspace.data(),
                    offsets.data(), offset_count, ordered.positions.data());
  copy_bytes<Kokkos::HostSpace, Memory>(exec, ordered.send_offsets.data(), offsets.data(),
                                        offsets.bytes());
  KOHASH_ASSERT(ordered.send_offsets.back() == ordered.item_count);
  return ordered;
}

/// Run-length decodes the keys of one window of the ordered stream.
template <class Exec, class Key>
void decode_keys(Exec const& exec, Key const* keys, std::int64_t const* run_ends,
                 std::int64_t run_count, Round const& round, Key* window) {
  constexpr std::int64_t block_size = 64;
  std::int64_t const offset = round.stream_offset;
  std::int64_t const count = round.receive_count;
  Kokkos::parallel_for(
      "Kohash::distributed::decode_keys",
      Range<Exec>(exec, 0, (count + block_size - 1) / block_size),
      KOKKOS_LAMBDA(std::int64_t block) {
        std::int64_t run = count_less(run_ends, run_count, offset + block * block_size + 1);
        for (std::int64_t i = block * block_size; i < (block + 1) * block_size && i < count; ++i) {
          KOHASH_ASSERT(run < run_count);
          ::new (window + i) Key(keys[run]);
          run += offset + i + 1 == run_ends[run] ? 1 : 0;
        }
      });
}

}  // namespace Kohash::Impl::Distributed

#endif
