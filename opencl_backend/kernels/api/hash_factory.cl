// HashFactory's OpenCL interface, over the functions for users' kernels. The functions are not
// static, because a client whose source comes first declares them itself.

#ifndef HASH_EXIT_CODE_NORMAL
#define HASH_EXIT_CODE_NORMAL -1
#define HASH_EXIT_CODE_ERROR -2
#define HASH_EXIT_CODE_OVERWRITE -3
#define HASH_EXIT_CODE_KEY_DNE -4
#define HASH_EXIT_CODE_CYCLE -5
#define HASH_EXIT_CODE_MAX_ENTRIES_EXCEEDED -6
#define HASH_EXIT_CODE_BUCKET_INDEX_OOB -7
#endif
#ifndef HASH_SEARCH_CODE_MATCH
#define HASH_SEARCH_CODE_MATCH 0
#define HASH_SEARCH_CODE_MISMATCH 1
#define HASH_SEARCH_CODE_EMPTY 2
#endif
#ifndef HASH_BUCKET_STATUS_EMPTY
#define HASH_BUCKET_STATUS_EMPTY -1
#define HASH_BUCKET_STATUS_FULL -2
#define HASH_BUCKET_STATUS_LOCK -3
#endif
#ifndef HASH_REPORT_NEVER
#define HASH_REPORT_NEVER 0
#define HASH_REPORT_CYCLE 1
#define HASH_REPORT_END 2
#endif
#ifndef IDENTITY_PERFECT_CL_HASH_ID
#define IDENTITY_PERFECT_CL_HASH_ID KOHASH_BITMAP_ID
#define IDENTITY_SENTINEL_PERFECT_CL_HASH_ID KOHASH_SENTINEL_ID
#define LCG_LINEAR_OPEN_COMPACT_CL_HASH_ID KOHASH_LINEAR_ID
#define LCG_QUADRATIC_OPEN_COMPACT_CL_HASH_ID KOHASH_QUADRATIC_ID
#endif

KOHASH_FAST_PATH bool T_is_known_kind(__global char* table) {
  uint const id = KOHASH_FIELD(uint, table, KIND_ID);
  return id == KOHASH_BITMAP_ID || id == KOHASH_SENTINEL_ID || id == KOHASH_LINEAR_ID ||
         id == KOHASH_QUADRATIC_ID;
}

// A Range kernel returns nothing, and old clients ignore the codes, so failed inserts are
// counted for the host to report.
KOHASH_FAST_PATH int T_count_failed_insert(__global char* table, int code) {
  atom_add(code == HASH_EXIT_CODE_CYCLE
               ? &KOHASH_FIELD(volatile ulong, table, FULL_INSERT_COUNT)
               : &KOHASH_FIELD(volatile ulong, table, INVALID_INSERT_COUNT),
           1UL);
  return code;
}

// Here the EmptyValue may be stored, and makes the key absent.
KOHASH_FAST_PATH int T_insert_single(__global char* table, T_key key, T_element value,
                                     int update_op) {
  if (!T_is_known_kind(table)) return HASH_EXIT_CODE_ERROR;
  int const status = T_apply(table, key, value, update_op).status;
  if (status == KOHASH_INSERTED) return HASH_EXIT_CODE_NORMAL;
  if (status == KOHASH_EXISTING) return HASH_EXIT_CODE_OVERWRITE;
  if (status == KOHASH_FULL) return T_count_failed_insert(table, HASH_EXIT_CODE_CYCLE);
  T_table const t = T_OPEN(table);
  T_packed const packed = T_pack_key(key);
  if (!T_is_valid(&t, &packed))
    return T_count_failed_insert(table, HASH_EXIT_CODE_BUCKET_INDEX_OOB);
  return update_op == KOHASH_INSERT_OR_ASSIGN && T_erase(table, key) ? HASH_EXIT_CODE_OVERWRITE
                                                                     : HASH_EXIT_CODE_NORMAL;
}

int T_QuerySingle(__global char* table, T_key key, __global T_element* out) {
  if (!T_is_known_kind(table)) return HASH_EXIT_CODE_ERROR;
  __global T_element* const stored = T_find_ptr(table, key);
  if (stored == 0) return HASH_EXIT_CODE_KEY_DNE;
  *out = T_read_element((kohash_address)stored, 0);
  return HASH_EXIT_CODE_NORMAL;
}

int T_InsertSingle(__global char* table, T_key key, T_element value) {
  return T_insert_single(table, key, value, KOHASH_INSERT_OR_ASSIGN);
}

int T_InsertSingleNoOverwrite(__global char* table, T_key key, T_element value) {
  return T_insert_single(table, key, value, KOHASH_INSERT_IF_ABSENT);
}

// Defines the batch form of a Single function, and the two Range kernels. `value` is item i's.
#define T_DEFINE_BATCHES(Batch, Single, RangeBatch, RangeSingle, value)                     \
  int Batch(__global char* table, unsigned int n, __global T_key* keys,                     \
            __global T_element* values) {                                                   \
    int last_code = T_is_known_kind(table) ? HASH_EXIT_CODE_NORMAL : HASH_EXIT_CODE_ERROR;  \
    for (size_t i = 0; i < n; ++i) {                                                        \
      int const code = Single(table, keys[i], value);                                       \
      if (code != HASH_EXIT_CODE_NORMAL) last_code = code;                                  \
    }                                                                                       \
    return last_code;                                                                       \
  }                                                                                         \
  __kernel void RangeBatch(__global char* table, unsigned int items, unsigned int n,        \
                           __global T_key* keys, __global T_element* values) {              \
    size_t const g = get_global_id(0);                                                      \
    if (g < items) Batch(table, n, keys + g * n, values + g * n);                           \
  }                                                                                         \
  __kernel void RangeSingle(__global char* table, unsigned int items, __global T_key* keys, \
                            __global T_element* values) {                                   \
    size_t const i = get_global_id(0);                                                      \
    if (i < items) Single(table, keys[i], value);                                           \
  }

T_DEFINE_BATCHES(T_Query, T_QuerySingle, T_RangeQuery, T_RangeQuerySingle, values + i)
T_DEFINE_BATCHES(T_Insert, T_InsertSingle, T_RangeInsert, T_RangeInsertSingle, values[i])
T_DEFINE_BATCHES(T_InsertNoOverwrite, T_InsertSingleNoOverwrite, T_RangeInsertNoOverwrite,
                 T_RangeInsertSingleNoOverwrite, values[i])
