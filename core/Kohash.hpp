// Parallel hash tables for Kokkos programs. This header gives all of the core, except
// Kohash_UnorderedMap.hpp.
#ifndef KOHASH_HPP
#define KOHASH_HPP

#include "Kohash_Algorithms.hpp"
#include "Kohash_Copy.hpp"
#include "Kohash_Index.hpp"
#include "Kohash_Map.hpp"
#include "Kohash_MultiMap.hpp"
#include "Kohash_ScratchMap.hpp"
#include "Kohash_Set.hpp"
#include "Kohash_Support.hpp"
#include "Kohash_VectorMap.hpp"
#include "Kohash_Version.hpp"

#endif
