// Each call once, on a batch that is large enough for several threads.
#include <set>

#include "core/recorder.hpp"
#include "reference.hpp"

namespace KohashTest {

TEST(Sparse, BulkCallsAreCorrectLabelledAndOnTheGivenInstance) {
  Triples const triples = scatter_ids(generate_element_triples(2'000, 4, 1'000));
  auto const rows = to_view(triples.rows);
  auto const columns = to_view(triples.columns);
  auto const values = to_view(triples.values);
  View<Id> const one_aggregate("test", 1'000);
  Exec const exec = make_separate_instance();
  Assembly assembly;
  Matrix coarse;
  Events const events = record_events([&] {
    assembly = Kohash::assemble<Matrix>(exec, rows, columns, values);
    assembly.add(exec, rows, columns, values);
    auto const places = assembly.places(exec);
    coarse = Kohash::contract(exec, assembly.matrix(), one_aggregate, 1);
  });

  double const total = std::accumulate(triples.values.begin(), triples.values.end(), 0.0);
  EXPECT_EQ(get_entries(assembly), triples.compute_sums(triples.compute_sums()));
  EXPECT_EQ(get_matrix_entries(coarse), (Entries{{{0, 0}, 2 * total}}));
  EXPECT_FALSE(events.kernels.empty());
  EXPECT_EQ(find_unprefixed_labels(events.kernels), std::vector<std::string>{});
  EXPECT_EQ(find_unprefixed_labels(events.allocations), std::vector<std::string>{});
  expect_all_on_instance(exec, events.kernels);
}

TEST(Sparse, BulkCallsPushProfilingRegions) {
  namespace Tools = Kokkos::Tools::Experimental;
  static std::set<std::string> regions;
  Tools::EventSet const previous_callbacks = Tools::get_callbacks();
  Tools::set_push_region_callback([](char const* name) { regions.insert(name); });
  Assembly const assembly = generate_triples(1, 1, 1).assemble();
  Kohash::contract(Exec{}, assembly.matrix(), View<Id>("test", 1), 1);
  Tools::set_callbacks(previous_callbacks);
  for (char const* name : {"Kohash::assemble", "Kohash::Assembly", "Kohash::Assembly::zero",
                           "Kohash::Assembly::add", "Kohash::contract"})
    EXPECT_EQ(regions.count(name), 1U) << name;
}

}  // namespace KohashTest
