// One type of table as a work item holds it: its descriptor, its keys as 32-bit words, and its
// hash.
//
// T_IS_MIXED is set for a user's kernel, in which inserts, erases and look-ups may overlap.

typedef char T_assert_sizes_match_the_host[sizeof(T_key) == T_KEY_SIZE &&  //
                                                   sizeof(T_element) == T_ELEMENT_SIZE
                                               ? 1
                                               : -1];

typedef struct {
  kohash_address buffer;
  kohash_address slot_data;
  kohash_address metadata;  // overflow counts, or presence bits
  kohash_address rows;
  struct kohash_probe_parameters probe_parameters;
  ulong first_key;
  ulong key_span;
  uint scheme;
  uint element_count;  // of a value
  uint part;  // this work item processes the elements part, part + part_count, ... of a row
  uint part_count;
  bool has_empty_value;
  T_element empty_value;
} T_table;

// A constant `scheme` lets the compiler drop the other schemes' code. Unused fields are never
// loaded.
KOHASH_FAST_PATH T_table T_open_table(__global void* buffer, uint scheme) {
  T_table t;
  t.buffer = (kohash_address)buffer;
  t.slot_data = t.buffer + KOHASH_AT_SLOT_DATA;
  t.metadata = t.slot_data + KOHASH_FIELD(ulong, buffer, METADATA_OFFSET);
  t.rows = t.slot_data + KOHASH_FIELD(ulong, buffer, ROWS_OFFSET);
  t.probe_parameters = KOHASH_FIELD(struct kohash_probe_parameters, buffer, PROBE_PARAMETERS);
  t.first_key = KOHASH_FIELD(ulong, buffer, FIRST_KEY);
  t.key_span = KOHASH_FIELD(ulong, buffer, KEY_SPAN);
  t.scheme = scheme;
  t.element_count = T_HAS_ROWS ? KOHASH_FIELD(uint, buffer, WIDTH) : T_HAS_VALUES;
  t.part = 0;
  t.part_count = 1;
  t.has_empty_value = T_HAS_VALUES && KOHASH_FIELD(uint, buffer, HAS_EMPTY_VALUE) != 0;
  t.empty_value = *(__global T_element*)(t.slot_data + KOHASH_FIELD(ulong, buffer, END_OFFSET));
  return t;
}

#define T_FOR_ELEMENTS(j, t)                                         \
  for (ulong j = T_HAS_ROWS ? (t)->part : 0; j < (t)->element_count; \
       j += T_HAS_ROWS ? (t)->part_count : 1)

KOHASH_FAST_PATH uint T_get_scheme(__global void* buffer) {
  uint const scheme = T_IS_ORDINAL ? KOHASH_FIELD(uint, buffer, SCHEME) : KOHASH_COMPACT;
  return scheme == KOHASH_COMPACT                         ? KOHASH_COMPACT
         : T_CAN_BE_SENTINEL && scheme == KOHASH_SENTINEL ? KOHASH_SENTINEL
                                                          : KOHASH_BITMAP;
}

typedef struct {
  uint words[T_KEY_WORD_COUNT];
  ulong ordinal;
  bool is_valid;  // false if the key holds a NaN
} T_packed;

typedef union {
  T_key key;
  uchar bytes[T_KEY_SIZE];
  uint words[(T_KEY_SIZE + 3) / 4];
  ulong pairs[(T_KEY_SIZE + 7) / 8];
} T_key_bits;

#define T_CHECK_FLOAT(offset)                                               \
  packed.is_valid &= (bits.words[offset / 4] & 0x7FFFFFFFU) <= 0x7F800000U; \
  if (bits.words[offset / 4] << 1 == 0) bits.words[offset / 4] = 0;
#define T_CHECK_DOUBLE(offset)                                          \
  packed.is_valid &= bits.pairs[offset / 8] << 1 >> 1 <= 0x7FFUL << 52; \
  if (bits.pairs[offset / 8] << 1 == 0) bits.pairs[offset / 8] = 0;
#define T_PACK_WORD(to, from) packed.words[to / 4] = bits.words[from / 4];
#define T_PACK_BYTE(to, from) packed.words[to / 4] |= (uint)bits.bytes[from] << to % 4 * 8;
#define T_UNPACK_WORD(from, to) bits.words[to / 4] = words[from / 4];
#define T_UNPACK_BYTE(from, to) bits.bytes[to] = (uchar)(words[from / 4] >> from % 4 * 8);

KOHASH_FAST_PATH T_packed T_pack_key(T_key key) {
  T_key_bits bits;
  bits.key = key;
  T_packed packed = {{0}, 0, true};
  T_FOR_KEY_FLOATS(T_CHECK_FLOAT, T_CHECK_DOUBLE)
  T_FOR_KEY_PIECES(T_PACK_WORD, T_PACK_BYTE)
#if T_IS_ORDINAL
  packed.ordinal = (ulong)key;
#endif
  return packed;
}

KOHASH_FAST_PATH T_key T_unpack_key(uint const* words) {
  T_key_bits bits;
  for (uint i = 0; i < (T_KEY_SIZE + 7) / 8; ++i) bits.pairs[i] = 0;
  T_FOR_KEY_PIECES(T_UNPACK_WORD, T_UNPACK_BYTE)
  return bits.key;
}

// Words i and i + 1 as one ulong; word i alone if it is the last.
KOHASH_FAST_PATH ulong T_get_word_pair(T_packed const* key, uint i) {
  return key->words[i] |
         (i + 1 < T_KEY_WORD_COUNT ? (ulong)key->words[(i + 1) % T_KEY_WORD_COUNT] << 32 : 0);
}

// The default hash of a key.
KOHASH_FAST_PATH ulong T_fold_key(T_packed const* key) {
  return kohash_hash_key_words(key->words, T_KEY_WORD_COUNT, T_KEY_FIELD_WORD_COUNT);
}

// The key's hash, before the table mixes it.
KOHASH_FAST_PATH ulong T_hash_key(T_packed const* key) {
#if T_HAS_USER_HASH
  return T_user_hash(T_unpack_key(key->words));
#else
  return T_fold_key(key);
#endif
}

// The key's hash position. In a perfect table it is the offset in the KeyRange, and greater than
// key_span for a key outside it.
KOHASH_FAST_PATH ulong T_compute_position(T_table const* t, T_packed const* key) {
  return t->scheme == KOHASH_COMPACT
             ? kohash_reduce_to_position(&t->probe_parameters, T_hash_key(key))
             : key->ordinal - t->first_key;
}

// The bucket after `bucket`, which is `steps` steps into the probe sequence of `hash_position`.
KOHASH_FAST_PATH ulong T_get_next_bucket(T_table const* t, ulong hash_position, ulong bucket,
                                         ulong steps) {
  return kohash_get_next_bucket(&t->probe_parameters, hash_position, bucket, steps);
}

KOHASH_FAST_PATH bool T_is_valid(T_table const* t, T_packed const* key) {
  return T_IS_ORDINAL ? key->ordinal - t->first_key <= t->key_span : key->is_valid;
}

KOHASH_FAST_PATH kohash_address T_get_lock_bits(T_table const* t) {
  return t->slot_data + KOHASH_FIELD(ulong, t->buffer, LOCKS_OFFSET);
}

// Only a compact table stores its size.
KOHASH_FAST_PATH void T_count_inserted(T_table const* t, ulong key_count) {
  if (t->scheme == KOHASH_COMPACT && key_count != 0)
    kohash_count_keys(t->buffer + KOHASH_AT_INSERTED_COUNTER, key_count);
}

KOHASH_FAST_PATH void T_count_erased(T_table const* t, ulong key_count) {
  if (t->scheme != KOHASH_COMPACT || key_count == 0) return;
  kohash_count_keys(t->buffer + KOHASH_AT_ERASED_COUNTER, key_count);
  if (KOHASH_FIELD(uint, t->buffer, IS_OVER_CAPACITY) != 0)
    KOHASH_FIELD(volatile uint, t->buffer, IS_OVER_CAPACITY) = 0;
}
