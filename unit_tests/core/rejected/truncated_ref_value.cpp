// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void add(Kohash::Map<int, int>::ref_type const& ref) { ref.accumulate(1, 0.5); }
