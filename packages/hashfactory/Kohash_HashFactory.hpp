// Instantiates HashFactory's C calls for a key and a value type. See docs/hashfactory.md.
#ifndef KOHASH_HASHFACTORY_HPP
#define KOHASH_HASHFACTORY_HPP

#include "impl/api/Kohash_HashFactoryCalls.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types

/// Defines what KOHASH_HASHFACTORY_DECLARE(NAME, KEY, VALUE) declares. Use it once in a program,
/// outside any namespace.
#define KOHASH_HASHFACTORY_DEFINE(NAME, KEY, VALUE)                                                \
  using NAME##Hash_Calls = Kohash::HashFactory::Calls<KEY, VALUE>;                                 \
  extern "C" {                                                                                     \
  struct NAME##Hash_Factory_* NAME##Hash_CreateFactory(int types, VALUE* emptyValue,               \
                                                       size_t localWorkSize, cl_context* context,  \
                                                       cl_command_queue* queue) {                  \
    return static_cast<NAME##Hash_Factory_*>(NAME##Hash_Calls::create_factory(                     \
        __func__, types, emptyValue, localWorkSize, context, queue));                              \
  }                                                                                                \
  int NAME##Hash_DestroyFactory(NAME##Hash_Factory_* factory) {                                    \
    return NAME##Hash_Calls::destroy_factory(__func__, factory);                                   \
  }                                                                                                \
  struct NAME##Hash_Table_* NAME##Hash_CreateTable(NAME##Hash_Factory_* factory, int types,        \
                                                   size_t keyRange, size_t numEntries,             \
                                                   float loadFactor) {                             \
    return static_cast<NAME##Hash_Table_*>(NAME##Hash_Calls::create_table(                         \
        __func__, factory, types, keyRange, numEntries, loadFactor));                              \
  }                                                                                                \
  int NAME##Hash_DestroyTable(NAME##Hash_Table_* table) {                                          \
    return NAME##Hash_Calls::destroy_table(__func__, table);                                       \
  }                                                                                                \
  int NAME##Hash_SetupTable(NAME##Hash_Table_* table) {                                            \
    return NAME##Hash_Calls::setup(__func__, table);                                               \
  }                                                                                                \
  int NAME##Hash_EmptyTable(NAME##Hash_Table_* table) {                                            \
    return NAME##Hash_Calls::empty(__func__, table);                                               \
  }                                                                                                \
  int NAME##Hash_GetTableType(NAME##Hash_Table_* table) {                                          \
    return NAME##Hash_Calls::kind(__func__, table);                                                \
  }                                                                                                \
  cl_mem NAME##Hash_GetTableDataBuffer(NAME##Hash_Table_* table) {                                 \
    return NAME##Hash_Calls::buffer(__func__, table);                                              \
  }                                                                                                \
  cl_mem* NAME##Hash_GetTableDataBufferPtr(NAME##Hash_Table_* table) {                             \
    return NAME##Hash_Calls::buffer_address(__func__, table);                                      \
  }                                                                                                \
  char const* NAME##Hash_GetKernelSourceString() {                                                 \
    static char const* const source = NAME##Hash_Calls::kernel_source(__func__, #NAME "Hash_");    \
    return source;                                                                                 \
  }                                                                                                \
  int NAME##Hash_QuerySingle(NAME##Hash_Table_* table, KEY key, VALUE* out) {                      \
    return NAME##Hash_Calls::query_single(__func__, table, key, out);                              \
  }                                                                                                \
  int NAME##Hash_InsertSingle(NAME##Hash_Table_* table, KEY key, VALUE value) {                    \
    return NAME##Hash_Calls::insert_single<true>(__func__, table, key, value);                     \
  }                                                                                                \
  int NAME##Hash_InsertSingleNoOverwrite(NAME##Hash_Table_* table, KEY key, VALUE value) {         \
    return NAME##Hash_Calls::insert_single<false>(__func__, table, key, value);                    \
  }                                                                                                \
  int NAME##Hash_Query(NAME##Hash_Table_* table, size_t n, KEY* keys, VALUE* out) {                \
    return NAME##Hash_Calls::query(__func__, table, n, keys, out);                                 \
  }                                                                                                \
  int NAME##Hash_Insert(NAME##Hash_Table_* table, size_t n, KEY* keys, VALUE* values) {            \
    return NAME##Hash_Calls::insert(__func__, table, n, keys, values, true);                       \
  }                                                                                                \
  int NAME##Hash_InsertNoOverwrite(NAME##Hash_Table_* table, size_t n, KEY* keys, VALUE* values) { \
    return NAME##Hash_Calls::insert(__func__, table, n, keys, values, false);                      \
  }                                                                                                \
  int NAME##Hash_BufferQuery(NAME##Hash_Table_* table, size_t n, cl_mem keys, cl_mem out) {        \
    return NAME##Hash_Calls::query_buffer(__func__, table, n, keys, out);                          \
  }                                                                                                \
  int NAME##Hash_BufferInsert(NAME##Hash_Table_* table, size_t n, cl_mem keys, cl_mem values) {    \
    return NAME##Hash_Calls::insert_buffer(__func__, table, n, keys, values, true);                \
  }                                                                                                \
  int NAME##Hash_BufferInsertNoOverwrite(NAME##Hash_Table_* table, size_t n, cl_mem keys,          \
                                         cl_mem values) {                                          \
    return NAME##Hash_Calls::insert_buffer(__func__, table, n, keys, values, false);               \
  }                                                                                                \
  }                                                                                                \
  KOHASH_HASHFACTORY_DECLARE(NAME, KEY, VALUE)

// NOLINTEND(bugprone-macro-parentheses)

#endif
