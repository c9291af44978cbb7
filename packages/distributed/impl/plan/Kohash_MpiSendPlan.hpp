// The positions of a batch's items in the send buffer, and the kernels that pack and unpack them.
#ifndef KOHASH_MPISENDPLAN_HPP
#define KOHASH_MPISENDPLAN_HPP

#include <memory>

#include "../mpi/Kohash_MpiArrays.hpp"
#include "../mpi/Kohash_MpiSchedule.hpp"

namespace Kohash::Impl::Distributed {

/// The part of a SendPlan that kernels read. A send item represents all of the batch's items with
/// one key if duplicates are combined, and otherwise a single item.
struct SendItems {
  std::int64_t item_count;
  std::int64_t send_count;
  int const* send_item_of_item;  ///< null unless duplicates are combined
  int const* representatives;  ///< an item for each send item; null unless duplicates are combined
  int const* positions;        ///< of each send item, in the send buffer

  KOKKOS_FUNCTION std::int64_t get_representative(std::int64_t send_item) const {
    return representatives != nullptr ? representatives[send_item] : send_item;
  }
  KOKKOS_FUNCTION std::int64_t get_item_position(std::int64_t item) const {
    return positions[send_item_of_item != nullptr ? send_item_of_item[item] : item];
  }
};

template <class Memory>
struct SendPlan {
  std::int64_t item_count = 0;
  std::int64_t send_count = 0;
  TypedBuffer<int, Memory> send_item_of_item, representatives, positions;
  std::vector<int> send_offsets;       ///< the first position for each rank, and then send_count
  std::shared_ptr<Schedule> schedule;  ///< null until the ranks have exchanged their counts

  bool is_combined() const { return send_count != item_count; }
  SendItems get_send_items() const {
    return {item_count, send_count, is_combined() ? send_item_of_item.data() : nullptr,
            is_combined() ? representatives.data() : nullptr, positions.data()};
  }
  std::size_t bytes() const {
    return send_item_of_item.bytes() + representatives.bytes() + positions.bytes();
  }
};

/// Packs the row of each send item's representative.
template <class Exec, class From, class T, class Width>
void pack_representatives(Exec const& exec, SendItems const items, StridedRows<From> const rows,
                          T* send_buffer, Width const width) {
  Support::check_value_conversion<From, T>();
  Kokkos::parallel_for(
      "Kohash::distributed::pack", Range<Exec>(exec, 0, items.send_count),
      KOKKOS_LAMBDA(std::int64_t send_item) {
        std::int64_t const item = items.get_representative(send_item);
        T* const to = send_buffer + items.positions[send_item] * width.value;
        for (std::int64_t j = 0; j < width.value; ++j)
          ::new (to + j) T(static_cast<T>(rows[item][j]));
      });
}

/// Packs each send item's row from a table that is keyed by send item.
template <class Exec, class Ref, class T, class Width>
void pack_reductions(Exec const& exec, SendItems const items, Ref const reductions, T* send_buffer,
                     Width const width) {
  Kokkos::parallel_for(
      "Kohash::distributed::pack_reductions", Range<Exec>(exec, 0, items.send_count),
      KOKKOS_LAMBDA(std::int64_t send_item) {
        T const* const row = reductions.find_ptr(static_cast<int>(send_item));
        KOHASH_ASSERT(row != nullptr);
        T* const to = send_buffer + items.positions[send_item] * width.value;
        for (std::int64_t j = 0; j < width.value; ++j) ::new (to + j) T(row[j]);
      });
}

/// Copies to each item the reply to its send item.
template <class Exec, class T, class To, class Width>
void unpack_replies(Exec const& exec, SendItems const items, T const* replies,
                    StridedRows<To> const out, Width const width) {
  Support::check_value_conversion<T, To>();
  Kokkos::parallel_for(
      "Kohash::distributed::unpack", Range<Exec>(exec, 0, items.item_count),
      KOKKOS_LAMBDA(std::int64_t item) {
        T const* const reply = replies + items.get_item_position(item) * width.value;
        for (std::int64_t j = 0; j < width.value; ++j) out[item][j] = static_cast<To>(reply[j]);
      });
}

template <class Exec, class T, class To, class Width>
void fill_missing(Exec const& exec, bool const* found, std::int64_t item_count, T const missing,
                  StridedRows<To> const out, Width const width) {
  Kokkos::parallel_for(
      "Kohash::distributed::fill_missing", Range<Exec>(exec, 0, item_count),
      KOKKOS_LAMBDA(std::int64_t item) {
        if (found[item]) return;
        for (std::int64_t j = 0; j < width.value; ++j) out[item][j] = static_cast<To>(missing);
      });
}

}  // namespace Kohash::Impl::Distributed

#endif
