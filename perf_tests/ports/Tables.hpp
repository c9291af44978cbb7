// The table types that each program is compiled with.
#ifndef KOHASH_BENCH_PORTS_TABLES_HPP
#define KOHASH_BENCH_PORTS_TABLES_HPP

#include <Kohash_UnorderedMap.hpp>

#include "harness/Keys.hpp"
#include "harness/Spaces.hpp"

namespace bench::ports {

template <class Key, class Value, class Exec>
using KokkosTable = Kokkos::UnorderedMap<Key, Value, Exec>;
template <class Key, class Value, class Exec>
using KohashTable = Kohash::UnorderedMap<Key, Value, Exec>;

/// The floor: the ref of a Map or a Set, under the names that the programs use.
template <class Key, class Value, class Exec>
class RefTable {
  using Table = std::conditional_t<std::is_void_v<Value>, Kohash::Set<Key, Exec>,
                                   Kohash::Map<Key, Value, Exec>>;

 public:
  struct Result {
    Kohash::Status status;
    KOKKOS_FUNCTION bool success() const { return status == Kohash::Status::Inserted; }
    KOKKOS_FUNCTION bool failed() const { return status == Kohash::Status::Full; }
  };

  explicit RefTable(std::size_t key_count)
      : table_(Exec(), "bench::table", key_count), ref_(table_.ref()) {}

  void clear() { table_.clear(Exec()); }
  std::size_t capacity() const { return table_.slots(); }
  void rehash(std::size_t key_count) { table_.reserve(Exec(), key_count); }

  template <class... Values>
  KOKKOS_FORCEINLINE_FUNCTION Result insert(Key const& key, Values... value) const {
    return {ref_.try_insert(key, value...)};
  }
  KOKKOS_FORCEINLINE_FUNCTION bool valid_at(std::size_t i) const { return ref_.valid_at(i); }
  KOKKOS_FORCEINLINE_FUNCTION Key key_at(std::size_t i) const { return ref_.key_at(i); }
  KOKKOS_FORCEINLINE_FUNCTION auto& value_at(std::size_t i) const { return ref_.value_at(i); }
  KOKKOS_FORCEINLINE_FUNCTION int find(Key const& key, int missing) const {
    return ref_.find(key, missing);
  }

 private:
  Table table_;
  typename Table::ref_type ref_;
};

/// The key's value, or -1.
template <class Table, class Key>
KOKKOS_FORCEINLINE_FUNCTION int find_value(Table const& table, Key const& key) {
  auto const index = table.find(key);
  return table.valid_at(index) ? table.value_at(index) : -1;
}
template <class Key, class Exec>
KOKKOS_FORCEINLINE_FUNCTION int find_value(RefTable<Key, int, Exec> const& table, Key const& key) {
  return table.find(key, -1);
}

/// Computes make(0) ... make(size - 1) on the host, and copies them to Exec's memory.
template <class Exec, class T, class Make>
Array<Exec, T> generate(std::size_t size, Make const& make) {
  auto const array = allocate<Exec, T>(size);
  auto const mirror = Kokkos::create_mirror_view(array);
  for (std::size_t i = 0; i < size; ++i) mirror(i) = make(i);
  Kokkos::deep_copy(array, mirror);
  return array;
}

/// Whether `actual` equals `expected`. Overwrites `actual`, so that a later run cannot reuse it.
template <class Exec>
bool check_and_reset(Array<Exec, int> const& actual, Array<Exec, int> const& expected) {
  return parallel_sum<Exec>(
             expected.size(), KOKKOS_LAMBDA(std::size_t i) {
               bool const differs = actual(i) != expected(i);
               actual(i) = -2;
               return differs;
             }) == 0;
}

}  // namespace bench::ports

#endif
