/* The hash and the probe order, in the subset of C that C++ and OpenCL C share. The including file
 * defines U32, U64, multiply_high, swap_bytes and KOHASH_FAST_PATH.
 *
 * Locality: in a large table, the low 6 bits of a hash are not mixed, but added to the home bucket.
 * So a run of 64 consecutive keys, or a brick of a mesh, lies in consecutive cache lines.
 *
 * A probe sequence has three phases:
 *   1. A few steps within the home bucket's tile, so that a GPU can build a tile by itself. They
 *      are multiples of 65 buckets, because the buckets of a run fill together.
 *   2. Jumps that depend on the key, which leave a full region.
 *   3. A sweep over all buckets, so that a key always finds a free slot. */
#ifndef KOHASH_PROBESEQUENCE_H
#define KOHASH_PROBESEQUENCE_H

#define KOHASH_GOLDEN 0x9E3779B97F4A7C15UL

#define KOHASH_RUN_LENGTH 64U

struct ProbeParameters {
  U64 buckets;
  U64 position_count; /* four for each bucket at which a run can start */
  U64 seed;        /* odd; differs with the size, so that one table's order is random to another */
  U64 offset_mask; /* the bits of a hash that are its offset in a run; 0 in a small table */
  U64 last_step;   /* the step at which the sweep ends */
  U32 tile_mask;   /* the buckets in a tile, minus one */
  U32 tile_steps;  /* the length of phase 1 */
  U32 step_increment; /* in phase 1, 0 is linear and 1 is quadratic */
};

/* A one-to-one mix whose high bits depend on all bits of the hash. */
KOHASH_FAST_PATH U64 mix_hash(U64 hash, U64 seed) {
  return swap_bytes(hash * seed) * KOHASH_GOLDEN;
}

/* For positions. It is quadratic in the hash, because mix_hash maps about one in a hundred
 * combinations of a stride and a seed to few buckets. It is not one-to-one. */
KOHASH_FAST_PATH U64 scatter_hash(U64 hash, U64 seed) {
  U64 const product = hash * seed;
  return product * swap_bytes(product);
}

/* Folds the next 64 bits of a wide key into its hash. */
KOHASH_FAST_PATH U64 fold_hash(U64 hash, U64 word) {
  return swap_bytes(hash * KOHASH_GOLDEN) + word;
}

/* The default hash of a key with `word_count` 32-bit words, and fields of `field_words` words. Its
 * low 6 bits come from the first fields: 6 from one, 3 each from two, or 2 each from three. So any
 * loop order over a mesh has locality. */
KOHASH_FAST_PATH U64 hash_key_words(U32 const* words, U32 word_count, U32 field_words) {
  U32 const field_count = word_count <= field_words ? 1 : word_count <= 2 * field_words ? 2 : 3;
  U32 const field_bits = 6 / field_count;
  U64 hash = 0;
  U32 offset = 0;
  for (U32 i = 0; i < word_count; i += 2) {
    U64 pair = 0;
    for (U32 j = i; j < i + 2 && j < word_count; ++j) {
      bool const has_offset_bits = field_count > 1 && j % field_words == 0 && j / field_words < 3;
      U32 const low_bits = has_offset_bits ? words[j] & ((1U << field_bits) - 1) : 0;
      if (has_offset_bits) offset |= low_bits << j / field_words * field_bits;
      pair |= (U64)(words[j] ^ low_bits) << (j - i) * 32;
    }
    hash = i == 0 ? pair : fold_hash(hash, pair);
  }
  if (field_count == 1) return hash;
  return (hash * KOHASH_GOLDEN & ~(U64)(KOHASH_RUN_LENGTH - 1)) | offset;
}

/* For estimating distinct keys: mix_hash leaves patterns in strided keys, and the hashes of one
 * region of a table begin alike. */
KOHASH_FAST_PATH U64 sketch_hash(U64 mixed) { return mix_hash(mixed ^ mixed >> 32, KOHASH_GOLDEN); }

KOHASH_FAST_PATH U64 compute_seed(U64 buckets) {
  return fold_hash(mix_hash(buckets, KOHASH_GOLDEN), 0) | 1;
}

/* A hash position gives a key's home bucket, and which of each bucket's four overflow counts the
 * key uses. */
KOHASH_FAST_PATH U64 reduce_to_position(struct ProbeParameters const* parameters, U64 hash) {
  U64 const offset = hash & parameters->offset_mask;
  return multiply_high(scatter_hash(hash ^ offset, parameters->seed), parameters->position_count) +
         4 * offset;
}
KOHASH_FAST_PATH U64 get_home_bucket(U64 hash_position) { return hash_position / 4; }
KOHASH_FAST_PATH U64 get_overflow_index(U64 bucket, U64 hash_position) {
  return 4 * bucket + hash_position % 4;
}

/* The bucket to visit after `bucket`, which was reached in `steps` steps. */
KOHASH_FAST_PATH U64 get_next_bucket(struct ProbeParameters const* parameters, U64 hash_position,
                                     U64 bucket, U64 steps) {
  if (steps < parameters->tile_steps) {
    U32 const step = (KOHASH_RUN_LENGTH + 1) * (1 + (U32)steps * parameters->step_increment);
    return bucket ^ (((U32)bucket ^ ((U32)bucket + step)) & parameters->tile_mask);
  }
  if (steps + parameters->buckets <= parameters->last_step)
    return multiply_high(mix_hash(hash_position + (steps << 40), parameters->seed),
                         parameters->buckets);
  return bucket + 1 < parameters->buckets ? bucket + 1 : 0;
}

/* An overflow count that reaches this stays there. */
#define KOHASH_SATURATED_COUNT 255
/* An insert compares the table's size with its capacity only after this many steps. */
#define KOHASH_MIN_CHECKED_STEPS 16

/* Every 32-bit key word of an empty slot holds its bucket's sentinel. The sentinel differs from
 * bucket to bucket, so no key is reserved: a key that contains it overflows that one bucket. */
KOHASH_FAST_PATH U32 get_empty_sentinel(U64 bucket) { return 4 * (U32)bucket + 0x6B000000U; }

/* The states of a slot that holds no key: its first word is the sentinel plus one of these. */
#define KOHASH_SLOT_EMPTY 0U
#define KOHASH_SLOT_ERASED 1U
#define KOHASH_SLOT_RESERVED 2U

KOHASH_FAST_PATH bool is_sentinel(U32 word, U32 empty_sentinel) {
  return (word ^ empty_sentinel) < 4;
}

#endif
