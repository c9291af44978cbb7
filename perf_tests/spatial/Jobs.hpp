// The inputs and outputs of Kohash and its peers.
#ifndef KOHASH_BENCH_SPATIAL_JOBS_HPP
#define KOHASH_BENCH_SPATIAL_JOBS_HPP

#include <Kohash_Spatial.hpp>

#include "../../packages/miniapps/amr/MeshViews.hpp"
#include "harness/Registry.hpp"

namespace bench::spatial {

/// Finds the source's neighbours, or remaps its values. An implementation may keep its memory
/// between runs, but no data that it derived from the meshes.
template <class Space, int dimensions>
struct AmrJob {
  using Interface = AmrJob;
  using Exec = Space;
  static constexpr int dim = dimensions;
  using Mesh = amr::MeshViews<dim, Exec>;

  struct Config {
    Mesh source;
    Mesh target;
    Kokkos::View<int * [2 * dim], Exec> neighbours;
    Kokkos::View<double*, Exec> source_values;
    Kokkos::View<double*, Exec> target_values;
  };

  explicit AmrJob(Config const& input) : config(input) {}
  virtual ~AmrJob() = default;

  virtual void find_neighbours() = 0;
  virtual void remap() = 0;
  /// Copies a result from the implementation's own format into the Config. Not timed.
  virtual void copy_result() {}
  /// The size of its table, or 0 if unknown.
  virtual std::size_t bytes() const { return 0; }

  Config config;
};

/// The library's calls, on a CellTable or on a table with the same interface.
template <class Base, class Table>
class LibraryCalls : public Base {
 public:
  using Base::Base;

  void find_neighbours() override {
    auto const& mesh = this->config.source;
    Kohash::find_neighbours(typename Base::Exec(), table_, mesh.grid, mesh.coordinates, mesh.levels,
                            this->config.neighbours);
  }
  void remap() override {
    auto const& [source, target, neighbours, source_values, target_values] = this->config;
    Kohash::remap(typename Base::Exec(), table_, source.grid, source.coordinates, source.levels,
                  source_values, target.coordinates, target.levels, target_values);
  }
  std::size_t bytes() const override { return table_.bytes(); }

 private:
  Table table_;
};

/// Calls visit(Tag<AmrJob>) for each space and dimension.
template <class Visit>
bool for_each_amr_job(Visit visit) {
  return for_each_space([&](auto space) {
    visit(Tag<AmrJob<typename decltype(space)::type, 2>>{});
    visit(Tag<AmrJob<typename decltype(space)::type, 3>>{});
  });
}

/// One call, which allocates all that it needs.
template <class Space>
struct FaceJob {
  using Interface = FaceJob;
  using Exec = Space;
  using Faces = Kohash::Faces<int, typename Exec::memory_space>;

  struct Config {
    Kohash::CellShape cell_shape;
    Kokkos::View<int**, Exec> cell_nodes;
  };

  explicit FaceJob(Config const& input) : config(input) {}
  virtual ~FaceJob() = default;
  virtual Faces match() = 0;

  Config config;
};

/// Pairs the half-faces by Method<Exec, width>, and shares the other steps with Kohash.
template <class Exec, template <class, int> class Method>
struct PairThenList : FaceJob<Exec> {
  using Faces = typename FaceJob<Exec>::Faces;
  using FaceJob<Exec>::FaceJob;

  Faces match() override {
    using namespace Kohash::Impl::Spatial;
    auto const& [cell_shape, cell_nodes] = this->config;
    NodeLists<UniformShape, Kokkos::View<int**, Exec>> const lists{{cell_shape}, cell_nodes};
    Topology const topology = get_shape_topology(cell_shape);
    return list_faces<Faces>(Exec(), lists, {topology.side_count, topology.max_face_node_count},
                             [&](auto const& opposite_half_faces) {
                               if (topology.max_face_node_count == 2)
                                 return Method<Exec, 2>::pair(lists, opposite_half_faces);
                               if (topology.max_face_node_count == 3)
                                 return Method<Exec, 3>::pair(lists, opposite_half_faces);
                               Method<Exec, 4>::pair(lists, opposite_half_faces);
                             });
  }
};

}  // namespace bench::spatial

#endif
