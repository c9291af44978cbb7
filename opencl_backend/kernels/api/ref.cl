// The functions for users' kernels. Each takes the table's buffer; see docs/opencl.md.

#define T_OPEN(buffer) T_open_table(buffer, T_get_scheme(buffer))

KOHASH_FAST_PATH ulong T_find_key(T_table const* t, T_key key) {
  T_packed const packed = T_pack_key(key);
  return T_find_slot_id(t, &packed, T_compute_position(t, &packed));
}

// A pointer through which plain loads see the value that was published with the slot's key.
KOHASH_FAST_PATH __global T_element* T_get_value_pointer(T_table const* t, ulong slot_id) {
  kohash_address const address = T_get_value_address(t, slot_id);
  bool const is_loaded_with_key =
      t->scheme == KOHASH_SENTINEL || (t->scheme == KOHASH_COMPACT && T_IS_SLOT_ATOMIC);
  if (T_IS_MIXED && t->element_count != 0 && (KOHASH_ON_CPU || !is_loaded_with_key))
    T_acquire_value(t, address);
  return (__global T_element*)address;
}

// The stored value or row, or null.
KOHASH_FAST_PATH __global T_element* T_find_ptr(__global void* table, T_key key) {
  T_table const t = T_OPEN(table);
  ulong const slot_id = T_find_key(&t, key);
  if (slot_id == KOHASH_INVALID_SLOT_ID) return 0;
  return T_get_value_pointer(&t, slot_id);
}

KOHASH_FAST_PATH bool T_contains(__global void* table, T_key key) {
  T_table const t = T_OPEN(table);
  return T_find_key(&t, key) != KOHASH_INVALID_SLOT_ID;
}

// The key's slot index, or else an index for which valid_at is false.
KOHASH_FAST_PATH ulong T_find_slot(__global void* table, T_key key) {
  T_table const t = T_OPEN(table);
  ulong const slot_id = T_find_key(&t, key);
  return slot_id == KOHASH_INVALID_SLOT_ID ? slot_id : T_to_slot_index(&t, slot_id);
}

KOHASH_FAST_PATH ulong T_slots(__global void* table) { return KOHASH_FIELD(ulong, table, SLOTS); }

KOHASH_FAST_PATH bool T_valid_at(__global void* table, ulong i) {
  T_table const t = T_OPEN(table);
  return i < T_slots(table) && T_is_occupied(&t, T_to_slot_id(&t, i));
}

KOHASH_FAST_PATH T_key T_key_at(__global void* table, ulong i) {
  T_table const t = T_OPEN(table);
  return T_get_stored_key(&t, T_to_slot_id(&t, i));
}

KOHASH_FAST_PATH __global T_element* T_value_at(__global void* table, ulong i) {
  T_table const t = T_OPEN(table);
  return T_get_value_pointer(&t, T_to_slot_id(&t, i));
}

#if T_HAS_VALUES
KOHASH_FAST_PATH T_element T_find(__global void* table, T_key key, T_element missing) {
  __global T_element* const stored = T_find_ptr(table, key);
  return stored != 0 ? T_read_element((kohash_address)stored, 0) : missing;
}
#endif

#if T_IS_MIXED

// A kernel cannot abort, so it must check the status.
#define T_UPDATE KOHASH_FAST_PATH __attribute__((warn_unused_result))

// If the status is KOHASH_FULL or KOHASH_INVALID, `value` is null and valid_at(slot_index) is
// false.
typedef struct {
  int status;
  ulong slot_index;
  __global T_element* value;
} T_insert_result;

KOHASH_FAST_PATH kohash_insert_result T_apply(__global void* table, T_key key, T_source value,
                                              int update_op) {
  T_table const t = T_OPEN(table);
  T_packed const packed = T_pack_key(key);
  kohash_insert_result const result = T_update(&t, &packed, value, update_op, KOHASH_CONCURRENT);
  T_count_inserted(&t, result.status == KOHASH_INSERTED);
  return result;
}

KOHASH_FAST_PATH T_insert_result T_make_insert_result(__global void* table,
                                                      kohash_insert_result inserted) {
  T_table const t = T_OPEN(table);
  T_insert_result result = {inserted.status, KOHASH_INVALID_SLOT_ID, 0};
  if (inserted.status >= KOHASH_FULL) return result;
  result.slot_index = T_to_slot_index(&t, inserted.slot_id);
  result.value = T_get_value_pointer(&t, inserted.slot_id);
  return result;
}

KOHASH_FAST_PATH bool T_erase(__global void* table, T_key key) {
  T_table const t = T_OPEN(table);
  T_packed const packed = T_pack_key(key);
  bool const is_erased = T_erase_key(&t, &packed, true);
  T_count_erased(&t, is_erased);
  return is_erased;
}

#if T_HAS_ROWS
typedef __global T_element const* T_argument;
KOHASH_FAST_PATH T_source T_make_source(T_argument row) {
  T_source const source = {row, 1};
  return source;
}
#else
typedef T_element T_argument;
KOHASH_FAST_PATH T_source T_make_source(T_argument value) { return value; }
#endif

#if T_HAS_VALUES || T_HAS_ROWS
T_UPDATE int T_insert(__global void* table, T_key key, T_argument value) {
  return T_apply(table, key, T_make_source(value), KOHASH_INSERT_IF_ABSENT).status;
}

T_UPDATE T_insert_result T_find_or_insert(__global void* table, T_key key, T_argument value) {
  return T_make_insert_result(table,
                              T_apply(table, key, T_make_source(value), KOHASH_INSERT_IF_ABSENT));
}

T_UPDATE int T_insert_or_assign(__global void* table, T_key key, T_argument value) {
  return T_apply(table, key, T_make_source(value), KOHASH_INSERT_OR_ASSIGN).status;
}

#if T_HAS_OPERATION
T_UPDATE int T_accumulate(__global void* table, T_key key, T_argument value) {
  return T_apply(table, key, T_make_source(value), KOHASH_ACCUMULATE).status;
}
#endif
#else
T_UPDATE int T_insert(__global void* table, T_key key) {
  return T_apply(table, key, 0, KOHASH_INSERT_IF_ABSENT).status;
}

T_UPDATE T_insert_result T_find_or_insert(__global void* table, T_key key) {
  return T_make_insert_result(table, T_apply(table, key, 0, KOHASH_INSERT_IF_ABSENT));
}
#endif

#endif
