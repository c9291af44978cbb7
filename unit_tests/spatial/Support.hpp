// Copies test data to the space under test and back.
#ifndef KOHASH_TEST_SPATIAL_SUPPORT_HPP
#define KOHASH_TEST_SPATIAL_SUPPORT_HPP

#include <gtest/gtest.h>
#include <Kohash_AmrGrid.hpp>

#include "Meshes.hpp"

using Exec = KOHASH_TEST_SPACE;
template <class T>
using Rows = Kokkos::View<T**, Kokkos::LayoutRight, Exec>;

/// `view` has LayoutRight or one column.
template <class View, class T>
View copy_into(View const& view, std::vector<T> const& data) {
  auto const on_host = Kokkos::create_mirror_view(view);
  std::copy(data.begin(), data.end(), on_host.data());
  Kokkos::deep_copy(view, on_host);
  return view;
}

template <class View>
auto to_vector(View const& view) {
  auto const on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector(on_host.data(), on_host.data() + on_host.size());
}

template <int dim>
struct MeshViews {
  Kohash::AmrGrid<dim> grid;
  Kokkos::View<std::int64_t**, Kokkos::LayoutLeft, Exec> coordinates;
  Kokkos::View<short*, Exec> levels;

  explicit MeshViews(Mesh<dim> const& mesh)
      : grid(mesh.domain.base, mesh.domain.max_level, get_boundaries(mesh.domain)),
        coordinates("coordinates", mesh.cells.size(), dim),
        levels("levels", mesh.cells.size()) {
    auto const host_coordinates = Kokkos::create_mirror_view(coordinates);
    auto const host_levels = Kokkos::create_mirror_view(levels);
    for (std::size_t c = 0; c < mesh.cells.size(); ++c) {
      host_levels(c) = static_cast<short>(mesh.cells[c].level);
      for (int axis = 0; axis < dim; ++axis)
        host_coordinates(c, axis) = mesh.cells[c].coordinates[axis];
    }
    Kokkos::deep_copy(coordinates, host_coordinates);
    Kokkos::deep_copy(levels, host_levels);
  }

  static std::array<Kohash::Boundary, dim> get_boundaries(Domain<dim> const& domain) {
    std::array<Kohash::Boundary, dim> boundaries{};
    for (int axis = 0; axis < dim; ++axis)
      if (domain.periodic[axis]) boundaries[axis] = Kohash::Boundary::Periodic;
    return boundaries;
  }
};

/// Empty if the call does not throw.
template <class Call>
std::string get_error_message(Call const& call) {
  try {
    call();
  } catch (Kohash::Error const& error) {
    return error.what();
  }
  return "";
}

template <class Call>
void expect_error(std::string const& text, Call const& call) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, get_error_message(call));
}

#endif
