// One thread's part of the pass that stores a mesh. It assigns an id to each new brick, and writes
// the cells' indices into the bricks.
#ifndef KOHASH_BRICKWRITER_HPP
#define KOHASH_BRICKWRITER_HPP

#include <atomic>

#include "Kohash_Bricks.hpp"

namespace Kohash::Impl::Spatial {

struct StoreResult {
  std::int64_t first_outside = no_error;
  bool is_full = false;  ///< an insert into the Map returned Full
  bool is_scattered = false;
};

template <class Mesh, class Ids>
class BrickWriter {
  static constexpr int dim = Mesh::dim;
  using Layout = BrickLayout<dim>;
  using Position = AmrCell<dim>;

 public:
  /// The number of ids that a thread reserves at once, to limit contention on the counter.
  static constexpr int id_batch_size = 16;

  /// Only the ids below storage.count have memory. Bricks with higher ids are only counted.
  BrickWriter(Mesh const& mesh, Layout const& layout, Ids const& ids, Bricks const& storage,
              std::atomic<std::int64_t>& id_counter, InternalNodes internal_nodes)
      : mesh_(mesh),
        layout_(layout),
        ids_(ids),
        storage_(storage),
        id_counter_(id_counter),
        creates_parents_(internal_nodes != InternalNodes::None) {}

  StoreResult write_range(WorkerRange const& range) {
    for (auto first = range.begin; first < range.end && !result_.is_full; first += block_size) {
      int const count = static_cast<int>(std::min<std::int64_t>(block_size, range.end - first));
      if (!decode_block(first, count)) {
        for (result_.first_outside = first; mesh_.is_inside(result_.first_outside);)
          ++result_.first_outside;
        break;
      }
      // Every 32nd block tests whether the cache of ids hits again.
      if (result_.is_scattered && (first - range.begin) % (32 * block_size) != 0) {
        write_scattered(static_cast<int>(first), count);
      } else {
        int const miss_count = write_cached(static_cast<int>(first), count);
        result_.is_scattered = 3 * miss_count > count && storage_.exceeds_cache();
      }
    }
    for (; next_id_ < std::min(end_id_, storage_.count); ++next_id_)
      storage_.headers[next_id_].level = -1;
    return result_;
  }

 private:
  static constexpr int block_size = 128;
  static constexpr int cache_index_bits = 11;
  static constexpr int cache_size = 1 << cache_index_bits;

  struct CacheEntry {
    CellKey tag = ~CellKey{0};
    std::int64_t id = 0;
  };

  static std::uint64_t get_cache_index(CellKey tag) {
    return tag * 0x9E3779B97F4A7C15 >> (64 - cache_index_bits);
  }

  /// Computes the tags and slots of a block, in one loop that vectorizes. Returns false if a cell
  /// lies outside the grid.
  __attribute__((flatten)) bool decode_block(std::int64_t first, int count) {
    Mesh const& mesh = mesh_;
    auto const compute_tag = layout_.get_tag_function();
    std::uint64_t any_outside = 0;
    for (int i = 0; i < count; ++i) {
      Position const position = mesh.get_position(first + i);
      any_outside |= !mesh.is_inside(first + i);
      tags_[i] = compute_tag(position);
      cache_indices_[i] = static_cast<int>(get_cache_index(tags_[i]));
      slots_[i] = Layout::get_slot(position);
    }
    return any_outside == 0;
  }

  /// For cells with locality, which reuse a few bricks. Returns the number of misses in id_cache_.
  __attribute__((flatten)) int write_cached(int first, int count) {
    if (storage_.map_exceeds_cache()) prefetch_uncached(first, count);
    int miss_count = 0;
    for (int i = 0; i < count; ++i) {
      CacheEntry& cached = id_cache_[cache_indices_[i]];
      if (cached.tag != tags_[i]) {
        Position const position = mesh_.get_position(first + i);
        cached = {tags_[i], find_or_add_brick(layout_.get_key(position), position)};
        ++miss_count;
      }
      store_cell_index(get_brick(cached.id) + slots_[i], first + i);
    }
    return miss_count;
  }

  void prefetch_uncached(int first, int count) const {
    int cells[block_size];
    int uncached_count = 0;
    for (int i = 0; i < count; ++i) {
      cells[uncached_count] = first + i;
      uncached_count +=
          (id_cache_[cache_indices_[i]].tag != tags_[i]) & (i == 0 || tags_[i] != tags_[i - 1]);
    }
    for (int j = 0; j < uncached_count; ++j)
      ids_.prefetch(layout_.get_key(mesh_.get_position(cells[j])));
  }

  /// For cells without locality. Each loop prefetches for the next, so that cache misses overlap.
  __attribute__((flatten)) void write_scattered(int first, int count) {
    CellKey keys[block_size];
    int* addresses[block_size];
    for (int i = 0; i < count; ++i) keys[i] = layout_.get_key(mesh_.get_position(first + i));
    if (storage_.map_exceeds_cache())
      for (int i = 0; i < count; ++i) ids_.prefetch(keys[i]);
    for (int i = 0; i < count; ++i)
      prefetch(addresses[i] = get_brick(find_or_add_brick(keys[i], mesh_.get_position(first + i))) +
                              slots_[i]);
    for (int i = 0; i < count; ++i) store_cell_index(addresses[i], first + i);
  }

  /// Atomic, because duplicate cells write to one slot.
  static void store_cell_index(int* slot, int cell) {
    __atomic_store_n(slot, cell, __ATOMIC_RELAXED);
  }

  int* get_brick(std::int64_t id) {
    return id < storage_.count ? storage_.get_brick(id) : overflow_brick_;
  }

  std::int64_t find_or_add_brick(CellKey key, Position const& position) {
    std::int64_t const id = ids_.find(key, 0);
    return id != 0 ? id : add_brick(key, position);
  }

  __attribute__((noinline)) std::int64_t add_brick(CellKey key, Position const position) {
    if (next_id_ == end_id_) {
      next_id_ = id_counter_.fetch_add(id_batch_size, std::memory_order_relaxed);
      end_id_ = next_id_ + id_batch_size;
    }
    auto const insertion = ids_.try_find_or_insert(key, static_cast<std::uint32_t>(next_id_));
    if (insertion.status == Status::Existing) return *insertion.value;
    if (!insertion.inserted) {
      result_.is_full = true;
      return storage_.count;
    }
    std::int64_t const id = next_id_++;
    if (storage_.exceeds_cache() && next_id_ + 1 < storage_.count)
      storage_.prefetch_brick(next_id_ + 1);
    BrickHeader header{{}, position.level, 0};
    for (int axis = 0; axis < dim; ++axis)
      header.coordinates[axis] = position.coordinates[axis] & -Layout::width;
    if (creates_parents_ && position.level > 0) {
      Position const parent = get_parent(position);
      header.parent = static_cast<int>(find_or_add_brick(layout_.get_key(parent), parent));
    }
    if (id < storage_.count) storage_.headers[id] = header;
    return id;
  }

  Mesh mesh_;
  Layout layout_;
  Ids ids_;
  Bricks storage_;
  std::atomic<std::int64_t>& id_counter_;
  bool creates_parents_;
  std::int64_t next_id_ = 0;
  std::int64_t end_id_ = 0;
  StoreResult result_;
  CellKey tags_[block_size] = {};
  int cache_indices_[block_size] = {};  ///< into id_cache_
  int slots_[block_size] = {};
  CacheEntry id_cache_[cache_size];
  int overflow_brick_[slots_per_brick] = {};
};

}  // namespace Kohash::Impl::Spatial

#endif
