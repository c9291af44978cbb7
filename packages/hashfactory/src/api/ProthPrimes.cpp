#include <cstdint>
#include <limits>

#include "HashFactory.h"
#include "impl/common/Kohash_HashFactoryErrors.hpp"

namespace {

/// Whether n, from 3 up, is a prime k * 2^e + 1 with k odd and below 2^e.
bool is_proth_prime(std::int64_t n) {
  std::int64_t const power = (n - 1) & (1 - n);
  if (n - 1 >= power * power) return false;
  for (std::int64_t divisor = 3; divisor * divisor <= n; divisor += 2)
    if (n % divisor == 0) return false;
  return true;
}

}  // namespace

int largestProthPrimeUnder(int N) {
  while (N >= 4 && !is_proth_prime(N)) --N;
  return N;
}

int smallestProthPrimeAbove(int N) {
  if (N < 4) return N;
  while (N < std::numeric_limits<int>::max())
    if (is_proth_prime(++N)) return N;
  return Kohash::HashFactory::record_failure(HASH_EXIT_CODE_ERROR, __func__,
                                             "the next Proth prime does not fit in an int");
}
