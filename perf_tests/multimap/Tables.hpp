// Tables from a key to many values. Each has build(keys, values), and get_reader(), whose result
// returns the sum of a key's values in a kernel.
#ifndef KOHASH_BENCH_MULTIMAP_TABLES_HPP
#define KOHASH_BENCH_MULTIMAP_TABLES_HPP

#include <Kohash_MultiMap.hpp>
#include <Kohash_Support.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_UnorderedMap.hpp>
#ifdef KOKKOS_ENABLE_CUDA
#include <cub/cub.cuh>
#endif

#include "harness/Keys.hpp"
#include "keyed/RadixSort.hpp"

namespace bench::multimap {

using Key = std::uint64_t;
using Value = std::uint32_t;

struct TableConfig {
  std::size_t value_count;
  std::size_t key_count;
  unsigned key_bits;
  bool is_bounded;  ///< whether an array over all keys of key_bits bits is affordable
};

template <class Exec>
class KohashTable {
  using MultiMap = Kohash::MultiMap<Key, Value, Exec>;

 public:
  explicit KohashTable(TableConfig const& config)
      : table_(config.is_bounded ? MultiMap(Exec(), "bench::table", config.key_count,
                                            Kohash::KeyRange{0, (Key{1} << config.key_bits) - 1})
                                 : MultiMap(Exec(), "bench::table", config.key_count)) {}

  void build(Array<Exec, Key> const& keys, Array<Exec, Value> const& values) {
    table_.assign(Exec(), keys, values);
  }
  auto get_reader() const { return Reader{table_.const_ref()}; }

  struct Reader {
    typename MultiMap::const_ref_type ref;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Key key) const {
      Value sum = 0;
      for (Value const value : ref.equal_range(key)) sum += value;
      return sum;
    }
  };

 private:
  MultiMap table_;
};

/// A radix sort by key, on a CPU or with CUB, and a binary search.
template <class Exec>
class SortedTable {
 public:
  explicit SortedTable(TableConfig const& config)
      : key_bits_(config.key_bits),
        reader_{allocate<Exec, Key>(config.value_count),
                allocate<Exec, Value>(config.value_count)} {}

  void build(Array<Exec, Key> const& keys, Array<Exec, Value> const& values) {
    std::size_t const count = keys.size();
    if constexpr (is_gpu<Exec>) {
#ifdef KOKKOS_ENABLE_CUDA
      std::size_t bytes = 0;
      auto const sort = [&](void* memory) {
        cub::DeviceRadixSort::SortPairs(memory, bytes, keys.data(), reader_.keys.data(),
                                        values.data(), reader_.values.data(), count, 0,
                                        static_cast<int>(key_bits_), Exec().cuda_stream());
      };
      sort(nullptr);
      if (buffer_.size() * sizeof(Item) < bytes)
        buffer_ = allocate<Exec, Item>(bytes / sizeof(Item) + 1);
      sort(buffer_.data());
#endif
    } else {
      if (items_.size() != count)
        items_ = allocate<Exec, Item>(count), buffer_ = allocate<Exec, Item>(count);
      for_each_index<Exec>(count, [&](std::size_t i) { items_(i) = {keys(i), values(i)}; });
      keyed::radix_sort<Exec>(items_, buffer_, key_bits_);
      for_each_index<Exec>(count, [&](std::size_t i) {
        reader_.keys(i) = items_(i).key;
        reader_.values(i) = items_(i).value;
      });
    }
  }
  auto get_reader() const { return reader_; }

  struct Reader {
    Array<Exec, Key> keys;
    Array<Exec, Value> values;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Key key) const {
      std::size_t const begin = Kohash::Support::count_less(keys.data(), keys.size(), key);
      // Doubling finds the end of a long range without reading all of its keys.
      std::size_t length = 1;
      while (begin + length < keys.size() && keys(begin + length) == key) length *= 2;
      length = Kohash::Support::min(length, keys.size() - begin);
      length = Kohash::Support::count_less(keys.data() + begin, length, key + 1);
      Value sum = 0;
      for (std::size_t j = begin; j < begin + length; ++j) sum += values(j);
      return sum;
    }
  };

  struct Item {
    Key key;
    Value value;
  };

 private:
  unsigned key_bits_;
  Reader reader_;
  Array<Exec, Item> items_;
  Array<Exec, Item> buffer_;
};

/// Kokkos::BinSort, with one bin for each key of a bounded domain.
template <class Exec>
class BinnedTable {
 public:
  struct KeyAsBin {
    int bin_count;
    template <class Keys>
    KOKKOS_FUNCTION int bin(Keys const& keys, int i) const {
      return static_cast<int>(keys(i));
    }
    KOKKOS_FUNCTION int max_bins() const { return bin_count; }
    template <class Keys, class First, class Second>
    KOKKOS_FUNCTION bool operator()(Keys const& keys, First const& i, Second const& j) const {
      return keys(i) < keys(j);
    }
  };
  using Sort = Kokkos::BinSort<Kokkos::View<Key*, Exec>, KeyAsBin>;

  explicit BinnedTable(TableConfig const& config)
      : bins_{1 << config.key_bits}, reader_{{}, {}, allocate<Exec, Value>(config.value_count)} {}

  void build(Array<Exec, Key> const& keys, Array<Exec, Value> const& values) {
    Sort sort(keys, bins_, false);
    sort.create_permute_vector();
    reader_.offsets = sort.get_bin_offsets();
    reader_.counts = sort.get_bin_count();
    auto const permutation = sort.get_permute_vector();
    auto const sorted = reader_.values;
    for_each_index<Exec>(
        keys.size(), KOKKOS_LAMBDA(std::size_t i) { sorted(i) = values(permutation(i)); });
  }
  auto get_reader() const { return reader_; }

  struct Reader {
    typename Sort::offset_type offsets;
    typename Sort::bin_count_type counts;
    Array<Exec, Value> values;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Key key) const {
      Value sum = 0;
      for (std::size_t j = offsets(key), end = j + counts(key); j < end; ++j) sum += values(j);
      return sum;
    }
  };

 private:
  KeyAsBin bins_;
  Reader reader_;
};

/// Kokkos::UnorderedMap from each key to the head of a linked list.
template <class Exec>
class LinkedListTable {
 public:
  using Map = Kokkos::UnorderedMap<Key, int, Exec, CheapHash32>;
  struct Node {
    Value value;
    int next;
  };

  explicit LinkedListTable(TableConfig const& config)
      : reader_{Map(static_cast<std::uint32_t>(config.key_count + config.value_count / 100)),
                allocate<Exec, Node>(config.value_count)} {}

  /// Threads that race for a key each claim an entry, so an insert may fail, and is then repeated.
  void build(Array<Exec, Key> const& keys, Array<Exec, Value> const& values) {
    while (true) {
      reader_.heads.clear();
      auto const heads = reader_.heads;
      auto const nodes = reader_.nodes;
      for_each_index<Exec>(
          keys.size(), KOKKOS_LAMBDA(std::size_t i) {
            auto const result = heads.insert(keys(i), -1);
            if (result.failed()) return;
            int& head = heads.value_at(result.index());
            int const next = is_serial<Exec> ? head : Kokkos::atomic_exchange(&head, int(i));
            if (is_serial<Exec>) head = int(i);
            nodes(i) = {values(i), next};
          });
      if (!heads.failed_insert()) return;
      reader_.heads = Map(2 * heads.capacity());
    }
  }
  auto get_reader() const { return reader_; }

  struct Reader {
    Map heads;
    Array<Exec, Node> nodes;
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Key key) const {
      auto const index = heads.find(key);
      Value sum = 0;
      for (int i = index < heads.capacity() ? heads.value_at(index) : -1; i >= 0; i = nodes(i).next)
        sum += nodes(i).value;
      return sum;
    }
  };

 private:
  Reader reader_;
};

}  // namespace bench::multimap

#endif
