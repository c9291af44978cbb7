// Reads, writes and reduces one stored value, while other threads may do the same.
//
// A value accessor is any object whose operator()(j) returns element j of a value.
#ifndef KOHASH_VALUEOPERATIONS_HPP
#define KOHASH_VALUEOPERATIONS_HPP

#include "../../Kohash_Operations.hpp"
#include "../storage/Kohash_Storage.hpp"

namespace Kohash::Impl {

/// The accessor that returns `value` as every element.
template <class T>
struct ConstantAccessor {
  T value;
  KOHASH_FAST_PATH T const& operator()(U64 /*element*/) const { return value; }
};

/// The accessor of a stored value.
template <class Value>
struct StoredValue {
  Byte const* bytes;
  KOHASH_FAST_PATH Element<Value> operator()(U64 j) const {
    return reinterpret_cast<Element<Value> const*>(bytes)[j];
  }
};

/// Whether an accessor has a side effect, so that only the thread that inserts the key may call it.
template <class Accessor>
inline constexpr bool has_side_effect = false;

template <class T>
KOHASH_FAST_PATH bool same_bytes(T const& a, T const& b) {
  if constexpr (fits_word<T>) {
    return to_word(a) == to_word(b);
  } else {
    for (std::size_t i = 0; i < sizeof(T); ++i)
      if (reinterpret_cast<Byte const*>(&a)[i] != reinterpret_cast<Byte const*>(&b)[i])
        return false;
    return true;
  }
}

template <class Value, class Accessor>
KOHASH_FAST_PATH bool is_empty_value(Storage<Value> const& table, Accessor const& value) {
  if constexpr (size_of_value<Value> == 0 || has_side_effect<Accessor>)
    return false;
  else
    return table.has_empty_value && same_bytes<Value>(value(0), table.empty_value.get());
}

/// Whether a T moves directly between memory and a floating-point register. An atomic access takes
/// it through an integer register, which slows a chain of sums.
template <class T>
inline constexpr bool uses_float_registers =
    std::is_floating_point_v<T>&& fits_word<T>&& KOHASH_ON_DEVICE + KOHASH_CHECKS_RACES == 0;

template <class T>
KOHASH_FAST_PATH T read_element(Byte const* from) {
  if constexpr (uses_float_registers<T>) {
    return *reinterpret_cast<T const volatile*>(from);
  } else if constexpr (fits_word<T>) {
    auto const word = load_cached<Word<sizeof(T)>>(from);
    return load_unaligned<T>(&word);
  } else {
    return *reinterpret_cast<T const*>(from);
  }
}

/// Lets plain loads see the value of a key that another thread may have inserted in this kernel.
template <class Value>
KOHASH_FAST_PATH void acquire_value([[maybe_unused]] Byte const* value) {
#ifdef __CUDA_ARCH__
  // A plain load is coherent with an earlier volatile one. A fence would empty the L1 cache.
  if constexpr (size_of_value<Value> != 0 && fits_word<Value>)
    return static_cast<void>(load<Word<sizeof(Value)>>(value));
#endif
  if constexpr (has_value<Value>) acquire_fence(value);
}

/// Reads the value of a key that another thread may have inserted in this kernel.
template <class T>
KOHASH_FAST_PATH T read_published(Byte const* from) {
  if constexpr (fits_word<T> && !uses_float_registers<T>) {
    auto const word = load_published<Word<sizeof(T)>>(from);
    return load_unaligned<T>(&word);
  } else {
    fits_word<T> ? order_dependent_accesses(from) : acquire_fence(from);
    return read_element<T>(from);
  }
}

template <class Value, class Accessor>
KOHASH_FAST_PATH void write_value(Storage<Value> const& table, Byte* to, Accessor const& value,
                                  [[maybe_unused]] AccessMode mode = AccessMode::Exclusive) {
  using T = Element<Value>;
  U64 const element_count = table.elements();
  U64 first = 0;
  if constexpr (KOHASH_ON_DEVICE && Elements<Value>::is_row && sizeof(T) <= 8) {
    // A GPU thread would wait for each load, because a store could alias the next one.
    constexpr U64 batch_size = 8;
    for (; first + batch_size <= element_count; first += batch_size) {
      BytesOf<T> batch[batch_size];
      for (U64 j = 0; j < batch_size; ++j) ::new (batch + j) T(value(first + j));
      for (U64 j = 0; j < batch_size; ++j) ::new (to + (first + j) * sizeof(T)) T(batch[j].get());
    }
  }
  KOHASH_VECTORIZE
  for (U64 j = first; j < element_count; ++j) {
    T const element = value(j);
    if constexpr (needs_value_lock<Value>)
      ::new (to + j * sizeof(T)) T(element);
    else if constexpr (uses_float_registers<T>)
      *reinterpret_cast<T volatile*>(to) = element;
    else if (KOHASH_ON_DEVICE && mode != AccessMode::Exclusive)
      store_shared(to, to_word(element));
    else
      store(to, to_word(element));
  }
}

/// Whether Op works on each part of a T separately.
template <class T, class Op>
inline constexpr bool by_parts =
    std::is_base_of_v<BuiltInOperation, Op> && !std::is_same_v<typename Parts<T>::type, T>;

template <class Op, class = void>
inline constexpr bool has_plain_identity = false;
template <class Op>
inline constexpr bool has_plain_identity<Op, std::void_t<decltype(std::declval<Op>().identity())>> =
    true;

KOHASH_ANY_CALLEE
template <class T, class Op>
KOKKOS_FUNCTION BytesOf<T> identity_of(Op op) {
  BytesOf<T> identity{};
  if constexpr (by_parts<T, Op>) {
    using Part = typename Parts<T>::type;
    for (std::size_t i = 0; i < Parts<T>::count; ++i)
      store_unaligned(identity.bytes + i * sizeof(Part), identity_of<Part>(op));
  } else if constexpr (has_plain_identity<Op>) {
    ::new (identity.bytes) T(op.identity());
  } else if constexpr (std::is_default_constructible_v<T> || !std::is_same_v<Op, Sum>) {
    ::new (identity.bytes) T(op.template identity<T>());
  }
  return identity;
}

template <class T, class Op>
KOHASH_FAST_PATH T combine(Op const& op, T a, T const& b) {
  if constexpr (by_parts<T, Op>) {
    using Part = typename Parts<T>::type;
    auto* const parts = reinterpret_cast<Part*>(&a);
    for (std::size_t i = 0; i < Parts<T>::count; ++i)
      parts[i] = op(parts[i], reinterpret_cast<Part const*>(&b)[i]);
    return a;
  } else {
    return op(a, b);
  }
}

/// Whether `combine_atomically` takes a T.
template <class T, class Op>
inline constexpr bool combines_atomically = fits_word<T> ||
                                            (by_parts<T, Op> && fits_word<typename Parts<T>::type>);

/// Whether many threads can combine into one T without a quadratic number of retries: each needs
/// one instruction, or soon finds that its operand changes nothing.
template <class T, class Op>
inline constexpr bool tolerates_contention =
    std::is_base_of_v<BuiltInOperation, Op>&& combines_atomically<T, Op> &&
    (!std::is_same_v<Op, Sum> ||
     (std::is_arithmetic_v<typename Parts<T>::type> && sizeof(typename Parts<T>::type) >= 4));

/// Stores op(old, operand), unless `is_invalid` holds for that. Returns whether it did.
template <class T, class Op, class IsInvalid>
KOHASH_FAST_PATH bool combine_word(Byte* to, T const& operand, Op const& op,
                                   IsInvalid const& is_invalid) {
  auto expected = load<Word<sizeof(T)>>(to);
  while (true) {
    T const result = combine(op, load_unaligned<T>(&expected), operand);
    if (is_invalid(result)) return false;
    if (to_word(result) == expected || compare_exchange(to, expected, to_word(result))) return true;
  }
}

template <class T, class Op>
KOHASH_FAST_PATH void combine_atomically(Byte* to, T const& operand, Op const& op) {
  constexpr bool is_sum = std::is_same_v<Op, Sum> && sizeof(T) >= 4;
  // A GPU adds to each part in one instruction, where it would retry a swap of the whole.
  if constexpr (!fits_word<T> ||
                (KOHASH_ON_DEVICE && is_sum && by_parts<T, Op> && tolerates_contention<T, Op>)) {
    using Part = typename Parts<T>::type;
    for (std::size_t i = 0; i < Parts<T>::count; ++i)
      combine_atomically(to + i * sizeof(Part), reinterpret_cast<Part const*>(&operand)[i], op);
  } else if constexpr (is_sum && std::is_integral_v<T>) {
    add(reinterpret_cast<Word<sizeof(T)>*>(to), to_word(operand));
  } else if constexpr (is_sum && std::is_floating_point_v<T> && KOHASH_ON_DEVICE) {
    add(reinterpret_cast<T*>(to), operand);
  } else {
    combine_word(to, operand, op, [](T const&) { return false; });
  }
}

/// Combines into a value that no other thread changes, with no check for the EmptyValue.
template <class Value, class Accessor, class Op>
KOHASH_FAST_PATH void combine_into(Storage<Value> const& table, Byte* to, Accessor const& operand,
                                   Op const& op) {
  using T = Element<Value>;
  write_value(table, to, [&](U64 j) KOHASH_FAST_LAMBDA {
    // A value may share its word with a key, which other threads' swaps touch even when they fail.
    return combine<T>(
        op, Elements<Value>::is_row ? reinterpret_cast<T const*>(to)[j] : read_element<T>(to),
        operand(j));
  });
}

/// Combines into a value that no other thread changes. False if the result is the EmptyValue.
template <class Value, class Accessor, class Op>
KOHASH_FAST_PATH bool combine_exclusively(Storage<Value> const& table, Byte* to,
                                          Accessor const& operand, Op const& op, AccessMode mode) {
  if constexpr (Elements<Value>::is_row) {
    combine_into(table, to, operand, op);
  } else {
    ConstantAccessor<Value> const result{combine<Value>(op, read_element<Value>(to), operand(0))};
    if (KOHASH_UNLIKELY(is_empty_value(table, result))) return false;
    write_value(table, to, result, mode);
  }
  return true;
}

/// Combines into a value that other threads may change. False if the result is the EmptyValue.
template <class Value, class Accessor, class Op>
KOHASH_FAST_PATH bool combine_concurrently(Storage<Value> const& table, Byte* to, U64 slot_index,
                                           Accessor const& operand, Op const& op) {
  using T = Element<Value>;
  if constexpr (combines_atomically<T, Op>) {
    if (KOHASH_LIKELY(size_of_value<Value> == 0 || !table.has_empty_value)) {
      for (U64 j = 0, n = table.elements(); j < n; ++j)
        combine_atomically<T>(to + j * sizeof(T), operand(j), op);
      return true;
    }
  }
  if constexpr (needs_value_lock<Value>) {
    bool is_stored = false;
    with_lock(table.get_lock_bits(), slot_index, [&] {
      is_stored = combine_exclusively(table, to, operand, op, AccessMode::Concurrent);
    });
    return is_stored;
  } else {
    return combine_word<T>(to, operand(0), op, [&](T const& result) {
      return is_empty_value(table, ConstantAccessor<T>{result});
    });
  }
}

}  // namespace Kohash::Impl

#endif
