// A Map with a bulk insert and a bulk find.
#include <Kohash.hpp>
#include <cstdint>

void insert_and_find_in_bulk(Kokkos::View<std::int64_t*> const& keys,
                             Kokkos::View<double*> const& values) {
  Kokkos::DefaultExecutionSpace const exec;
  Kohash::Map<std::int64_t, double> const map(exec, "Kohash::bench::map", keys.size());
  map.insert(exec, keys, values);
  map.find(exec, keys, values, -1.0);
}
