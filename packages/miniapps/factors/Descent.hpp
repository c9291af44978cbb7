// Mini-batch gradient descent on the squared error of the ratings, with the factors in any table.
#ifndef KOHASH_FACTORS_DESCENT_HPP
#define KOHASH_FACTORS_DESCENT_HPP

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>

#include "Ratings.hpp"

namespace factors {

using Exec = Kokkos::DefaultExecutionSpace;
using Ids = Kokkos::View<std::int64_t*>;
using Scalars = Kokkos::View<double*>;
using Rows = Kokkos::View<double**, Kokkos::LayoutRight>;

template <class View, class T, class... Extents>
View to_device(std::vector<T> const& items, Extents... extents) {
  View view("Kohash::factors::input", extents...);
  using OnHost =
      Kokkos::View<typename View::const_data_type, typename View::array_layout, Kokkos::HostSpace>;
  Kokkos::deep_copy(view, OnHost(items.data(), extents...));
  return view;
}

/// Replaces the two rows of each rating by their update steps, and sums the squared errors.
struct StepKernel {
  Rows users;
  Rows items;
  Scalars user_weights;
  Scalars item_weights;
  Scalars scores;
  double rate;

  KOKKOS_FUNCTION void operator()(int r, double& squares) const {
    int const rank = users.extent_int(1);
    double error = scores(r);
    for (int k = 0; k < rank; ++k) error -= users(r, k) * items(r, k);
    squares += error * error;
    double const user_step = rate * error * user_weights(r);
    double const item_step = rate * error * item_weights(r);
    for (int k = 0; k < rank; ++k) {
      double const user_factor = users(r, k);
      users(r, k) = user_step * items(r, k);
      items(r, k) = item_step * user_factor;
    }
  }
};

/// Table has the constructor, insert, find and accumulate of a Kohash::VectorMap.
template <class Table>
class Descent {
 public:
  Descent(Ratings const& ratings, Config const& config)
      : batch_size_(std::min(config.batch_size, config.rating_count)),
        users_(ratings.users, "users", config.rank, batch_size_),
        items_(ratings.items, "items", config.rank, batch_size_),
        scores_(to_device<Scalars>(ratings.scores, ratings.scores.size())) {}

  /// One pass over the ratings. Returns their root-mean-square error, each before its own update.
  double run_epoch(double rate) const {
    Exec const exec;
    double total = 0;
    for (std::size_t first = 0; first < scores_.size(); first += batch_size_) {
      IndexRange const range(first, std::min(scores_.size(), first + batch_size_));
      StepKernel const kernel{
          users_.find_rows(exec, range),          items_.find_rows(exec, range),
          Kokkos::subview(users_.weights, range), Kokkos::subview(items_.weights, range),
          Kokkos::subview(scores_, range),        rate};
      double squares = 0;
      Kokkos::parallel_reduce("Kohash::factors::step",
                              Kokkos::RangePolicy<Exec>(exec, 0, kernel.scores.size()), kernel,
                              squares);
      users_.table.accumulate(exec, Ids(users_.rating_ids, range), kernel.users);
      items_.table.accumulate(exec, Ids(items_.rating_ids, range), kernel.items);
      total += squares;
    }
    exec.fence();
    return std::sqrt(total / scores_.size());
  }

  /// The rows of all users and then of all items.
  std::vector<double> get_factors() const {
    std::vector<double> all;
    for (Factors const* entities : {&users_, &items_}) {
      Rows const rows("Kohash::factors::result", entities->ids.size(), entities->rows.extent(1));
      entities->table.find(Exec(), entities->ids, rows, missing);
      auto const on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rows);
      all.insert(all.end(), on_host.data(), on_host.data() + on_host.size());
    }
    return all;
  }

 private:
  using IndexRange = Kokkos::pair<std::size_t, std::size_t>;
  static constexpr double missing = HUGE_VAL;

  struct Factors {
    Ids ids;
    Ids rating_ids;
    Scalars weights;
    Rows rows;  ///< of one batch
    Table table;

    Factors(EntitySet const& entities, char const* name, std::size_t rank, std::size_t batch)
        : ids(to_device<Ids>(entities.ids, entities.ids.size())),
          rating_ids(to_device<Ids>(entities.rating_ids, entities.rating_ids.size())),
          weights(to_device<Scalars>(entities.batch_weights, rating_ids.size())),
          rows("Kohash::factors::rows", batch, rank),
          table(Exec(), name, ids.size(), rank) {
      Rows const initial_rows = to_device<Rows>(entities.initial_factors, ids.size(), rank);
      table.insert(Exec(), ids, initial_rows);
      Exec().fence();
    }

    Rows find_rows(Exec const& exec, IndexRange range) const {
      Rows found(rows, IndexRange(0, range.second - range.first), Kokkos::ALL);
      table.find(exec, Ids(rating_ids, range), found, missing);
      return found;
    }
  };

  std::size_t batch_size_;
  Factors users_;
  Factors items_;
  Scalars scores_;
};

}  // namespace factors

#endif
