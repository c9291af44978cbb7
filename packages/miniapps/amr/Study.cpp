#include "Study.hpp"

#include <Kohash_Spatial.hpp>
#include <limits>

#include "Comparison.hpp"
#include "MeshViews.hpp"
#include "Vtk.hpp"

namespace amr {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
/// For a mesh, its results, their host copies and one table that is not perfect.
constexpr double bytes_per_cell = 256;

template <int dim>
MeshViews<dim> check_and_describe(char const* title, Mesh<dim> const& mesh, bool shuffled) {
  MeshViews<dim> views(mesh);
  Kohash::CellTable<> table;
  Kohash::check_mesh(Exec(), table, views.grid, views.coordinates, views.levels);
  std::printf("%s: %zu cells, %s; %d-D, base grid %d wide, depth %d, compressibility %.1f\n", title,
              mesh.cells.size(), shuffled ? "shuffled" : "in order", dim, mesh.size, mesh.depth,
              std::pow(views.grid.extent(0, mesh.depth), dim) / mesh.cells.size());
  return views;
}

template <int dim>
void compare_neighbours(MeshViews<dim> const& mesh, int repetitions, double available_bytes) {
  Kokkos::View<int * [2 * dim]> const neighbours("Kohash::amr::neighbours", mesh.levels.size());
  auto const search = [&](auto& table) {
    Kohash::find_neighbours(Exec(), table, mesh.grid, mesh.coordinates, mesh.levels, neighbours);
  };
  std::printf("\nThe %d neighbours of each cell\n", 2 * dim);
  Comparison(neighbours, search, repetitions).run(mesh.grid, available_bytes);
}

/// Returns the field on the target.
template <int dim>
std::vector<double> compare_remaps(MeshViews<dim> const& source, std::vector<double> const& field,
                                   MeshViews<dim> const& target, int repetitions,
                                   double available_bytes) {
  Kokkos::View<double* [1]> const source_values("Kohash::amr::source", field.size());
  Kokkos::View<double* [1]> const target_values("Kohash::amr::target", target.levels.size());
  auto const host_values = Kokkos::create_mirror_view(source_values);
  std::copy(field.begin(), field.end(), host_values.data());
  Kokkos::deep_copy(source_values, host_values);
  auto const remap = [&](auto& table) {
    Kohash::remap(Exec(), table, source.grid, source.coordinates, source.levels, source_values,
                  target.coordinates, target.levels, target_values);
  };
  Comparison(target_values, remap, repetitions).run(source.grid, available_bytes, 2);
  // The last table may have been skipped after the output was reset.
  Kohash::CellTable<> table;
  remap(table);
  auto const result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), target_values);
  return {result.data(), result.data() + result.size()};
}

void check_conserved(double before, double after) {
  double const change = std::abs(after - before) / before;
  std::printf("The field's integral is %.15g before and %.15g after, a relative change of %.1e.\n",
              before, after, change);
  if (!(change < 1e-10)) throw std::runtime_error("the remap did not conserve the field");
}

template <int dim>
void run_in_dimension(StudyConfig const& study, double memory_bytes) {
  MeshConfig mesh_config = study.mesh_config;
  if (make_grid<dim>(mesh_config.size, mesh_config.depth).extent(0, mesh_config.depth) >
      std::numeric_limits<int>::max())
    throw std::runtime_error(
        "the finest grid is over 2^31 - 1 cells wide; lower --size or --depth");
  int const max_cell_count = static_cast<int>(
      std::min<double>(memory_bytes / bytes_per_cell / (study.remap ? 2 : 1), 1 << 28));

  std::printf("Execution space: %s, concurrency %d\n", Exec::name(), int(Exec().concurrency()));
  Mesh<dim> mesh = generate_mesh<dim>(mesh_config, max_cell_count);
  auto const source = check_and_describe("Mesh", mesh, mesh_config.shuffle);
  double const available_bytes = memory_bytes - bytes_per_cell * mesh.cells.size();
  compare_neighbours(source, study.repetitions, available_bytes);

  std::vector<double> field;
  if (study.remap || !study.vtk_path.empty()) field = sample_field(mesh);
  if (study.remap) {
    double const before = compute_integral(mesh, field);
    ++mesh_config.seed;
    mesh = generate_mesh<dim>(mesh_config, max_cell_count);
    auto const target = check_and_describe("\nRemap to another mesh", mesh, mesh_config.shuffle);
    field = compare_remaps(source, field, target, study.repetitions,
                           available_bytes - bytes_per_cell * mesh.cells.size());
    check_conserved(before, compute_integral(mesh, field));
  }
  std::printf(
      "\nThe first call allocates its table; later ones reuse it, and the fastest is shown.\n"
      "Speed and memory are relative to the fastest UnorderedMap.\n");
  if (study.vtk_path.empty()) return;
  write_vtk(study.vtk_path, mesh, field);
  std::printf("Wrote %zu cells to %s.\n", mesh.cells.size(), study.vtk_path.c_str());
}

}  // namespace

void run_study(StudyConfig const& study, double memory_bytes) {
  (study.dimensions == 2 ? run_in_dimension<2> : run_in_dimension<3>)(study, memory_bytes);
}

}  // namespace amr
