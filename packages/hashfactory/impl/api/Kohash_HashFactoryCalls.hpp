// The C calls for one pair of types. They check their arguments, and catch every exception.
#ifndef KOHASH_HASHFACTORYCALLS_HPP
#define KOHASH_HASHFACTORYCALLS_HPP

#include <cstring>

#include "Kohash_HashFactoryFactory.hpp"

namespace Kohash::HashFactory {

/// The C types are never defined: a handle is the address of a Factory or a Table. `call` is the
/// name that the client used.
template <class Key, class Value>
class Calls {
  using FactoryType = Factory<Key, Value>;
  using TableType = Table<Key, Value>;

 public:
  static void* create_factory(char const* call, int types, Value const* empty,
                              std::size_t local_size, cl_context const* context,
                              cl_command_queue const* queue) {
    return call_guarded<void*>(
        call, nullptr, [&] { return new FactoryType(types, empty, local_size, context, queue); });
  }

  static int destroy_factory(char const* call, void* factory) {
    if (factory == nullptr) return record_failure(HASH_EXIT_CODE_ERROR, call, no_factory);
    delete static_cast<FactoryType*>(factory);
    return 0;
  }

  static void* create_table(char const* call, void const* factory, int types, std::size_t key_range,
                            std::size_t entries, float load) {
    return call_guarded<void*>(call, nullptr, [&] {
      require(factory != nullptr, no_factory);
      return static_cast<FactoryType const*>(factory)->make_table(types, key_range, entries, load);
    });
  }

  static int destroy_table(char const* call, void* handle) {
    return with_table(call, handle, [](TableType& table) {
      if (Kokkos::is_initialized() || (table.kind() & HASH_ALL_CL_HASHES) != 0)
        delete &table;
      else
        leak_until_exit(&table);
      return 0;
    });
  }

  static int setup(char const* call, void* handle) {
    constexpr int no_op_kinds = HASH_SENTINEL_PERFECT_HASHES & ~HASH_ALL_CL_HASHES;
    return with_table(call, handle, [](TableType& table) {
      if ((table.kind() & no_op_kinds) == 0) table.empty();
      return 0;
    });
  }

  static int empty(char const* call, void* handle) {
    return with_table(call, handle, [](TableType& table) {
      table.empty();
      return 0;
    });
  }

  static int kind(char const* call, void* handle) {
    return with_table(call, handle, [](TableType& table) { return table.kind(); });
  }

  static cl_mem* buffer_address(char const* call, void* handle) {
    return call_guarded<cl_mem*>(call, nullptr, [&] { return get_table(handle).buffer(); });
  }

  static cl_mem buffer(char const* call, void* handle) {
    cl_mem const* const address = buffer_address(call, handle);
    return address != nullptr ? *address : nullptr;
  }

  /// The text lasts until the process ends.
  static char const* kernel_source(char const* call, char const* prefix) {
    return call_guarded<char const*>(
        call, nullptr, [&] { return strdup(Device<Key, Value>::source(prefix).c_str()); });
  }

  static int query_single(char const* call, void* handle, Key key, Value* out) {
    if (out == nullptr) return query_as_batch(call, handle, key, out);
    return FactoryType::with_host_table(
        static_cast<TableType*>(handle), [&](auto& table) { return table.query_single(key, out); },
        [&] { return query_as_batch(call, handle, key, out); });
  }

  template <bool overwrite>
  static int insert_single(char const* call, void* handle, Key key, Value value) {
    return FactoryType::with_host_table(
        static_cast<TableType*>(handle),
        [&](auto& table) { return table.template insert_single<overwrite>(key, value, call); },
        [&] { return insert_as_batch(call, handle, key, value, overwrite); });
  }

  static int query(char const* call, void* handle, std::size_t n, Key const* keys, Value* out) {
    return with_table(call, handle, [&](TableType& table) {
      check_batch(n, keys, out);
      table.query(n, keys, out);
      return 0;
    });
  }

  static int insert(char const* call, void* handle, std::size_t n, Key const* keys,
                    Value const* values, bool overwrite) {
    return with_table(call, handle, [&](TableType& table) {
      check_batch(n, keys, values);
      return table.report_failures(call, table.insert(n, keys, values, overwrite), n);
    });
  }

  static int query_buffer(char const* call, void* handle, std::size_t n, cl_mem keys, cl_mem out) {
    return with_table(call, handle, [&](TableType& table) {
      check_batch(n, keys, out);
      table.query_buffer(n, keys, out);
      return 0;
    });
  }

  static int insert_buffer(char const* call, void* handle, std::size_t n, cl_mem keys,
                           cl_mem values, bool overwrite) {
    return with_table(call, handle, [&](TableType& table) {
      check_batch(n, keys, values);
      return table.report_failures(call, table.insert_buffer(n, keys, values, overwrite), n);
    });
  }

 private:
  static constexpr char const* no_factory = "the factory is NULL";
  static constexpr char const* no_table = "the table is NULL";

  static TableType& get_table(void* handle) {
    require(handle != nullptr, no_table);
    return *static_cast<TableType*>(handle);
  }

  template <class Functor>
  static int with_table(char const* call, void* handle, Functor const& functor) {
    return call_guarded(call, HASH_EXIT_CODE_ERROR, [&] { return functor(get_table(handle)); });
  }

  // Out of line, so that the Single calls on the host need no stack frame.
  __attribute__((noinline)) static int query_as_batch(char const* call, void* handle, Key key,
                                                      Value* out) {
    return query(call, handle, 1, &key, out);
  }
  __attribute__((noinline)) static int insert_as_batch(char const* call, void* handle, Key key,
                                                       Value value, bool overwrite) {
    return insert(call, handle, 1, &key, &value, overwrite);
  }

  static void check_batch(std::size_t n, void const* keys, void const* values) {
    require(static_cast<std::ptrdiff_t>(n) >= 0, "n is negative");
    require(n == 0 || (keys != nullptr && values != nullptr), "keys, values or out is NULL");
  }
};

}  // namespace Kohash::HashFactory

#endif
