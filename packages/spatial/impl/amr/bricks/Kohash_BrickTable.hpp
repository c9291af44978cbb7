// Stores a mesh as bricks, on a CPU.
#ifndef KOHASH_BRICKTABLE_HPP
#define KOHASH_BRICKTABLE_HPP

#include "../Kohash_CellKeyMap.hpp"
#include "Kohash_BrickWriter.hpp"

namespace Kohash::Impl::Spatial {

/// Brick ids, sorted by bin.
struct SortedBricks {
  int const* ids;
  std::vector<int> starts;  ///< the first index of each bin, then the number of ids
};

/// The `get_bin` and `store` of a counting sort of bricks, whose item i is the id i + 1. Unused ids
/// go to an extra bin.
template <class GetBin>
struct GetBrickBin {
  BrickHeader const* headers;
  int extra_bin;
  GetBin get_bin;
  KOKKOS_FUNCTION int operator()(std::uint64_t i) const {
    return headers[i + 1].is_used() ? get_bin(headers[i + 1]) : extra_bin;
  }
};
struct StoreBrickId {
  int* ids;
  KOKKOS_FUNCTION void operator()(std::uint64_t i, int position) const {
    ids[position] = static_cast<int>(i + 1);
  }
};

template <class Space>
class BrickTable {
  using IdMap = CellKeyMap<Space>;
  using Memory = typename IdMap::memory_space;

 public:
  explicit BrickTable(Hashing hashing) : hashing_(hashing) {}

  bool is_perfect() const { return ids_.is_allocated() && ids_.kind() == Kind::Perfect; }
  std::size_t bytes() const { return ids_.bytes() + memory_.bytes() + sort_counters_.bytes(); }

  /// The number of bricks that are allocated.
  std::int64_t capacity() const { return capacity_; }
  Bricks get_bricks() const { return {get_entries(), get_headers(), count_}; }
  /// Whether the order of the cells, and so of the ids, has no spatial locality.
  bool is_scattered() const { return is_scattered_; }

  /// Returns the first cell that lies outside the grid, or no_error. Unless internal_nodes is None,
  /// it also creates each brick's parent brick. The pass is repeated if the Map or the array of
  /// bricks must grow.
  template <class Exec, class Mesh>
  std::int64_t store(Exec const& exec, Mesh const& mesh, InternalNodes internal_nodes) {
    using Writer = BrickWriter<Mesh, typename IdMap::ref_type>;
    BrickLayout<Mesh::dim> const layout(mesh.grid);
    Lanes const workers = share_out(exec, mesh.cell_count(), min_cells_per_thread);
    std::int64_t const slack = 1 + workers.count * Writer::id_batch_size;
    // Most meshes fill their bricks better than by half.
    if (capacity_ == 0) allocate_bricks(exec, mesh.cell_count() / 32 + slack);
    if (layout.key_count() != key_count_)
      allocate_id_map(exec, layout.key_count(), mesh.cell_count() / 16 + 16);
    for (;;) {
      clear_bricks(exec, std::exchange(count_, 1));
      ids_.clear(exec);
      std::atomic<std::int64_t> next_id{1};
      auto const write_range = [&, ids = ids_.ref()](WorkerRange const& range) {
        return Writer(mesh, layout, ids, {get_entries(), get_headers(), capacity_}, next_id,
                      internal_nodes)
            .write_range(range);
      };
      StoreResult total;
      for (StoreResult const& part :
           collect_range_results(exec, "Kohash::CellTable::store", workers, write_range))
        total = {std::min(total.first_outside, part.first_outside), total.is_full || part.is_full,
                 total.is_scattered || part.is_scattered};
      std::int64_t const reserved_id_count = next_id;
      count_ = std::min(reserved_id_count, capacity_);
      is_scattered_ = total.is_scattered;
      if (total.is_full)
        ids_.reserve(exec, 2 * std::max<std::size_t>(reserved_id_count, ids_.capacity()));
      else if (total.first_outside != no_error || reserved_id_count <= capacity_)
        return total.first_outside;
      else  // with headroom for further refinement
        allocate_bricks(exec, reserved_id_count + reserved_id_count / 8 + slack);
    }
  }

  template <int dim>
  BrickReader<dim, typename IdMap::const_ref_type> reader(AmrGrid<dim> const& grid) const {
    return {BrickLayout<dim>(grid), ids_.const_ref(), get_bricks()};
  }

  /// A counting sort by get_bin(header). The result is valid until the next sort.
  template <class Exec, class GetBin>
  SortedBricks sort_ids(Exec const& exec, int bin_count, GetBin const& get_bin) {
    int* const ids = reinterpret_cast<int*>(get_headers() + capacity_);
    std::vector<int> starts(std::size_t(bin_count) + 2);
    Support::counting_sort(exec, "CellTable::counters", sort_counters_, count_ - 1, bin_count + 1,
                           starts.data(), GetBrickBin<GetBin>{get_headers(), bin_count, get_bin},
                           StoreBrickId{ids});
    wait_for(exec);
    starts.pop_back();
    return {ids, std::move(starts)};
  }

 private:
  int* get_entries() const { return memory_.template data<int>(); }
  /// The headers follow one brick of padding, because the neighbour search reads past the last
  /// brick.
  BrickHeader* get_headers() const {
    return reinterpret_cast<BrickHeader*>(get_entries() + (capacity_ + 1) * slots_per_brick);
  }

  template <class Exec>
  void allocate_id_map(Exec const& exec, CellKey key_count, std::size_t capacity) {
    ids_ = IdMap();
    key_count_ = 0;
    ids_ = make_cell_key_map<Space>(exec, "bricks", hashing_, key_count, capacity, 0);
    key_count_ = key_count;
  }

  /// Discards the contents of the bricks.
  template <class Exec>
  void allocate_bricks(Exec const& exec, std::int64_t capacity) {
    capacity_ = count_ = 0;
    if (capacity > std::numeric_limits<int>::max())
      throw Error("CellTable", "the mesh needs " + std::to_string(capacity) +
                                   " bricks, expected fewer than 2^31");
    constexpr std::size_t brick_bytes = (slots_per_brick + 1) * sizeof(int) + sizeof(BrickHeader);
    memory_.template reuse<char>(exec, "CellTable::bricks", (capacity + 1) * brick_bytes);
    clear_bricks(exec, capacity + 1);
    capacity_ = capacity;
  }

  template <class Exec>
  void clear_bricks(Exec const& exec, std::int64_t brick_count) {
    for_each_range(exec, "Kohash::CellTable::clear",
                   share_out(exec, brick_count * slots_per_brick, 16 * min_cells_per_thread),
                   [&](WorkerRange const& range) {
                     std::fill(get_entries() + range.begin, get_entries() + range.end,
                               no_such_cell);
                   });
  }

  Hashing hashing_;
  IdMap ids_;
  CellKey key_count_ = 0;
  Support::Buffer<Memory> memory_;  ///< the bricks, their headers, and the result of sort_ids
  Support::Buffer<Memory> sort_counters_;
  std::int64_t capacity_ = 0;
  std::int64_t count_ = 0;  ///< the number of reserved ids
  bool is_scattered_ = false;
};

/// The implementation of CellTable on a CPU.
template <class Space>
struct BrickTables {
  BrickTable<Space> main;
  BrickTable<Space> targets;  ///< only remap uses this and `means`
  Support::Buffer<typename Space::memory_space> means;

  explicit BrickTables(Hashing hashing) : main(hashing), targets(hashing) {}
  bool is_perfect() const { return main.is_perfect(); }
  std::size_t bytes() const { return main.bytes() + targets.bytes() + means.bytes(); }
};

template <class Space, int dim>
auto make_reader(BrickTables<Space> const& tables, AmrGrid<dim> const& grid) {
  return tables.main.reader(grid);
}

}  // namespace Kohash::Impl::Spatial

#endif
