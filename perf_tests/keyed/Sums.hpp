// Jobs that sum by key.
#ifndef KOHASH_BENCH_KEYED_SUMS_HPP
#define KOHASH_BENCH_KEYED_SUMS_HPP

#include "keyed/Job.hpp"

namespace bench::keyed {

// An engine sums by key. It has a constructor from (JobConfig, Lifetime), and clear(),
// accumulate(batch) and entries(). At width 0 it only collects the distinct keys.

enum class Lifetime { Reused, SingleUse };

template <class Base>
struct Entries {
  typename Base::Keys keys;
  Array<typename Base::Exec, typename Base::Value const> values;
};

/// Clears a reserved table and accumulates into it. The result stays in the table.
template <class Base, class Engine>
class Accumulate : public Base {
 public:
  template <class... Settings>
  explicit Accumulate(JobConfig const& config, Settings... settings)
      : engine_(config, Lifetime::Reused, settings...) {}

  void run(typename Base::Batch const& batch) override {
    engine_.clear();
    engine_.accumulate(batch);
  }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    auto const all = engine_.entries();
    return compute_sum_checksum<typename Base::Exec>(all.keys, all.values);
  }

 private:
  Engine engine_;
};

/// Does the whole of reduce_by_key or unique: allocates, accumulates, exports and frees.
template <class Base, class Engine>
class OneShot : public Base {
 public:
  using Exec = typename Base::Exec;

  explicit OneShot(JobConfig const& config) : config_(config) {}

  void prepare(typename Base::Batch const& /*batch*/) override { result_ = {}; }
  void run(typename Base::Batch const& batch) override {
    Engine engine(config_, Lifetime::SingleUse);
    engine.accumulate(batch);
    result_ = engine.entries();
  }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    return config_.width == 0 ? compute_key_checksum<Exec>(result_.keys)
                              : compute_sum_checksum<Exec>(result_.keys, result_.values);
  }

 private:
  JobConfig config_;
  Entries<Base> result_;
};

/// Adds each row of the batch to the row of `rows` that `get_row` returns, atomically in parallel.
/// A host thread takes whole rows, and a GPU thread one element.
template <class Exec, class Rows, class GetRow, class Values>
void scatter_add(Rows const& rows, std::size_t width, GetRow const& get_row, Values const& values) {
  if (width == 0) return;
  std::size_t const parts = is_gpu<Exec> ? width : 1;
  for_each_index<Exec>(
      values.size() / width * parts, KOKKOS_LAMBDA(std::size_t i) {
        std::size_t const update = is_gpu<Exec> ? i / parts : i;
        auto* const row = &rows(get_row(update) * width);
        auto const* const operands = &values(update * width);
        std::size_t const first = is_gpu<Exec> ? i % parts : 0;
        std::size_t const end = is_gpu<Exec> ? first + 1 : width;
        for (auto column = first; column < end; ++column) {
          fetch_add<Exec>(row[column], operands[column]);
        }
      });
}

}  // namespace bench::keyed

#endif
