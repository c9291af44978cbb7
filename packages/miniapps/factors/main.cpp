#include <limits>

#include "../CommandLine.hpp"
#include "Comparison.hpp"

int main(int argc, char** argv) {
  factors::Config config;
  int epoch_count = 8;
  double rate = 0.5;

  CLI::App app(
      "Collaborative filtering: fits a row of factors to each user and item of random ratings by\n"
      "gradient descent, in Kohash::VectorMap and in Kokkos::UnorderedMap, and compares them.",
      "kohash-factors");
  app.option_defaults()->always_capture_default();
  CLI::Range const any_count(1, std::numeric_limits<int>::max());
  CLI::Range const id_count(1, 1 << 29);
  app.add_option("-n,--ratings", config.rating_count, "Ratings")->check(any_count);
  app.add_option("-u,--users", config.user_count, "Users")->check(id_count);
  app.add_option("-i,--items", config.item_count, "Items")->check(id_count);
  app.add_option("-k,--rank", config.rank, "Factors in a row")->check(CLI::Range(1, 4096));
  app.add_option("-b,--batch", config.batch_size, "Ratings in one step")->check(any_count);
  app.add_option("-e,--epochs", epoch_count, "Passes over the ratings")
      ->check(CLI::Range(1, 100000));
  app.add_option("--rate", rate, "Learning rate")->check(command_line::make_range_validator(0, 10));
  app.add_option("--seed", config.seed, "Seed of the random ratings");

  return miniapps::run_app(app, argc, argv, [&](double memory) {
    factors::compare_tables(config, epoch_count, rate, memory);
  });
}
