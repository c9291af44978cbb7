// nanoflann's k-d tree of the cells' centres. One thread builds it, and all search it.
#include <cmath>
#include <nanoflann.hpp>

#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

using Kohash::AmrCell;
using Kohash::no_such_cell;
using Kohash::Impl::Spatial::get_child;
using Kohash::Impl::Spatial::get_parent;

/// Calls visit(cell) for the centres within a squared distance, until that returns false.
template <class Visit>
struct RadiusResultSet {
  using DistanceType = double;
  using IndexType = int;
  double squared_radius;
  Visit visit;
  bool addPoint(double /*distance*/, int cell) { return visit(cell); }
  double worstDist() const { return squared_radius; }
  bool full() const { return true; }
  void sort() {}
};

template <class Base>
class KdTree : public Base {
  using Exec = typename Base::Exec;
  static constexpr int dim = Base::dim;
  using Point = std::array<double, dim>;
  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, KdTree, double, int>,
                                          KdTree, dim, int>;

 public:
  explicit KdTree(typename Base::Config const& input)
      : Base(input), centres_(input.source_values.size()) {}

  std::size_t kdtree_get_point_count() const { return centres_.size(); }
  double kdtree_get_pt(int cell, std::size_t axis) const { return centres_[cell][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

  void find_neighbours() override {
    Tree const tree(dim, update_centres());
    auto const& mesh = this->config.source;
    for_each_index<Exec>(centres_.size(), [&](std::size_t cell) {
      for (int side = 0; side < 2 * dim; ++side) {
        auto neighbour_position = get_position(mesh, cell);
        int found = mesh.grid.move_to_neighbour(neighbour_position, side / 2, side % 2 * 2 - 1)
                        ? find_cell(tree, neighbour_position)
                        : cell;
        if (found == no_such_cell && neighbour_position.level > 0)
          found = find_cell(tree, get_parent(neighbour_position));
        if (found == no_such_cell)
          found = find_cell(tree, get_child(neighbour_position, (1 - side % 2) << side / 2));
        this->config.neighbours(cell, side) = found;
      }
    });
  }

  /// Sums the cells whose centres lie in the target, or else finds the cell that contains it.
  void remap() override {
    Tree const tree(dim, update_centres());
    auto const& input = this->config;
    for_each_index<Exec>(input.target_values.size(), [&](std::size_t cell) {
      auto position = get_position(input.target, cell);
      Point const centre = get_centre(position);
      double const radius = get_half_width(position.level);
      double mean = 0;
      bool has_finer_cells = false;
      search(tree, centre, dim * radius * radius, [&](int source) {
        bool inside = true;
        for (int a = 0; a < dim; ++a) inside &= std::abs(centres_[source][a] - centre[a]) < radius;
        if (!inside) return true;
        int const level_difference = input.source.levels(source) - position.level;
        mean += input.source_values(source) / double(std::uint64_t{1} << dim * level_difference);
        return has_finer_cells = true;
      });
      int enclosing = no_such_cell;
      while (!has_finer_cells && enclosing == no_such_cell)
        enclosing = find_cell(tree, position = get_parent(position));
      input.target_values(cell) = has_finer_cells ? mean : input.source_values(enclosing);
    });
  }

 private:
  static AmrCell<dim> get_position(typename Base::Mesh const& mesh, std::size_t cell) {
    AmrCell<dim> position{{}, mesh.levels(cell)};
    for (int axis = 0; axis < dim; ++axis)
      position.coordinates[axis] = mesh.coordinates(cell, axis);
    return position;
  }

  /// In these units, all centres are distinct integers.
  double get_half_width(int level) const {
    return 1 << (this->config.source.grid.max_level() - level);
  }
  Point get_centre(AmrCell<dim> const& position) const {
    Point point;
    for (int a = 0; a < dim; ++a)
      point[a] = double(2 * position.coordinates[a] + 1) * get_half_width(position.level);
    return point;
  }

  KdTree const& update_centres() {
    for_each_index<Exec>(centres_.size(), [&](std::size_t cell) {
      centres_[cell] = get_centre(get_position(this->config.source, cell));
    });
    return *this;
  }

  template <class Visit>
  static void search(Tree const& tree, Point const& point, double squared_radius,
                     Visit const& visit) {
    RadiusResultSet<Visit> result_set{squared_radius, visit};
    tree.findNeighbors(result_set, point.data(), {});
  }

  int find_cell(Tree const& tree, AmrCell<dim> const& position) const {
    int found = no_such_cell;
    search(tree, get_centre(position), 0.25, [&](int cell) {
      found = cell;
      return false;
    });
    return found;
  }

  std::vector<Point> centres_;
};

bool const added = for_each_amr_job([](auto job) {
  register_implementation<KdTree<typename decltype(job)::type>>(
      make_registrations("k-d-tree", {"neighbours", "remap"}));
});

}  // namespace
}  // namespace bench::spatial
