#include "Meshes.hpp"
#include "fixtures/P4est.hpp"

namespace {

using p4est_api::Api;

/// A forest that has been refined at random. Each quadrant has a double.
template <int dim>
class RandomForest {
  using P = Api<dim>;
  using Forest = typename P::Forest;
  using Quadrant = typename P::Quadrant;

 public:
  RandomForest(Domain<dim> const& domain, unsigned seed) : domain_(domain), random_(seed) {
    p4est_api::initialize_mpi();
    forest_ = P::new_forest(sc_MPI_COMM_SELF, P::new_brick(domain), sizeof(double), set_zero, this);
    refine();
  }
  RandomForest(RandomForest const&) = delete;
  RandomForest& operator=(RandomForest const&) = delete;
  ~RandomForest() {
    auto* const brick = forest_->connectivity;
    P::free_forest(forest_);
    P::free_brick(brick);
  }

  Forest* get() const { return forest_; }
  void refine() {
    P::refine(forest_, 1, domain_.max_level, select_randomly<Quadrant*, 4>, nullptr,
              transfer_values);
  }
  void coarsen() {
    P::coarsen(forest_, 1, 0, select_randomly<Quadrant**, 7>, nullptr, transfer_values);
  }

  void randomize_values() {
    p4est_api::for_each_cell<dim>(*forest_, [&](Cell<dim> const& /*cell*/, Quadrant& quadrant) {
      get_value(&quadrant) = double(random_() % 100);
    });
  }

  MeshState<dim> get_state() const {
    MeshState<dim> state{{domain_, {}, {}}, {}, P::is_balanced(forest_, P::faces) != 0};
    p4est_api::for_each_cell<dim>(*forest_, [&](Cell<dim> const& cell, Quadrant& quadrant) {
      state.mesh.cells.push_back(cell);
      state.values.push_back(get_value(&quadrant));
    });
    return state;
  }

 private:
  static double& get_value(Quadrant* quadrant) {
    return *static_cast<double*>(quadrant->p.user_data);
  }
  static void set_zero(Forest* /*forest*/, p4est_topidx_t /*tree*/, Quadrant* quadrant) {
    get_value(quadrant) = 0;
  }

  /// Selects a quadrant or a sibling group with probability eighths / 8.
  template <class Candidate, unsigned eighths>
  static int select_randomly(Forest* forest, p4est_topidx_t /*tree*/, Candidate /*candidate*/) {
    return static_cast<RandomForest*>(forest->user_pointer)->random_() % 8 < eighths;
  }

  static void transfer_values(Forest* /*forest*/, p4est_topidx_t /*tree*/, int old_count,
                              Quadrant** old, int new_count, Quadrant** added) {
    double sum = 0;
    for (int i = 0; i < old_count; ++i) sum += get_value(old[i]);
    for (int i = 0; i < new_count; ++i) get_value(added[i]) = sum / old_count;
  }

  Domain<dim> domain_;
  std::mt19937 random_;
  Forest* forest_;
};

}  // namespace

template <int dim>
Mesh<dim> make_p4est_mesh(Domain<dim> const& domain, unsigned seed) {
  using P = Api<dim>;
  RandomForest<dim> const forest(domain, seed);
  P::balance(forest.get(), P::faces, nullptr);
  auto* const ghost = P::new_ghost(forest.get(), P::faces);
  auto* const connectivity = P::new_mesh(forest.get(), ghost, P::faces);

  Mesh<dim> mesh{domain, {}, {}};
  p4est_api::for_each_cell<dim>(
      *forest.get(),
      [&](Cell<dim> const& cell, auto const& /*quadrant*/) { mesh.cells.push_back(cell); });
  for (std::size_t side = 0; side < 2 * dim * mesh.cells.size(); ++side)
    mesh.neighbours.push_back(p4est_api::get_neighbour(*connectivity, side));
  P::free_mesh(connectivity);
  P::free_ghost(ghost);
  return mesh;
}

template <int dim>
std::array<MeshState<dim>, 2> make_p4est_adaptation(Domain<dim> const& domain, unsigned seed) {
  RandomForest<dim> forest(domain, seed);
  forest.randomize_values();
  MeshState<dim> const before = forest.get_state();
  // In the opposite order, cells that are merged and then split again would lose their values.
  forest.refine();
  forest.coarsen();
  return {before, forest.get_state()};
}

template Mesh<2> make_p4est_mesh(Domain<2> const&, unsigned);
template Mesh<3> make_p4est_mesh(Domain<3> const&, unsigned);
template std::array<MeshState<2>, 2> make_p4est_adaptation(Domain<2> const&, unsigned);
template std::array<MeshState<3>, 2> make_p4est_adaptation(Domain<3> const&, unsigned);
