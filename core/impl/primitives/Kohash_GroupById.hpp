// Inverts an id for each item into the list of the items of each id.
#ifndef KOHASH_GROUPBYID_HPP
#define KOHASH_GROUPBYID_HPP

#include "Kohash_RadixSort.hpp"

namespace Kohash::Impl {

template <class Id>
struct GetId {
  Id const* ids;
  Id max_id;
  KOHASH_FAST_PATH U64 operator()(U64 item) const { return min(ids[item], max_id); }
  KOHASH_FAST_PATH Byte operator()(U64 item, U32 digit) const {
    return static_cast<Byte>((*this)(item) >> 8 * digit);
  }
};

/// Stores items that are sorted by id, and writes the group offsets.
template <class Id, class Store>
struct GroupKernel {
  static constexpr char const* name = "group";
  SortedItems sorted;
  GetId<Id> get_id;
  U64 item_count;
  Id* offsets;
  Store store;

  KOHASH_FAST_PATH U64 get_sorted_id(U64 position) const {
    return sorted.has_complete_keys ? sorted.key(position) : get_id(sorted.item(position));
  }

  KOKKOS_FUNCTION void operator()(U64 position) const {
    U64 const id = get_sorted_id(position);
    store(sorted.item(position), static_cast<Id>(position));
    if (position == 0 || get_sorted_id(position - 1) != id) offsets[id] = static_cast<Id>(position);
    if (position + 1 == item_count) offsets[id + 1] = static_cast<Id>(item_count);
  }
};

/// Sorts the items stably by their unsigned ids, and calls store(item, position) for each. The last
/// group includes all larger ids, and no group is empty. `offsets` gets each group's first
/// position, and then item_count. `workspace` must outlive the kernels.
template <class Exec, class Memory, class Id, class Store>
void group_by_id(Exec const& exec, std::string const& label, Buffer<Memory>& workspace,
                 Id const* ids, U64 item_count, Id* offsets, U64 group_count, Store const& store) {
  KOHASH_ASSERT(group_count <= item_count);
  GetId<Id> const get_id{ids, static_cast<Id>(group_count - 1)};
  if (item_count == 0) {
    Kokkos::deep_copy(exec, Kokkos::View<Id, Memory>(offsets), 0);
  } else if constexpr (is_cpu<Exec>) {
    counting_sort(exec, label, workspace, item_count, group_count, offsets, get_id, store);
  } else {
    SortedItems const sorted =
        sort_stably(exec, label, workspace, item_count, count_digits(group_count - 1), get_id);
    launch(exec, item_count, GroupKernel<Id, Store>{sorted, get_id, item_count, offsets, store});
  }
}

}  // namespace Kohash::Impl

#endif
