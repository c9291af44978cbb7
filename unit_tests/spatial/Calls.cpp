#include "Calls.hpp"

#include <Kohash_Spatial.hpp>
#include <numeric>

template <int dim>
std::vector<int> run_find_neighbours(Table& table, Mesh<dim> const& mesh) {
  MeshViews<dim> const views(mesh);
  std::size_t const cell_count = mesh.cells.size();
  constexpr int invalid_result = -7;
  auto const neighbours = copy_into(Rows<int>("neighbours", cell_count, 2 * dim),
                                    std::vector<int>(cell_count * 2 * dim, invalid_result));
  std::visit(
      [&](auto& implementation) {
        Kohash::find_neighbours(Exec(), implementation, views.grid, views.coordinates, views.levels,
                                neighbours);
      },
      table);
  return to_vector(neighbours);
}

void find_neighbours_with_extents(int coordinate_columns, int neighbour_rows) {
  Kohash::CellTable<Exec> table;
  MeshViews<2> const views({{{2, 2}, 1, {}}, std::vector<Cell<2>>(4), {}});
  Kohash::find_neighbours(Exec(), table, views.grid,
                          decltype(views.coordinates)("coordinates", 4, coordinate_columns),
                          views.levels, Rows<int>("neighbours", neighbour_rows, 4));
}

template <int dim>
void run_check_mesh(Table& table, Mesh<dim> const& mesh, Kohash::Balance balance) {
  MeshViews<dim> const views(mesh);
  std::visit(
      [&](auto& implementation) {
        Kohash::check_mesh(Exec(), implementation, views.grid, views.coordinates, views.levels,
                           balance);
      },
      table);
}

template <int dim>
std::vector<double> run_remap(Table& table, Mesh<dim> const& source,
                              std::vector<double> const& values, Mesh<dim> const& target,
                              int field_count) {
  MeshViews<dim> const source_views(source);
  MeshViews<dim> const target_views(target);
  auto const source_values =
      copy_into(Rows<double>("source", values.size() / field_count, field_count), values);
  Rows<double> const result("target", target.cells.size(), field_count);
  std::visit(
      [&](auto& implementation) {
        Kohash::remap(Exec(), implementation, source_views.grid, source_views.coordinates,
                      source_views.levels, source_values, target_views.coordinates,
                      target_views.levels, result);
      },
      table);
  return to_vector(result);
}

std::vector<double> remap_within_array(int source_offset, int target_offset, int stride) {
  Kohash::CellTable<Exec> table;
  MeshViews<2> const mesh(make_example_mesh());
  std::size_t const cell_count = mesh.levels.size();
  std::vector<double> elements(100);
  std::iota(elements.begin(), elements.end(), 0);
  auto const array = copy_into(Kokkos::View<double*, Exec>("array", elements.size()), elements);
  using Values = Kokkos::View<double*, Kokkos::LayoutStride, Exec>;
  Kokkos::LayoutStride const layout(cell_count, stride);
  Kohash::remap(Exec(), table, mesh.grid, mesh.coordinates, mesh.levels,
                Values(array.data() + source_offset, layout), mesh.coordinates, mesh.levels,
                Values(array.data() + target_offset, layout));
  elements = to_vector(array);
  std::vector<double> target_values(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell)
    target_values[cell] = elements[target_offset + cell * stride];
  return target_values;
}

template std::vector<int> run_find_neighbours(Table&, Mesh<2> const&);
template std::vector<int> run_find_neighbours(Table&, Mesh<3> const&);
template void run_check_mesh(Table&, Mesh<2> const&, Kohash::Balance);
template void run_check_mesh(Table&, Mesh<3> const&, Kohash::Balance);
template std::vector<double> run_remap(Table&, Mesh<2> const&, std::vector<double> const&,
                                       Mesh<2> const&, int);
template std::vector<double> run_remap(Table&, Mesh<3> const&, std::vector<double> const&,
                                       Mesh<3> const&, int);
