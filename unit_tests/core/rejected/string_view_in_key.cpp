// error: zero-filled char
#include <Kohash.hpp>
#include <string_view>

struct Name {
  std::string_view text;
};
struct Cell {
  std::int64_t ids[2];
  Name name;
};

void make(Kokkos::DefaultExecutionSpace const& exec) { Kohash::Set<Cell> const set(exec, "set"); }
