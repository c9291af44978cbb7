// Tables whose keys are too wide for one compare-and-swap.
#include "table_cases.hpp"

namespace KohashTest {
namespace {

using WideKeys =
    TableTypes<Kohash::Map<Words<3>, float, Exec>,
               Kohash::Map<Words<3>, Kokkos::complex<float>, Exec>,
               Kohash::Map<Words<5>, Kokkos::Array<double, 5>, Exec>, Kohash::Set<Words<4>, Exec>>;
KOHASH_TEST_TABLES(WideKeys);

}  // namespace
}  // namespace KohashTest
