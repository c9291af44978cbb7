// The requirements that every table, ScratchMap included, has on its template arguments.
#ifndef KOHASH_TYPERULES_HPP
#define KOHASH_TYPERULES_HPP

#include "../platform/Kohash_Config.hpp"

namespace Kohash::Impl {

/// The deduced return type makes `decltype` of a call evaluate the assertions.
template <class Key, class Value, class Hasher>
auto check_table_types() {
  static_assert(!std::is_array_v<Key>,
                "Kohash: a key cannot be a C array; put it in a struct, or use Kokkos::Array");
  static_assert(
      std::is_trivially_copy_constructible_v<Value> && std::is_trivially_destructible_v<Value>,
      "Kohash: a value must be trivially copyable; for an array, use Kokkos::Array or "
      "Kohash::VectorMap");
  static_assert(alignof(Value) <= cache_line_bytes, "Kohash: values align to 64 bytes at most");
  static_assert(std::is_empty_v<Hasher>, "Kohash: a hash has no state");
}

}  // namespace Kohash::Impl

#endif
