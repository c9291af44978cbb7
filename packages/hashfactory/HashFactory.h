/* HashFactory's C interface, on Kohash's tables. See docs/hashfactory.md.
 * The design improves on LANL Copyright Disclosure C14043/LA-CC-14-003. */
#ifndef KOHASH_HASHFACTORY_H
#define KOHASH_HASHFACTORY_H

/* Clients rely on getting the first four from here. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stdint.h>

#include "CLHash_Utilities.h"
#include "impl/common/Kohash_HashFactoryConstants.h"

#ifndef UINT_TYPE
#define UINT_TYPE
typedef unsigned int uint;
#endif

#ifdef __cplusplus
#define KOHASH_C_FUNCTION extern "C"
#else
#define KOHASH_C_FUNCTION extern
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */

/* Declares the types and calls whose names start with NAME and `Hash_`. For types of your own, one
 * C++ file also needs KOHASH_HASHFACTORY_DEFINE, from Kohash_HashFactory.hpp.
 *
 * A call that returns a status gives 0, on a miss or an overwrite too, or else a negative exit
 * code. One that returns a handle gives NULL on failure. A miss leaves its output as it was. */
#define KOHASH_HASHFACTORY_DECLARE(NAME, KEY, VALUE)                                               \
  typedef struct NAME##Hash_Factory_ NAME##Hash_Factory;                                           \
  typedef struct NAME##Hash_Table_ NAME##Hash_Table;                                               \
  KOHASH_C_FUNCTION NAME##Hash_Factory* NAME##Hash_CreateFactory(                                  \
      int types, VALUE* emptyValue, size_t localWorkSize, cl_context* context,                     \
      cl_command_queue* queue);                                                                    \
  KOHASH_C_FUNCTION int NAME##Hash_DestroyFactory(NAME##Hash_Factory* factory);                    \
  KOHASH_C_FUNCTION NAME##Hash_Table* NAME##Hash_CreateTable(NAME##Hash_Factory* factory,          \
                                                             int types, size_t keyRange,           \
                                                             size_t numEntries, float loadFactor); \
  KOHASH_C_FUNCTION int NAME##Hash_DestroyTable(NAME##Hash_Table* table);                          \
  KOHASH_C_FUNCTION int NAME##Hash_SetupTable(NAME##Hash_Table* table);                            \
  KOHASH_C_FUNCTION int NAME##Hash_EmptyTable(NAME##Hash_Table* table);                            \
  KOHASH_C_FUNCTION int NAME##Hash_GetTableType(NAME##Hash_Table* table);                          \
  KOHASH_C_FUNCTION cl_mem NAME##Hash_GetTableDataBuffer(NAME##Hash_Table* table);                 \
  KOHASH_C_FUNCTION cl_mem* NAME##Hash_GetTableDataBufferPtr(NAME##Hash_Table* table);             \
  KOHASH_C_FUNCTION const char* NAME##Hash_GetKernelSourceString(void);                            \
  KOHASH_C_FUNCTION int NAME##Hash_QuerySingle(NAME##Hash_Table* table, KEY key, VALUE* out);      \
  KOHASH_C_FUNCTION int NAME##Hash_InsertSingle(NAME##Hash_Table* table, KEY key, VALUE value);    \
  KOHASH_C_FUNCTION int NAME##Hash_InsertSingleNoOverwrite(NAME##Hash_Table* table, KEY key,       \
                                                           VALUE value);                           \
  KOHASH_C_FUNCTION int NAME##Hash_Query(NAME##Hash_Table* table, size_t n, KEY* keys,             \
                                         VALUE* out);                                              \
  KOHASH_C_FUNCTION int NAME##Hash_Insert(NAME##Hash_Table* table, size_t n, KEY* keys,            \
                                          VALUE* values);                                          \
  KOHASH_C_FUNCTION int NAME##Hash_InsertNoOverwrite(NAME##Hash_Table* table, size_t n, KEY* keys, \
                                                     VALUE* values);                               \
  KOHASH_C_FUNCTION int NAME##Hash_BufferQuery(NAME##Hash_Table* table, size_t n, cl_mem keys,     \
                                               cl_mem out);                                        \
  KOHASH_C_FUNCTION int NAME##Hash_BufferInsert(NAME##Hash_Table* table, size_t n, cl_mem keys,    \
                                                cl_mem values);                                    \
  KOHASH_C_FUNCTION int NAME##Hash_BufferInsertNoOverwrite(NAME##Hash_Table* table, size_t n,      \
                                                           cl_mem keys, cl_mem values)

/* NOLINTEND(bugprone-macro-parentheses) */

KOHASH_HASHFACTORY_DECLARE(intint, int, int);
KOHASH_HASHFACTORY_DECLARE(int64double, int64_t, double);

/* The message of this thread's latest failure, or NULL if it has had none. It lasts until the
 * thread's next failure. */
KOHASH_C_FUNCTION const char* Hash_GetLastError(void);
/* Whether failures also print their message on stderr. They do at first, unless the environment has
 * KOHASH_QUIET=1. */
KOHASH_C_FUNCTION void Hash_SetErrorPrinting(int on);

KOHASH_C_FUNCTION char* Hash_ExitCodeString(int exitCode);
/* Prints the code's name on stdout, unless it is HASH_EXIT_CODE_NORMAL. */
KOHASH_C_FUNCTION void Hash_ExitCodeDebug(int exitCode);

/* The level is stored, and has no effect. */
KOHASH_C_FUNCTION void Hash_SetReportLevel(int level);
KOHASH_C_FUNCTION int Hash_GetReportLevel(void);

/* OpenCL C source of the intintHash_ device functions and kernels. Without OpenCL, a newline. */
KOHASH_C_FUNCTION const char* Hash_GetKernelSourceString(void);

/* The nearest Proth prime that is at most N, or above N. Both give N if it is less than 4. */
KOHASH_C_FUNCTION int largestProthPrimeUnder(int N);
KOHASH_C_FUNCTION int smallestProthPrimeAbove(int N);

#endif
