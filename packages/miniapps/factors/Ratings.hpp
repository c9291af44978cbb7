#ifndef KOHASH_FACTORS_RATINGS_HPP
#define KOHASH_FACTORS_RATINGS_HPP

#include <cstdint>
#include <vector>

namespace factors {

struct Config {
  int rating_count = 1'000'000;
  int user_count = 50'000;
  int item_count = 5000;
  int rank = 16;
  int batch_size = 1 << 17;
  std::uint64_t seed = 1;
};

/// The users, or the items.
struct EntitySet {
  std::vector<std::int64_t> ids;         ///< distinct, and spread over all 64 bits
  std::vector<double> initial_factors;   ///< a row of factors for each id
  std::vector<std::int64_t> rating_ids;  ///< the id in each rating
  std::vector<double> batch_weights;  ///< 1 / the number of ratings in the batch with the same id
};

struct Ratings {
  EntitySet users;
  EntitySet items;
  std::vector<double> scores;
};

/// Each score is the dot product of two latent rows of factors, plus noise. Users are uniformly
/// distributed; the distribution of items is skewed.
Ratings generate_ratings(Config const& config);

}  // namespace factors

#endif
