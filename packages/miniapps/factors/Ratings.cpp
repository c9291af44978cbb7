#include "Ratings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace factors {
namespace {

using Random = std::mt19937_64;
constexpr double noise = 0.02;

double draw_uniform(Random& random) { return std::ldexp(static_cast<double>(random() >> 11), -53); }

/// Rows whose dot products average 1, whatever the rank.
std::vector<double> make_random_rows(std::size_t row_count, int rank, Random& random) {
  std::vector<double> factors(row_count * rank);
  for (double& factor : factors) factor = 2 * draw_uniform(random) / std::sqrt(rank);
  return factors;
}

/// The user or the item of each rating. A `skew` above 1 favours low indices.
std::vector<int> draw_entities(int rating_count, int entity_count, double skew, Random& random) {
  std::vector<int> drawn(rating_count);
  for (int& entity : drawn)
    entity = static_cast<int>(entity_count * std::pow(draw_uniform(random), skew));
  return drawn;
}

EntitySet make_entity_set(std::vector<int> const& drawn, int entity_count, Config const& config,
                          Random& random) {
  EntitySet entities;
  // An odd multiplier keeps the ids distinct.
  std::uint64_t const multiplier = random() | 1;
  for (int entity = 0; entity < entity_count; ++entity)
    entities.ids.push_back(static_cast<std::int64_t>(multiplier * (entity + 1)));
  entities.initial_factors = make_random_rows(entity_count, config.rank, random);

  std::vector<int> counts(entity_count);
  for (std::size_t first = 0; first < drawn.size(); first += config.batch_size) {
    std::size_t const end = std::min(drawn.size(), first + config.batch_size);
    for (std::size_t r = first; r < end; ++r) ++counts[drawn[r]];
    for (std::size_t r = first; r < end; ++r) {
      entities.rating_ids.push_back(entities.ids[drawn[r]]);
      entities.batch_weights.push_back(1.0 / counts[drawn[r]]);
    }
    for (std::size_t r = first; r < end; ++r) counts[drawn[r]] = 0;
  }
  return entities;
}

}  // namespace

Ratings generate_ratings(Config const& config) {
  Random random(config.seed);
  auto const users = draw_entities(config.rating_count, config.user_count, 1, random);
  auto const items = draw_entities(config.rating_count, config.item_count, 3, random);
  auto const user_factors = make_random_rows(config.user_count, config.rank, random);
  auto const item_factors = make_random_rows(config.item_count, config.rank, random);

  Ratings ratings{make_entity_set(users, config.user_count, config, random),
                  make_entity_set(items, config.item_count, config, random),
                  {}};
  std::size_t const rank = config.rank;
  for (int r = 0; r < config.rating_count; ++r) {
    double const* const user_row = &user_factors[users[r] * rank];
    ratings.scores.push_back(std::inner_product(user_row, user_row + rank,
                                                &item_factors[items[r] * rank],
                                                noise * (2 * draw_uniform(random) - 1)));
  }
  return ratings;
}

}  // namespace factors
