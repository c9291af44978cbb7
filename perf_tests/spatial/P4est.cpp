// p4est's ghost layer and mesh, on one rank. Its forest is built and sorted before the timing.
#include "fixtures/P4est.hpp"

#include <stdexcept>
#include <unordered_map>

#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

template <class Base>
class Forest : public Base {
  static constexpr int dim = Base::dim;
  using P = p4est_api::Api<dim>;

 public:
  explicit Forest(typename Base::Config const& input) : Base(input) {
    auto const& mesh = input.source;
    for (std::size_t c = 0; c < mesh.levels.size(); ++c) {
      ::Cell<dim> cell{{}, mesh.levels(c)};
      for (int axis = 0; axis < dim; ++axis) cell.coordinates[axis] = mesh.coordinates(c, axis);
      cell_indices_.emplace(get_key(cell), static_cast<int>(c));
    }
    Domain<dim> domain{};
    domain.base.fill(static_cast<int>(mesh.grid.extent(0, 0)));
    p4est_api::initialize_mpi();
    forest_ = P::new_forest(sc_MPI_COMM_SELF, P::new_brick(domain), 0, nullptr, this);
    P::refine(forest_, 1, mesh.grid.max_level(), is_refined, nullptr, nullptr);
    p4est_api::for_each_cell<dim>(*forest_, [&](::Cell<dim> const& cell, auto const& /*quadrant*/) {
      forest_order_.push_back(cell_indices_.at(get_key(cell)));
    });
  }
  Forest(Forest const&) = delete;
  Forest& operator=(Forest const&) = delete;
  ~Forest() override {
    auto* const brick = forest_->connectivity;
    P::free_forest(forest_);
    P::free_brick(brick);
  }

  void find_neighbours() override {
    auto* const ghost = P::new_ghost(forest_, P::faces);
    connectivity_ = P::new_mesh(forest_, ghost, P::faces);
    P::free_ghost(ghost);
  }
  void remap() override { throw std::logic_error("p4est has no remap between two forests"); }

  void copy_result() override {
    for (std::size_t i = 0; i < forest_order_.size(); ++i)
      for (int side = 0; side < 2 * dim; ++side)
        this->config.neighbours(forest_order_[i], side) =
            forest_order_[p4est_api::get_neighbour(*connectivity_, 2 * dim * i + side)];
    P::free_mesh(connectivity_);
  }

 private:
  Kohash::CellKey get_key(::Cell<dim> const& cell) const {
    Kohash::AmrCell<dim> position{{}, cell.level};
    std::copy(cell.coordinates.begin(), cell.coordinates.end(), position.coordinates);
    return this->config.source.grid.compute_key(position);
  }

  static int is_refined(typename P::Forest* forest, p4est_topidx_t tree,
                        typename P::Quadrant* quadrant) {
    auto const& self = *static_cast<Forest const*>(forest->user_pointer);
    return self.cell_indices_.count(
               self.get_key(p4est_api::to_cell<dim>(*forest, tree, *quadrant))) == 0;
  }

  std::unordered_map<Kohash::CellKey, int> cell_indices_;
  std::vector<int> forest_order_;
  typename P::Forest* forest_ = nullptr;
  decltype(P::new_mesh(nullptr, nullptr, P::faces)) connectivity_ = nullptr;
};

bool const added = for_each_amr_job([](auto job) {
  register_implementation<Forest<typename decltype(job)::type>>(
      make_registrations("p4est", {"neighbours"}));
});

}  // namespace
}  // namespace bench::spatial
