// Tables whose values are too wide for one atomic store.
#include "table_cases.hpp"

namespace KohashTest {
namespace {

using WideValues = TableTypes<Kohash::Map<std::int32_t, Kokkos::Array<std::uint8_t, 3>, Exec>,
                              Kohash::Map<std::int32_t, Words<3>, Exec>,
                              Kohash::Map<std::int64_t, Kokkos::complex<double>, Exec>>;
KOHASH_TEST_TABLES(WideValues);

}  // namespace
}  // namespace KohashTest
