// Pre-touched memory for host peers.
#ifndef KOHASH_BENCH_HARNESS_ARENA_HPP
#define KOHASH_BENCH_HARNESS_ARENA_HPP

#include <cstddef>
#include <memory_resource>
#include <utility>
#include <vector>

namespace bench {

/// Memory for a flat host map, touched in advance so that no timed insert causes a page fault.
template <class Key, class Value>
class Arena {
 public:
  using Entry = std::pair<Key const, Value>;
  using Allocator = std::pmr::polymorphic_allocator<Entry>;

  /// Fits a power-of-two slot count at a load of up to 7/8, with 2 bytes of metadata per slot.
  explicit Arena(std::size_t key_count)
      : memory_((key_count * 16 / 7 + 64) * (sizeof(Entry) + 2)),
        resource_(memory_.data(), memory_.size()) {}

  Allocator get_allocator() { return &resource_; }

  /// Makes the memory available again. Destroy the map first.
  void reset() { resource_.release(); }

 private:
  std::vector<char> memory_;
  std::pmr::monotonic_buffer_resource resource_;
};

}  // namespace bench

#endif
