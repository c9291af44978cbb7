// Kokkos::UnorderedMap with the interface of a Kohash::CellTable, and an entry for each cell.
#ifndef KOHASH_AMR_UNORDEREDMAPTABLE_HPP
#define KOHASH_AMR_UNORDEREDMAPTABLE_HPP

#include <Kohash_AmrGrid.hpp>
#include <Kohash_Support.hpp>
#include <Kokkos_UnorderedMap.hpp>

namespace amr {

using MurmurHash = Kokkos::pod_hash<Kohash::CellKey>;

/// Keeps runs of 2^bits consecutive keys together, which suits UnorderedMap on cells in order.
template <int bits>
struct LocalHash {
  KOKKOS_FUNCTION std::uint32_t operator()(Kohash::CellKey key) const {
    return static_cast<std::uint32_t>(key + ((key >> bits) * 0x9E3779B97F4A7C15 >> 32));
  }
};

template <class Hash, class Exec = Kokkos::DefaultExecutionSpace>
class UnorderedMapTable {
 public:
  using Map = Kokkos::UnorderedMap<Kohash::CellKey, int, Exec, Hash>;

  struct Reader {
    Map map;  // the find of a const_map_type does not compile for CUDA in Kokkos 4.6.01
    KOKKOS_FUNCTION int operator()(Kohash::CellKey key) const {
      auto const slot = map.find(key);
      return slot < map.capacity() ? map.value_at(slot) : Kohash::no_such_cell;
    }
  };

  template <class Entries>
  struct Insert {
    Map map;
    Entries entries;
    KOKKOS_FUNCTION void operator()(int cell) const {
      entries(cell, [&](Kohash::CellKey key, int index) { map.insert(key, index); });
    }
  };

  /// A slot has a key, a value, a link and a bit; each list has a head.
  std::size_t bytes() const {
    std::size_t const slots = map_.capacity();
    return slots * (sizeof(Kohash::CellKey) + sizeof(int) + sizeof(std::uint32_t)) + slots / 8 +
           map_.hash_capacity() * sizeof(std::uint32_t) + workspace_.bytes();
  }

  template <class Entries>
  void store(Exec const& exec, Kohash::CellKey /*key_count*/, std::size_t max_entry_count,
             std::uint32_t /*index_count*/, int cell_count, Entries const& entries) {
    if (max_entry_count <= reserved_count_)
      map_.clear();
    else
      map_ = Map(reserved_count_ = max_entry_count);
    // An insert fails if it finds no free slot near its list.
    for (;;) {
      Kokkos::parallel_for("Kohash::amr::UnorderedMap::insert",
                           Kokkos::RangePolicy<Exec>(exec, 0, cell_count),
                           Insert<Entries>{map_, entries});
      exec.fence();
      if (!map_.failed_insert()) return;
      if (map_.capacity() > 5 * max_entry_count + 4096)
        throw Kohash::Error("UnorderedMap", "inserts fail even with 5 slots for each key");
      map_ = Map(map_.capacity() + map_.capacity() / 2);
    }
  }

  Reader reader() const { return {map_}; }
  auto& workspace() { return workspace_; }

 private:
  Map map_;
  std::size_t reserved_count_ = 0;
  Kohash::Support::Buffer<typename Exec::memory_space> workspace_;
};

}  // namespace amr

#endif
