// Reads, writes and reduces one stored value. A value is a row of elements: none in a set, one in a
// map. An operation works on units: each part of an element for a built-in one, else all of it.

#if T_HAS_ROWS
typedef struct {
  __global T_batch_element const* elements;
  ulong step;
} T_source;
#define T_GET_ELEMENT(source, j) T_FROM_BATCH((source).elements[(j) * (source).step])
#else
typedef T_element T_source;
#define T_GET_ELEMENT(source, j) (source)
#endif

// Whether one atomic store writes a whole value.
#define T_IS_NARROW (T_FITS_WORD && !T_HAS_ROWS)
// The bytes of an element that one atomic operation can access.
#define T_PIECE_SIZE (T_FITS_WORD ? T_ELEMENT_SIZE : T_ELEMENT_SIZE % 4 == 0 ? 4 : 1)

typedef union {
  T_element element;
  T_unit units[T_ELEMENT_SIZE / T_UNIT_SIZE];
  uchar bytes[T_ELEMENT_SIZE];
  uint words[(T_ELEMENT_SIZE + 3) / 4];
  ulong word;
} T_value_bits;

KOHASH_FAST_PATH T_value_bits T_to_bits(T_element element) {
  T_value_bits bits;
  bits.word = 0;
  bits.words[(T_ELEMENT_SIZE - 1) / 4] = 0;
  bits.element = element;
  return bits;
}

KOHASH_FAST_PATH T_value_bits T_from_word(ulong word) {
  T_value_bits bits;
  bits.word = word;
  return bits;
}

KOHASH_FAST_PATH bool T_is_empty_value(T_table const* t, T_element element) {
  if (!t->has_empty_value) return false;
  T_value_bits const a = T_to_bits(element);
  T_value_bits const b = T_to_bits(t->empty_value);
  bool is_equal = true;
  for (uint i = 0; i < (T_ELEMENT_SIZE + 3) / 4; ++i) is_equal &= a.words[i] == b.words[i];
  return is_equal;
}

// A narrow value may share its word with a key, so it is never accessed as its own type.
KOHASH_FAST_PATH T_element T_read_element(kohash_address address, ulong j) {
  return T_IS_NARROW ? T_from_word(kohash_load(address, T_ELEMENT_SIZE)).element
                     : ((__global T_element*)address)[j];
}

KOHASH_FAST_PATH void T_write_element(kohash_address address, ulong j, T_element element) {
  if (T_IS_NARROW)
    kohash_store(address, T_to_bits(element).word, T_ELEMENT_SIZE);
  else
    ((__global T_element*)address)[j] = element;
}

KOHASH_FAST_PATH void T_write_value(T_table const* t, kohash_address address, T_source source) {
  T_FOR_ELEMENTS(j, t) { T_write_element(address, j, T_GET_ELEMENT(source, j)); }
}

// Returns a result for kohash_await_result.
KOHASH_FAST_PATH uint T_write_element_coherent(kohash_address address, ulong j, T_element element) {
  uint result = 0;
  T_value_bits const bits = T_to_bits(element);
  for (uint i = 0; i < T_ELEMENT_SIZE / T_PIECE_SIZE; ++i)
    result ^= kohash_store_coherent(address + j * T_ELEMENT_SIZE + i * T_PIECE_SIZE,
                                    T_FITS_WORD         ? bits.word
                                    : T_PIECE_SIZE == 4 ? bits.words[i]
                                                        : bits.bytes[i],
                                    T_PIECE_SIZE);
  return result;
}

// Writes a value, which is visible to every work-group before this work item's later accesses.
KOHASH_FAST_PATH void T_release_value(T_table const* t, kohash_address address, T_source source) {
  uint result = 0;
  T_FOR_ELEMENTS(j, t) { result ^= T_write_element_coherent(address, j, T_GET_ELEMENT(source, j)); }
  kohash_await_result(t->buffer, result);
}

// Completes this work item's earlier accesses to a value, and lets its later plain loads see what
// other work-groups have released.
KOHASH_FAST_PATH void T_acquire_value(T_table const* t, kohash_address address) {
  uint result = 0;
  if (!KOHASH_ON_CPU) {
    uint const bytes = T_PIECE_SIZE == 8 ? 8 : 4;
    kohash_address const end = address + (ulong)t->element_count * T_ELEMENT_SIZE;
    for (address = (kohash_address)kohash_get_enclosing_word(address); address < end;
         address += bytes)
      result ^= (uint)kohash_load_coherent(address, bytes);
  }
  kohash_await_result(t->buffer, result);
}

KOHASH_FAST_PATH T_element T_reduce_elements(T_element a, T_element b) {
  T_value_bits result = T_to_bits(a);
  T_value_bits const operand = T_to_bits(b);
  for (uint i = 0; i < T_ELEMENT_SIZE / T_UNIT_SIZE; ++i)
    result.units[i] = T_operate(result.units[i], operand.units[i]);
  return result.element;
}

// Reduces into a value that no other work item changes, perhaps because its lock `is_held`. False
// if the result is the EmptyValue.
KOHASH_FAST_PATH bool T_accumulate_exclusive(T_table const* t, kohash_address address,
                                             T_source source, bool is_held) {
  uint result = 0;
  if (is_held) T_acquire_value(t, address);
  T_FOR_ELEMENTS(j, t) {
    T_element const reduced =
        T_reduce_elements(T_read_element(address, j), T_GET_ELEMENT(source, j));
    if (KOHASH_UNLIKELY(T_is_empty_value(t, reduced))) return false;
    if (is_held)
      result ^= T_write_element_coherent(address, j, reduced);
    else
      T_write_element(address, j, reduced);
  }
  if (is_held) kohash_await_result(t->buffer, result);
  return true;
}

KOHASH_FAST_PATH ulong T_unit_to_word(T_unit unit) {
  T_value_bits bits = T_from_word(0);
  bits.units[0] = unit;
  return bits.word;
}

// A compare-and-swap that a CPU skips if it would change nothing. A GPU's `expected` may be stale.
KOHASH_FAST_PATH bool T_try_update_word(kohash_address address, ulong* expected, ulong desired,
                                        uint bytes) {
  return (KOHASH_ON_CPU && desired == *expected) ||
         kohash_compare_exchange(address, expected, desired, bytes, true);
}

#if defined(KOHASH_RUNS) && !KOHASH_RUNS && defined(T_IDENTITY_WORD)
#define T_MERGES_BY_EXCHANGE 1

// Under heavy contention, compare-and-swap loops take a quadratic number of attempts. An exchange
// never fails: at random, a work item either moves the stored word into its operand, or stores its
// operand and continues with the word that it displaced. Meanwhile the stored word is only a
// partial result, so this is for bulk calls alone.
KOHASH_FAST_PATH void T_merge_unit(kohash_address address, T_unit operand) {
  for (ulong random_state = get_global_id(0);;) {
    random_state = kohash_scramble(random_state + 1);
    bool const stores_operand = random_state >> 63 != 0;
    ulong const displaced = kohash_exchange(
        address, stores_operand ? T_unit_to_word(operand) : T_IDENTITY_WORD, T_UNIT_SIZE);
    if (stores_operand && displaced == T_IDENTITY_WORD) return;
    operand = stores_operand ? T_from_word(displaced).units[0]
                             : T_operate(T_from_word(displaced).units[0], operand);
  }
}
#else
#define T_MERGES_BY_EXCHANGE 0
#endif

KOHASH_FAST_PATH void T_accumulate_unit(kohash_address address, T_unit operand) {
  if (T_ADDS_INTEGERS && T_UNIT_SIZE == 4) {
    atomic_add((volatile __global uint*)address, (uint)T_unit_to_word(operand));
  } else if (T_ADDS_INTEGERS && T_UNIT_SIZE == 8) {
    atom_add((volatile __global ulong*)address, T_unit_to_word(operand));
  } else {
    ulong expected = kohash_load(address, T_UNIT_SIZE);
    for (uint attempt_count = 0; !T_MERGES_BY_EXCHANGE || attempt_count < 2; ++attempt_count) {
      ulong const desired = T_unit_to_word(T_operate(T_from_word(expected).units[0], operand));
      if (T_try_update_word(address, &expected, desired, T_UNIT_SIZE)) return;
    }
#if T_MERGES_BY_EXCHANGE
    T_merge_unit(address, operand);
#endif
  }
}

// Reduces into a value that other work items may change. False if the result is the EmptyValue.
KOHASH_FAST_PATH bool T_accumulate_concurrent(T_table const* t, ulong slot_id, T_source source) {
  kohash_address const address = T_get_value_address(t, slot_id);
  if (T_UNIT_FITS_WORD && !t->has_empty_value) {
    T_FOR_ELEMENTS(j, t) {
      T_value_bits const operand = T_to_bits(T_GET_ELEMENT(source, j));
      for (uint i = 0; i < T_ELEMENT_SIZE / T_UNIT_SIZE; ++i)
        T_accumulate_unit(address + j * T_ELEMENT_SIZE + i * T_UNIT_SIZE, operand.units[i]);
    }
    return true;
  }
  bool is_valid = false;
  if (T_IS_NARROW) {
    ulong expected = kohash_load(address, T_ELEMENT_SIZE);
    ulong desired;
    do {
      T_element const reduced =
          T_reduce_elements(T_from_word(expected).element, T_GET_ELEMENT(source, 0));
      is_valid = !T_is_empty_value(t, reduced);
      desired = is_valid ? T_to_bits(reduced).word : expected;
    } while (!T_try_update_word(address, &expected, desired, T_ELEMENT_SIZE));
  } else if (T_IS_MIXED) {  // a bulk call partitions such updates by key instead
    KOHASH_RETRY_UNTIL(is_done) {
      if (kohash_try_lock(T_get_lock_bits(t), T_to_slot_index(t, slot_id))) {
        is_valid = T_accumulate_exclusive(t, address, source, true);
        kohash_unlock(T_get_lock_bits(t), T_to_slot_index(t, slot_id));
        is_done = true;
      }
    }
  }
  return is_valid;
}

// Overwrites a wide value that other work items may change. In a bulk call, a lock holder assigns
// the same key, so a work item that finds the lock held counts as overwritten.
KOHASH_FAST_PATH void T_assign_under_lock(T_table const* t, ulong slot_id, T_source source) {
  KOHASH_RETRY_UNTIL(is_done) {
    bool const is_locked = kohash_try_lock(T_get_lock_bits(t), T_to_slot_index(t, slot_id));
    if (is_locked) {
      T_release_value(t, T_get_value_address(t, slot_id), source);
      kohash_unlock(T_get_lock_bits(t), T_to_slot_index(t, slot_id));
    }
    is_done = is_locked || !T_IS_MIXED;
  }
}

// Whether an insert stores the key's value. If no other work item reads a row, its caller does,
// since it can prefetch the row or share it among a subgroup.
KOHASH_FAST_PATH bool T_insert_stores_value(int access_mode) {
  return !T_HAS_ROWS || access_mode == KOHASH_CONCURRENT;
}
