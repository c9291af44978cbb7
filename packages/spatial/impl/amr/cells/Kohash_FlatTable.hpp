// The implementation of CellTable on a GPU: a Map from each cell's key to its index.
// docs/spatial.md specifies its member functions.
#ifndef KOHASH_FLATTABLE_HPP
#define KOHASH_FLATTABLE_HPP

#include "../Kohash_CellKeyMap.hpp"
#include "Kohash_CellEntries.hpp"

namespace Kohash::Impl::Spatial {

/// A stored value: TagRange::base plus an index.
using TaggedValue = std::uint32_t;

/// The values that the latest store wrote.
struct TagRange {
  TaggedValue base = 0;
  TaggedValue index_count = 0;
  KOKKOS_FUNCTION int decode_index(TaggedValue entry) const {
    return entry - base < index_count ? static_cast<int>(entry - base) : no_such_cell;
  }
};

/// Outside every TagRange.
inline constexpr TaggedValue no_entry = ~TaggedValue{0};

template <class Ref>
struct RefReader {
  Ref ref;
  TagRange tags;
  KOKKOS_FUNCTION int operator()(CellKey key) const {
    return tags.decode_index(ref.find(key, TaggedValue{no_entry}));
  }
};

template <class Ref, class Entries>
struct StoreEntries {
  Ref ref;
  Entries entries;
  TaggedValue base;
  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    entries(cell,
            [&](CellKey key, int index) { ref.insert_or_assign(key, base + TaggedValue(index)); });
  }
};

template <class Space>
class FlatTable {
  using Table = CellKeyMap<Space>;
  using Workspace = Support::Buffer<typename Table::memory_space>;

 public:
  /// A perfect table is cleared before TagRange would exceed `clear_period`.
  explicit FlatTable(Hashing hashing, TaggedValue clear_period = no_entry)
      : hashing_(hashing), clear_period_(clear_period) {}

  bool is_perfect() const { return table_.is_allocated() && table_.kind() == Kind::Perfect; }
  std::size_t bytes() const { return table_.bytes() + workspace_.bytes(); }
  Workspace& workspace() { return workspace_; }

  template <class Exec, class Entries>
  void store(Exec const& exec, CellKey key_count, std::size_t max_entry_count,
             TaggedValue index_count, int cell_count, Entries const& entries) {
    prepare(exec, key_count, max_entry_count, index_count);
    Kokkos::parallel_for(
        "Kohash::CellTable::store", Range<Exec>(exec, 0, cell_count),
        StoreEntries<typename Table::ref_type, Entries>{table_.ref(), entries, tags_.base});
  }

  RefReader<typename Table::const_ref_type> reader() const { return {table_.const_ref(), tags_}; }

 private:
  /// A perfect table can be far larger than its mesh, so it is rarely cleared. Each store uses a
  /// higher base instead, and lower values count as absent.
  template <class Exec>
  void prepare(Exec const& exec, CellKey key_count, std::size_t max_entry_count,
               TaggedValue index_count) {
    std::size_t const required_capacity = std::min<CellKey>(max_entry_count, key_count);
    if (key_count != key_count_ || required_capacity > table_.capacity()) {
      // Growth adds headroom for further refinement.
      std::size_t const capacity =
          key_count == key_count_ ? required_capacity + required_capacity / 4 : required_capacity;
      table_ = Table();
      key_count_ = 0;
      table_ = make_cell_key_map<Space>(exec, "cells", hashing_, key_count, capacity, no_entry);
      key_count_ = key_count;
      tags_.base = 0;
    } else if (is_perfect() &&
               std::uint64_t{tags_.base} + tags_.index_count + index_count <= clear_period_) {
      tags_.base += tags_.index_count;
    } else {
      table_.clear(exec);
      tags_.base = 0;
    }
    tags_.index_count = index_count;
    KOHASH_ASSERT(tags_.decode_index(no_entry) == no_such_cell);
  }

  Hashing hashing_;
  TaggedValue clear_period_;
  Table table_;
  CellKey key_count_ = 0;
  TagRange tags_;
  Workspace workspace_;
};

}  // namespace Kohash::Impl::Spatial

#endif
