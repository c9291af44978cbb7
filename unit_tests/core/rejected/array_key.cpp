// error: a key cannot be a C array
#include <Kohash.hpp>

Kohash::Set<char[8]> const set{};
