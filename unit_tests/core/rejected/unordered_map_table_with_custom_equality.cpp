// error: get_table needs the default EqualTo
#include <Kohash_UnorderedMap.hpp>

using Table = Kohash::UnorderedMap<int, int, Kokkos::HostSpace, std::hash<int>, std::equal_to<>>;
void get_table(Table const& table) { table.get_table(); }
