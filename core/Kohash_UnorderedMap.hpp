// The interface and behaviour of Kokkos::UnorderedMap, on a Map or a Set. See
// docs/from-unordered-map.md.
#ifndef KOHASH_UNORDEREDMAP_HPP
#define KOHASH_UNORDEREDMAP_HPP

#include <Kokkos_UnorderedMap.hpp>

#include "impl/unordered_map/Kohash_UnorderedMapState.hpp"

namespace Kohash {

// These are Kokkos's own, so that a program may keep either spelling.
using Kokkos::UnorderedMapInsertResult;
using Kokkos::UnorderedMapInvalidIndex;

/// What `insert` does to the value of an existing key. Kokkos's own operations work too.
template <class ValueView, class ValueIndex>
struct UnorderedMapInsertOpTypes {
  using value_type = typename ValueView::non_const_value_type;
  struct NoOp {
    KOKKOS_FUNCTION void op(ValueView const& /*values*/, ValueIndex /*index*/,
                            value_type const& /*operand*/) const {}
  };
  struct AtomicAdd {
    KOKKOS_FUNCTION void op(ValueView const& values, ValueIndex index,
                            value_type const& operand) const {
      Kokkos::atomic_add(values.data() + index, operand);
    }
  };
};

template <class Key, class Value, class Device = Kokkos::DefaultExecutionSpace,
          class Hasher = Kokkos::pod_hash<std::remove_const_t<Key>>,
          class EqualTo = Kokkos::pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
 public:
  using declared_key_type = Key;
  using key_type = std::remove_const_t<Key>;
  using const_key_type = key_type const;
  using declared_value_type = Value;
  using value_type = std::remove_const_t<Value>;
  using const_value_type = value_type const;
  using device_type = Device;
  using execution_space = typename Device::execution_space;
  using hasher_type = Hasher;
  using equal_to_type = EqualTo;
  using size_type = std::uint32_t;
  using insert_result = UnorderedMapInsertResult;

  using declared_map_type = UnorderedMap;
  using insertable_map_type = UnorderedMap<key_type, value_type, Device, Hasher, EqualTo>;
  using modifiable_map_type = UnorderedMap<const_key_type, value_type, Device, Hasher, EqualTo>;
  using const_map_type = UnorderedMap<const_key_type, const_value_type, Device, Hasher, EqualTo>;
  using host_mirror_type =
      UnorderedMap<Key, Value, typename Kokkos::ViewTraits<int*, Device>::host_mirror_space, Hasher,
                   EqualTo>;
  using HostMirror = host_mirror_type;

  static constexpr bool is_set = std::is_void_v<Value>;
  static constexpr bool has_const_key = std::is_const_v<Key>;
  static constexpr bool has_const_value = is_set || std::is_const_v<Value>;
  static constexpr bool is_insertable_map = !has_const_key && (is_set || !has_const_value);
  static constexpr bool is_modifiable_map = has_const_key && !has_const_value;
  static constexpr bool is_const_map = has_const_key && has_const_value;

 private:
  template <class, class, class, class, class>
  friend class UnorderedMap;

  /// The type of insert's second argument, which a set ignores.
  using ValueArgument = std::conditional_t<is_set, int, value_type>;
  using ValueView = Kokkos::View<ValueArgument*, Device>;
  using Ref = Impl::UnorderedMapRef<key_type, std::conditional_t<is_set, Impl::NoValue, value_type>,
                                    Hasher, EqualTo>;

  static constexpr bool has_external_values = !std::is_trivially_destructible_v<ValueArgument>;

  static_assert(std::is_trivially_destructible_v<key_type>,
                "Kohash::UnorderedMap: a key cannot have a destructor; for a string, use a struct "
                "with a zero-filled char[N]");
  static_assert(!has_external_values || Impl::is_cpu<execution_space>,
                "Kohash::UnorderedMap: a value with a destructor, such as a View, needs a host "
                "execution space");

  template <class OtherKey, class OtherValue>
  static constexpr bool has_same_types = std::is_same_v<OtherKey const, const_key_type>&&
      std::is_same_v<OtherValue const, const_value_type>;
  /// A conversion may add const to the key, and then to the value too.
  template <class OtherKey, class OtherValue>
  static constexpr bool is_convertible_from =
      has_same_types<OtherKey, OtherValue>&& has_const_key &&
      (has_const_value || !std::is_const_v<OtherValue>);

 public:
  using default_op_type = typename UnorderedMapInsertOpTypes<ValueView, size_type>::NoOp;
  /// The underlying Map or Set.
  using table_type = typename Ref::template Table<Device>;

  /// capacity_hint keys are guaranteed to fit. Fences all instances.
  UnorderedMap(size_type capacity_hint = 0, Hasher const& hasher = Hasher(),
               EqualTo const& equal_to = EqualTo())
      : ref_(hasher, equal_to) {
    allocate(std::string("Kohash::UnorderedMap"), sizing.count_slots_for_hint(capacity_hint));
    Kokkos::fence();
  }

  /// `properties` is a result of Kokkos::view_alloc. Fences the default instance.
  template <class Properties, class = decltype(Properties::has_label)>
  UnorderedMap(Properties const& properties, size_type capacity_hint = 0,
               Hasher const& hasher = Hasher(), EqualTo const& equal_to = EqualTo())
      : ref_(hasher, equal_to) {
    static_assert(Properties::initialize && !Properties::has_pointer,
                  "Kohash::UnorderedMap: properties cannot hold WithoutInitializing or a pointer");
    allocate(properties, sizing.count_slots_for_hint(capacity_hint));
  }

  // There is no move, so that a moved-from table stays usable.
  UnorderedMap(UnorderedMap const&) = default;
  UnorderedMap& operator=(UnorderedMap const&) = default;
  ~UnorderedMap() = default;

  template <class OtherKey, class OtherValue,
            class = std::enable_if_t<is_convertible_from<OtherKey, OtherValue>>>
  KOKKOS_FUNCTION UnorderedMap(
      UnorderedMap<OtherKey, OtherValue, Device, Hasher, EqualTo> const& other)
      : ref_(other.ref_), state_(other.state_), state_owner_(other.state_owner_) {}

  // In a kernel, or in host code if the host can access the table.

  /// Inserts the key with `value`, or calls insert_op.op(values, index, value) if it exists. Of
  /// that View, only values(index) may be accessed. Fails on a full table, and while erasable().
  template <class InsertOp = default_op_type>
  KOHASH_FAST_PATH insert_result insert(key_type const& key,
                                        [[maybe_unused]] ValueArgument const& value = {},
                                        [[maybe_unused]] InsertOp insert_op = {}) const {
    static_assert(is_insertable_map,
                  "Kohash::UnorderedMap: insert needs a non-const Key and Value");
    constexpr bool has_op = !std::is_same_v<InsertOp, default_op_type>;
    static_assert(!is_set || !has_op, "Kohash::UnorderedMap: a set takes no insert operation");
    insert_result result;
    if (KOHASH_UNLIKELY(ref_.flags->is_erasable != 0)) return result;
    auto const stored = insert_entry(key, value);
    auto const index = static_cast<size_type>(stored.slot_index);
    if (KOHASH_UNLIKELY(stored.status >= Status::Full)) {
      if (Impl::load_cached<Impl::U32>(&ref_.flags->has_failed_insert) == 0)
        Impl::store(&ref_.flags->has_failed_insert, Impl::U32{1});
      return result;
    }
    if (index == UnorderedMapInvalidIndex) __builtin_unreachable();
    if (stored.inserted) {
      result.set_success(index);
    } else {
      result.set_existing(index, false);
      if constexpr (has_op)
        insert_op.op(ValueView(&ref_.value_at(index) - index, std::size_t{index} + 1), index,
                     value);
    }
    return result;
  }

  /// True if this call removed the key. Does nothing unless erasable().
  KOHASH_FAST_PATH bool erase(key_type const& key) const {
    static_assert(is_insertable_map, "Kohash::UnorderedMap: erase needs a non-const Key and Value");
    return ref_.flags->is_erasable != 0 && ref_.erase(key);
  }

  /// The key's index, which is stable until a rehash, or UnorderedMapInvalidIndex.
  KOHASH_FAST_PATH size_type find(key_type const& key) const { return ref_.find(key); }
  KOHASH_FAST_PATH bool exists(key_type const& key) const {
    return ref_.find(key) != UnorderedMapInvalidIndex;
  }

  KOHASH_FAST_PATH bool valid_at(size_type index) const { return ref_.table.valid_at(index); }
  KOHASH_FAST_PATH key_type key_at(size_type index) const { return ref_.key_at(index); }
  template <class T = value_type, class = std::enable_if_t<!std::is_void_v<T>>>
  KOHASH_FAST_PATH std::conditional_t<has_const_value, ValueArgument, ValueArgument&> value_at(
      size_type index) const {
    return ref_.value_at(index);
  }

  /// The bound of all indices. The host may call this for a table in any memory space.
  KOHASH_FAST_PATH size_type capacity() const {
#if KOHASH_ON_DEVICE
    return static_cast<size_type>(ref_.table.slots());
#else
    return static_cast<size_type>(state_->get_table().slots());
#endif
  }
  KOHASH_FAST_PATH size_type hash_capacity() const { return capacity(); }
  KOHASH_FAST_PATH constexpr bool is_allocated() const { return true; }

  // On the host. Each of these fences all instances.

  size_type size() const { return static_cast<size_type>(state_->get_size()); }

  /// Also resets failed_insert() and erasable().
  void clear() {
    static_assert(is_insertable_map, "Kohash::UnorderedMap: clear needs a non-const Key and Value");
    state_->clear();
  }

  /// Replaces this object's table by one in which requested_capacity keys, and at least size(), are
  /// guaranteed to fit. Earlier copies keep the old table. False if the Key is const.
  bool rehash(size_type requested_capacity = 0, bool /*bounded_insert*/ = true) {
    if (!is_insertable_map) return false;
    Impl::ProfilingRegion const region("Kohash::rehash");
    size_type const key_count = size();
    UnorderedMap next = *this;
    next.allocate(state_->get_label(),
                  sizing.count_slots_for_rehash(requested_capacity, capacity(), key_count));
    next.state_->insert_all(*state_, key_count);
    if constexpr (has_external_values)
      for (size_type i = 0; i < capacity(); ++i)
        if (valid_at(i)) next.ref_.value_at(next.find(key_at(i))) = value_at(i);
    *this = next;
    return true;
  }

  bool failed_insert() const { return state_->read_flags().has_failed_insert != 0; }
  void reset_failed_insert_flag() {
    Impl::UnorderedMapFlags flags = state_->read_flags();
    flags.has_failed_insert = 0;
    state_->write_flags(flags);
  }

  bool erasable() const { return is_insertable_map && state_->read_flags().is_erasable != 0; }
  /// Makes erasable() true. False if it already was.
  bool begin_erase() { return !is_insertable_map || !exchange_erasable(true); }
  /// Makes erasable() false. False if it already was.
  bool end_erase() { return is_insertable_map && exchange_erasable(false); }

  /// Replaces this object's table by an empty one with the capacity and the functors of `source`.
  template <class OtherKey, class OtherValue, class OtherDevice>
  std::enable_if_t<has_same_types<OtherKey, OtherValue>> allocate_view(
      UnorderedMap<OtherKey, OtherValue, OtherDevice, Hasher, EqualTo> const& source) {
    Kokkos::fence();
    UnorderedMap next = *this;
    next.ref_ = source.ref_;
    next.allocate(source.state_->get_label(), source.capacity());
    *this = next;
  }

  /// Gives this table and its copies the contents, capacity and flags of `source`.
  template <class OtherKey, class OtherValue, class OtherDevice>
  std::enable_if_t<has_same_types<OtherKey, OtherValue>> deep_copy_view(
      UnorderedMap<OtherKey, OtherValue, OtherDevice, Hasher, EqualTo> const& source) {
    state_->copy_from(*source.state_);
    ref_ = source.ref_;  // the entries were stored with its Hasher and EqualTo
    bind_ref();
  }

  /// Replaces this object's table by a separate copy of `source`, unless they are the same table.
  template <class OtherKey, class OtherValue, class OtherDevice>
  std::enable_if_t<has_same_types<OtherKey, OtherValue>> create_copy_view(
      UnorderedMap<OtherKey, OtherValue, OtherDevice, Hasher, EqualTo> const& source) {
    if (ref_.flags == source.ref_.flags) return;
    allocate_view(source);
    deep_copy_view(source);
  }

  /// The underlying Map or Set, for bulk calls, until the next rehash. It does not fence. A bulk
  /// update that grows it changes capacity() and the indices, for all copies of this table.
  table_type get_table() const {
    static_assert(is_insertable_map,
                  "Kohash::UnorderedMap: get_table needs a non-const Key and Value");
    static_assert(Impl::is_bitwise_equality<key_type, EqualTo> && Impl::has_bitwise_codec<key_type>,
                  "Kohash::UnorderedMap: get_table needs the default EqualTo, and "
                  "Kohash::KeyFields for a key with padding or floating-point fields");
    static_assert(!has_external_values,
                  "Kohash::UnorderedMap: get_table needs a value with no destructor");
    return state_->get_table();
  }

  template <class T = Key>
  void get_histogram() {
    static_assert(Impl::always_false<T>,
                  "Kohash::UnorderedMap has no histogram; use get_table().statistics(exec)");
  }

 private:
  using State = Impl::UnorderedMapState<
      table_type, std::conditional_t<has_external_values, value_type, Impl::NoValue>, Device>;

  static constexpr Impl::UnorderedMapSizing sizing{
      Impl::slot_traits<typename Ref::StoredKey, typename Ref::StoredValue>,
      sizeof(key_type) + (is_set ? 0 : sizeof(ValueArgument)),
      has_external_values ? sizeof(ValueArgument) : 0};

  /// `properties` is a label, or a result of Kokkos::view_alloc.
  template <class Properties>
  void allocate(Properties const& properties, Impl::U64 slot_count) {
    state_ = new State(properties, slot_count, sizing);
    state_owner_ = Impl::IntrusivePtr<true>(state_);
    bind_ref();
  }

  void bind_ref() {
    ref_.table = decltype(ref_.table)(state_->get_table().ref());
    ref_.flags = state_->get_flags_pointer();
    if constexpr (has_external_values) ref_.values = state_->get_external_values();
  }

  KOHASH_FAST_PATH auto insert_entry(key_type const& key,
                                     [[maybe_unused]] ValueArgument const& value) const {
    if constexpr (is_set)
      return ref_.insert(key, Impl::NoValue{});
    else
      return ref_.insert(key, value);
  }

  bool exchange_erasable(bool is_erasable) {
    Impl::UnorderedMapFlags flags = state_->read_flags();
    bool const was_erasable = std::exchange(flags.is_erasable, is_erasable) != 0;
    if (is_erasable) flags.gap_ordinal_bound = flags.max_ordinal;
    state_->write_flags(flags);
    return was_erasable;
  }

  Ref ref_;
  State* state_ = nullptr;
  Impl::IntrusivePtr<true> state_owner_;  ///< null in a kernel's copy
};

/// Call this and create_mirror unqualified, or as Kohash's: Kokkos's do not accept these tables.
template <class ToKey, class ToValue, class ToDevice, class FromKey, class FromValue,
          class FromDevice, class Hasher, class EqualTo>
void deep_copy(UnorderedMap<ToKey, ToValue, ToDevice, Hasher, EqualTo>& destination,
               UnorderedMap<FromKey, FromValue, FromDevice, Hasher, EqualTo> const& source) {
  destination.deep_copy_view(source);
}

/// A separate, empty table in host memory, with the capacity of `source`.
template <class Key, class Value, class Device, class Hasher, class EqualTo>
typename UnorderedMap<Key, Value, Device, Hasher, EqualTo>::host_mirror_type create_mirror(
    UnorderedMap<Key, Value, Device, Hasher, EqualTo> const& source) {
  typename UnorderedMap<Key, Value, Device, Hasher, EqualTo>::host_mirror_type mirror;
  mirror.allocate_view(source);
  return mirror;
}

}  // namespace Kohash

#endif
