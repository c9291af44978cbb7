// A value for each cell of a mesh that fills the unit square or cube.
#ifndef KOHASH_AMR_FIELD_HPP
#define KOHASH_AMR_FIELD_HPP

#include <cmath>

#include "Mesh.hpp"

namespace amr {

template <int dim>
double get_cell_width(Mesh<dim> const& mesh, Cell<dim> const& cell) {
  return std::ldexp(1.0 / mesh.size, -cell.level);
}

/// A Gaussian around the centre of the domain, sampled at each cell's centre.
template <int dim>
std::vector<double> sample_field(Mesh<dim> const& mesh) {
  std::vector<double> field;
  field.reserve(mesh.cells.size());
  for (auto const& cell : mesh.cells) {
    double const width = get_cell_width(mesh, cell);
    double squared_distance = 0;
    for (int const x : cell.coordinates) squared_distance += std::pow((x + 0.5) * width - 0.5, 2);
    field.push_back(std::exp(-16 * squared_distance));
  }
  return field;
}

template <int dim>
double compute_integral(Mesh<dim> const& mesh, std::vector<double> const& field) {
  long double sum = 0;
  for (std::size_t c = 0; c < field.size(); ++c)
    sum += std::ldexp(field[c], -dim * mesh.cells[c].level);
  return static_cast<double>(sum) / std::pow(mesh.size, dim);
}

}  // namespace amr

#endif
