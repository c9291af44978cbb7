// error: cannot convert to a narrower integer, from floating point
#include <Kohash.hpp>

void copy_out(Kohash::ScratchMap<std::int64_t, double> const& table, int* keys, double* values) {
  table.export_to(keys, values);
}
