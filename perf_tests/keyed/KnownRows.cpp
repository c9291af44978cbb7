// The floor of a sum by key: the same additions, with each key's row index known.
#include "harness/HugePages.hpp"
#include "keyed/Sums.hpp"

namespace bench::keyed {
namespace {

template <class Base>
class KnownRows : public Base {
 public:
  using Exec = typename Base::Exec;
  using Value = typename Base::Value;

  KnownRows(JobConfig const& config, bool owned)
      : width_(config.width),
        owned_(owned),
        rows_(allocate_huge_pages<Exec, Value>(config.keys * config.width)) {}

  void run(typename Base::Batch const& batch) override {
    Kokkos::deep_copy(Exec(), rows_, Value{0});
    if constexpr (!is_gpu<Exec>) {
      if (owned_) return add_owned_rows(batch);
    }
    scatter_add<Exec>(rows_, width_, batch.ids, batch.values);
  }
  ResultChecksum compute_checksum(typename Base::Batch const& batch) override {
    return compute_nonzero_sum_checksum<Exec>(batch.distinct_keys, rows_);
  }

 private:
  /// Needs no atomics: each thread reads all row indices, and updates a disjoint range of rows.
  void add_owned_rows(typename Base::Batch const& batch) const {
    for_each_thread_range<Exec>(batch.distinct_keys.size(),
                                [&](std::size_t begin, std::size_t end) {
                                  for (std::size_t i = 0; i < batch.ids.size(); ++i) {
                                    std::size_t const id = batch.ids(i);
                                    if (id < begin || id >= end) continue;
                                    Value* const row = &rows_(id * width_);
                                    Value const* const operands = &batch.values(i * width_);
                                    for (std::size_t column = 0; column < width_; ++column)
                                      row[column] += operands[column];
                                  }
                                });
  }

  std::size_t width_;
  bool owned_;
  Array<Exec, Value> rows_;
};

template <class Base>
void register_floors() {
  using Exec = typename Base::Exec;
  auto const floor = make_registrations("floor-known-rows", {"sum", "rows"});
  register_implementation<KnownRows<Base>>(floor, "shared rows", false);
  if (!is_gpu<Exec> && !is_serial<Exec>)
    register_implementation<KnownRows<Base>>(floor, "owned rows", true);
}

bool const is_registered = for_each_space([](auto space) {
  register_floors<Job4<typename decltype(space)::type>>();
  register_floors<Job8<typename decltype(space)::type>>();
});

}  // namespace
}  // namespace bench::keyed
