// The radix sort of the sort-based host peers.
#ifndef KOHASH_BENCH_KEYED_RADIX_SORT_HPP
#define KOHASH_BENCH_KEYED_RADIX_SORT_HPP

#include <array>
#include <utility>
#include <vector>

#include "harness/Spaces.hpp"

namespace bench::keyed {

/// Sorts `items` by the low `bits` of their member `key`, stably, on all of Exec's threads.
/// `buffer` has the same size, and may be swapped with `items`. The standard library has no radix
/// sort, and its comparison sorts would make a much slower peer.
template <class Exec, class Item>
void radix_sort(Array<Exec, Item>& items, Array<Exec, Item>& buffer,
                unsigned bits = 8 * sizeof(Item::key)) {
  constexpr unsigned digit_bits = 11;
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  std::size_t const threads = get_thread_count<Exec>();
  std::vector<std::array<std::size_t, digits>> offsets(threads);

  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    auto const for_each_item = [&](auto const& visit) {
      for_each_index<Exec>(threads, [&](std::size_t thread) {
        Item const* const end = items.data() + items.size() * (thread + 1) / threads;
        for (Item const* item = items.data() + items.size() * thread / threads; item != end;
             ++item) {
          visit(*item, offsets[thread][(item->key >> shift) % digits]);
        }
      });
    };

    for (auto& counts : offsets) counts.fill(0);
    for_each_item([](Item const& /*item*/, std::size_t& count) { ++count; });
    std::size_t total = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (auto& counts : offsets) counts[digit] = std::exchange(total, total + counts[digit]);
    }
    for_each_item(
        [out = buffer.data()](Item const& item, std::size_t& offset) { out[offset++] = item; });
    std::swap(items, buffer);
  }
}

}  // namespace bench::keyed

#endif
