// A GPU's updates in batch order. Once their keys are in the table, the updates are sorted by slot,
// and one thread reduces each segment of equal slots. Its team stages the operands in scratch
// memory, so that a hot key is limited by arithmetic and not by memory latency.
#ifndef KOHASH_SEGMENTEDREDUCE_HPP
#define KOHASH_SEGMENTEDREDUCE_HPP

#include "Kohash_RowKernels.hpp"

namespace Kohash::Impl {

/// The word that is sorted for an update: its slot, whether its key is new, and its item index.
struct SortKey {
  static constexpr U32 item_bits = 24;
  static constexpr U32 slot_shift = item_bits + 1;
  static constexpr U64 max_item_count = U64{1} << item_bits;
  U64 word;

  KOHASH_FAST_PATH static SortKey make(U64 slot, bool is_new, U64 item) {
    KOHASH_ASSERT(item < max_item_count && slot >> (64 - slot_shift) == 0);
    return {slot << slot_shift | U64{is_new} << item_bits | item};
  }
  KOHASH_FAST_PATH U64 slot() const { return word >> slot_shift; }
  KOHASH_FAST_PATH bool is_new() const { return (word & max_item_count) != 0; }
  KOHASH_FAST_PATH U64 item() const { return word % max_item_count; }
};

/// Computes the sort key of each item. An absent key gets the slot table.slots.
template <class Key, class Value, class Hasher, class Keys>
struct SortKeyKernel {
  static constexpr char const* name = "find";
  enum class Phase { BeforeInserts, AfterInserts, AfterGrowth, AllNew };
  Storage<Value> table;
  Keys keys;
  U64 first;
  SortKey* sort_keys;
  Phase phase;

  KOKKOS_FUNCTION void operator()(U64 item) const {
    bool const is_new =
        phase == Phase::AllNew || (phase != Phase::BeforeInserts && sort_keys[item].is_new());
    if (phase == Phase::AfterInserts && !is_new) return;
    Key const key = keys[first + item];
    U64 const slot = with_slots<Key, Hasher>(table, [&](auto const& slots) {
      U64 const slot_id = slots.find(key, slots.compute_position(key));
      return slot_id == invalid_slot_id ? table.slots : slots.to_slot_index(slot_id);
    });
    sort_keys[item] =
        SortKey::make(slot, phase == Phase::BeforeInserts ? slot == table.slots : is_new, item);
  }
};

/// A team reduces the segments that start in its chunk of the sort keys, for one slice of each
/// row's elements. It follows the last segment through all further chunks that it spans.
template <class Key, class Value, class Hasher, class Values, class UpdateOp>
struct SegmentedReduceKernel {
  using T = Element<Value>;
  static constexpr char const* name = ValueUpdate<Values, UpdateOp>::name;
  static constexpr U32 team_size = 256;
  static constexpr U32 resident_team_count = 6;
  static constexpr U32 max_operand_count = Elements<Value>::is_row ? 2048 : 1024;
  /// Large operands are read from the batch instead.
  static constexpr bool stages_operands = max_operand_count * sizeof(T) <= 16384;
  struct Scratch {
    SortKey sort_keys[max_operand_count];
    std::conditional_t<stages_operands, BytesOf<T>, Byte> operands[max_operand_count];
    bool is_absent[2];  ///< of the continued segment's key, by the parity of chunk_index
  };

  Storage<Value> table;
  SortKey const* sort_keys;
  U32 count;
  U64 first_item;
  Values values;
  UpdateOp update_op;
  U32 threads_per_row = get_threads_per_row(table.elements());
  U32 slice_count = (table.elements() + threads_per_row - 1) / threads_per_row;
  U32 chunk_size = max_operand_count / threads_per_row;

  U64 get_team_count() const { return ceil_div(count, chunk_size) * slice_count; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto& scratch = get_team_scratch<Scratch>(team);
    U32 const width = Elements<Value>::is_row ? threads_per_row : 1;
    U32 const row_rank = team.team_rank() % width;
    U32 const element = team.league_rank() % slice_count * width + row_rank;
    U32 const step = team_size / width;
    bool const is_idle = U32(team.team_rank()) >= step * width || element >= table.elements();
    U32 const first_index = is_idle ? chunk_size : team.team_rank() / width;
    U32 begin = team.league_rank() / slice_count * chunk_size;
    U64 const previous_slot = begin == 0 ? invalid_slot_id : sort_keys[begin - 1].slot();
    U64 const last_slot = sort_keys[min(begin + chunk_size, count) - 1].slot();
    if (last_slot == previous_slot) return;

    for (U32 chunk_index = 0; true; ++chunk_index, begin += chunk_size) {
      U32 const length = min(chunk_size, count - begin);
      for (U32 i = first_index; i < length; i += step) {
        SortKey const sort_key = sort_keys[begin + i];
        if (row_rank == 0) scratch.sort_keys[i] = sort_key;
        if constexpr (stages_operands)
          if (sort_key.slot() <= last_slot)
            ::new (scratch.operands + i * width + row_rank)
                T(values[first_item + sort_key.item()](element));
      }
      team.team_barrier();
      for (U32 i = first_index; i < (chunk_index == 0 ? length : 1); i += step) {
        SortKey const head = scratch.sort_keys[i];
        if (chunk_index == 0 &&
            head.slot() == (i == 0 ? previous_slot : scratch.sort_keys[i - 1].slot()))
          continue;
        U32 const end = find_segment_end(scratch.sort_keys, i, length);
        bool const is_absent = reduce_segment(
            head.slot(), element, i, end,
            chunk_index == 0 ? head.is_new() : scratch.is_absent[chunk_index % 2], [&](U32 index) {
              if constexpr (stages_operands)
                return scratch.operands[index * width + row_rank].get();
              else
                return values[first_item + scratch.sort_keys[index].item()](element);
            });
        if (end == length && row_rank == 0) scratch.is_absent[1 - chunk_index % 2] = is_absent;
      }
      if (begin + length == count || sort_keys[begin + length].slot() != last_slot) return;
      team.team_barrier();
    }
  }

  KOHASH_FAST_PATH static U32 find_segment_end(SortKey const* sorted, U32 head, U32 length) {
    U64 const slot = sorted[head].slot();
    U32 end = head + 1;
    if (end == length || sorted[end].slot() != slot) return end;
    for (U32 stride = max_operand_count / 2; stride != 0; stride /= 2)
      if (end + stride <= length && sorted[end + stride - 1].slot() == slot) end += stride;
    return end;
  }

  /// Applies operand(i) for each i of a segment, as a serial loop would. Returns whether the key is
  /// still absent in that loop, because all its operands were the EmptyValue.
  template <class GetOperand>
  KOHASH_FAST_PATH bool reduce_segment(U64 slot, U32 element, U32 i, U32 end, bool is_absent,
                                       GetOperand const& operand) const {
    U32 const begin = i;
    if (slot == table.slots) i = end;
    while (i < end && is_absent && is_empty_value(table, ConstantAccessor<T>{operand(i)})) ++i;
    U32 invalid_count = i - begin;
    if (i < end && (is_absent || !std::is_same_v<UpdateOp, InsertIfAbsent>)) {
      T* const stored =
          element + reinterpret_cast<T*>(with_slots<Key, Hasher>(table, [&](auto const& slots) {
            return slots.value_at(slots.to_slot_id(slot));
          }));
      BytesOf<T> result;
      ::new (&result) T(is_absent ? operand(i++) : *stored);
      is_absent = false;
      auto const apply_operands = [&](auto const& is_invalid) {
        for (; i < end; ++i) {
          T const next = apply_operand(result.get(), operand(i));
          if (is_invalid(next))
            ++invalid_count;
          else
            store_unaligned(&result, next);
        }
      };
      if (size_of_value<Value> != 0 && table.has_empty_value)
        apply_operands(
            [&](T const& next) { return is_empty_value(table, ConstantAccessor<T>{next}); });
      else
        apply_operands([](T const& /*next*/) { return false; });
      ::new (stored) T(result.get());
    }
    if (invalid_count != 0 && element == 0) count_invalid(*table.header, invalid_count);
    return is_absent;
  }

  KOHASH_FAST_PATH T apply_operand([[maybe_unused]] T const& value,
                                   [[maybe_unused]] T const& operand) const {
    if constexpr (is_reduction<UpdateOp>)
      return combine<T>(update_op, value, operand);
    else
      return std::is_same_v<UpdateOp, InsertIfAbsent> ? value : operand;
  }
};

/// SegmentedReduceKernel without teams: the worker at the start of a segment reduces all of it.
template <class TeamKernel>
struct SerialSegmentKernel {
  static constexpr char const* name = TeamKernel::name;
  TeamKernel reduction;

  KOKKOS_FUNCTION void operator()(U64 begin) const {
    SortKey const* const sort_keys = reduction.sort_keys;
    SortKey const head = sort_keys[begin];
    if (begin != 0 && sort_keys[begin - 1].slot() == head.slot()) return;
    U32 end = begin + 1;
    while (end < reduction.count && sort_keys[end].slot() == head.slot()) ++end;
    for (U32 element = 0; element < reduction.table.elements(); ++element)
      reduction.reduce_segment(head.slot(), element, begin, end, head.is_new(), [&](U32 i) {
        return reduction.values[reduction.first_item + sort_keys[i].item()](element);
      });
  }
};

}  // namespace Kohash::Impl

#endif
