// A short-range neighbour search. Only the cells that contain particles take memory.
#ifndef KOHASH_PARTICLES_NEIGHBOURSEARCH_HPP
#define KOHASH_PARTICLES_NEIGHBOURSEARCH_HPP

#include <Kohash_MultiMap.hpp>
#include <cmath>

namespace particles {

struct Vector {
  double x, y, z;
};
using Vectors = Kokkos::View<Vector*>;
using Counts = Kokkos::View<int*>;

KOKKOS_INLINE_FUNCTION bool is_within(Vector const& a, Vector const& b, double distance) {
  Vector const d{a.x - b.x, a.y - b.y, a.z - b.z};
  return d.x * d.x + d.y * d.y + d.z * d.z <= distance * distance;
}

class NeighbourSearch {
 public:
  struct Cell {
    int i, j, k;
  };

  NeighbourSearch(std::size_t particle_count, double cutoff)
      : cutoff_(cutoff), cell_of_("cell_of", particle_count), cells_(exec_, "cells") {}

  /// Groups the positions by cell. A cell is slightly wider than the cutoff, so that rounding
  /// cannot put two neighbours two cells apart.
  void bin_particles(Vectors const& positions) const {
    auto const cell_of = cell_of_;
    double const cell_width = 1.001 * cutoff_;
    Kokkos::parallel_for(
        "particles::bin", positions.size(), KOKKOS_LAMBDA(std::size_t p) {
          Vector const& position = positions(p);
          cell_of(p) = {static_cast<int>(floor(position.x / cell_width)),
                        static_cast<int>(floor(position.y / cell_width)),
                        static_cast<int>(floor(position.z / cell_width))};
        });
    cells_.assign(exec_, cell_of, positions);
  }

  /// Sets counts(p) to the number of other particles within the cutoff of particle p.
  void count_neighbours(Vectors const& positions, Counts const& counts) const {
    auto const cells = cells_.const_ref();
    auto const cell_of = cell_of_;
    double const cutoff = cutoff_;
    Kokkos::parallel_for(
        "particles::count", positions.size(), KOKKOS_LAMBDA(std::size_t p) {
          Cell const home = cell_of(p);
          Vector const position = positions(p);
          int count = -1;  // the particle finds itself
          for (int n = 0; n < 27; ++n) {
            Cell const cell{home.i + n % 3 - 1, home.j + n / 3 % 3 - 1, home.k + n / 9 - 1};
            for (Vector const& other : cells.equal_range(cell))
              count += is_within(position, other, cutoff) ? 1 : 0;
          }
          counts(p) = count;
        });
    exec_.fence();
  }

  std::size_t get_cell_count() const { return cells_.key_count(exec_); }

 private:
  Kokkos::DefaultExecutionSpace exec_;
  double cutoff_;
  Kokkos::View<Cell*> cell_of_;
  Kohash::MultiMap<Cell, Vector> cells_;
};

}  // namespace particles

#endif
