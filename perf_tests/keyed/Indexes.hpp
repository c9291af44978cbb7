// Jobs that assign ids to keys.
#ifndef KOHASH_BENCH_KEYED_INDEXES_HPP
#define KOHASH_BENCH_KEYED_INDEXES_HPP

#include <optional>

#include "keyed/Job.hpp"

namespace bench::keyed {

// An index engine assigns ids to keys. It has a constructor from a capacity, insert(keys, ids),
// find(keys, ids), and keys(), which gives the key of each id.

template <class Exec>
using Ids = Array<Exec, std::int64_t>;

/// Times either the insertion of a batch into an empty index, or its look-up in a full one.
template <class Base, class Engine>
class IndexJob : public Base {
 public:
  using Exec = typename Base::Exec;

  IndexJob(JobConfig const& config, bool find)
      : find_(find), ids_(allocate<Exec, std::int64_t>(config.updates)) {}

  void prepare(typename Base::Batch const& batch) override {
    if (!find_ || stored_ != batch.distinct_keys.data()) {
      stored_ = batch.distinct_keys.data();
      engine_.emplace(batch.distinct_keys.size());
      if (find_) engine_->insert(batch.distinct_keys, ids_);
    }
    Kokkos::deep_copy(ids_, -1);
  }
  void run(typename Base::Batch const& batch) override {
    if (find_) {
      engine_->find(batch.keys, ids_);
    } else {
      engine_->insert(batch.keys, ids_);
    }
  }
  ResultChecksum compute_checksum(typename Base::Batch const& /*batch*/) override {
    return compute_id_checksum<Exec>(engine_->keys(), ids_);
  }

 private:
  bool find_;
  Ids<Exec> ids_;
  std::optional<Engine> engine_;
  typename Base::Key const* stored_ = nullptr;
};

template <class Base, class Engine>
void register_index(std::string const& name, std::string const& setting = "") {
  register_implementation<IndexJob<Base, Engine>>(make_registrations(name, {"index/insert"}),
                                                  setting, false);
  register_implementation<IndexJob<Base, Engine>>(make_registrations(name, {"index/find"}), setting,
                                                  true);
}

}  // namespace bench::keyed

#endif
