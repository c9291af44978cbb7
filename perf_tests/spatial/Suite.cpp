// The cases of the suite `spatial`. Every run of every implementation must give the result of an
// untimed run of Kohash.
#include "spatial/Inputs.hpp"
#include "spatial/Jobs.hpp"

namespace bench::spatial {
namespace {

using Kohash::CellShape;

template <class View>
auto to_vector(View const& view) {
  auto const on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector(on_host.data(), on_host.data() + on_host.size());
}

/// Sums in different orders round differently.
bool are_close(std::vector<double> const& a, std::vector<double> const& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](double x, double y) { return std::abs(x - y) <= 1e-9; });
}

template <class Job>
std::unique_ptr<Job> make_kohash(typename Job::Config const& config) {
  auto const& all = get_implementations<Job>();
  return std::find_if(all.begin(), all.end(),
                      [](auto const& implementation) {
                        return implementation.registrations[0].name == kohash;
                      })
      ->make(config);
}

template <class Job>
typename Job::Config make_amr_input(std::size_t cell_count, bool deep, bool shuffled) {
  constexpr int dim = Job::dim;
  auto const make = [&](std::uint32_t seed) {
    auto mesh =
        deep ? make_deep_mesh<dim>(cell_count, seed) : make_shallow_mesh<dim>(cell_count, seed);
    if (shuffled) std::shuffle(mesh.cells.begin(), mesh.cells.end(), std::mt19937(seed));
    return typename Job::Mesh(mesh);
  };
  typename Job::Config config{make(1), make(2), {}, {}, {}};
  config.neighbours =
      decltype(config.neighbours)("Kohash::bench::out", config.source.levels.size());
  config.source_values =
      decltype(config.source_values)("Kohash::bench::from", config.source.levels.size());
  config.target_values =
      decltype(config.target_values)("Kohash::bench::to", config.target.levels.size());
  auto const values = Kokkos::create_mirror_view(config.source_values);
  for (std::size_t c = 0; c < values.size(); ++c) values(c) = double(CheapHash{}(c) % 100);
  Kokkos::deep_copy(config.source_values, values);
  return config;
}

template <class Job>
void time_amr(Session& session, std::size_t cell_count, bool deep, bool shuffled) {
  std::string const name = std::to_string(Job::dim) + "d/" + (deep ? "deep/" : "shallow/") +
                           (shuffled ? "shuffled/" : "ordered/") + format_count(cell_count);
  if (!is_any_selected(session, {"neighbours", "remap"}, {name})) return;
  auto const config = make_amr_input<Job>(cell_count, deep, shuffled);
  std::size_t const count = config.source_values.size();
  {
    auto const reference = make_kohash<Job>(config);
    reference->find_neighbours();
    if (session.is_selected(make_case_name("neighbours", name)))
      session.add_note(make_case_name("neighbours", name),
                       std::to_string(count) + " cells, table of " +
                           std::to_string(reference->bytes() / count) + " bytes a cell");
    reference->remap();
  }
  auto const neighbours = to_vector(config.neighbours);
  auto const values = to_vector(config.target_values);

  for (auto const& implementation : get_implementations<Job>()) {
    auto const searches = implementation.select_result_ids(session, {"neighbours"}, name);
    auto const remaps = implementation.select_result_ids(session, {"remap"}, name);
    if (searches.empty() && remaps.empty()) continue;
    auto const job = implementation.make(config);
    auto const check_neighbours = [&] {
      job->copy_result();
      return to_vector(config.neighbours) == neighbours;
    };
    try {
      session.measure(searches,
                      {count, [&] { Kokkos::deep_copy(config.neighbours, -1); },
                       [&] { job->find_neighbours(); }, check_neighbours},
                      implementation.setting);
      session.measure(
          remaps,
          {count, [&] { Kokkos::deep_copy(config.target_values, -1); }, [&] { job->remap(); },
           [&] { return are_close(to_vector(config.target_values), values); }},
          implementation.setting);
    } catch (Kohash::Error const& error) {  // a hash that keeps runs can overfill UnorderedMap
      if (implementation.setting.empty()) throw;
      session.add_note(name, "skipped " + implementation.setting + ": " + error.what());
    }
  }
  session.finish_cases();
}

template <class Job>
void time_faces(Session& session, std::size_t cell_count, char const* shape_name,
                CellShape cell_shape, bool shuffled) {
  std::string const name =
      make_case_name(shape_name, (shuffled ? "shuffled/" : "ordered/") + format_count(cell_count));
  if (!is_any_selected(session, {"faces"}, {name})) return;
  auto const nodes = make_box_mesh(cell_shape, cell_count, shuffled);
  std::size_t const corner_count = box_mesh::get_block_cells(cell_shape)[0].size();
  typename Job::Config config{cell_shape, {}};
  config.cell_nodes = decltype(config.cell_nodes)("Kohash::bench::nodes",
                                                  nodes.size() / corner_count, corner_count);
  auto const on_host = Kokkos::create_mirror_view(config.cell_nodes);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    on_host(i / corner_count, i % corner_count) = nodes[i];
  Kokkos::deep_copy(config.cell_nodes, on_host);
  auto const expected = to_vector(make_kohash<Job>(config)->match().cell_faces);

  for (auto const& implementation : get_implementations<Job>()) {
    auto const job = implementation.make(config);
    typename Job::Faces faces;
    session.measure(implementation.select_result_ids(session, {"faces"}, name),
                    {on_host.extent(0), [&] { faces = {}; }, [&] { faces = job->match(); },
                     [&] { return to_vector(faces.cell_faces) == expected; }});
  }
  session.finish_cases();
}

void run(Session& session) {
  std::vector<std::size_t> sizes{10'000, 200'000};
  if (session.is_full_grid()) sizes.insert(sizes.end(), {2'000'000, 10'000'000});
  run_on_each_space(session, [&](auto space) {
    using Exec = typename decltype(space)::type;
    for (std::size_t const cell_count : sizes)
      for (bool const shuffled : {false, true}) {
        for (bool const deep : {false, true}) {
          time_amr<AmrJob<Exec, 2>>(session, cell_count, deep, shuffled);
          time_amr<AmrJob<Exec, 3>>(session, cell_count, deep, shuffled);
        }
        time_faces<FaceJob<Exec>>(session, cell_count, "triangles", CellShape::Triangle, shuffled);
        time_faces<FaceJob<Exec>>(session, cell_count, "tetrahedra", CellShape::Tetrahedron,
                                  shuffled);
        time_faces<FaceJob<Exec>>(session, cell_count, "hexahedra", CellShape::Hexahedron,
                                  shuffled);
      }
  });
}

bool const added = register_suite("spatial", run);

}  // namespace
}  // namespace bench::spatial
