#ifndef KOHASH_AMR_VTK_HPP
#define KOHASH_AMR_VTK_HPP

#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <string>

#include "Field.hpp"

namespace amr {

/// Writes a mesh, its levels and a field as an unstructured grid, in VTK's legacy text format. Each
/// cell is a pixel or voxel with corners of its own.
template <int dim>
void write_vtk(std::string const& path, Mesh<dim> const& mesh, std::vector<double> const& field) {
  constexpr std::size_t corner_count = 1 << dim;
  constexpr int pixel = 8;
  constexpr int voxel = 11;
  std::size_t const cell_count = mesh.cells.size();
  std::ofstream file(path);
  if (!file) throw std::runtime_error("cannot create " + path);
  file << std::setprecision(15) << "# vtk DataFile Version 3.0\nkohash-amr\nASCII\n"
       << "DATASET UNSTRUCTURED_GRID\nPOINTS " << corner_count * cell_count << " double\n";
  for (auto const& cell : mesh.cells)
    for (std::size_t corner = 0; corner < corner_count; ++corner) {
      for (int axis = 0; axis < dim; ++axis)
        file << (axis == 0 ? "" : " ")
             << double(cell.coordinates[axis] + (corner >> axis & 1)) * get_cell_width(mesh, cell);
      file << (dim == 2 ? " 0\n" : "\n");
    }

  file << "CELLS " << cell_count << ' ' << (corner_count + 1) * cell_count << '\n';
  for (std::size_t c = 0; c < cell_count; ++c) {
    file << corner_count;
    for (std::size_t corner = 0; corner < corner_count; ++corner)
      file << ' ' << c * corner_count + corner;
    file << '\n';
  }
  file << "CELL_TYPES " << cell_count << '\n';
  for (std::size_t c = 0; c < cell_count; ++c) file << (dim == 2 ? pixel : voxel) << '\n';

  file << std::setprecision(12) << "CELL_DATA " << cell_count
       << "\nSCALARS field double\nLOOKUP_TABLE default\n";
  for (double const value : field) file << value << '\n';
  file << "FIELD mesh 1\nlevel 1 " << cell_count << " int\n";
  for (auto const& cell : mesh.cells) file << cell.level << '\n';
  file.close();
  if (!file) throw std::runtime_error("cannot write all of " + path);
}

}  // namespace amr

#endif
