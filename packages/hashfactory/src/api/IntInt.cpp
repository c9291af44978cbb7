#include "Kohash_HashFactory.hpp"

KOHASH_HASHFACTORY_DEFINE(intint, int, int);

char const* Hash_GetKernelSourceString() { return intintHash_GetKernelSourceString(); }
