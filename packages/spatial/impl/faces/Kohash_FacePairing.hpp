// Finds the opposite of each half-face. One on the boundary is its own opposite.
//
// A table keeps the lowest and the highest half-face of each face, so the result does not depend on
// the order of the updates. Any half-face between those two stays unpaired.
#ifndef KOHASH_FACEPAIRING_HPP
#define KOHASH_FACEPAIRING_HPP

#include "Kohash_FaceKeys.hpp"

namespace Kohash::Impl::Spatial {

inline constexpr int unpaired = -1;

/// The lowest half-face, and minus the highest, so that Min finds both.
using HalfFacePair = Kokkos::Array<int, 2>;

template <class Opposites>
KOKKOS_FUNCTION void link_half_faces(Opposites const& opposite_half_faces,
                                     HalfFacePair const& pair) {
  get_half_face_element(opposite_half_faces, pair[0]) = -pair[1];
  get_half_face_element(opposite_half_faces, -pair[1]) = pair[0];
}

template <int width, class Lists, class Ref>
struct InsertHalfFaces {
  Lists lists;
  Ref ref;
  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    lists.template for_each_half_face<width>(cell, [&](auto const& key, int half_face) {
      ref.accumulate(key, HalfFacePair{{half_face, -half_face}});
    });
  }
};

template <class Ref, class Opposites>
struct LinkSlots {
  Ref ref;
  Opposites opposite_half_faces;
  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    if (ref.valid_at(slot)) link_half_faces(opposite_half_faces, ref.value_at(slot));
  }
};

/// With one Map for the whole mesh.
template <int width, class Exec, class Lists, class Opposites>
void pair_in_one_table(Exec const& exec, Lists const& lists, Opposites const& opposite_half_faces) {
  using Key = FaceKey<typename Lists::Node, width>;
  // Every half-face may be a distinct face, but most meshes have about half as many faces. A higher
  // Load would turn off the Map's locality, which keeps the faces of nearby nodes together.
  Map<Key, HalfFacePair, typename Opposites::memory_space> const table(
      exec, "faces", opposite_half_faces.size(), Load{0.7});
  auto const ref = table.ref(exec, Min{});
  using Ref = std::decay_t<decltype(ref)>;
  Kokkos::parallel_for("Kohash::match_faces::add", Range<Exec>(exec, 0, lists.cell_count()),
                       InsertHalfFaces<width, Lists, Ref>{lists, ref});
  Kokkos::parallel_for("Kohash::match_faces::link", Range<Exec>(exec, 0, table.slots()),
                       LinkSlots<Ref, Opposites>{ref, opposite_half_faces});
  wait_for(exec);
}

template <class Node, int width>
struct HalfFace {
  FaceKey<Node, width> key;
  int id;
};

/// The loops of a counting sort of the half-faces by their lowest node. Its items are the sides of
/// the cells; a cell belongs to the block that has its side 0.
template <int width, class Lists>
struct HalfFaceSortLoops {
  using Key = FaceKey<typename Lists::Node, width>;
  using Item = HalfFace<typename Lists::Node, width>;
  /// In half-faces beyond a bin's write position.
  static constexpr std::size_t prefetch_distance = 384 / sizeof(Item);
  Lists lists;
  std::uint64_t side_count;
  std::uint64_t bin_count;
  Item* half_faces;

  /// Nodes with close ids share a bin, which preserves the locality of a well-numbered mesh.
  KOKKOS_FUNCTION std::size_t get_bin(Key const& key) const {
    std::uint64_t const hash = (static_cast<std::uint64_t>(key.nodes[0]) >> 4) * 0x9E3779B97F4A7C15;
    return (hash >> 32) * bin_count >> 32;
  }

  template <class Visit>
  KOKKOS_FUNCTION __attribute__((flatten)) void for_each_half_face(std::uint64_t begin,
                                                                   std::uint64_t end,
                                                                   Visit const& visit) const {
    auto const end_cell = static_cast<std::int64_t>((end + side_count - 1) / side_count);
    for (std::int64_t cell = (begin + side_count - 1) / side_count; cell < end_cell; ++cell)
      lists.template for_each_half_face<width>(cell, visit);
  }

  KOKKOS_FUNCTION void count(std::uint64_t begin, std::uint64_t end, std::uint32_t* counts) const {
    for_each_half_face(begin, end, [&](Key const& key, int /*id*/) { ++counts[get_bin(key)]; });
  }

  KOKKOS_FUNCTION void scatter(std::uint64_t begin, std::uint64_t end,
                               std::uint32_t* offsets) const {
    for_each_half_face(begin, end, [&](Key const& key, int id) {
      Item& half_face = half_faces[offsets[get_bin(key)]++];
      prefetch(&half_face + prefetch_distance);
      for (int i = 0; i < width; ++i) half_face.key.nodes[i] = key.nodes[i];
      half_face.id = id;
    });
  }
};

template <class Table, class Item, class Opposites>
void pair_bin(Table const table, Item const* half_face, Item const* end,
              Opposites const& opposite_half_faces) {
  for (; half_face != end; ++half_face) {
    prefetch(&get_half_face_element(opposite_half_faces, half_face->id));
    table.accumulate(half_face->key, HalfFacePair{{half_face->id, -half_face->id}});
  }
  for (std::size_t i = 0, face_count = table.size(); i < face_count; ++i)
    link_half_faces(opposite_half_faces, table.value_at(i));
  table.clear();
}

/// On a CPU, sorts the half-faces into bins. One thread then pairs those of a bin in a ScratchMap
/// that fits its cache. Pairs nothing and returns false if so many faces share a node that one bin
/// would have much of the work.
template <int width, class Exec, class Lists, class Opposites>
bool try_pair_in_bins(Exec const& exec, Lists const& lists, Opposites const& opposite_half_faces) {
  using Loops = HalfFaceSortLoops<width, Lists>;
  using Table = ScratchMap<typename Loops::Key, HalfFacePair, Min>;
  using Memory = typename Opposites::memory_space;
  std::size_t const item_count = opposite_half_faces.size();
  std::size_t const worker_count = share_out(exec, lists.cell_count(), 512).count;
  std::size_t const bin_count =
      std::max(std::min<std::size_t>(item_count / 2048, 1024), worker_count);

  auto const half_faces = allocate<Kokkos::View<typename Loops::Item*, Memory>>(
      exec, "match_faces::half_faces", item_count + Loops::prefetch_distance);
  std::vector<std::uint32_t> bin_offsets(bin_count + 1);
  Support::Buffer<Memory> counters;
  Support::counting_sort_blocks(
      exec, "match_faces::counters", counters, item_count, bin_count, bin_offsets.data(),
      Loops{lists, opposite_half_faces.extent(1), bin_count, half_faces.data()});
  wait_for(exec);

  std::size_t max_bin_size = 0;
  for (std::size_t bin = 0; bin < bin_count; ++bin)
    max_bin_size = std::max<std::size_t>(max_bin_size, bin_offsets[bin + 1] - bin_offsets[bin]);
  std::size_t const mean_bin_size = bin_offsets.back() / bin_count;
  if (max_bin_size > std::min(6 * mean_bin_size + 4096, Table::max_capacity)) return false;

  std::size_t const table_bytes = Table::bytes(max_bin_size);
  auto const tables = allocate<Kokkos::View<char*, Memory>>(exec, "match_faces::tables",
                                                            worker_count * table_bytes);
  auto const pair_bins = [&](WorkerRange const& range) {
    Table const table(tables.data() + range.worker_index * table_bytes, max_bin_size);
    for (std::int64_t bin = range.begin; bin < range.end; ++bin)
      pair_bin(table, half_faces.data() + bin_offsets[bin],
               half_faces.data() + bin_offsets[bin + 1], opposite_half_faces);
  };
  for_each_range(exec, "Kohash::match_faces::pair", {bin_count, worker_count}, pair_bins);
  return true;
}

template <int width, class Exec, class Lists, class Opposites>
void pair_half_faces(Exec const& exec, Lists const& lists, Opposites const& opposite_half_faces) {
  if (lists.cell_count() == 0) return;
  if constexpr (is_cpu<Exec>)
    if (try_pair_in_bins<width>(exec, lists, opposite_half_faces)) return;
  pair_in_one_table<width>(exec, lists, opposite_half_faces);
}

}  // namespace Kohash::Impl::Spatial

#endif
