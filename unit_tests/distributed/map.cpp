// One translation unit, so that these tests share their table's compile time.
#include "arrays.hpp"
#include "costs.hpp"
#include "errors.hpp"
#include "operations.hpp"
