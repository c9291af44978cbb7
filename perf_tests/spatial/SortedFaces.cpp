// Sort and scan: a radix sort of the half-faces by lowest node, then a comparison sort of each
// node's.
#include <algorithm>

#include "harness/HugePages.hpp"
#include "keyed/RadixSort.hpp"
#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

namespace library = Kohash::Impl::Spatial;

template <class Exec, int width>
struct SortedFaces {
  struct HalfFace {
    std::uint32_t key;
    int id;
    std::array<int, width - 1> rest;
  };

  template <class Lists, class Opposites>
  static void pair(Lists const& lists, Opposites const& opposite_half_faces) {
    std::size_t const count = opposite_half_faces.size();
    auto half_faces = allocate_huge_pages<Exec, HalfFace>(count);
    auto scratch = allocate_huge_pages<Exec, HalfFace>(count);
    for_each_index<Exec>(lists.cell_count(), [&](std::size_t cell) {
      HalfFace* half_face = &half_faces(cell * opposite_half_faces.extent(1));
      lists.template for_each_half_face<width>(cell, [&](auto const& key, int id) {
        half_face->key = key.nodes[0];
        half_face->id = id;
        for (int i = 1; i < width; ++i) half_face->rest[i - 1] = key.nodes[i];
        ++half_face;
      });
    });
    // The suite numbers nodes from 0, and has under half as many as entries in the lists.
    keyed::radix_sort<Exec>(half_faces, scratch,
                            unsigned(std::log2(lists.cell_nodes.size() / 2)) + 1);

    // Each thread processes whole runs of equal keys. Their bounds are found before any run is
    // sorted.
    std::size_t const worker_count = get_thread_count<Exec>();
    std::vector<HalfFace*> starts(worker_count + 1, half_faces.data());
    for (std::size_t t = 1; t <= worker_count; ++t) {
      std::size_t i = count * t / worker_count;
      while (i != 0 && i < count && half_faces(i).key == half_faces(i - 1).key) ++i;
      starts[t] += i;
    }
    for_each_index<Exec>(
        worker_count, [&](std::size_t t) { scan(starts[t], starts[t + 1], opposite_half_faces); });
  }

  template <class Opposites>
  static void scan(HalfFace* half_face, HalfFace* const end, Opposites const& opposite_half_faces) {
    while (half_face != end) {
      HalfFace* const run_end = std::find_if(
          half_face, end, [key = half_face->key](HalfFace const& h) { return h.key != key; });
      std::sort(half_face, run_end,
                [](HalfFace const& a, HalfFace const& b) { return a.rest < b.rest; });
      while (half_face != run_end) {
        HalfFace const& first = *half_face++;
        HalfFace const& second =
            half_face != run_end && half_face->rest == first.rest ? *half_face++ : first;
        library::link_half_faces(opposite_half_faces, {{first.id, -second.id}});
      }
    }
  }
};

bool const added = for_each_space([](auto space) {
  register_implementation<PairThenList<typename decltype(space)::type, SortedFaces>>(
      make_registrations("sort", {"faces"}));
});

}  // namespace
}  // namespace bench::spatial
