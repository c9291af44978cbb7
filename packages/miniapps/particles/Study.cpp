#include "Study.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <random>
#include <stdexcept>

#include "NeighbourSearch.hpp"

namespace particles {
namespace {

/// The arrays, their host mirrors, and a table in which each particle has its own cell.
constexpr double bytes_per_particle = 240;

struct Particles {
  Vectors positions;
  Vectors velocities;
};

/// Each cluster is a Gaussian with one particle per unit volume at its centre. The centres are
/// scattered over a cube of 10^6 units, and each cluster drifts and disperses.
Particles generate_particles(StudyConfig const& config) {
  std::int64_t const count = config.particle_count;
  Particles const state{Vectors("positions", count), Vectors("velocities", count)};
  auto const positions = Kokkos::create_mirror_view(state.positions);
  auto const velocities = Kokkos::create_mirror_view(state.velocities);
  std::mt19937_64 random(config.seed);
  auto const draw_near = [&](Vector const& mean, double deviation) {
    std::normal_distribution<double> offset(0, deviation);
    return Vector{mean.x + offset(random), mean.y + offset(random), mean.z + offset(random)};
  };
  std::int64_t const cluster_count = std::min<std::int64_t>(config.cluster_count, count);
  double const radius =
      std::cbrt(double(count) / double(cluster_count)) / std::sqrt(2 * std::acos(-1.0));
  for (std::int64_t cluster = 0, p = 0; cluster < cluster_count; ++cluster) {
    Vector const centre = draw_near({}, 2e5);
    Vector const drift = draw_near({}, 1);
    for (; p < count * (cluster + 1) / cluster_count; ++p) {
      positions(p) = draw_near(centre, radius);
      velocities(p) = draw_near(drift, 0.1);
    }
  }
  Kokkos::deep_copy(state.positions, positions);
  Kokkos::deep_copy(state.velocities, velocities);
  return state;
}

void move_particles(Particles const& state) {
  Kokkos::parallel_for(
      "particles::move", state.positions.size(), KOKKOS_LAMBDA(std::size_t p) {
        Vector& position = state.positions(p);
        Vector const& velocity = state.velocities(p);
        position = {position.x + velocity.x, position.y + velocity.y, position.z + velocity.z};
      });
  Kokkos::fence();
}

/// Compares checked_count evenly spaced particles with all others.
void check_counts(Vectors const& positions, Counts const& counts, double cutoff,
                  std::size_t checked_count) {
  std::size_t wrong_count = 0;
  Kokkos::parallel_reduce(
      "particles::check", checked_count,
      KOKKOS_LAMBDA(std::size_t sample, std::size_t & sum) {
        std::size_t const p = sample * positions.size() / checked_count;
        int count = 0;
        for (std::size_t other = 0; other < positions.size(); ++other)
          count += other != p && is_within(positions(p), positions(other), cutoff) ? 1 : 0;
        sum += count != counts(p) ? 1 : 0;
      },
      wrong_count);
  if (wrong_count != 0)
    throw std::runtime_error(std::to_string(wrong_count) + " of " + std::to_string(checked_count) +
                             " neighbour counts differ from brute force");
}

double compute_mean(Counts const& counts) {
  double total = 0;
  Kokkos::parallel_reduce(
      "particles::mean", counts.size(),
      KOKKOS_LAMBDA(std::size_t p, double& sum) { sum += counts(p); }, total);
  return total / double(counts.size());
}

/// Writes vertices and their neighbour counts, in VTK's legacy text format.
void write_vtk(std::ostream& file, Vectors const& device_positions, Counts const& device_counts) {
  auto const positions = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), device_positions);
  auto const counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), device_counts);
  std::size_t const count = counts.size();
  file << std::setprecision(15) << "# vtk DataFile Version 3.0\nkohash-particles\nASCII\n"
       << "DATASET POLYDATA\nPOINTS " << count << " double\n";
  for (std::size_t p = 0; p < count; ++p)
    file << positions(p).x << ' ' << positions(p).y << ' ' << positions(p).z << '\n';
  file << "VERTICES " << count << ' ' << 2 * count << '\n';
  for (std::size_t p = 0; p < count; ++p) file << "1 " << p << '\n';
  file << "POINT_DATA " << count << "\nSCALARS neighbours int\nLOOKUP_TABLE default\n";
  for (std::size_t p = 0; p < count; ++p) file << counts(p) << '\n';
}

}  // namespace

void run_study(StudyConfig const& config, double max_bytes) {
  if (bytes_per_particle * config.particle_count > max_bytes)
    throw std::runtime_error("--particles is " + std::to_string(config.particle_count) +
                             ", but --memory allows " +
                             std::to_string(std::int64_t(max_bytes / bytes_per_particle)));
  std::ofstream file;  // opened first, so that a wrong path fails before a long run
  if (!config.vtk_path.empty()) {
    file.open(config.vtk_path);
    if (!file) throw std::runtime_error("cannot create " + config.vtk_path);
  }

  Particles const state = generate_particles(config);
  Counts const counts("counts", config.particle_count);
  NeighbourSearch const search(config.particle_count, config.cutoff);
  int const checked_count = std::min(config.checked_count, config.particle_count);
  std::printf("%d particles on %s\n%8s %10s %16s %10s %10s\n", config.particle_count,
              Kokkos::DefaultExecutionSpace::name(), "Step", "Cells", "Mean neighbours", "Bin, ms",
              "Search, ms");
  Kokkos::Timer progress_timer;
  for (int step = 1; step <= config.step_count; ++step) {
    move_particles(state);
    Kokkos::Timer const timer;
    search.bin_particles(state.positions);
    double const bin_seconds = timer.seconds();
    search.count_neighbours(state.positions, counts);
    double const search_seconds = timer.seconds() - bin_seconds;

    bool const is_checked = step == 1 || step == config.step_count;
    if (is_checked || progress_timer.seconds() >= 1) {
      std::printf("%8d %10zu %16.2f %10.2f %10.2f\n", step, search.get_cell_count(),
                  compute_mean(counts), 1e3 * bin_seconds, 1e3 * search_seconds);
      std::fflush(stdout);
      progress_timer.reset();
    }
    if (is_checked) check_counts(state.positions, counts, config.cutoff, checked_count);
  }
  std::printf("The counts of %d particles agree with brute force.\n", checked_count);

  if (!file.is_open()) return;
  write_vtk(file, state.positions, counts);
  file.close();
  if (!file) throw std::runtime_error("cannot write all of " + config.vtk_path);
  std::printf("Wrote %s\n", config.vtk_path.c_str());
}

}  // namespace particles
