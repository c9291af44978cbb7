// The family `mesh`: a ball of cells, inserted in order and read in three access patterns.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/Mesh.hpp"
#include "core/Operations.hpp"

namespace bench::core {
namespace {

/// A ball in the centre of a cube. The cube's boundary cells are outside it, so that no neighbour
/// has a negative coordinate.
struct Ball {
  double diameter;
  std::uint64_t extent;

  explicit Ball(std::size_t volume)
      : diameter(std::cbrt(6 * static_cast<double>(volume) / std::acos(-1.0))),
        extent(static_cast<std::uint64_t>(std::ceil(diameter)) + 2) {}

  KOKKOS_FUNCTION bool contains(Cell const& cell) const {
    double const centre = static_cast<double>(extent - 1) / 2;
    double const x = cell.i - centre;
    double const y = cell.j - centre;
    double const z = cell.k - centre;
    return 4 * (x * x + y * y + z * z) <= diameter * diameter;
  }
};

template <class Table>
struct MeshWorkload {
  using Exec = typename Table::Exec;
  using Encoding = typename Table::Encoding;
  using Key = typename Table::Key;
  using Value = typename Table::Value;

  Encoding encoding;
  Workload<Table> lookups;  ///< `keys` is in insertion order, and `hits` is shuffled
  typename Table::Values expected_sums;

  static MeshWorkload make(Ball const& ball) {
    Encoding encoding{};
    encoding.extent = ball.extent;
    auto const is_inside = KOKKOS_LAMBDA(std::size_t position) {
      return ball.contains(encoding.get_cell(position)) ? 1U : 0U;
    };
    std::size_t const count = parallel_sum<Exec>(encoding.get_position_count(), is_inside);

    auto const keys = allocate<Exec, Key>(count);
    auto const sums = allocate<Exec, Value>(count);
    parallel_exclusive_scan<Exec>(
        encoding.get_position_count(), is_inside,
        KOKKOS_LAMBDA(std::size_t position, std::size_t i) {
          Cell const cell = encoding.get_cell(position);
          keys(i) = encoding.encode(cell);
          sums(i) = compute_expected_sum(ball, encoding, cell);
        });

    auto const shuffled = allocate<Exec, Key>(count * get_round_count(count));
    Shuffle const order(count, 2);
    for_each_index<Exec>(
        shuffled.size(), KOKKOS_LAMBDA(std::size_t i) {
          shuffled(i) = keys(order.with_seed(i / count)(i % count));
        });
    return {encoding, {{count, 0}, keys, Workload<Table>::make_values(keys), shuffled, {}}, sums};
  }

  /// Uses the geometry alone: neither a table nor Encoding::get_neighbor.
  KOKKOS_FUNCTION static Value compute_expected_sum(Ball const& ball, Encoding const& encoding,
                                                    Cell const& cell) {
    auto const [i, j, k] = cell;
    Cell const neighbors[] = {{i - 1, j, k}, {i + 1, j, k}, {i, j - 1, k},
                              {i, j + 1, k}, {i, j, k - 1}, {i, j, k + 1}};
    Value sum = 0;
    for (Cell const& neighbor : neighbors) {
      sum += ball.contains(neighbor) ? get_expected_value<Value>(encoding.encode(neighbor))
                                     : Value{missing_value<Value>};
    }
    return sum;
  }
};

/// Reports the time per look-up, of which a cell has six.
template <class Table>
void time_stencil(Session& session, std::vector<ResultId> const& result_ids,
                  MeshWorkload<Table> const& work, Operations<Table>& operations) {
  using Exec = typename Table::Exec;
  if (result_ids.empty()) return;
  std::size_t const count = work.lookups.size();
  auto const sums = Array<Exec, typename Table::Value>(
      "Kohash::bench::sums", get_find_batch_size<Exec>(session, 6 * count) / 6);
  SliceCursor batch(count, sums.size());
  Table* table = nullptr;

  auto const prepare = [&] {
    table = &operations.get_filled_table();
    batch.advance();
  };
  auto const run = [&] {
    table->sum_neighbors(work.encoding, batch.get_slice(work.lookups.keys), sums);
  };
  auto const check = [&] { return check_equal<Exec>(sums, batch.get_slice(work.expected_sums)); };
  operations.measure(result_ids, {6 * sums.size(), prepare, run, check});
}

template <class Table>
void run_ball_cases(Session& session, std::size_t volume) {
  auto const name = Table::Encoding::name + ('/' + format_count(volume));
  std::vector<std::string> const suffixes{"build/" + name, "in-order/" + name, "stencil/" + name,
                                          "shuffled/" + name};
  if (!is_any_selected(session, {"mesh"}, suffixes)) return;

  auto const work = MeshWorkload<Table>::make(Ball(volume));
  for (auto const& implementation : get_implementations<Table>()) {
    auto const build = implementation.select_result_ids(session, {"mesh"}, suffixes[0]);
    auto const in_order = implementation.select_result_ids(session, {"mesh"}, suffixes[1]);
    auto const stencil = implementation.select_result_ids(session, {"mesh"}, suffixes[2]);
    auto const shuffled = implementation.select_result_ids(session, {"mesh"}, suffixes[3]);
    if (build.empty() && in_order.empty() && stencil.empty() && shuffled.empty()) continue;

    Operations<Table> operations(session, work.lookups, implementation);
    operations.build(build);
    operations.find(in_order, work.lookups.keys, work.lookups.keys);
    time_stencil(session, stencil, work, operations);
    operations.find(shuffled, true);
  }
  session.finish_cases();
}

/// The balls of 1M, 8M and 60M cells nearly fill a cube whose edge is a power of two. That keeps
/// the enumeration of their Morton codes short.
template <class Exec>
void run_cases(Session& session) {
  using Volumes = std::vector<std::size_t>;
  for (auto const volume : is_gpu<Exec> ? Volumes{1'000'000, 10'000'000, 60'000'000}
                                        : Volumes{30'000, 1'000'000, 8'000'000}) {
    for_each_encoding<Exec>(
        [&](auto table) { run_ball_cases<typename decltype(table)::type>(session, volume); });
  }
}

}  // namespace

void run_mesh_cases(Session& session) {
  run_on_each_space(session,
                    [&](auto space) { run_cases<typename decltype(space)::type>(session); });
}

}  // namespace bench::core
