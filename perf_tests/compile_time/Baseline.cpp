// The reference for the other programs' compile times.
#include <Kokkos_Core.hpp>
