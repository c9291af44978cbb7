// Assembly and contraction of Kokkos Kernels' sparse matrices. See docs/sparse.md.
#ifndef KOHASH_SPARSE_HPP
#define KOHASH_SPARSE_HPP

#include "Kohash_Assembly.hpp"
#include "Kohash_Contract.hpp"

#endif
