// error: a hash has no state
#include <Kohash.hpp>

struct Seeded {
  std::uint64_t seed;
  KOKKOS_FUNCTION std::uint64_t operator()(int key) const { return seed + key; }
};

Kohash::Set<int, Kokkos::HostSpace, Seeded> const set{};
