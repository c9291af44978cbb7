// Delays one thread's Single inserts until their prefetched cache lines arrive.
//
// The thread that opened the queue appends to it without a lock. Inserts are applied in order,
// under a lock. Every other call on the table first closes the queue and applies the pending
// inserts, so the delay is unobservable. An append may overlap that; the next call then applies it.
#ifndef KOHASH_HASHFACTORYINSERTQUEUE_HPP
#define KOHASH_HASHFACTORYINSERTQUEUE_HPP

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <thread>

namespace Kohash::HashFactory {

/// apply(insert) executes one Insert, and returns whether it added a key.
template <class Insert>
class InsertQueue {
 public:
  /// Needs exclusive access to the table. The queue closes before it could add more than
  /// `remaining_capacity` keys, so that the call that finds the table full reports it.
  void open(std::size_t remaining_capacity) {
    writer_ = std::this_thread::get_id();
    remaining_capacity_ = remaining_capacity;
    head_ = tail_ = 0;
    is_open_ = remaining_capacity >= ring_size;
  }

  bool is_open() const { return is_open_.load(std::memory_order_relaxed); }
  bool is_writer() const { return is_open() && writer_ == std::this_thread::get_id(); }
  bool has_pending() const {
    return head_.load(std::memory_order_acquire) != tail_.load(std::memory_order_acquire);
  }

  /// Only if is_writer().
  template <class Apply>
  void append(Insert const& insert, Apply const& apply) {
    std::size_t const head = head_.load(std::memory_order_relaxed) + 1;
    ring_[(head - 1) % ring_size] = insert;
    head_.store(head, std::memory_order_release);
    if (head - tail_.load(std::memory_order_acquire) == ring_size)
      apply_up_to(head - ring_size / 2, apply);
  }

  template <class Apply>
  void close(Apply const& apply) {
    is_open_ = false;
    apply_up_to(head_.load(std::memory_order_acquire), apply);
  }

 private:
  static constexpr std::size_t ring_size = 32;

  template <class Apply>
  __attribute__((noinline)) void apply_up_to(std::size_t end, Apply const& apply) {
    std::lock_guard const lock(mutex_);
    std::size_t tail = tail_.load(std::memory_order_relaxed);
    for (; tail < end; ++tail) remaining_capacity_ -= apply(ring_[tail % ring_size]);
    if (remaining_capacity_ < ring_size) is_open_ = false;
    tail_.store(tail, std::memory_order_release);
  }

  std::atomic<bool> is_open_{false};
  std::atomic<std::size_t> head_{0};
  std::atomic<std::size_t> tail_{0};
  std::thread::id writer_;
  std::size_t remaining_capacity_ = 0;
  std::mutex mutex_;
  std::array<Insert, ring_size> ring_;
};

}  // namespace Kohash::HashFactory

#endif
