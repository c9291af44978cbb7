// Which items of a bulk update each worker applies, and how it stops at a full table.
#ifndef KOHASH_UPDATESCHEDULE_HPP
#define KOHASH_UPDATESCHEDULE_HPP

#include "../probing/Kohash_KeyOperations.hpp"
#include "Kohash_BatchViews.hpp"

namespace Kohash::Impl {

struct UpdateSchedule {
  Lanes workers;
  AccessMode access_mode;
  Positions positions{};
  /// If set, worker w takes the positions from starts[w] up to starts[w + 1].
  U32 const* starts = nullptr;
  U64* resume_indices = nullptr;  ///< if set, the position at which each worker stops
  bool resume = false;            ///< whether the workers start at `resume_indices`
  /// A CPU worker stops once it has inserted more keys than this.
  U64 remaining_capacity = ~U64{0};

  KOHASH_FAST_PATH StridedRange span(U64 worker_index) const {
    StridedRange range = starts != nullptr
                             ? StridedRange{starts[worker_index], starts[worker_index + 1]}
                             : workers.span(worker_index);
    if (resume) range.begin = resume_indices[worker_index];
    return range;
  }

  /// On a GPU, all workers stop once one has, because probes of an overfull table are long.
  KOHASH_FAST_PATH bool must_stop(Header const& header) const {
    return KOHASH_ON_DEVICE && resume_indices != nullptr &&
           load_cached<U32>(&header.flags.needs_growth) != 0;
  }

  KOHASH_FAST_PATH void save_resume_index(Header& header, U64 worker_index, U64 stop,
                                          U64 end) const {
    KOHASH_ASSERT(stop >= end || resume_indices != nullptr);
    if (resume_indices != nullptr) resume_indices[worker_index] = stop;
    if (stop < end) store(&header.flags.needs_growth, U32{1});
  }
};

KOHASH_FAST_PATH void count_invalid(Header& header, U64 update_count) {
  fetch_add(&header.flags.invalid, update_count);
}

/// Records the status of one update in the table's header. False if the table was full.
template <class Slots>
KOHASH_FAST_PATH bool count_update(Slots const& slots, Status status, U64 hash_position) {
  count_if_inserted(slots, status, hash_position);
  if (KOHASH_UNLIKELY(status == Status::Invalid)) count_invalid(*slots.table.header, 1);
  if (KOHASH_LIKELY(status != Status::Full)) return true;
  if (KOHASH_ON_DEVICE) store(&slots.table.header->flags.needs_growth, U32{1});
  return false;
}

}  // namespace Kohash::Impl

#endif
