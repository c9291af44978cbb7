// error: a value must be trivially copyable
#include <Kohash.hpp>

Kohash::Map<int, std::string> const map{};
