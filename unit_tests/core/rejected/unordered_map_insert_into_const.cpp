// error: insert needs a non-const Key and Value
#include <Kohash_UnorderedMap.hpp>

void insert(Kohash::UnorderedMap<int const, int> const& table) { table.insert(1, 2); }
