// A Map that is used through its refs.
#include <Kohash.hpp>
#include <cstdint>

void insert_and_find(Kokkos::View<std::int64_t*> const& keys, Kokkos::View<double*> const& values) {
  Kokkos::DefaultExecutionSpace const exec;
  Kokkos::RangePolicy<> const policy(exec, 0, keys.size());
  Kohash::Map<std::int64_t, double> const map(exec, "Kohash::bench::map", keys.size());

  auto const writer = map.ref();
  Kokkos::parallel_for(
      "Kohash::bench::insert", policy,
      KOKKOS_LAMBDA(std::int64_t i) { writer.insert(keys(i), values(i)); });
  auto const reader = map.const_ref();
  Kokkos::parallel_for(
      "Kohash::bench::find", policy,
      KOKKOS_LAMBDA(std::int64_t i) { values(i) = reader.find(keys(i), -1.0); });
}
