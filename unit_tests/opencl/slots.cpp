// The types on which the core's table tests run. Each costs the driver seconds to compile.
#include "core/table_cases.hpp"

namespace KohashTest {
namespace {

using OneOfEachLayout =
    TableTypes<Kohash::Map<std::int32_t, std::uint8_t, Exec>,
               Kohash::Map<std::int64_t, double, Exec>, Kohash::Map<std::int32_t, Words<3>, Exec>,
               Kohash::Set<Words<5>, Exec>>;
KOHASH_TEST_TABLES(OneOfEachLayout);

}  // namespace
}  // namespace KohashTest
