// Tables whose keys and values are each one machine word.
#include "table_cases.hpp"

namespace KohashTest {
namespace {

using SingleWords =
    TableTypes<Kohash::Map<std::int32_t, std::uint8_t, Exec>,
               Kohash::Map<std::int64_t, std::uint16_t, Exec>,
               Kohash::Map<std::int64_t, double, Exec>, Kohash::Set<std::int32_t, Exec>>;
KOHASH_TEST_TABLES(SingleWords);

}  // namespace
}  // namespace KohashTest
