// Kokkos::UnorderedMap, with an entry for each cell or face.
#include "../../packages/miniapps/amr/UnorderedMapTable.hpp"
#include "harness/Keys.hpp"
#include "spatial/Jobs.hpp"

namespace bench::spatial {

namespace library = Kohash::Impl::Spatial;

/// The first half-face of a face is inserted, and the second finds it.
template <class Exec, int nodes>
struct MapOfFaces {
  /// UnorderedMap reads a key 8 bytes at a time, which is misaligned on a GPU in an array of
  /// 12-byte keys.
  static constexpr int width = is_gpu<Exec> && nodes == 3 ? 4 : nodes;
  using Key = library::FaceKey<int, width>;
  struct Hash {
    KOKKOS_FUNCTION std::uint32_t operator()(Key const& key) const {
      std::uint64_t hash = 0;
      for (int i = 0; i < width; i += 2)
        hash = CheapHash{}(hash + (std::uint64_t(key.nodes[i]) << 32U) +
                           (i + 1 < width ? key.nodes[i + 1] : 0));
      return static_cast<std::uint32_t>(hash);
    }
  };
  using Map = Kokkos::UnorderedMap<Key, int, Exec, Hash>;

  template <class Lists, class Opposites>
  static void pair(Lists const& lists, Opposites const& opposite_half_faces) {
    // A twentieth of the half-faces may lie on the boundary before the map has to grow.
    for (std::size_t capacity = opposite_half_faces.size() * 21 / 40 + 1024;; capacity *= 2) {
      Map const map(capacity);
      for_each_index<Exec>(
          lists.cell_count(), KOKKOS_LAMBDA(std::size_t cell) {
            lists.template for_each_half_face<width>(cell, [&](Key const& key, int half_face) {
              library::get_half_face_element(opposite_half_faces, half_face) = half_face;
              auto const result = map.insert(key, half_face);
              if (!result.existing()) return;
              // A GPU's cache may be older than the other half-face's insert.
              int const volatile& other = map.value_at(result.index());
              library::link_half_faces(opposite_half_faces, {{other, -half_face}});
            });
          });
      Exec().fence();
      if (!map.failed_insert()) return;
    }
  }
};

namespace {

bool const added_amr = for_each_amr_job([](auto job) {
  using Base = typename decltype(job)::type;
  using Exec = typename Base::Exec;
  auto const both = make_registrations("UnorderedMap", {"neighbours", "remap"});
  register_implementation<LibraryCalls<Base, amr::UnorderedMapTable<CheapHash32, Exec>>>(
      both, "mixing hash");
  register_implementation<LibraryCalls<Base, amr::UnorderedMapTable<amr::LocalHash<6>, Exec>>>(
      both, "runs of 64");
});

bool const added_faces = for_each_space([](auto space) {
  register_implementation<PairThenList<typename decltype(space)::type, MapOfFaces>>(
      make_registrations("UnorderedMap", {"faces"}));
});

}  // namespace
}  // namespace bench::spatial
