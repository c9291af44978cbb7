// Tables across MPI ranks. See docs/distributed.md.
#ifndef KOHASH_DISTRIBUTED_HPP
#define KOHASH_DISTRIBUTED_HPP

#include "Kohash_DistributedMap.hpp"
#include "Kohash_DistributedOptions.hpp"
#include "Kohash_ExchangePlan.hpp"
#include "Kohash_GlobalNumbering.hpp"

#endif
