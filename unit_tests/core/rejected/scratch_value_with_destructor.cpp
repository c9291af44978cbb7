// error: a value must be trivially copyable
#include <Kohash.hpp>

Kohash::ScratchMap<int, std::string> const table{};
