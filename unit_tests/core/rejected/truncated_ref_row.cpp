// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void add(Kohash::VectorMap<int, int>::ref_type const& ref) {
  double const row[] = {0.5, 1};
  ref.accumulate(1, row);
}
