#include "Kohash_HashFactory.hpp"

KOHASH_HASHFACTORY_DEFINE(int64double, int64_t, double);
