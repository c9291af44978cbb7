// An Index with an InOrder insert and a bulk find.
#include <Kohash.hpp>
#include <cstdint>

void assign_ids(Kokkos::View<std::int64_t*> const& keys, Kokkos::View<int*> const& ids) {
  Kokkos::DefaultExecutionSpace const exec;
  Kohash::Index<std::int64_t, int> const index(exec, "Kohash::bench::index");
  index.insert(exec, keys, ids, Kohash::InOrder{});
  index.find(exec, keys, ids);
}
