#ifndef KOHASH_FACTORS_COMPARISON_HPP
#define KOHASH_FACTORS_COMPARISON_HPP

#include "Ratings.hpp"

namespace factors {

/// Fits the factors with each table, and prints their errors and times. Throws if the descent
/// diverges, the tables disagree, or the data exceed `memory_bytes`. Kokkos must be initialized.
void compare_tables(Config const& config, int epoch_count, double rate, double memory_bytes);

}  // namespace factors

#endif
