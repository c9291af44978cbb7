#ifndef KOHASH_SCRATCHMAP_HPP
#define KOHASH_SCRATCHMAP_HPP

#include "Kohash_RowSpan.hpp"
#include "impl/ref/Kohash_RefBase.hpp"
#include "impl/ref/Kohash_TeamScratchTable.hpp"
#include "impl/ref/Kohash_ThreadScratchTable.hpp"
#include "impl/storage/Kohash_TypeRules.hpp"

namespace Kohash {

/// A table local to a kernel, for one thread or one team, in memory that the caller provides.
/// It does not grow or erase. A copy is the same table. See docs/scratch-map.md.
template <class Key, class Value, class Op = Sum, class Hasher = Hash<Key>>
class ScratchMap {
  using Checked = decltype(Impl::check_table_types<Key, Value, Hasher>());
  using ThreadTable = Impl::ThreadScratchTable<Key, Value, Hasher>;
  using TeamTable = Impl::TeamScratchTable<Key, Value, Hasher>;
  using U32 = Impl::U32;

 public:
  using key_type = Key;
  using mapped_type = Value;
  using size_type = std::size_t;

  static constexpr size_type max_capacity = size_type{1} << 26;

  /// The memory, of any alignment, that `capacity` keys need. Pass it to set_scratch_size.
  KOKKOS_FUNCTION static size_type bytes(size_type capacity) {
    U32 const keys = check_capacity(capacity) ? U32(capacity) : 0;
    // Kokkos rounds a request for scratch memory up.
    return Impl::round_up(
        Impl::max(ThreadTable::bytes(keys), TeamTable::bytes(keys)) + Impl::cache_line_bytes, 16);
  }

  /// An empty table of capacity 0.
  ScratchMap() = default;

  /// An empty table for the calling thread alone.
  KOHASH_FAST_PATH ScratchMap(void* memory, size_type capacity, Op const& op = {}) : op_(op) {
    if (!check_capacity(capacity) || !check_memory(memory)) return;
    thread_table_ = ThreadTable(align_memory(memory), U32(capacity), Impl::identity_of<Value>(op));
    capacity_ = capacity;
    scope_ = Scope::Thread;
  }

  /// An empty table that a team shares. Every thread of the team makes this call.
  template <class Team, class = typename Team::scratch_memory_space>
  KOHASH_FAST_PATH ScratchMap(Team const& team, void* memory, size_type capacity, Op const& op = {})
      : op_(op) {
    if (!check_capacity(capacity) || !check_memory(memory)) return;
    team_table_ = TeamTable(align_memory(memory), U32(capacity));
    capacity_ = capacity;
    scope_ = Scope::Team;
    team.team_barrier();
    Kokkos::single(Kokkos::PerThread(team),
                   [&] { team_table_.initialize(team.team_rank(), team.team_size()); });
    team.team_barrier();
  }

  KOHASH_FAST_PATH size_type capacity() const { return capacity_; }
  /// In a team's table, it may exceed capacity() by up to one key for each thread.
  KOHASH_FAST_PATH size_type size() const {
    if (scope_ == Scope::Thread) return thread_table_.size();
    return scope_ == Scope::Team ? Impl::load<U32>(&team_table_.size()) : 0;
  }

  KOHASH_FAST_PATH Status try_insert(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    return apply(key, value, Impl::InsertIfAbsent{});
  }
  KOHASH_FAST_PATH Status try_insert_or_assign(Impl::Argument<Key> key,
                                               Impl::Argument<Value> value) const {
    return apply(key, value, Impl::InsertOrAssign{});
  }
  KOHASH_FAST_PATH Status try_accumulate(Impl::Argument<Key> key,
                                         Impl::Argument<Value> value) const {
    return apply(key, value, op_);
  }

  /// insert, insert_or_assign and accumulate abort where a try_ operation would return Full or
  /// Invalid.
  KOHASH_FAST_PATH bool insert(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    return require_success(try_insert(key, value));
  }
  KOHASH_FAST_PATH void insert_or_assign(Impl::Argument<Key> key,
                                         Impl::Argument<Value> value) const {
    require_success(try_insert_or_assign(key, value));
  }
  KOHASH_FAST_PATH void accumulate(Impl::Argument<Key> key, Impl::Argument<Value> value) const {
    require_success(try_accumulate(key, value));
  }

  /// The key's position among the entries. A new key is added, with the operation's identity as its
  /// value. For one thread's table only.
  KOHASH_FAST_PATH size_type place(Impl::Argument<Key> key) const {
    Impl::U64 i = 0;
    if (KOHASH_UNLIKELY(scope_ == Scope::Team))
      Impl::abort_kernel("Kohash: a team's ScratchMap has no place(). Use accumulate or insert.\n");
    else
      require_success(scope_ == Scope::Thread ? thread_table_.find_or_insert(key, i)
                                              : Status::Full);
    return i;
  }

  KOHASH_FAST_PATH Value* find_ptr(Impl::Argument<Key> key) const {
    if (scope_ == Scope::Thread) return thread_table_.find(key);
    return scope_ == Scope::Team ? team_table_.find(key) : nullptr;
  }
  KOHASH_FAST_PATH Value find(Impl::Argument<Key> key, Impl::Argument<Value> missing) const {
    auto const* const value = reinterpret_cast<Impl::Byte const*>(find_ptr(key));
    return value != nullptr ? Impl::read_element<Value>(value) : static_cast<Value const&>(missing);
  }
  KOHASH_FAST_PATH bool contains(Impl::Argument<Key> key) const { return find_ptr(key) != nullptr; }

  /// Entry i, below size(). Entries are in insertion order.
  KOHASH_FAST_PATH Key key_at(size_type i) const {
    return scope_ == Scope::Team ? team_table_.key_at(i) : thread_table_.key_at(i);
  }
  KOHASH_FAST_PATH Value& value_at(size_type i) const {
    return *(scope_ == Scope::Team ? team_table_.value_at(i) : thread_table_.value_at(i));
  }

  /// Calls visit(key, value) for each entry, in the calling thread.
  KOHASH_ANY_CALLEE
  template <class Visit>
  KOHASH_FAST_PATH void for_each(Visit const& visit) const {
    for (size_type i = 0, n = size(); i < n; ++i) visit(key_at(i), value_at(i));
  }

  /// Writes entry i to keys[i] and values[i], and returns their number. These are Views, arrays,
  /// or pointers to capacity() elements. Aborts if one is too short.
  template <class Keys, class Values>
  KOHASH_FAST_PATH size_type export_to(Keys&& keys, Values&& values) const {
    size_type const n = size();
    for (size_type i = 0; i < n; ++i) export_entry(i, keys, values);
    return n;
  }

  /// Takes time in proportion to size().
  KOHASH_FAST_PATH void clear() const {
    for (size_type i = 0, n = size(); i < n; ++i) clear_entry(i);
    reset_size();
  }

  /// export_to and clear for a team. Every thread makes the call, which begins and ends with a
  /// barrier.
  template <class Team, class Keys, class Values>
  KOHASH_FAST_PATH size_type export_to(Team const& team, Keys&& keys, Values&& values) const {
    return for_each_in_team(team, [&](size_type i) { export_entry(i, keys, values); });
  }
  template <class Team>
  KOHASH_FAST_PATH void clear(Team const& team) const {
    for_each_in_team(team, [&](size_type i) { clear_entry(i); });
    Kokkos::single(Kokkos::PerTeam(team), [&] { reset_size(); });
    team.team_barrier();
  }

 private:
  enum class Scope { None, Thread, Team };

  // These return false only on a device whose abort returns.
  KOHASH_FAST_PATH static bool check_capacity(size_type capacity) {
    if (KOHASH_UNLIKELY(capacity > max_capacity))
      Impl::abort_kernel("Kohash: a ScratchMap holds at most 2^26 keys. Use a Map for more.\n");
    return capacity <= max_capacity;
  }
  KOHASH_FAST_PATH static bool check_memory(void const* memory) {
    if (KOHASH_UNLIKELY(memory == nullptr))
      Impl::abort_kernel(
          "Kohash: ScratchMap: memory is null. Pass its bytes() to set_scratch_size.\n");
    return memory != nullptr;
  }

  KOHASH_FAST_PATH static Impl::Byte* align_memory(void* memory) {
    auto const address = reinterpret_cast<std::uintptr_t>(memory);
    return static_cast<Impl::Byte*>(memory) +
           (Impl::round_up(address, Impl::cache_line_bytes) - address);
  }

  template <class UpdateOp>
  KOHASH_FAST_PATH Status apply(Key const& key, Value const& value,
                                UpdateOp const& update_op) const {
    if (scope_ == Scope::Thread) return thread_table_.update(key, value, update_op);
    return scope_ == Scope::Team ? team_table_.update(key, value, update_op) : Status::Full;
  }

  KOHASH_FAST_PATH void reset_size() const {
    if (scope_ != Scope::None)
      (scope_ == Scope::Team ? team_table_.size() : thread_table_.size()) = 0;
  }

  KOHASH_FAST_PATH static bool require_success(Status status) {
    if (KOHASH_UNLIKELY(status == Status::Full))
      Impl::abort_kernel(
          "Kohash: the ScratchMap is full. Give it a larger capacity, or use a try_ "
          "operation.\n");
    return Impl::require_success(status);
  }

  template <class Out>
  KOHASH_FAST_PATH size_type get_output_extent([[maybe_unused]] Out const& out) const {
    if constexpr (std::is_pointer_v<Out>)
      return capacity();
    else
      return Impl::length_of(out);
  }

  template <class Keys, class Values>
  KOHASH_FAST_PATH void export_entry(size_type i, Keys& keys, Values& values) const {
    if (KOHASH_UNLIKELY(i >= get_output_extent(keys) || i >= get_output_extent(values)))
      return Impl::abort_kernel(
          "Kohash: export_to: keys or values has fewer than size() elements.\n");
    Impl::check_value_conversion<Key, std::decay_t<decltype(keys[i])>>();
    Impl::check_value_conversion<Value, std::decay_t<decltype(values[i])>>();
    keys[i] = key_at(i);
    values[i] = value_at(i);
  }

  KOHASH_FAST_PATH void clear_entry(size_type i) const {
    scope_ == Scope::Team ? team_table_.clear_entry(i) : thread_table_.clear_entry(i);
  }

  template <class Team, class Functor>
  KOHASH_FAST_PATH size_type for_each_in_team(Team const& team, Functor const& functor) const {
    team.team_barrier();
    size_type const n = size();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), functor);
    team.team_barrier();
    return n;
  }

  ThreadTable thread_table_;
  TeamTable team_table_;
  size_type capacity_ = 0;
  Scope scope_ = Scope::None;
  Op op_;
};

}  // namespace Kohash

#endif
