// One translation unit, so that the kernels are compiled once.
#include "assembly.hpp"
#include "contraction.hpp"
#include "negative_ids.hpp"
#include "reassembly.hpp"
