// The job for tables of one thread.
#ifndef KOHASH_BENCH_KEYED_ROW_LOOP_HPP
#define KOHASH_BENCH_KEYED_ROW_LOOP_HPP

#include "keyed/Job.hpp"

namespace bench::keyed {

/// The inner loop of a sparse matrix product, on the host: for each row, a thread sums the row's
/// values by column in a thread-local table, writes them out, and clears the table. `Table` is made
/// from a capacity, and has accumulate(key, value), for_each(visit) and clear().
template <class Exec, class Table>
class RowLoop : public RowJob<Exec> {
 public:
  using Batch = typename RowJob<Exec>::Batch;

  explicit RowLoop(JobConfig const& config)
      : config_(config),
        columns_(allocate<Exec, int>(config.keys)),
        sums_(allocate<Exec, double>(config.keys)) {}

  void prepare(Batch const& /*batch*/) override { Kokkos::deep_copy(sums_, 0.0); }

  void run(Batch const& batch) override {
    std::size_t const length = config_.row_length;
    std::size_t const capacity = config_.get_keys_per_row();
    for_each_thread_range<Exec>(config_.updates / length, [&](std::size_t begin, std::size_t end) {
      Table table(capacity);
      int const* const keys = batch.keys.data();
      double const* const values = batch.values.data();
      for (auto row = begin; row < end; ++row) {
        for (auto i = row * length; i < (row + 1) * length; ++i)
          table.accumulate(keys[i], values[i]);
        int* column = &columns_(row * capacity);
        double* sum = &sums_(row * capacity);
        table.for_each([&](int key, double value) {
          *column++ = key;
          *sum++ = value;
        });
        table.clear();
      }
    });
  }

  ResultChecksum compute_checksum(Batch const& /*batch*/) override {
    return compute_nonzero_sum_checksum<Exec>(columns_, sums_);
  }

 private:
  JobConfig config_;
  Array<Exec, int> columns_;
  Array<Exec, double> sums_;
};

template <class Table>
bool register_row_table(char const* name) {
  return for_each_space([&](auto space) {
    using Exec = typename decltype(space)::type;
    if constexpr (!is_gpu<Exec>)
      register_implementation<RowLoop<Exec, Table>>(make_registrations(name, {"scratch"}));
  });
}

}  // namespace bench::keyed

#endif
