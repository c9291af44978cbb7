// Splits an all-to-all exchange into rounds of bounded size.
#ifndef KOHASH_MPISCHEDULE_HPP
#define KOHASH_MPISCHEDULE_HPP

#include <functional>
#include <numeric>

#include "Kohash_MpiCommunicator.hpp"

namespace Kohash::Impl::Distributed {

/// A rank's stream is the sequence of all items that it receives, by source rank and then in send
/// order. In each round, every rank receives the next window of its stream.
struct Round {
  CountsAndDisplacements batch;   ///< in this rank's batch buffer
  CountsAndDisplacements window;  ///< in this rank's window
  std::int64_t stream_offset;     ///< of the window
  std::int64_t receive_count;
  bool is_last;
};

class Schedule {
 public:
  /// Collective. This rank's items for rank r start at send_offsets[r]. All ranks together send
  /// global_count items.
  Schedule(Communicator const& comm, std::vector<int> const& send_offsets,
           std::int64_t global_count)
      : send_offsets_(send_offsets),
        receive_offsets_(send_offsets.size()),
        mean_count_(global_count / comm.size()) {
    std::vector<int> counts(comm.size());
    std::transform(send_offsets.begin() + 1, send_offsets.end(), send_offsets.begin(),
                   counts.begin(), std::minus{});
    counts = comm.alltoall(counts);
    std::inclusive_scan(counts.begin(), counts.end(), receive_offsets_.begin() + 1, std::plus{},
                        std::int64_t{0});
  }

  std::int64_t get_stream_length() const { return receive_offsets_.back(); }
  void set_max_stream_length(std::int64_t length) { max_stream_length_ = length; }

  /// In items; equal on all ranks. A uniform distribution fits into one window. A skewed one takes
  /// more rounds instead of more memory.
  std::int64_t compute_window_size(std::int64_t item_bytes, std::int64_t round_bytes) const {
    constexpr std::int64_t margin_bytes = 1 << 18;
    std::int64_t const size = mean_count_ + mean_count_ / 4 + margin_bytes / item_bytes;
    return std::max<std::int64_t>(std::min(size, round_bytes / item_bytes), 1);
  }

  /// Collective.
  template <class Functor>
  void for_each_round(Communicator const& comm, std::int64_t window_size, Functor const& functor) {
    if (max_stream_length_ > window_size && remote_offsets_.empty())
      remote_offsets_ = comm.alltoall(receive_offsets_);
    for (std::int64_t begin = 0; begin < max_stream_length_; begin += window_size)
      functor(make_round(begin, begin + window_size));
  }

 private:
  /// The round that transfers the stream positions begin ... end-1.
  Round make_round(std::int64_t begin, std::int64_t end) const {
    std::size_t const rank_count = send_offsets_.size() - 1;
    CountsAndDisplacements const zeros{std::vector<int>(rank_count), std::vector<int>(rank_count)};
    auto const clamp_to_window = [&](std::int64_t position) {
      return static_cast<int>(std::clamp(position, begin, end) - begin);
    };
    Round round{zeros, zeros, begin, clamp_to_window(get_stream_length()),
                end >= max_stream_length_};
    for (std::size_t r = 0; r < rank_count; ++r) {
      // A single round sends all items, whatever their offset in the receiver's stream.
      std::int64_t const offset = remote_offsets_.empty() ? 0 : remote_offsets_[r];
      std::int64_t const count = send_offsets_[r + 1] - send_offsets_[r];
      round.batch.displacements[r] =
          send_offsets_[r] + static_cast<int>(std::clamp<std::int64_t>(begin - offset, 0, count));
      round.batch.counts[r] = clamp_to_window(offset + count) - clamp_to_window(offset);
      round.window.displacements[r] = clamp_to_window(receive_offsets_[r]);
      round.window.counts[r] =
          clamp_to_window(receive_offsets_[r + 1]) - round.window.displacements[r];
    }
    return round;
  }

  std::vector<int> send_offsets_;
  std::vector<std::int64_t> receive_offsets_;  ///< of each rank's items, in this rank's stream
  std::vector<std::int64_t> remote_offsets_;   ///< of this rank's items, in each rank's stream
  std::int64_t mean_count_;
  std::int64_t max_stream_length_ = 0;
};

}  // namespace Kohash::Impl::Distributed

#endif
