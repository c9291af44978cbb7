/* A C99 client with an old program's habits. It prints "passed" as the last thing that it does.
 * With the argument "region" it makes its first factory in an OpenMP region; with "fork" it forks.
 */
#define _POSIX_C_SOURCE 200809L
#include <sys/wait.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "HashFactory/HashFactory.h"

#include "HashFactory.h"

#if defined(HASH_TYPE) || defined(HASH_CL_TYPE) || defined(HASH_OPENMP_TYPE) || \
    defined(HASH_LOAD_FACTOR) || defined(MIN) || defined(MAX) || defined(bool) || defined(true)
#error "the header takes a name that clients use"
#endif
typedef int bool;

#ifdef _OPENMP
#define OMP(directive) _Pragma(#directive)
#else
#define OMP(directive)
#endif

#define CHECK(condition) check(condition, #condition)
#define COUNT 20000

static intintHash_Factory* factory;
static intintHash_Table* long_lived_table;

static void check(bool condition, const char* text) {
  if (condition) return;
  printf("FAILED: %s\n", text);
  fflush(stdout);
  _Exit(EXIT_FAILURE);
}

static void check_constants(void) {
  const int rows[4][4] = {
      {IDENTITY_PERFECT_HASH_ID, IDENTITY_PERFECT_CL_HASH_ID, IDENTITY_PERFECT_OPENMP_HASH_ID,
       HASH_NOSENTINEL_PERFECT_HASHES},
      {IDENTITY_SENTINEL_PERFECT_HASH_ID, IDENTITY_SENTINEL_PERFECT_CL_HASH_ID,
       IDENTITY_SENTINEL_PERFECT_OPENMP_HASH_ID, HASH_SENTINEL_PERFECT_HASHES},
      {LCG_LINEAR_OPEN_COMPACT_HASH_ID, LCG_LINEAR_OPEN_COMPACT_CL_HASH_ID,
       LCG_LINEAR_OPEN_COMPACT_OPENMP_HASH_ID, HASH_LINEAR_COMPACT_HASHES},
      {LCG_QUADRATIC_OPEN_COMPACT_HASH_ID, LCG_QUADRATIC_OPEN_COMPACT_CL_HASH_ID,
       LCG_QUADRATIC_OPEN_COMPACT_OPENMP_HASH_ID, HASH_QUADRATIC_COMPACT_HASHES}};
  const int first_row[4] = {1, 16, 256, 273};
  for (uint i = 0; i < 16; ++i) CHECK(rows[i / 4][i % 4] == first_row[i % 4] << i / 4);
  CHECK(HASH_ALL_C_HASHES == 15 && HASH_ALL_CL_HASHES == 240 && HASH_ALL_OPENMP_HASHES == 3840);
  CHECK(HASH_ALL_HASHES == 4095 && HASH_PERFECT_HASHES == 819 && HASH_COMPACT_HASHES == 3276);
  CHECK(HASH_EXIT_CODE_KEY_DNE == -4 && HASH_EXIT_CODE_BUCKET_INDEX_OOB == -7);
  CHECK(Hash_GetReportLevel() == HASH_REPORT_NEVER);
  Hash_SetReportLevel(HASH_REPORT_END);
  CHECK(Hash_GetReportLevel() == 2);
}

static void make_factory(void) {
  int empty = -5;
  factory =
      intintHash_CreateFactory(HASH_ALL_C_HASHES | HASH_ALL_OPENMP_HASHES, &empty, 0, NULL, NULL);
}

/* Fills the table a key at a time, and reads it both ways. */
static void use_table(int kind) {
  intintHash_Table* table = intintHash_CreateTable(factory, kind, 2 * COUNT, COUNT, 0.3333333);
  int* keys = malloc(sizeof(int) * 2 * COUNT);
  int* out = keys + COUNT;
  CHECK(intintHash_GetTableType(table) == kind);
  OMP(omp parallel for)
  for (int i = 0; i < COUNT; ++i) intintHash_InsertSingle(table, 2 * i, i - 1);
  OMP(omp parallel for)
  for (int i = 0; i < COUNT; ++i) {
    int value = -9;
    intintHash_QuerySingle(table, i, &value);
    CHECK(value == (i % 2 == 0 ? i / 2 - 1 : -9));
    keys[i] = 2 * i;
  }
  intintHash_Query(table, COUNT, keys, out);
  for (int i = 0; i < COUNT; ++i) CHECK(out[i] == i - 1);
  intintHash_EmptyTable(table);
  intintHash_Insert(table, COUNT, keys, keys);
  intintHash_Query(table, COUNT, keys, out);
  CHECK(memcmp(keys, out, sizeof(int) * COUNT) == 0);
  free(keys);
  intintHash_DestroyTable(table);
}

/* OpenMP may then give a team fewer threads, and GCC's gives no more than the client's number. */
static void use_table_with_dynamic_teams(int kind) {
#ifdef _OPENMP
  const int threads = omp_get_max_threads();
  omp_set_dynamic(1);
  omp_set_num_threads(1);
  use_table(kind);
  CHECK(omp_get_dynamic());
  omp_set_dynamic(0);
  omp_set_num_threads(threads);
#else
  use_table(kind);
#endif
}

static void check_that_a_child_can_exit(void) {
  int status = -1;
  pid_t child = fork();
  if (child == 0) {
    long_lived_table = NULL;
    exit(EXIT_SUCCESS);
  }
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* Registered first, so it runs after the library has shut down. */
static void use_table_at_exit(void) {
  int value = 0;
  if (long_lived_table == NULL) return;
  intintHash_QuerySingle(long_lived_table, 3, &value);
  CHECK(value == 4);
  CHECK(intintHash_DestroyTable(long_lived_table) == 0);
  CHECK(Hash_GetLastError() == NULL);
  puts("passed");
}

int main(int argc, char** argv) {
  static const int kinds[] = {1, 2, 4, 8, 256, 512, 1024, 2048};
  const char* mode = argc > 1 ? argv[1] : "";
  atexit(use_table_at_exit);
  CLHash_Init(argv[0]);
  check_constants();

  srand((unsigned)argc);
  const int next_random = rand();
  srand((unsigned)argc);
  if (strcmp(mode, "region") == 0) {
    OMP(omp parallel)
    OMP(omp single)
    make_factory();
  } else {
    make_factory();
  }
  for (int i = 0; i < 8; ++i) use_table(kinds[i]);
  OMP(omp parallel for) /* a table for each thread */
  for (int i = 0; i < 8; ++i) use_table(kinds[i]);
  use_table_with_dynamic_teams(IDENTITY_SENTINEL_PERFECT_OPENMP_HASH_ID);
  CHECK(rand() == next_random);

  long_lived_table = intintHash_CreateTable(factory, 0, 0, 0, 0);
  intintHash_InsertSingle(long_lived_table, 3, 4);
  if (strcmp(mode, "fork") == 0) check_that_a_child_can_exit();
  return 0;
}
