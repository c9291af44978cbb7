// A table behind the C interface, and the same table in C++.
#ifndef KOHASH_BENCH_HASHFACTORY_IMPLEMENTATIONS_HPP
#define KOHASH_BENCH_HASHFACTORY_IMPLEMENTATIONS_HPP

#include <Kohash_HashFactory.hpp>
#include <stdexcept>

namespace bench::hashfactory {

namespace layer = Kohash::HashFactory;

inline constexpr int empty_value = -1;
inline constexpr float load = HASH_DEFAULT_LOAD_FACTOR;

class CInterfaceTable {
 public:
  static constexpr bool has_single_calls = true;

  CInterfaceTable(int kind, std::size_t key_range, std::size_t keys) {
    int empty = empty_value;
    auto* const factory = intintHash_CreateFactory(kind, &empty, 0, nullptr, nullptr);
    if (factory == nullptr) throw std::runtime_error(Hash_GetLastError());
    table_ = intintHash_CreateTable(factory, kind, key_range, keys, load);
    intintHash_DestroyFactory(factory);
    if (table_ == nullptr) throw std::runtime_error(Hash_GetLastError());
  }
  CInterfaceTable(CInterfaceTable const&) = delete;
  CInterfaceTable& operator=(CInterfaceTable const&) = delete;
  ~CInterfaceTable() { intintHash_DestroyTable(table_); }

  void clear() const { intintHash_EmptyTable(table_); }
  void insert(std::size_t n, int* keys, int* values) const {
    intintHash_Insert(table_, n, keys, values);
  }
  void query(std::size_t n, int* keys, int* out) const { intintHash_Query(table_, n, keys, out); }
  void insert_single(int key, int value) const { intintHash_InsertSingle(table_, key, value); }
  void query_single(int key, int* out) const { intintHash_QuerySingle(table_, key, out); }

 private:
  intintHash_Table* table_;
};

template <class Exec, class Stored>
class CppTable {
 public:
  using Map = Kohash::Map<int, Stored, typename Exec::memory_space>;

  CppTable(Exec const& exec, layer::TableConfig const& config, std::optional<Stored> const& empty)
      : exec_(exec), map_(layer::make_map<Map>(exec, config, empty)) {}

  void clear() const {
    map_.clear(exec_);
    exec_.fence();
  }
  void insert(std::size_t n, int const* keys, int const* values) const {
    map_.insert_or_assign(exec_, layer::make_host_view(keys, n), layer::make_host_view(values, n));
  }
  void query(std::size_t n, int const* keys, int* out) const {
    map_.find(exec_, layer::make_host_view(keys, n), layer::make_output_view<Stored>(out, n));
  }

  static constexpr bool has_single_calls = false;

 protected:
  Exec exec_;
  Map map_;
};

/// Like any function that C can call, these are not inlined into the loop.
template <class Exec, class Stored>
class CppHostTable : public CppTable<Exec, Stored> {
 public:
  static constexpr bool has_single_calls = true;
  using CppTable<Exec, Stored>::CppTable;

  __attribute__((noinline)) void insert_single(int key, int value) const {
    ref_.insert_or_assign(key, value);
  }
  __attribute__((noinline)) void query_single(int key, int* out) const {
    if (auto const* const found = ref_.find_ptr(key)) *out = *found;
  }

 private:
  typename CppTable<Exec, Stored>::Map::ref_type ref_ = this->map_.ref();
};

}  // namespace bench::hashfactory

#endif
